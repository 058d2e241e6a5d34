#!/usr/bin/env bats
load common

# paint FILE SIZE LEFT RIGHT: an image whose halves have these colours.
paint() {
    ffmpeg -nostdin -v error -f lavfi -i "color=$3:$2,format=rgb24,drawbox=x=iw/2:w=iw/2:h=ih:c=$4:t=fill" -frames:v 1 "$1"
}

# show KEYS [FRAME]: which channels are lit, as in "100 001", on the left and right of a sprite with these keys.
show() {
    jq -n '{target: "particles", duration: 1, fps: 2, size: [8, 8], background: "#000000",
        cameras: {flat: {projection: "orthographic", height: 1, position: [0, -10, 0]}},
        effects: [{type: "glow", blend: "alpha", '"$1"'}]}' >p.json
    firegen render p.json --strict --frames "${2:-0}" -f png | ffmpeg -v error -i - -f rawvideo -pix_fmt rgb24 - |
        od -An -v -tu1 -w24 | awk 'NR == 4 { print ($4 > 127) ($5 > 127) ($6 > 127), ($19 > 127) ($20 > 127) ($21 > 127) }'
}

@test "a texture may be a JPEG, with its alpha beside it, and may lie in a zip" {
    paint a.jpg 32x32 red blue
    [ "$(show 'texture: "a.jpg"')" = "100 001" ]
    paint a.alpha.jpg 32x32 black white
    [ "$(show 'texture: "a.jpg"')" = "000 001" ]
    zip -qm pack.zip a.jpg a.alpha.jpg
    [ "$(show 'texture: "pack.zip/a.jpg"')" = "000 001" ]
    firegen render p.json --frames 0 -o a.png --depfile a.d
    grep -F pack.zip a.d | grep -vF a.jpg
    refused 1 'pack.zip holds no b.jpg' firegen check p.json --set 'effects[0].texture=pack.zip/b.jpg'
}

@test "a list of textures makes a cell of each, and mirror flips every cell in its place" {
    paint a.png 16x16 red blue
    paint b.png 32x32 lime white
    local playing='texture: ["a.png", "b.png"], animation: "life"'
    [ "$(show "$playing" 0) $(show "$playing" 1)" = "100 001 010 111" ]
    [ "$(show "$playing, mirror: true" 0) $(show "$playing, mirror: true" 1)" = "001 100 111 010" ]
    rm b.png
    refused 1 'texture[1]: cannot read b.png' firegen check p.json
}

@test "a sprite that is aligned to its launch keeps that direction, even at speed 0" {
    for speed in 5 0; do
        jq -n '{target: "particles", duration: 2, fps: 2,
            cameras: {flat: {projection: "orthographic", height: 50, position: [0, -10, 0]}},
            particles: {p: {life: 2, gravity: 1, align: true, align_to: "launch"}},
            effects: [{type: "mooring", heading: 180, effects: [{type: "emitter", shape: "vector",
                particles: ["p"], burst: 1, direction: [1, 0, 1], speed: '$speed'}]}]}' >p.json
        [ "$(firegen render p.json -f csv | cut -d, -f9 | xargs)" = "angle 135 135 135 135" ]
    done
}
