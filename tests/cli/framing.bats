#!/usr/bin/env bats
# --fit, --seeds and --directions, and what a sheet's JSON says of its cells.
load common

# preset KEYS: writes p.json, with a white `dot` and a level camera unless KEYS has its own.
preset() {
    jq -n '{target: "particles", duration: 1, background: "transparent", size: [64, 64],
            cameras: {c: {projection: "orthographic", position: [0, -10, 0]}},
            particles: {dot: {texture: "glow", size: 0.5, life: 0.5}}} + {'"$1"'}' >p.json
}

# lit PNG WIDTH HEIGHT LEVEL: a line "CELL X Y" for each pixel of a sheet whose alpha reaches that level.
lit() {
    local width
    width=$(ffprobe -v error -show_entries stream=width -of csv=p=0 "$1")
    ffmpeg -v error -i "$1" -f rawvideo -pix_fmt rgba - | od -An -v -tu1 -w4 |
        awk -v all="$width" -v w="$2" -v h="$3" -v level="$4" '$4 >= level {
            x = (NR - 1) % all; y = int((NR - 1) / all); print int(y / h) * all / w + int(x / w), x % w, y % h }'
}

# reaches WIDTH HEIGHT: the pixels from `lit` come within 5% of both edges one way, and touch none.
reaches() {
    awk -v w="$1" -v h="$2" 'NR == 1 { left = right = $2; top = bottom = $3 }
        $2 < left { left = $2 } $2 > right { right = $2 } $3 < top { top = $3 } $3 > bottom { bottom = $3 }
        END { right = w - 1 - right; bottom = h - 1 - bottom; print left, right, top, bottom
              exit !(NR && left * right * top * bottom > 0 &&
                     (left <= w / 20 && right <= w / 20 || top <= h / 20 && bottom <= h / 20)) }'
}

# middle CELL: the mean place of that cell's pixels from `lit`.
middle() {
    awk -v cell="$1" '$1 == cell { x += $2 + 0.5; y += $3 + 0.5; n++ } END { printf "{\"x\": %f, \"y\": %f}\n", x / n, y / n }'
}

@test "--fit fills the cell, whatever the camera" {
    for name in explosion flame fireball; do
        firegen render $name --set background=transparent --fit --grid 3x2 --size 96x80 -o $name.png
        lit $name.png 96 80 16 | reaches 96 80
    done
    for camera in '{position: [0, -0.1, 0]}' '{position: [0, -900, 50]}' '{position: [0, 0, 5]}' \
        '{position: [0, -5, 0], look_at: [0, -9, 0]}' '{position: [0, -5, 1], orbit: 90}'; do
        preset 'cameras: {c: '"$camera"'}, effects: [{type: "emitter", particles: ["dot"], position: [2, 0, 1],
            rate: 40, speed: 3, spread: [0, 90]}]'
        firegen render p.json --fit --grid 3x2 -o p.png
        lit p.png 64 64 16 | reaches 64 64
    done
}

@test "a faint halo neither decides the frame nor ends in a square" {
    preset 'effects: [{type: "glow", size: 1}, {type: "glow", size: 40, color: "#ffffff30"}]'
    for alpha in straight linear; do
        firegen render p.json --fit --alpha $alpha --grid 1x1 -o $alpha.png --sheet-json p.sheet
        jq -e '.meta.firegen.pixels_per_metre > 50' p.sheet
        lit $alpha.png 64 64 3 | awk '($2 - 31.5) ^ 2 + ($3 - 31.5) ^ 2 > 38 ^ 2 { exit 1 }'
    done
}

@test "far strays may leave a fitted frame, unless crop is 0" {
    preset 'effects: [{type: "glow", size: 4}, {type: "glow", size: 0.4, life: 0.1, position: [8, 0, 0]}]'
    firegen render p.json --fit --grid 2x2 -o p.png --report - | jq -e '.views[0].framing.pixels_per_metre > 14'
    firegen render p.json --fit --grid 2x2 --set cameras.c.crop=0 -o p.png
    lit p.png 64 64 16 | awk '$1 == 0 && $2 > 58 { found = 1 } END { exit !found }'
}

@test "fitted cells span only the time in which something shows" {
    preset 'duration: 20, effects: [{type: "glow", delay: 7.25, life: 0.5}]'
    firegen render p.json --fit --grid 4x1 -o p.png --sheet-json p.sheet
    jq -e '.meta.firegen | (.start - 7.25 | fabs) < 0.01 and (4 / .fps - 0.5 | fabs) < 0.01' p.sheet
    [ "$(lit p.png 64 64 128 | cut -d' ' -f1 | sort -u | xargs)" = '0 1 2 3' ]
    silent firegen render p.json --fit --fps 8 --grid 5x1 -o p.png --sheet-json p.sheet
    jq -e '.meta.firegen | .start == 7.25 and .fps == 8' p.sheet
    firegen render p.json --fit --frames 210-239 --grid 4x1 -o p.png --sheet-json p.sheet
    jq -e '.meta.firegen | .start == 7 and .fps == 4' p.sheet
    firegen render p.json --fit --set loop=true --grid 4x1 -o p.png --sheet-json p.sheet
    jq -e '.meta.firegen | .start == 0 and .fps == 0.2 and .loop' p.sheet
    refused 0 'nothing shows' firegen render p.json --fit --set duration=5 --grid 4x1 -o p.png
}

