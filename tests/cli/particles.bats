#!/usr/bin/env bats
load common

# preset KEYS: writes p.json, with a particle type `p` and two small cameras unless KEYS has its own.
preset() {
    jq -n '{target: "particles", duration: 1, fps: 10, size: [80, 40], particles: {p: {texture: "glow"}},
        cameras: {flat: {projection: "orthographic", position: [0, -10, 0]}, top: {position: [0, 0, 9]}}}
        + {'"$1"'}' >p.json
}

EMITTER='type: "emitter", particles: ["p"]'

@test "CSV lists sprites far to near, and both passes of a two-pass pool" {
    preset 'pools: {"a,b": {mode: "two-pass", base: "#ff000080", weight: 0.5}}, effects: [
        {type: "glow", position: [1, 0, 2], size: 2, angle: 30, color: "#ff000033"},
        {type: "glow", position: [0, 5, 0]}, {type: "glow", pool: "a,b", blend: "alpha"}]'
    firegen render p.json --frames 3 -f csv >out.csv
    diff - out.csv <<'END'
frame,pool,texture,blend,x,y,depth,size,angle,r,g,b,a
3,"a,b",glow,alpha,40,20,10,4,0,1,0,0,0.50196
3,"a,b",glow,add,40,20,10,4,0,0.25,0.25,0.25,1
3,shared,glow,add,40,20,15,4,0,1,1,1,1
3,shared,glow,add,44,12,10,8,30,1,0,0,0.2
END
}

@test "an instant looks the same at any frame rate and thread count" {
    firegen render fire-tower --size 160x90 --frames 60 -j 1 -o a.png
    firegen render fire-tower --size 160x90 --frames 14 --fps 7 -j 3 -o b.png
    cmp a.png b.png
}

@test "cameras are picked by name or all together" {
    preset 'effects: [{type: "glow"}]'
    firegen render p.json --frames 0 --camera all -o '{camera}.png'
    firegen render p.json --frames 0 --camera Top -f png | cmp - top.png
    firegen render p.json --frames 0 -f png | cmp - flat.png
    run -1 cmp flat.png top.png
    refused 2 'did you mean "flat"' firegen render p.json --camera falt -f csv
}

@test "a loop starts in full flow, and rounds an orbit that would not join up" {
    preset "loop: true, particles: {p: {texture: \"glow\", life: 2.5}}, effects: [{$EMITTER, speed: 0}]"
    [ "$(firegen render p.json --frames 0 -f csv | grep -c '^0,')" -eq 25 ]
    refused 0 'turns 360 degrees a second, not 300' firegen check p.json --set cameras.top.orbit=300
}

@test "check reports the load and holds budgets in every frame" {
    preset "effects: [{$EMITTER, burst: 50, delay: 0.5, speed: 0}]"
    firegen check p.json --set 'budget={"particles": 50, "overdraw": 0.5}' --report r.json
    jq -e '.presets[0] | .particles == 50 and .particles_frame == 5 and .cameras.flat.overdraw == 0.25' r.json
    refused 4 'budget.particles: 50 particles are alive in frame 5' firegen check p.json --set budget.particles=49
    refused 4 'from camera "top"' firegen check p.json --set budget.overdraw=0.3
    refused 4 'frame 99991' firegen check p.json --set duration=10000 --set budget.particles=49 \
        --set 'effects[0].delay=9999.1' --set particles.p.life=0.1
}

