#!/usr/bin/env bats
load common

# effect PARTICLE EMITTER [TOP]: exports one emitter of one particle type, with these further keys, to fx.cs.
effect() {
    printf '{"target": "particles", "particles": {"p": {%s}}, %s
             "effects": [{"type": "emitter", "particles": ["p"], %s}]}' "$1" "${3:-}" "$2" >p.json
    firegen export p.json -o fx.cs 2>warnings
}

# values FIELD: its values throughout fx.cs, on one line.
values() {
    sed -n "s/^   $1\(\[[0-9]*\]\)\{0,1\} = \(.*\);$/\2/p" fx.cs | xargs
}

@test "every built-in effect declares each name once, before its use, and has its textures beside it" {
    for file in "$ROOT"/presets/*.json; do
        [ "$(jq -r .target "$file")" = particles ] || continue
        rm -rf out
        firegen export "$file" -q -o out/fx.tscript
        awk '/^\/\// || /effectName|expandFilename/ { if (/effectName/) { split($0, q, "\""); known[q[2]] = 1 } next }
             { n = split($0, words, /[^A-Za-z0-9_]+/); declares = /^datablock/
               for (i = 1; i <= n; i++) {
                   if (words[i] !~ /^fx_/) continue
                   if (declares == (words[i] in known)) { print FNR ": " words[i]; exit 1 }
                   known[words[i]] = 1; declares = 0 } }' out/fx.tscript
        [ "$(grep '^datablock' out/fx.tscript | tail -1)" = 'datablock afxEffectronData(fx_Effectron)' ]
        [ "$(grep -o '[a-z0-9_-]*\.png' out/fx.tscript | sort -u)" = "$(cd out && printf '%s\n' *.png | sort)" ]
        awk -F'"' '/^   (particles|paths) =/ && length($2) > 255 {exit 1}' out/fx.tscript
    done
}

@test "units and meanings are converted" {
    effect '"life": [1, 2], "blend": "premultiplied", "size": 80, "spin": [-3000, 1500], "drag": 9, "cells": [0]' \
        '"rate": 50, "speed": [-5, -1], "spread": [10, 60], "delay": 1, "life": 2, "fade_out": 0.5, "fades": ["size"]'
    [ "$(values lifetimeMS) $(values lifetimeVarianceMS)" = "1500 500" ]
    [ "$(values sizes) $(values sizeBias)" = "50 50 1.6" ]
    [ "$(values spinSpeed) $(values spinRandomMin) $(values spinRandomMax)" = "3 -1000 500" ]
    [ "$(values ejectionPeriodMS) $(values spreadMin) $(values spreadMax)" = "20 10 60" ]
    [ "$(values ejectionVelocity) $(values velocityVariance) $(values ejectionInvert)" = "3 2 true" ]
    [ "$(values delay) $(values lifetime) $(values fadeOutTime) $(values fadeSize)" = "1 1.5 0.5 true" ]
    [ "$(values blendStyle) $(values dragCoefficient)" = "PREMULTALPHA 5" ]
    grep -F 'particles.p.drag: Torque3D limits drag to 5' warnings
}

@test "a wide cone is a stock emitter, tilted to its direction" {
    effect '' '"spread": [0, 300], "direction": [3, 0, 0]'
    [ "$(values thetaMax) $(values spinAxis) $(values spinAngle)" = "150 0 -1 0 90" ]
}

@test "any rate is met by copies of an emitter, and a burst by a short one" {
    for rate in 0.5 90 700 1300 25000; do
        effect '' "\"rate\": $rate"
        awk -v rate="$rate" -v period="$(values ejectionPeriodMS)" -v copies="$(values count)" \
            'BEGIN { ratio = (copies ? copies : 1) * 1000 / period / rate; exit !(period == int(period) && ratio > 0.97 && ratio < 1.03) }'
    done
    effect '' '"burst": 500'
    [ "$(values ejectionPeriodMS) $(values count) $(values lifetime)" = "1 5 0.1005" ]
    grep -F 'effects[0].burst: Torque3D has no bursts' warnings
}

@test "size and colour share eight keys, and those that matter are kept" {
    effect '"cells": [0], "size": [[0, 1], [0.1, 2], [0.2, 3], [0.3, 9], [0.4, 1], [0.5, 1.01], [0.6, 1], [1, 5]],
            "color": [[0, "#ffffff"], [0.7, "#ff0000"], [0.8, "#00ff00"], [1, "#000000"]]' '"rate": 10'
    [ "$(values times)" = "0 0.2 0.3 0.4 0.6 0.7 0.8 1" ]
    grep -F 'has 8 keys' warnings
}

@test "priority runs the other way, and bounds are relative to the emitter" {
    cat >p.json <<'END'
{"target": "particles", "particles": {"p": {}},
 "pools": {"front": {"priority": 9, "bounds": [[-1, -1, 0], [1, 1, 4]]}, "back": {"priority": 2}},
 "effects": [{"type": "emitter", "particles": ["p"], "pool": "front", "position": [0, 0, 1]},
             {"type": "emitter", "particles": ["p"], "pool": "back"}]}
END
    firegen export p.json -q -o fx.cs
    [ "$(values sortPriority)" = "126 127" ]
    [ "$(values poolData)" = "fx_front_Pool fx_back_Pool" ]
    [ "$(values forcedBBox)" = "-1 -1 -1  1 1 3" ]
}

@test "a pool's textures share one atlas, and two-pass smoke has its white copy" {
    cat >p.json <<'END'
{"target": "particles", "particles": {"a": {"texture": "puff"}, "b": {"texture": "wisp"}},
 "pools": {"cloud": {"mode": "two-pass"}},
 "effects": [{"type": "emitter", "particles": ["a"], "pool": "cloud"},
             {"type": "emitter", "particles": ["b"], "pool": "cloud", "depth_fade": false}]}
END
    refused 0 'effects[1].depth_fade' firegen export p.json -o fx.cs --report report.json
    jq -e '.textures == ["fx_puff_wisp.png", "fx_puff_wisp-base.png"]' report.json
    [ "$(values poolDepthFade)" = "true true" ]
}

@test "an animation's tiles follow the turn that a pool gives its texture" {
    cp "$ROOT/tests/bench/bench-puff.png" sheet.png
    effect '"texture": "sheet.png", "atlas": [3, 2], "animation": "life", "life": 2, "blend": "add"' '"rate": 10'
    [ "$(values animTexTiling), $(values animTexFrames), $(values framesPerSec)" = "3 2, 0-5, 3" ]
    effect '"texture": "sheet.png", "atlas": [3, 2], "animation": "life", "life": 2' '"rate": 10'
    [ "$(values animTexTiling), $(values animTexFrames)" = "2 3, 1 3 5 0 2 4" ]
    [ "$(values textureCoords)" = "0 1 1 1 1 0 0 0" ]
}

@test "a mooring that outlives its flight stays where it landed" {
    printf '{"target": "particles", "paths": {"a": {"ballistic": {"target": [0, 9, 0], "time": 2}}},
             "effects": [{"type": "mooring", "path": "a", "life": 3, "effects": [{"type": "glow"}]}]}' >p.json
    firegen export p.json -o fx.cs
    grep -A3 'PathConformData' fx.cs | grep -F 'lifetime = "2";'
    [ "$(values localOffset), $(values delay)" = "0 9 0, 2" ]
}

@test "names and file names stay text" {
    printf '{"target": "particles", "particles": {"\\"; quit(); //": {}, "a b": {"size": 2}, "A-B": {"size": 3}},
             "effects": [{"type": "emitter", "name": "*/ quit();", "particles": ["\\"; quit(); //", "a b", "A-B"]}]}' >p.json
    firegen export p.json -q -o '1 "x"; quit().cs'
    [ "$(grep -c 'quit(' ./*.cs)" -eq 0 ]
    [ "$(grep '^datablock' ./*.cs | grep -oE '\(\w+' | sort -f | uniq -di | wc -l)" -eq 0 ]
}

@test "a script on standard output writes no files, and nor does a failure" {
    refused 0 'textures are not written' firegen export ballistic -o -
    refused 1 '16384 datablocks' firegen export ballistic --set paths.arc.count=4000 -o fx.cs
    [ -z "$(ls)" ]
}
