#!/usr/bin/env bats
# What export says of the looks and shapes that Torque3D lacks.
load common

@test "export names each look and shape that it leaves out" {
    cat >p.json <<'JSON'
{"target": "particles", "size": [64, 36], "duration": 0.5, "motion_blur": 1, "exposure": 1, "bloom": 1, "palette": 8,
 "particles": {
   "a": {"texture": "tongue", "lit": true, "churn": 2, "facing": "upright"},
   "b": {"texture": "wisp", "animation": "life", "blend_cells": true}},
 "effects": [
   {"type": "emitter", "particles": ["a", "b"], "burst": 4},
   {"type": "mooring", "spin": 90, "effects": [{"type": "ribbon", "texture": "puff", "position": [0, 1, 0]}]}]}
JSON
    firegen export p.json -o fx.cs 2>warnings
    for key in motion_blur exposure bloom palette a.lit a.churn a.facing b.blend_cells 'effects[0].texture'; do
        grep -qF "$key" warnings
    done
}

@test "a ribbon is one of the engine's, and a few particles keep their effects" {
    cat >p.json <<'JSON'
{"target": "particles", "size": [64, 36], "duration": 2,
 "particles": {"star": {"texture": "glow", "drag": [1, 2], "effects": [
   {"type": "ribbon", "length": 0.64}, {"type": "light", "on": "death", "life": 0.5}]}},
 "effects": [{"type": "emitter", "particles": ["star"], "burst": 50, "speed": 9}]}
JSON
    silent firegen export p.json -q --strict -o fx.cs
    grep -q 'ribbonParticles = true' fx.cs
    grep -q 'ejectionPeriodMS = 10;' fx.cs
    [ "$(grep -c 'effect = fx__ribbon_E' fx.cs)" -eq 50 ]
    [ "$(grep -c 'effect = fx__light' fx.cs)" -eq 50 ]
    refused 0 star.effects firegen export p.json --set effects.0.burst=257 -o fx.cs
    run -1 grep ribbon fx.cs
}
