#!/usr/bin/env bats
# Which pictures the sprites hold, and what is said of the rest. tests/emulator/logo.bats shows them.
load common
load logos

SMALL=(hearth --set 'area={"y": 21, "width": 8}')

# sprites LOGO: how many it takes, from the bytes that follow the charset.
sprites() {
    firegen speedcode "${SMALL[@]}" --set "logo=$1" -o fire.s --report report.json
    jq '(.memory.charset.bytes - 512) / 64' report.json
}

@test "each size that the messages promise fits" {
    for size in 192x21 96x42 48x84 24x168; do
        speckles one.png "${size%x*}" "${size#*x}" 1 1 "$WHITE"
        speckles three.png "${size%x*}" "${size#*x}" 2 1 "$WHITE" "$RED" "$BLUE"
        [ "$(sprites one.png)" = 8 ]
        [ "$(sprites three.png)" = 8 ]
    done
    speckles three.png 96 42 2 1 "$WHITE" "$RED" "$BLUE"
    [ "$(sprites '{"image": "three.png", "scale": 2}')" = 8 ]
}

@test "doubled pixels take expanded sprites, and further colours take layers" {
    speckles logo.png 96 42 2 2 "$WHITE" && [ "$(sprites logo.png)" = 2 ]
    speckles logo.png 48 21 1 1 "$WHITE" "$RED" "$BLUE" && [ "$(sprites logo.png)" = 6 ]
}

@test "a picture without transparency shows the same" {
    speckles logo.png 40 20 1 1 "$WHITE" "$RED"
    ffmpeg -v error -i logo.png -vf format=rgb24,pad=60:40:10:10 opaque.png
    same_output firegen render hearth --frames 90 -f png -o - --set logo=logo.png -- \
        firegen render hearth --frames 90 -f png -o - --set logo=opaque.png
    other_output firegen render hearth --frames 90 -f png -o - --set logo=logo.png -- firegen render hearth --frames 90 -f png -o -
}

@test "a picture that does not fit is refused, with what would" {
    rejects() { refused 1 "$1" firegen check "${SMALL[@]}" --set "logo=$2" "${@:3}"; }
    speckles logo.png 193 21 1 1 "$WHITE"
    rejects '193x21 pixels in 1 colour, which takes 9 sprites; the 8 sprites hold 192x21' logo.png
    speckles logo.png 96 42 1 1 "$WHITE" "$RED"
    rejects 'takes 16 sprites; it would fit in one' logo.png
    [ "$(sprites '{"image": "logo.png", "color": "cyan"}')" = 8 ]
    rejects 'reaches off the screen' '{"image": "logo.png", "x": 230}'
    rejects 'no room in the VIC bank' '{"image": "logo.png", "color": 1}' --set display=multicolor --set ramp=null \
        --set memory.charset=0x7800
    ffmpeg -v error -y -f lavfi -i color=red:8x8 -frames:v 1 logo.png
    rejects 'shows nothing' logo.png
}

@test "a logo heats the cells behind it, as a picture there would" {
    ffmpeg -v error -f lavfi -i color=white:64x16 -frames:v 1 -vf format=rgba block.png
    ffmpeg -v error -i block.png -vf pad=80:16:color=black@0 logo.png
    local fire=(render hearth --frames 90 -f png -o - --set 'area={"x": 2, "y": 5}' --set 'logo={"image": "logo.png", "x": 80, "y": 96}')
    same_output firegen "${fire[@]}" --set 'heaters=[{"logo": true, "heat": 60}]' -- \
        firegen "${fire[@]}" --set 'heaters=[{"image": "block.png", "x": 8, "y": 7, "width": 8, "heat": 60}]'
    refused 1 'needs a "logo"' firegen check hearth --set 'heaters=[{"logo": true}]'
}
