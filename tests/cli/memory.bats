#!/usr/bin/env bats
# Particle presets near their limits, on one thread in 1 GB.
load common

# within KILOBYTES ARGUMENT...: firegen on one thread, with that much address space.
within() {
    (ulimit -v "$1" && firegen "${@:2}" -j 1)
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    (ulimit -v 150000 && firegen --version) || skip "this build cannot run under ulimit -v"
}

# crowd BURST KEYS: writes p.json, with that many small particles in the pool `a`.
crowd() {
    jq -n '{target: "particles", duration: 0.2, fps: 10, cameras: {c: {position: [0, -30, 8]}},
        particles: {p: {size: 0.05}}, pools: {a: {}},
        effects: [{type: "emitter", particles: ["p"], pool: "a", offset: [0, 2], burst: '"$1"'}]} * {'"${2-}"'}' >p.json
}

@test "ten million particles are drawn in each pool mode, and checked" {
    crowd 1e7
    for mode in sorted two-pass soft; do
        within 1000000 render p.json --frames 1 --set "pools.a.mode=$mode" -o "$mode.png"
    done
    within 1000000 check p.json --report r.json
    jq -e '.presets[0].particles == 1e7' r.json
}

@test "CSV is written as it grows, and in order" {
    crowd 2e4
    name=$(printf '%05000d' 0)
    sed -i "s/\"a\"/\"$name\"/" p.json
    within 150000 render p.json -f csv | cut -d, -f1,5- >one.csv
    [ "$(wc -l <one.csv)" -eq 40001 ]
    firegen render p.json -f csv -j 2 | cut -d, -f1,5- | cmp - one.csv
}

@test "seeds share their textures" {
    crowd 5 'particles: {p: {churn: 1, effects: [{type: "glow"}]}}'
    within 250000 render p.json --frames 1 --size 8x8 --seeds 1-64 --pass color,normal -o '{pass}{seed}.png'
    [ -f normal64.png ]
}

@test "sprites that do not fit are drawn the same" {
    crowd 2.2e6 'pools: {a: {mode: "soft"}}'
    same_output within 160000 render p.json --frames 1 -f png -- firegen render p.json --frames 1 -f png
}

@test "the most texels are drawn at every size, whatever the memory" {
    ffmpeg -v error -f lavfi -i testsrc2=4096x4096 -frames:v 1 0.png
    for n in 1 2 3; do ln 0.png "$n.png"; done
    jq -n '{target: "particles", size: [320, 180], cameras: {c: {position: [0, -2, 0]}},
        effects: [range(4) | {type: "glow", texture: "\(.).png", atlas: [4, 4], count: 100,
            size: [[0, 12], [1, 1]], scale: [0.3, 1], color: "#ffffff02"}]}' >p.json
    same_output within 1000000 render p.json --frames 0-60 --every 60 -f apng \
        -- firegen render p.json --frames 0-60 --every 60 -f apng
}

@test "of an image, only the region that is used is held" {
    ffmpeg -v error -f lavfi -i testsrc2=4096x4096 -frames:v 1 0.png
    for n in 1 2 3 4 5 6 7; do ln 0.png "$n.png"; done
    jq -n '{target: "particles", effects: [range(8) | {type: "glow", texture: "\(.).png", region: [0, 0, 0.1, 0.1]}]}' >p.json
    within 400000 render p.json --frames 0 -o frame.png
}

@test "the most effects are read, and lists that many types share" {
    jq -cn '{target: "particles", size: [8, 8],
        effects: [range(20) | {type: "mooring", effects: [range(9999) | {type: "glow"}]}]}' >p.json
    within 1000000 render p.json --frames 0 -o frame.png
    jq -cn '{target: "particles", effects: [{type: "glow"}], particles: ({p: {cells: [range(4096) | 0]}} +
        ([range(1000) | {key: "q\(.)", value: {like: "p"}}] | from_entries))}' >p.json
    within 150000 render p.json --frames 0 -o frame.png
}
