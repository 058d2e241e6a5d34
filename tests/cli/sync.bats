#!/usr/bin/env bats
# `render`'s previews of a host that syncs the fire. tests/emulator/sync.bats holds them to the machine.
load common

SYNCED=(hearth --set sync=true --set 'show=[{"burn": 40}, {"ignite": 10, "burn": 20}]')

@test "sync changes nothing until the host does" {
    same_output firegen render hearth --frames 90 -f png -o - -- firegen render hearth --set sync=true --frames 90 -f png -o -
}

@test "an intensity of 0 puts the fire out, heaters too" {
    same_output firegen render "${SYNCED[@]}" --set 'heaters=[{"text": "I", "size": 5}]' --intensity 0:0 --frames 30 -f png -o - -- \
        firegen render hearth --set source=false --frames 30 -f png -o -
}

@test "a preview runs to the end of the show from its last jump" {
    firegen render "${SYNCED[@]}" --jump 20:0,25:1 -o 'frames/##.png'
    [ "$(find frames -type f | wc -l)" = 55 ]
}

@test "bad jumps and intensities are refused" {
    refused 2 'needs "sync": true' firegen render hearth --jump 1:0 -o out.gif
    refused 2 'a scene from 0 to 1, not "5:2"' firegen render "${SYNCED[@]}" --jump 5:2 -o out.gif
    refused 2 'an intensity from 0 to 63, not "5"' firegen render "${SYNCED[@]}" --intensity 5 -o out.gif
    refused 2 'in rising order' firegen render "${SYNCED[@]}" --intensity 5:1,5:2 -o out.gif
}

@test "a synced fire that cannot be proved whole still spends its spare cycles, and takes its best line" {
    torn() {
        firegen speedcode -q "${@:2}" --set sync=true -o fire.s --report report.json
        jq -e ".pal.frames == 2 and (.pal.never_tears | not) and .pal.torn <= $1" report.json
    }
    torn 0.05 gumbo --seed 4
    torn 0.4 gumbo --seed 3
}