@test "keys that contradict each other are all named in one run" {
    preset "cameras: {c: {position: [0, 0, 0]}, d: {fit: true, path: \"z\"}},
        paths: {z: {points: [[0, 0, 0], [1, 0, 0]], duration: 1}}, pools: {x: {bounds: [[1, 1, 1], [0, 2, 2]]}},
        effects: [{$EMITTER, direction: [0, 0, 0], path: \"z\", aim: \"outward\", pool: \"x\", priority: 1},
        {type: \"mooring\", effects: [{$EMITTER, shape: \"path\"}, {type: \"solid\", shape: \"cylinder\", sides: 2, radius: 0}]}]"
    run -1 firegen check p.json
    for key in cameras.c.look_at cameras.d.fit pools.x.bounds 'effects[0].'{direction,path,aim,priority} \
        'effects[1].effects[0].shape' 'effects[1].effects[1].'{sides,radius}; do
        grep -qF "$key: " <<<"$output"
    done
}

@test "keys that can have no effect get a warning" {
    preset "effects: [{$EMITTER, radius: 2, spread: 360}, {type: \"solid\", radius: 2, top_radius: 1, height: 3, sides: 5},
        {type: \"solid\", shape: \"cylinder\", size: [1, 2, 3]}]"
    run -0 firegen check p.json
    for key in 'effects[0].'{radius,spread} 'effects[1].'{radius,top_radius,height,sides} 'effects[2].size'; do
        grep -qF "warning: $key: " <<<"$output"
    done
}

@test "one value for a spread or a disc's radius gets a note, which a pair silences" {
    preset "effects: [{$EMITTER, spread: 60}, {$EMITTER, shape: \"disc\", radius: 1, spread: 0}]"
    run -0 firegen render p.json --strict -f csv -o one.csv
    grep -F 'note: effects[0].spread: one value makes a hollow cone; write [0, 60] for a full one, or [60, 60]' <<<"$output"
    grep -F 'note: effects[1].radius: one value makes a ring; write [0, 1] for a filled disc, or [1, 1]' <<<"$output"
    silent firegen render p.json --set 'effects[0].spread=[60, 60]' --set 'effects[1].radius=[1, 1]' -f csv -o pair.csv
    cmp one.csv pair.csv
}

@test "a texture that is not square gets a note, which any aspect silences" {
    ffmpeg -v error -f lavfi -i color=white:16x48 -frames:v 1 tall.png
    preset 'effects: [{type: "glow", texture: "tall.png"}]'
    refused 0 '"tall.png" is 16x48, and is drawn square; "aspect": "texture"' firegen render p.json --strict -f csv
    silent firegen render p.json --set 'effects[0].aspect=1' -o square.apng
    silent firegen render p.json --set 'effects[0].atlas=[1, 3]' -o cells.apng
    silent firegen render p.json --set 'effects[0].aspect=texture' -o tall.apng
    firegen render p.json --set 'effects[0].aspect=3' -f apng | cmp - tall.apng
}

@test "an angle that an aligned sprite ignores is named" {
    preset "particles: {p: {align: true, angle: 90}, q: {align_angle: 90}}, effects: [{$EMITTER}]"
    refused 0 'note: particles.p.angle: a sprite with align or stretch ignores this' firegen check p.json
    refused 0 'warning: particles.q.align_angle: ' firegen check p.json
}

@test "a range of sizes is drawn and exported as a scale is" {
    preset "particles: {p: {texture: \"glow\", size: [1, 4]}}, effects: [{$EMITTER, burst: 9}, {type: \"glow\", size: [1, 2]}]"
    jq '.particles.p += {size: 4, scale: [0.25, 1]} | .effects[1] += {size: 2, scale: [0.5, 1]}' p.json >q.json
    same_output firegen render p.json -f csv -- firegen render q.json -f csv
    firegen export p.json -q -o p/e.tscript
    firegen export q.json -q -o q/e.tscript
    diff -r p q
}

# pixel X Y OPTION...: the red and the alpha of a pixel of frame 0.
pixel() {
    firegen render p.json --frames 0 "${@:3}" -f png |
        ffmpeg -v error -i - -vf "crop=1:1:$1:$2" -f rawvideo -pix_fmt rgba - | od -An -tu1 | awk '{print $1, $4}'
}

@test "edge_fade takes a transparent frame to nothing at its edges" {
    preset 'background: "transparent", edge_fade: 0.25, effects: [{type: "solid", size: [99, 1, 99],
        position: [0, 0, -50], roughness: 0, emissive: "#ffffff"}]'
    [ "$(pixel 40 20)" = '255 255' ]
    [ "$(pixel 79 20)" = '255 0' ]
    [ "$(pixel 40 5)" = '255 128' ]
    [ "$(pixel 5 20 --alpha premultiplied)" = '128 128' ]
}

# rim_peak FILE WIDTH HEIGHT CHANNELS: the highest byte, in the last CHANNELS of RGBA, on the rim of any cell.
rim_peak() {
    local columns
    columns=$(ffprobe -v error -show_entries stream=width -of csv=p=0 "$1")
    ffmpeg -v error -i "$1" -f rawvideo -pix_fmt rgba - | od -An -v -tu1 -w4 |
        awk -v columns="$columns" -v w="$2" -v h="$3" -v channels="$4" '
            { x = (NR - 1) % columns % w; y = int((NR - 1) / columns) % h }
            x == 0 || y == 0 || x == w - 1 || y == h - 1 { for (i = 5 - channels; i <= 4; i++) if ($i > peak) peak = $i }
            END { print peak + 0 }'
}

@test "no cell of a transparent sheet has anything on its rim, unless edge_fade is 0" {
    for name in campfire torch; do
        sheet=(firegen render "$name" --size 40x48 --set background=transparent -o sheet.png)
        "${sheet[@]}" --grid 4x2
        [ "$(rim_peak sheet.png 40 48 1)" -eq 0 ]
        "${sheet[@]}" -f sheet --frames 0-3 --alpha premultiplied
        [ "$(rim_peak sheet.png 40 48 4)" -eq 0 ]
        "${sheet[@]}" --grid 4x2 --set edge_fade=0
        [ "$(rim_peak sheet.png 40 48 1)" -gt 100 ]
        "${sheet[@]}" --frames 0
        [ "$(rim_peak sheet.png 40 48 1)" -gt 50 ]
    done
}

@test "the fade of a sheet leaves alone what a camera has fitted" {
    preset 'background: "transparent", cameras: {c: {fit: true}}, effects: [{type: "glow", texture: "ring"}]'
    same_output firegen render p.json --grid 2x1 -f sheet -- firegen render p.json --grid 2x1 -f sheet --set edge_fade=0
}

@test "cells that a texture does not have are refused" {
    preset 'effects: [{type: "glow", cells: [0, 4]}]'
    refused 1 'cells[1]: there is no cell 4' firegen check p.json
    preset 'effects: [{type: "glow", region: [0, 0, 0.01, 1], atlas: [8, 1]}]'
    refused 1 'less than a pixel' firegen check p.json
    preset 'effects: [{type: "glow", region: [1, 0, 0, 1]}]'
    refused 1 'left must be less than right' firegen check p.json
}

@test "a preset past a limit is refused" {
    preset "effects: [{$EMITTER, rate: 1e8}]"
    refused 1 'effects[0]: rates, bursts, counts and lives allow 100000000 live' firegen render p.json -f csv
    preset "effects: [{type: \"mooring\", count: 1000, effects: [{$EMITTER, count: 1000}]}]"
    refused 1 'multiply to 1001000 copies' firegen check p.json
    preset 'effects: [{type: "debris", count: 50001}]'
    refused 1 '50001 rocks' firegen check p.json
    preset 'effects: [{type: "solid", count: 10001}]'
    refused 1 '10001 solids' firegen check p.json
    preset 'effects: [{type: "light", count: 10001}]'
    refused 1 '10001 lights' firegen check p.json
    preset 'effects: [{type: "debris", count: 5000}, {type: "solid", count: 5000}]'
    refused 1 'too many rocks bounce among 5000 solids' firegen check p.json
    preset 'duration: 999, effects: [{type: "solid", shape: "ground"}, {type: "debris", count: 11000, elasticity: 1}]'
    refused 1 'bounces too often' firegen check p.json
    preset 'loop: true, duration: 0.1, effects: [{type: "glow", life: 86400}]'
    refused 1 'copies of effects overlap' firegen check p.json
    preset 'duration: 86400, fps: 1000, size: [16384, 16384]'
    refused 1 '86400000 frames' firegen check p.json
    refused 1 '16384x16384 is too large' firegen check p.json
    preset 'effects: [{type: "glow", atlas: [64, 64]}]'
    refused 1 '16388 cells' firegen check p.json
}

@test "bursts that never overlap do not add up to the limit" {
    preset "duration: 100, effects: [range(20) | {$EMITTER, burst: 1e6, delay: (. * 2 + 1)}]"
    firegen render p.json --frames 0 -f csv
}

@test "zero lives, counts and lengths give what they should" {
    preset "paths: {z: {points: [[1, 0, 0], [1, 0, 0]], duration: 1}},
        particles: {p: {texture: \"glow\"}, never: {like: \"p\", life: 0}}, effects: [
        {type: \"glow\", life: 0}, {type: \"glow\", count: 0}, {type: \"glow\", size: 0}, {type: \"debris\", life: 0},
        {type: \"emitter\", particles: [\"never\"], burst: 9}, {$EMITTER, rate: 0}, {$EMITTER, life: 0},
        {type: \"mooring\", path: \"z\", effects: [{$EMITTER, burst: 1, life: 0, speed: 0}]}]"
    firegen render p.json --frames 0-1 -f csv | tail -n +2 | cut -d, -f1,5,6 | diff - <(printf '%s\n' 0,44,20 1,44,20)
    firegen render p.json -o p.apng
}

@test "a preset with nothing to show says so" {
    refused 0 'has no "effects"' firegen render - --frames 0 <<<'{"target": "particles"}'
}
