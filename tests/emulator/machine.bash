#!/usr/bin/env bash
# Reads what run-c64 leaves. It and match-frames say what they do when run with no arguments.
load ../cli/common

# run_c64 pal|ntsc OPTION...: runs program.prg.
run_c64() { run-c64 "$@" program.prg program.labels; }

# assemble SOURCE [OPTION...]: has ACME make program.prg from a host, after a line of BASIC that starts it.
assemble() {
    cat >basic.a <<'END'
        * = $0801
        !byte $0B, $08, 10, 0, $9E, '2', '0', '6', '1', 0, 0, 0
END
    acme --strict-segments -f cbm -o program.prg --vicelabels program.labels "${@:2}" basic.a "$1"
}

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

# film VIDEO FIRST LAST PRESET [OPTION...]: judges the frames of those steps of the PRG.
film() {
    local video=$1 first=$2 last=$3
    shift 3
    firegen prg "$@" -o program.prg --labels program.labels --report report.json
    run_c64 "$video" --frames "$first-$last"
    echo "$video $*: $(judge "$first" "$last" "$@")"
}

# whole VIDEO FRAMES FIRST LAST PRESET [OPTION...]: no frame is torn, as promised, at FRAMES frames a step.
whole() {
    film "$1" "${@:3}"
    jq -e ".$1.never_tears and .$1.frames == $2" report.json
    all_exact
    [ "$(frames_a_step)" = "$2" ]
}

# The share of the frames in `verdicts` that are not exact, in thousandths. None may have more than one wrong cell.
torn_share() {
    awk '$1 != "exact" { torn++ } $1 == "wrong" && $3 > 1 { bad = 1 } END { print int(1000 * torn / NR); exit bad }' verdicts
}

# recolors VIDEO STEP PRESET [OPTION...]: the second scene starts on STEP. Every frame is exact, or else shows the
# new ramp alone, on that step or the one before, but for one cell.
recolors() {
    local video=$1 first=$(($2 - 3)) last=$(($2 + 4))
    shift 2
    film "$video" "$first" "$last" "$@"
    mv verdicts as-shown
    judge "$first" "$last" "$@" --set "show[0].ramp=$(jq -c '.show[1].ramp' "$1")"
    paste -d '\n' as-shown verdicts | awk 'NR % 2 { exact = $1 == "exact"; next }
        !exact && $1 == "wrong" && $3 > 1 { print; bad = 1 } !exact { between++ } END { exit bad || between > 3 }' || return
    [ "$(tail -n 4 as-shown | grep -c ^exact)" = 4 ]
}
