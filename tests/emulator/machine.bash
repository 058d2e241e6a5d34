#!/usr/bin/env bash
# Reads what run-c64 leaves. It and match-frames say what they do when run with no arguments.
load ../cli/common

# run_c64 pal|ntsc OPTION...: runs program.prg.
run_c64() { run-c64 "$@" program.prg program.labels; }

# rendered ARGUMENT...: render's frames as run-c64 saves the machine's. In this palette red is the index.
rendered() {
    printf '%x 0 0\n' {0..15} >index.vpl
    firegen render "$@" -q --border --palette index.vpl -o frames.apng
    ffmpeg -nostdin -v error -i frames.apng -fps_mode passthrough -vf format=rgb24,crop=384:220:0:25,extractplanes=r -f rawvideo -
}

# judge FIRST LAST PRESET [OPTION...]: after `--frames FIRST-LAST`, writes match-frames' lines to `verdicts`, and
# prints how many there are of each kind. Pixels of $SPRITE_COLOR match anything. FIRST is 2 or more.
judge() {
    rendered "${@:3}" --frames "$(($1 - 2))-$2" >expected
    match-frames $(($1 - 2)) ${SPRITE_COLOR:+"$SPRITE_COLOR"} <expected >verdicts
    cut -d' ' -f1 verdicts | sort | uniq -c | xargs
}

# Every frame in `verdicts` is one of render's, and no step is left out.
all_exact() {
    awk '$1 != "exact" || (NR > 1 && $3 > last + 1) { print "frame " NR ": " $0; bad = 1 } { last = $2 }
        END { exit bad || !NR }' verdicts
}

# The different numbers of frames between one step and the next. After a still has held it up, the
# main loop gets four steps to find its beat again.
frames_a_step() {
    awk '$1 == "still" { run = -4 } $1 == "step" { if (++run > 1) print $2 - last; last = $2 }' events |
        sort -u | xargs
}

# steps_before LABEL: how many steps had begun when the label was first reached.
steps_before() { awk -v label="$1" '$1 == label { print $3; exit }' events; }
