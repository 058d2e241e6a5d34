#!/usr/bin/env bats
# The examples of the manual, built as it says and run to their ends.
load machine

# build EXAMPLE PROGRAM
build() {
    cp "$ROOT/docs/examples/$1"/* .
    make clean
    make
    cp "$2.prg" program.prg
    cp "$2.labels" program.labels
}

@test "the demo part burns under its logo, plays on every frame and ends on the tune's cue" {
    build demo-part part
    grep -q '001003 .music_play' part.labels
    run_c64 pal --stills 100 --watch music_play --watch fire_cue --until part_over

    # The picture is render's but for the cyan (3) of the logo's sprites.
    rendered fire.json --frames 100 >expected
    [ "$(cmp -l screens expected | awk '{ print $2 }' | sort -u)" = 3 ]
    [ "$(frames_a_step)" = 2 ]
    awk '$1 == "music_play" { if (last && $2 != last + 1) exit 1; last = $2 } END { if (!last) exit 1 }' events
    [ "$(steps_before part_over)" -eq $(($(steps_before fire_cue) + 40)) ]
}

@test "the C program feeds the fire, and ends it" {
    build c-program torch
    run_c64 ntsc --stills 70 --watch fire_cue --until reset
    [ "$(steps_before fire_cue)" -eq 120 ]
    [ "$(steps_before reset)" -eq 152 ]

    # The same torch as written-out rows.
    jq '.source = {hold: 2, rows: [(range(30), range(30; 0; -1)) as $at
        | [range(40) | . - $at | [24, 48, 63, 63, 63, 63, 63, 63, 48, 24][select(. >= 0)] // 0]]}' fire.json >rows.json
    rendered rows.json --frames 70 | cmp screens -
}

# blocks LANGUAGE: the page's code blocks of that kind.
blocks() { awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$ROOT/docs/c64-demo.md"; }

@test "the ACME part of docs/c64-demo.md shows its preview and ends on cue, also with the host's VIC code" {
    blocks sh | bash -eu
    rendered fire.json --cue 100 --frames 110 >expected
    mkdir own host
    mv part.prg own/program.prg
    mv part.labels own/program.labels

    firegen speedcode fire.json --set vic=host --set memory.screen=0x8400 -o fire.a
    blocks text >vic.a
    sed '/jsr fire_step/r vic.a' part.a >split.a
    acme -f cbm -o host/program.prg --vicelabels host/program.labels split.a

    (cd own && run_c64 pal --stills 110 --until over)
    (cd host && run_c64 pal --stills 110)
    cmp own/screens expected
    cmp host/screens expected
    cd own
    [ "$(steps_before over)" -eq 140 ]
}
