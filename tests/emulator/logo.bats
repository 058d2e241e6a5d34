#!/usr/bin/env bats
# The VIC shows a logo as `render` does, to the pixel.
load machine
load ../cli/logos

# shows VIDEO LOGO [OPTION...]
shows() {
    film "$1" 50 56 hearth --set 'area={"y": 15}' --set "logo=$2" "${@:3}"
    all_exact
}

@test "high-resolution sprites, in layers and in the screen's corners" {
    speckles logo.png 47 21 1 1 "$WHITE" "$RED" "$BLUE" "$CYAN"
    shows pal '{"image": "logo.png", "x": 0, "y": 0}'
    shows ntsc '{"image": "logo.png", "x": 226, "y": 158, "scale": 2}'
}

@test "multicolour sprites, over a multicolour fire too" {
    speckles logo.png 96 21 2 1 "$WHITE" "$RED" "$BLUE" "$CYAN"
    shows pal '{"image": "logo.png", "y": 170}'
    shows pal '{"image": "logo.png", "y": 150, "scale": 2}' --set display=multicolor --set ramp=null --set memory.charset=0xC800
}

@test "with the charset or the screen under I/O" {
    speckles logo.png 96 42 1 1 "$WHITE"
    shows pal logo.png --set memory.charset=0xD000
    shows pal logo.png --set memory.screen=0xD400
}

@test "gumbo stays whole at 25 steps a second under eight double sprites and a tune" {
    speckles logo.png 96 42 1 1 "$WHITE"
    whole pal 2 120 200 gumbo --set 'logo={"image": "logo.png", "scale": 2}' --set music=builtin:embers.sid
}

@test "a logo that heats the fire behind it" {
    speckles logo.png 96 21 1 1 "$WHITE"
    shows pal '{"image": "logo.png", "y": 150, "scale": 2}' --set 'heaters=[{"logo": true}]' --set source=false
}