@test "a fitted frame does not depend on the range or the threads" {
    firegen render flame --fit --size 32x48 --fps 5 -j 2 -o '#.png'
    firegen render flame --fit --size 32x48 --fps 5 -j 1 --frames 7 | cmp - 7.png
}

@test "the pivot and the scale say where things are" {
    for camera in '{position: [3, -7, 0], look_at: [3, 0, 0]}' '{projection: "orthographic", position: [0, -9, 0]}'; do
        preset 'size: [96, 64], cameras: {c: '"$camera"'}, effects: [{type: "glow", size: 0.5, life: 0.5},
            {type: "glow", size: 0.5, delay: 0.5, position: [2, 0, 1]}]'
        firegen render p.json --fit --grid 2x1 -o p.png --sheet-json p.sheet --report r.json
        lit p.png 96 64 64 >pixels
        jq -e --argjson a "$(middle 0 <pixels)" --argjson b "$(middle 1 <pixels)" --slurpfile report r.json '
            .frames["1"].anchor as $anchor | .meta.firegen | .pixels_per_metre as $scale |
            ([$a.x - .pivot.x, $a.y - .pivot.y, $b.x - $a.x - 2 * $scale, $a.y - $b.y - $scale,
              $anchor.x * 96 - .pivot.x, $anchor.y * 64 - .pivot.y] | map(fabs) | max < 0.5) and
            $report[0].views[0].framing == {pivot, pixels_per_metre, start, loop, camera}' p.sheet
    done
}

@test "the camera that was found draws the same picture from a preset" {
    for name in smoke-puff fireball; do
        frame=("$name" --set background=transparent --size 48x48 --fps 4 --frames 3 --set edge_fade=0)
        firegen render "${frame[@]}" --fit -o fitted.png --report r.json
        firegen render "${frame[@]}" --set "cameras=$(jq -c '{c: .views[0].framing.camera}' r.json)" -o again.png
        ffmpeg -i fitted.png -i again.png -lavfi psnr -f null - 2>&1 | grep -E 'average:(inf|[6-9][0-9]\.)'
    done
}

@test "--directions repeats the grid downwards, with the effect turned clockwise" {
    preset 'cameras: {c: {projection: "orthographic", position: [0, 0, 9]}},
        effects: [{type: "glow", position: [0, 3, 0]}]'
    firegen render p.json --directions 4 --grid 2x1 -o p.png --sheet-json p.sheet
    jq -e '.meta.firegen.rows == 4 and .meta.firegen.directions == 4 and .animations["p-3"] == ["6", "7"] and
        .frames["7"].frame == {x: 64, y: 192, w: 64, h: 64} and .meta.frameTags[1].from == 2' p.sheet
    lit p.png 64 64 128 >pixels
    for cell in 0 2 4 6; do middle $cell <pixels; done |
        jq -se 'map([.x, .y] | map(. - 32 | . / 19.2 | round + 0)) == [[0, -1], [1, 0], [0, 1], [-1, 0]]'
    firegen render p.json --directions 4 --grid 2x1 -o 'one-{direction}.png'
    firegen render p.json --grid 2x1 | cmp - one-0.png
    refused 2 'put {direction} in the name after -o' firegen render p.json --directions 4 -o '##.png'
}

@test "the sun stays where it is as the effect turns" {
    preset 'lighting: {sun: [1, 0, 0]}, effects: [{type: "solid", shape: "box", size: [4, 4, 4], roughness: 0}],
        cameras: {c: {position: [7, -7, 4]}}'
    firegen render p.json --directions 4 --frames 0 -o '{direction}.png'
    ffmpeg -i 0.png -i 2.png -lavfi psnr -f null - 2>&1 | grep -E 'average:(inf|[4-9][0-9]\.)'
}

@test "--seeds writes a file for each, through one camera" {
    preset 'cameras: {c: {fit: true}}, effects: [{type: "emitter", particles: ["dot"], burst: 3, speed: 4,
        spread: [0, 360]}]'
    firegen render p.json --seeds 4-6 --directions 2 --grid 2x1 -o 's{seed}.png' --sheet-json 's{seed}.json' \
        --report r.json --depfile r.d
    jq -e '[.views[].seed] == [4, 5, 6] and ([.views[].framing] | unique | length) == 1' r.json
    for seed in 4 5 6; do lit s$seed.png 64 64 16; done | reaches 64 64
    [ "$(head -3 r.d | xargs | tr -d '\\:' | xargs)" = 's4.png s5.png s6.png' ]
    jq -e '.meta.image == "s5.png"' s5.json
    firegen render smoke-puff --size 32x32 --frames 20 --seeds 1-2 -o '{seed}.png'
    firegen render smoke-puff --size 32x32 --frames 20 --seed 2 | cmp - 2.png
    run ! cmp -s 1.png 2.png
}

