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

# The most lines by which a call of fire_step was late. Reads the line from a source file.
lateness() {
    local line
    line=$(sed -nE "s/^_?fire_line_$1 = .//p" "$2")
    awk -v line=$((0x$line)) -v lines="$([ "$1" = pal ] && echo 312 || echo 263)" \
        '$1 == "step" && (late = ($4 - line + lines) % lines) > most { most = late } END { print most + 0 }' events
}

@test "the demo part burns under its logo, plays on every frame and ends on the tune's cue" {
    build demo-part part
    grep -q '001003 .music_play' part.labels
    for video in ntsc pal; do
        run_c64 $video --frames 2-225 --watch music_play --watch fire_cue --until part_over
        SPRITE_COLOR=3 judge 2 225 fire.json --cue "$(steps_before fire_cue)"
        all_exact
        [ "$(frames_a_step)" = 2 ]
        [ "$(lateness $video fire.s)" -le 2 ]
        awk '$1 == "music_play" { if (last && $2 != last + 1) exit 1; last = $2 } END { if (!last) exit 1 }' events
        [ "$(steps_before part_over)" -eq $(($(steps_before fire_cue) + 40)) ]
    done
    # The logo is there.
    judge 2 225 fire.json --cue "$(steps_before fire_cue)"
    run -1 grep ^exact verdicts
}

@test "the C program feeds the fire, and ends it" {
    build c-program torch
    # The same torch as written-out rows.
    jq '.source = {hold: 2, rows: [(range(30), range(30; 0; -1)) as $at
        | [range(40) | . - $at | [24, 48, 63, 63, 63, 63, 63, 63, 48, 24][select(. >= 0)] // 0]]}' fire.json >rows.json
    for video in ntsc pal; do
        run_c64 $video --frames 2-150 --watch fire_cue --until reset
        [ "$(steps_before fire_cue)" -eq 120 ]
        [ "$(steps_before reset)" -eq 152 ]
        judge 2 150 rows.json --cue 120
        all_exact
        [ "$(frames_a_step)" = 2 ]
    done
}

# blocks LANGUAGE: the page's code blocks of that kind.
blocks() { awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$ROOT/docs/c64-demo.md"; }

@test "the ACME part of docs/c64-demo.md shows its preview and ends on cue, also with the host's VIC code" {
    blocks sh | bash -eu
    mv part.prg program.prg
    mv part.labels program.labels
    run_c64 pal --frames 2-138 --until over
    judge 2 138 fire.json --cue 100
    all_exact
    [ "$(frames_a_step)" = 2 ]
    [ "$(lateness pal fire.a)" -le 2 ]
    [ "$(steps_before over)" -eq 140 ]

    firegen speedcode fire.json --set vic=host --set memory.screen=0x8400 -o fire.a
    blocks text >vic.a
    sed '/jsr fire_init/r vic.a' part.a >split.a
    acme -f cbm -o program.prg --vicelabels program.labels split.a
    run_c64 pal --frames 2-60
    judge 2 60 fire.json
    all_exact
    [ "$(frames_a_step)" = 2 ]
}
