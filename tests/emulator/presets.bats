#!/usr/bin/env bats
# The programs that `prg` builds, on a whole machine.
load machine

# burns VIDEO FIRST EVERY LAST PRESET [OPTION...]: after those steps the machine shows render's frames,
# border and all, and every step takes the frames that `check` says.
burns() {
    local video=$1 first=$2 every=$3 last=$4
    shift 4
    echo "$* on $video"
    firegen prg "$@" -o program.prg --labels program.labels --report report.json
    run_c64 "$video" "$(seq "$first" "$every" "$last")"
    rendered "$@" --frames "$first-$last" --every "$every" >expected
    cmp screens expected
    [ "$(frames_a_step)" = "$(jq ".$video.frames" report.json)" ]
}

c64_presets() { grep -l '"target": "c64"' "$ROOT"/presets/*.json | sed 's|.*/||; s|\.json$||'; }

@test "every built-in preset burns on PAL and NTSC" {
    [ "$(c64_presets | wc -l)" -ge 5 ]
    for preset in $(c64_presets); do
        burns pal 60 1 60 "$preset"
        burns ntsc 45 1 45 "$preset"
    done
}

@test "gumbo changes scene and starts again" {
    burns pal 90 105 300 gumbo --set 'show[0].burn=8' --set 'show[1].burn=8'
}

@test "the listing, constant time and the run-time unroller, in other banks" {
    burns ntsc 30 1 30 gumbo -O0 --set memory.bank=1
    burns pal 30 1 30 gumbo -O1 --set memory.bank=2
    burns pal 30 1 30 gumbo --set unroll=runtime --set memory.bank=0
}

@test "the border and the cells around a masked window follow the scene" {
    cat >window.json <<'END'
{"target": "c64", "area": {"x": 9, "y": 20, "width": 6, "height": 3}, "mask": ["......", ".##...", "....#."],
 "show": [{"burn": 10}, {"burn": 10, "ramp": [{"at": 40, "color": "blue"}, {"at": 160, "color": "cyan"}]}]}
END
    burns pal 9 6 21 window.json
}
