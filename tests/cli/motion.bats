#!/usr/bin/env bats
# Forces, collisions, shapes and the effects of particles, through the commands.
load common

write_everything() {
    cat >p.json <<'PRESET'
{"target": "particles", "size": [96, 64], "duration": 1, "loop": true,
 "forces": {"t": {"type": "turbulence"}, "r": {"type": "ring"}},
 "particles": {
   "a": {"size": 0.05, "drag": [0, 1], "gravity": 1, "forces": ["t", "r"], "collide": "bounce", "tint": ["#ff0000", "#0000ff"]},
   "b": {"size": 0.1, "effects": [{"type": "ribbon"}, {"type": "glow", "on": "death", "life": 0.2}]}},
 "effects": [{"type": "solid", "shape": "ground", "backdrop": true},
   {"type": "emitter", "particles": ["a"], "shape": "sphere", "position": [0, 0, 2], "rate": [[0, 0], [1, 24000]]},
   {"type": "emitter", "particles": ["b"]}]}
PRESET
}

@test "threads and the frame rate do not change the motion" {
    write_everything
    same_output firegen render p.json -q --frames 12 -j 1 -f png -o - -- firegen render p.json -q --frames 12 -j 3 -f png -o -
    same_output firegen render p.json -q --frames 12 -f png -o - -- firegen render p.json -q --frames 24 --set fps=60 -f png -o -
}

@test "export names what it leaves out" {
    write_everything
    firegen export p.json -o p.tscript 2>said
    for key in a.drag a.forces a.collide a.tint '[1].rate'; do
        grep -F "$key: " said
    done
}

@test "an image shape reads a file, which the depfile lists" {
    echo '{"target": "particles", "size": [16, 16], "background": "transparent", "effects": [{"type": "glow"}]}' >logo.json
    firegen render logo.json -q --frames 1 -o logo.png
    echo '{"target": "particles", "size": [16, 16], "particles": {"p": {}},
           "effects": [{"type": "emitter", "particles": ["p"], "shape": "image", "image": "logo.png"}]}' >p.json
    silent firegen render p.json -q --frames 9 -o p.png --depfile p.d
    grep -F logo.png p.d
    firegen render logo.json -q --frames 1 --set background='#000000' -o logo.png
    refused 0 'has no clear pixels' firegen check p.json
    rm logo.png
    refused 1 'effects[0].image' firegen check p.json
}
