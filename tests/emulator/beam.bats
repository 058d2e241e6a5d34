#!/usr/bin/env bats
# Runs of consecutive frames, as the beam shows them, against render and against what `check` promises.
load machine

# hosted VIDEO LATE FIRST LAST PRESET [OPTION...]: the same with the module, under loaded-host.a.
hosted() {
    local video=$1 late=$2 first=$3 last=$4
    shift 4
    set -- "$@" --set 'memory={"screen": "0x0400", "charset": "0x2000", "reserve": [["0x0801", "0x0bff"]]}'
    firegen speedcode "$@" -o fire.a --report report.json
    assemble "$BATS_TEST_DIRNAME/loaded-host.a" -DNTSC="$([ "$video" = ntsc ] && echo 1 || echo 0)" \
        -DLATE="$late" -DTUNE_CYCLES="${TUNE:-0}" -DTUNE_LINE=251 -DSPRITES="${SPRITES:-0}"
    run_c64 "$video" --frames "$first-$last"
    echo "$video, $late lines late, $*: $(judge "$first" "$last" "$@")"
}

@test "on PAL every frame of the built-in presets is one of render's" {
    whole pal 2 2 790 gumbo
    whole pal 2 300 460 witchfire --set seed=77
    whole pal 2 2 200 poster --set seed=5
    whole pal 1 2 250 hearth --set seed=12
    whole pal 1 2 200 phosphor
    whole pal 1 2 200 pyre --set seed=31
    whole pal 3 2 120 long-ramp
    whole pal 2 2 200 gumbo --set seed=77 --set unroll=runtime
    whole pal 2 2 120 poster -O1
}

@test "and on NTSC" {
    whole ntsc 2 330 790 gumbo
    whole ntsc 2 2 200 witchfire --set seed=9
    whole ntsc 2 2 200 poster
    whole ntsc 1 2 250 hearth
    whole ntsc 2 2 150 phosphor --set seed=3
    whole ntsc 1 2 150 pyre --set seed=4
    whole ntsc 3 2 120 long-ramp --set seed=6
}

@test "a cued show stays whole through its burn, its burn-out and the next scene" {
    local cued=(poster --set 'show[0].burn=until-cue')
    firegen prg "${cued[@]}" -o program.prg --labels program.labels --report report.json
    jq -e '.pal.never_tears and .pal.frames == 2' report.json
    run_c64 pal --frames 2-380 --watch fire_cue --space 211-213
    judge 2 380 "${cued[@]}" --cue "$(steps_before fire_cue)"
    all_exact
}

@test "where steps cannot fit, one cell at most is wrong, and check knows how many frames tear" {
    local video predicted seen
    for video in pal ntsc; do
        film $video 2 384 long-ramp --set host.locked=false
        predicted=$(jq ".$video.torn * 1000 | ceil" report.json)
        seen=$(torn_share)
        echo "$seen of 1000 frames are torn, and check says $predicted"
        ((seen > 100 && seen <= predicted + 5 && seen >= predicted - 30))
    done
}

@test "the exported line is within a few lines of both ends of the time that VICE allows" {
    local fire=(gumbo --set 'show=[{"ignite": 30, "burn": 100, "burnout": 45}]') video late
    for video in pal ntsc; do
        for late in 0 1; do
            hosted $video $late 2 175 "${fire[@]}"
            all_exact
        done
        hosted $video -6 2 175 "${fire[@]}"
        grep -qv ^exact verdicts
    done
    hosted ntsc 10 2 175 "${fire[@]}"
    grep -qv ^exact verdicts
}

@test "a stated load leaves every frame whole, at the rate that check gives" {
    export TUNE=2000 SPRITES=255
    hosted ntsc 0 130 330 hearth
    [ "$(frames_a_step)" != 1 ]
    hosted ntsc 0 130 330 hearth --set 'host={"cycles": 2000, "sprites": 8}'
    jq -e '.ntsc.never_tears and .ntsc.frames == 2' report.json
    all_exact
    [ "$(frames_a_step)" = 2 ]

    export TUNE=1200
    hosted pal 0 420 680 gumbo
    grep -qv ^exact verdicts
    hosted pal 0 420 680 gumbo --set 'host={"cycles": 1200, "line": 251, "sprites": 8}'
    jq -e '.pal.never_tears and .pal.frames == 2' report.json
    all_exact
    [ "$(frames_a_step)" = 2 ]
}

@test "a change of ramp between burning scenes shows only the two ramps' pictures" {
    local video name
    for name in gumbo witchfire phosphor; do
        firegen presets $name | jq '.show[1] //= {"ramp": [{"at": 0, "color": "black"}, {"at": 255, "color": "cyan"}]} |
            .show[0] += {"ignite": 0, "burn": 70, "burnout": 0} | .show[1] += {"ignite": 0, "burn": 30, "burnout": 0}' \
            >$name.json
        for video in pal ntsc; do
            recolors $video 70 $name.json
        done
    done
    recolors pal 70 gumbo.json --set area.x=7 --set area.width=20 --set area.y=9 -O0
    run ! recolors pal 70 gumbo.json --set host.locked=false
}

@test "so does a change of the cold colour, while the fire is out" {
    local video
    firegen presets poster | jq '.area = {"x": 4, "width": 30} | .show = [{"ignite": 9, "burn": 20, "burnout": 70},
        {"ignite": 9, "burn": 20, "burnout": 70, "ramp": [{"at": 30, "color": "brown"}, {"at": 200, "color": "white"}]}]' \
        >cold.json
    for video in pal ntsc; do
        film $video 95 103 cold.json
        # The border changes in sight, on its way from one picture to the next.
        awk '$1 != "exact" && $3 > 1 { print; bad = 1 } END { exit bad }' verdicts
    done
}