@test "each of --seeds is what --seed draws, in any pass" {
    preset 'paths: {arc: {ballistic: {speed: [2, 5]}}}, forces: {stir: {type: "turbulence"}},
        cameras: {c: {position: [0, -4, 1]}}, particles: {dot: {size: 0.4, forces: ["stir"]},
            shell: {life: [0.1, 0.6], effects: [{type: "emitter", shape: "path", path: "arc", particles: ["dot"]}]}},
        effects: [{type: "emitter", particles: ["shell"], burst: [2, 9], priority: 1}, {type: "debris", speed: 1}]'
    firegen render p.json --frames 10 --seeds 2-3 --pass color,normal -o '{pass}{seed}.png'
    firegen render p.json --frames 10 --seeds 2-3 --palette 8 -o 'pixels{seed}.png'
    for pass in color normal; do firegen render p.json --frames 10 --seed 3 --pass $pass | cmp - ${pass}3.png; done
    firegen render p.json --frames 10 --seed 3 --palette 8 | cmp - pixels3.png
}

@test "outputs that would share a file are refused before any is written" {
    sheet=(firegen render flame --size 8x8 --grid 1x1)
    refused 2 'put {seed} in the name after -o' "${sheet[@]}" --seeds 1-2 -o a.png
    refused 2 'put {seed} in the name after --sheet-json' "${sheet[@]}" --seeds 1-2 -o '{seed}.png' --sheet-json a.json
    refused 2 'must run upwards' "${sheet[@]}" --seeds 2-1 -o '{seed}.png'
    refused 2 'not both' "${sheet[@]}" --seeds 1-2 --seed 3 -o '{seed}.png'
    mkdir 2.png
    run ! "${sheet[@]}" --seeds 1-2 -o '{seed}.png'
    [ "$(ls)" = 2.png ]
}

@test "a word in braces that is no placeholder stays, with a warning if it looks like one" {
    preset 'effects: [{type: "glow"}]'
    frame=(firegen render p.json --size 8x8 --frames 0 --strict)
    refused 1 '{sead} stays in the name as it is; did you mean {seed}?' "${frame[@]}" -o 'a-{sead}.png'
    refused 1 'did you mean {camera}?' "${frame[@]}" --sheet-json '{Camera}.json' -o a.png
    refused 1 '#### takes the frame' "${frame[@]}" -o '{frame}.png'
    refused 1 'this render has no camera' firegen render pyre --frames 0 --strict -o '{camera}.png'
    "${frame[@]}" -o '{old}/{1-2}{.png' 2>&1 | grep 'note: {old} stays'
    [ -f '{old}/{1-2}{.png' ]
    "${frame[@]}" --sheet-json '{pass}.json' -o a.png
    [ -f color.json ]
}

@test "a C64 preset fills in {seed} too" {
    firegen render pyre --seed 7 --frames 0 -o 'fire-{seed}.png'
    [ "$(ls)" = fire-7.png ]
}

@test "--godot writes a scene and import settings, and keeps the uids of those it replaces" {
    sheet=(firegen render explosion --size 8x8 --grid 2x1 --sheet-json s.json)
    "${sheet[@]}" --godot 3d --pass color,motion,normal -o '{pass}/a "b".png'
    [ "$(find . -name '*.import' -o -name '*.tscn' | sort | tr '\n' ,)" = \
        './color/a "b".png.import,./color/a "b".tscn,./motion/a "b".png.import,' ]
    grep -F 'path="../motion/a \"b\".png"' color/*.tscn
    jq -e '.meta.firegen.alpha == "linear-premultiplied"' s.json
    printf '[remap]\nuid="uid://abc1"\n[params]\nprocess/fix_alpha_border=true\n' >a.png.import
    echo '[gd_scene load_steps=2 format=3 uid="uid://def2"]' >a.tscn
    refused 2 'a.tscn is a scene that firegen did not write' "${sheet[@]}" --godot 2d -o a.png
    tail -n +2 color/*.tscn >>a.tscn
    "${sheet[@]}" --godot 2d -o a.png
    jq -e '.meta.firegen.alpha == "premultiplied"' s.json
    grep -x 'uid="uid://abc1"' a.png.import
    grep -x 'process/fix_alpha_border=false' a.png.import
    [ "$(head -1 a.tscn)" = '[gd_scene format=3 uid="uid://def2"]' ]
    "${sheet[@]}" --godot 2d --set background=#000000 -o a.png
    jq -e '.meta.firegen.alpha == "opaque"' s.json
    refused 2 'needs color' "${sheet[@]}" --godot 2d --pass motion -o b.png
    refused 2 'needs -o with a .png' firegen render flame --grid 1x1 --godot 2d
    refused 2 'are for -f sheet' firegen render flame --godot 2d -o b.gif
}
