#!/usr/bin/env bats
# The smooth and multicolor displays, frame by frame.
load machine

@test "every frame of the two presets is one of render's" {
    whole pal 2 2 420 silk
    whole ntsc 2 300 520 silk --set seed=19
    whole pal 2 2 420 furnace
    whole ntsc 2 300 520 furnace --set seed=8
}

@test "gumbo is smooth at two frames a step beside a tune, also when the C64 unrolls it" {
    local smooth=(gumbo --set display=smooth --set 'memory.reserve=[["0x1000", "0x1fff"]]') unroll
    for unroll in host runtime; do
        film pal 2 420 "${smooth[@]}" --set unroll=$unroll
        [ "$(frames_a_step)" = 2 ]
        seen=$(torn_share)
        ((seen <= $(jq '.pal.torn * 2000 | ceil' report.json)))
    done
}

@test "a change of ramp between burning scenes shows only the two ramps' pictures" {
    local name
    for name in silk furnace; do
        firegen presets $name | jq '.show[0] += {"ignite": 0, "burn": 70, "burnout": 0} |
            .show[1] += {"ignite": 0, "burn": 30, "burnout": 0}' >$name.json
        recolors pal 70 $name.json
    done
}

@test "multicolor shows a window in any colours, with its charset under I/O" {
    cat >window.json <<'END'
{"target": "c64", "display": "multicolor", "area": {"x": 9, "y": 17, "width": 6, "height": 5},
 "mask": ["......", ".##...", "....#.", "......", "......"], "memory": {"charset": "0xd800"},
 "show": [{"burn": 10}, {"burn": 10, "ramp": [{"at": 9, "color": "brown"}, {"at": 70, "color": "red"},
                                              {"at": 120, "color": "brown"}, {"at": 160, "color": "light-grey"}]}]}
END
    firegen prg window.json -o program.prg --labels program.labels
    run_c64 pal --stills 9,15,21
    rendered window.json --frames 9-21 --every 6 | cmp screens -
}

@test "letters and bobs burn in both displays, over hidden rows" {
    cat >hot.json <<'END'
{"target": "c64", "slopes": 400, "cooling": {"max": 9}, "source": {"heat": [4, 44], "sides": 0.2, "hidden_rows": 2},
 "paths": {"arc": {"points": [[-14, 0, 2], [0, 0, 9], [14, 0, 2]], "duration": 2}},
 "heaters": [{"text": "HOT", "size": 7, "y": 8}, {"path": "arc"}], "show": [{"ignite": 9, "burn": 90, "burnout": 40}]}
END
    whole pal 2 2 150 hot.json --set display=smooth
    whole pal 2 2 150 hot.json --set display=multicolor
}
