#!/usr/bin/env bash
# Plans a run, and reads what run-c64 leaves.
load ../cli/common

run_c64() { "$BATS_TEST_DIRNAME/run-c64" "$@"; }

# plan STEPS [LABELS [SPACE_STEPS]]: what run-c64 is to do with the program in this folder.
plan() { printf '%s\n' "$1" "${2-}" "${3-}" >plan; }

# rendered ARGUMENT...: render's frames as run-c64 saves the machine's. In this palette red is the index.
rendered() {
    printf '%x 0 0\n' {0..15} >index.vpl
    firegen render "$@" -q --border --palette index.vpl -o frames.apng
    ffmpeg -nostdin -v error -i frames.apng -fps_mode passthrough -vf format=rgb24,crop=384:220:0:25,extractplanes=r -f rawvideo -
}

# The different numbers of frames between one step and the next. After a picture has held it up, the
# main loop gets four steps to find its beat again.
frames_a_step() {
    awk '$1 == "screen" { run = -4 } $1 == "step" { if (++run > 1) print $2 - last; last = $2 }' events |
        sort -u | xargs
}

# steps_before LABEL: how many steps had begun when the label was first reached.
steps_before() { awk -v label="$1" '$1 == label { print $3; exit }' events; }
