#!/usr/bin/env bats
# Each way in which threads share work, for a build with ThreadSanitizer, which ends the program at a race.
load ../cli/common

export TSAN_OPTIONS=halt_on_error=1

TOWER=(fire-tower --size 320x180 -j 4)

@test "the program is built with ThreadSanitizer" {
    TSAN_OPTIONS=help=1 refused 0 ThreadSanitizer firegen --version
}

@test "threads take whole frames, in every format" {
    for format in apng gif mp4 y4m csv sheet; do
        firegen render "${TOWER[@]}" --frames 100-111 -f $format -o frames
    done
    firegen render "${TOWER[@]}" --frames 100-111 -o '###.png'
    firegen render gumbo -j 4 --frames 0-99 -o gumbo.apng
}

@test "threads share one frame's sprites, tiles, mip levels and PNG strips" {
    for mode in sorted two-pass soft; do
        firegen render "${TOWER[@]}" --size 960x540 --set pools.cloud.mode=$mode --frames 140 -o tower.png
    done
    firegen render "$ROOT/tests/bench/bench-sparks.json" -j 4 --frames 150 --set background=transparent -o sparks.png
}

@test "threads measure a load and hash a baseline" {
    firegen check torch pyre phosphor -j 4 --baseline baseline.json --update
}

@test "threads fit the paths of a report" {
    firegen paths ballistic --count 200 -f string --report report.json
}

@test "threads bake the textures of an export" {
    firegen export flame -q -j 4 -o flame.tscript
}

@test "a failure in one thread stops the others" {
    mkdir 05.png
    refused 3 05.png firegen render gumbo -j 4 --frames 0-40 -o '##.png'
}
