#!/usr/bin/env bats
# The programs that `prg` builds, on a whole machine.
load machine

# burns VIDEO FIRST EVERY LAST PRESET [OPTION...]: held up after those steps, the machine shows render's
# pictures, border and all. Every step takes the frames that the report says.
burns() {
    local video=$1 first=$2 every=$3 last=$4
    shift 4
    echo "$video: $*"
    firegen prg "$@" -o program.prg --labels program.labels --report report.json
    run_c64 "$video" --stills "$(seq -s , "$first" "$every" "$last")"
    rendered "$@" --frames "$first-$last" --every "$every" | cmp screens -
    [ "$(frames_a_step)" = "$(jq ".$video.frames" report.json)" ]
}

# built_ins_burn VIDEO STEP
built_ins_burn() {
    local presets
    mapfile -t presets < <(grep -l '"target": "c64"' "$ROOT"/presets/*.json | sed 's|.*/||; s|\.json$||')
    [ "${#presets[@]}" -ge 5 ]
    for preset in "${presets[@]}"; do
        burns "$1" "$2" 1 "$2" "$preset"
    done
}

@test "on PAL: every built-in preset, scene changes, -O1, the unroller and a masked window" {
    built_ins_burn pal 60
    burns pal 50 65 180 gumbo --set 'show[0].burn=8' --set 'show[0].ignite=16' --set 'show[1].burn=8' \
        --set 'show[1].ignite=16'
    burns pal 30 1 30 gumbo -O1 --set memory.bank=2
    burns pal 30 1 30 gumbo --set unroll=runtime --set memory.bank=0
    cat >window.json <<'END'
{"target": "c64", "area": {"x": 9, "y": 20, "width": 6, "height": 3}, "mask": ["......", ".##...", "....#."],
 "show": [{"burn": 10}, {"burn": 10, "ramp": [{"at": 0, "color": "green"}, {"at": 0, "color": "blue"},
                                              {"at": 160, "color": "cyan"}]}]}
END
    burns pal 9 6 21 "$PWD/window.json"
}

@test "on NTSC: every built-in preset, the listing, and a screen under the KERNAL" {
    built_ins_burn ntsc 45
    burns ntsc 30 1 30 gumbo -O0 --set memory.bank=1
    burns ntsc 30 1 30 hearth --set 'memory={"bank": 3, "reserve": [["0xc000", "0xcfff"]]}'
}

@test "the space bar cues once each time it goes down" {
    echo '{"target": "c64", "area": {"y": 15}, "show": [{"burn": "until-cue", "burnout": 5}]}' >fire.json
    firegen prg fire.json -o program.prg --labels program.labels
    run_c64 pal --stills 40 --watch fire_cue --space 10-25,35-37
    read -r first second more < <(awk '$1 == "fire_cue" { print $3 }' events | xargs)
    echo "cues before steps $first $second $more"
    ((first > 10 && first <= 13 && second > 35 && second <= 38))
    [ -z "$more" ]
    rendered fire.json --cue "$first,$second" --frames 40 | cmp screens -
}

@test "a small fire shows each of render's pictures whole, on consecutive frames" {
    echo '{"target": "c64", "area": {"x": 10, "y": 19, "width": 20}}' >fire.json
    firegen prg fire.json -o program.prg --labels program.labels
    for video in pal ntsc; do
        run_c64 $video --frames 20-80
        judge 20 80 fire.json
        all_exact
    done
    judge 20 80 fire.json --set seed=2
    grep -q ^wrong verdicts
}
