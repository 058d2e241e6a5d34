#!/usr/bin/env bats
# The programs that `prg` builds, on a whole machine.
load machine

# queue NAME FIRST EVERY LAST PRESET [OPTION...]: builds a program, and render's frames for those steps.
queue() (
    local first=$2 every=$3 last=$4
    mkdir -p "queue/$1" && cd "queue/$1" || exit
    shift 4
    firegen prg "$@" -o program.prg --labels program.labels --report report.json
    plan "$(seq -s ' ' "$first" "$every" "$last")"
    rendered "$@" --frames "$first-$last" --every "$every" >expected
)

# all_burn VIDEO: the machine shows those frames, border and all, and every step takes the frames that
# the report says.
all_burn() {
    run_c64 "$1" queue/*
    for folder in "$PWD"/queue/*; do
        cd "$folder" && pwd
        cmp screens expected
        [ "$(frames_a_step)" = "$(jq ".$1.frames" report.json)" ]
    done
}

queue_built_ins() {
    local presets
    mapfile -t presets < <(grep -l '"target": "c64"' "$ROOT"/presets/*.json | sed 's|.*/||; s|\.json$||')
    [ "${#presets[@]}" -ge 5 ]
    for preset in "${presets[@]}"; do
        queue "$preset" "$1" 1 "$1" "$preset"
    done
}

@test "on PAL: every built-in preset, scene changes, -O1, the unroller and a masked window" {
    queue_built_ins 60
    queue scenes 50 65 180 gumbo --set 'show[0].burn=8' --set 'show[0].ignite=16' --set 'show[1].burn=8' \
        --set 'show[1].ignite=16'
    queue even 30 1 30 gumbo -O1 --set memory.bank=2
    queue unrolled 30 1 30 gumbo --set unroll=runtime --set memory.bank=0
    cat >window.json <<'END'
{"target": "c64", "area": {"x": 9, "y": 20, "width": 6, "height": 3}, "mask": ["......", ".##...", "....#."],
 "show": [{"burn": 10}, {"burn": 10, "ramp": [{"at": 0, "color": "green"}, {"at": 0, "color": "blue"},
                                              {"at": 160, "color": "cyan"}]}]}
END
    queue window 9 6 21 "$PWD/window.json"
    all_burn pal
}

@test "on NTSC: every built-in preset, the listing, and a screen under the KERNAL" {
    queue_built_ins 45
    queue listing 30 1 30 gumbo -O0 --set memory.bank=1
    queue high 30 1 30 hearth --set 'memory={"bank": 3, "reserve": [["0xc000", "0xcfff"]]}'
    all_burn ntsc
}

@test "the space bar cues once each time it goes down" {
    echo '{"target": "c64", "area": {"y": 15}, "show": [{"burn": "until-cue", "burnout": 5}]}' >fire.json
    firegen prg fire.json -o program.prg --labels program.labels
    plan 40 fire_cue "$(seq -s ' ' 10 25) 35 36 37"
    run_c64 pal .
    read -r first second more < <(awk '$1 == "fire_cue" { print $3 }' events | xargs)
    echo "cues before steps $first $second $more"
    ((first > 10 && first <= 13 && second > 35 && second <= 38))
    [ -z "$more" ]
    rendered fire.json --cue "$first,$second" --frames 40 | cmp screens -
}
