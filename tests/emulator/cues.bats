#!/usr/bin/env bats
# Shows that skip cells although the host decides when their scenes end.
load machine

@test "a cued gumbo takes two frames a step on both machines, and shows render's pictures after the cue" {
    local video cued=(gumbo --set 'show[0].burn=until-cue')
    firegen prg "${cued[@]}" -o program.prg --labels program.labels
    for video in pal:211 ntsc:140; do
        run_c64 "${video%:*}" --frames 2-440 --watch fire_cue --space "${video#*:}-$((${video#*:} + 2))"
        [ "$(frames_a_step)" = 2 ]
        judge 2 440 "${cued[@]}" --cue "$(steps_before fire_cue)"
        [ "$(grep -c ^exact verdicts)" -gt 500 ]
        # A torn frame may catch the one cell that is being written.
        awk '$1 == "wrong" && $3 > 1 { print; bad = 1 } END { exit bad }' verdicts
    done
}
