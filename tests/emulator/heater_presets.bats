#!/usr/bin/env bats
# The built-in presets that have heaters, on consecutive frames.
load machine

@test "every frame of the presets with heaters is one of render's" {
    whole pal 2 150 230 burning-logo
    whole pal 2 240 320 heat-bobs
    whole pal 2 110 190 tower-64
    whole ntsc 2 150 180 tower-64
}
