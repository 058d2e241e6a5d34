#!/usr/bin/env bats
load common

# write_effect FILE TEXTURE [FIELDS]
write_effect() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<END
datablock ParticleData(Puff)
{
   textureName = $2;
   ${3:-}
};
datablock ParticleEmitterData(Chimney) { particles = "Puff"; ejectionPeriodMS = 20; };
END
}

place_texture() {
    mkdir -p "$(dirname "$1")"
    cp "$ROOT/tests/bench/bench-puff.png" "$1"
}

texture_of() {
    firegen import --strict "$@" | jq -r .particles.Puff.texture
}

@test "a texture is found from the game's folder, whether the preset is piped or written elsewhere" {
    write_effect "my game/scripts/fx/smoke.cs" '"ART/Particles/puff"'
    place_texture "my game/art/particles/Puff.PNG"
    firegen import --strict "my game/scripts/fx/smoke.cs" | firegen render - --frames 40 --size 64x64 -o piped.png
    firegen import "my game/scripts/fx/smoke.cs" -o far/away/smoke.json --depfile smoke.d
    firegen render far/away/smoke.json --frames 40 --size 64x64 -o filed.png
    cmp piped.png filed.png
    [ "$(jq -r .particles.Puff.texture far/away/smoke.json)" = "../../my game/art/particles/Puff.PNG" ]
    grep -F Puff.PNG smoke.d
    [ "$(cd "my game" && texture_of - <scripts/fx/smoke.cs)" = art/particles/Puff.PNG ]
}

@test "textures are found in AFX's art tree, through assets, and beside a script that was copied out" {
    write_effect game/scripts/server/afx/effects/Pack/spell.cs '%mySpellDataPath @ "/Shared/puff"'
    place_texture game/art/afx/effects/Pack/Shared/puff.png
    [ "$(texture_of game/scripts/server/afx/effects/Pack/spell.cs)" = game/art/afx/effects/Pack/Shared/puff.png ]

    write_effect data/Fx/scripts/fx.tscript '""' 'textureAsset = "Fx:puff_image";'
    place_texture data/Fx/images/cloud.png
    touch data/Fx/Fx.module
    echo '<ImageAsset imageFile="@assetFile=cloud.png" />' >data/Fx/images/puff_image.asset.taml
    [ "$(texture_of data/Fx/scripts/fx.tscript)" = data/Fx/images/cloud.png ]

    write_effect loose/fx.cs '"~/data/particles/puff"'
    place_texture loose/puff.png
    [ "$(texture_of loose/fx.cs)" = loose/puff.png ]
}

@test "a missing, damaged or non-PNG texture falls back to a fitting built-in one" {
    touch big_smoke.dds
    head -c 100 "$ROOT/tests/bench/bench-puff.png" >spark.png
    mkfifo ring.png
    for pair in fireball:flame big_smoke:puff spark:spark ring:ring blob:glow; do
        write_effect fx.cs "\"${pair%:*}\""
        firegen import fx.cs -o fx.json 2>messages
        grep -F "fx.cs:3: warning: the texture \"${pair%:*}\" is missing" messages
        [ "$(jq -r '.particles.Puff.texture // "puff"' fx.json)" = "${pair#*:}" ]
        firegen check fx.json
    done
}

@test "texture corners and tiles become a region and an animation" {
    place_texture puff.png
    write_effect fx.cs puff 'textureCoords[0] = "0.5 0.5"; textureCoords[1] = "1 0.5"; textureCoords[2] = "1 0";
        textureCoords[3] = "0.5 0"; animateTexture = true; animTexTiling = "4 2"; animTexFrames = "0-2 7 5-4";
        framesPerSec = 12;'
    firegen import --strict fx.cs -o fx.json
    [ "$(jq -c '.particles.Puff | [.region, .angle, .atlas, .cells, .frame_rate]' fx.json)" = \
        '[[0.5,0,1,0.5],-90,[4,2],[0,1,2,7,5,4],12]' ]
    firegen check fx.json
}

@test "a misspelt field is warned of by file and line, and a syntax error leaves the output alone" {
    write_effect fx.cs puff 'dragCoeffiecient = 3;'
    firegen import fx.cs -o fx.json 2>messages
    grep -F 'fx.cs:4: warning: ParticleData has no field "dragCoeffiecient"' messages
    jq -e '.particles.Puff | has("drag") | not' fx.json
    cp fx.json before.json
    write_effect fx.cs puff 'lifetimeMS = 5 6;'
    refused 1 'fx.cs:4:19: error: expected ";"' firegen import fx.cs -o fx.json
    cmp fx.json before.json
}

@test "--effect picks one of several, and the choices are listed" {
    write_effect fx.cs puff
    echo 'datablock ParticleEmitterData(Geyser : Chimney) { ejectionPeriodMS = 4; };' >>fx.cs
    firegen import fx.cs 2>&1 >/dev/null | grep -F 'imported Chimney; --effect can pick Geyser'
    [ "$(firegen import fx.cs --effect geyser | jq '.effects[0].rate')" = 250 ]
    refused 1 'did you mean "Geyser"? the choices are Chimney and Geyser' firegen import fx.cs --effect Geysir
    : >empty.cs
    refused 1 'there is no emitter' firegen import empty.cs
    refused 1 'absent.cs' firegen import absent.cs
}

@test "only the scripts that are named are read" {
    write_effect sub.cs puff
    echo 'exec("./sub.cs"); Chimney.ejectionPeriodMS = 2;' >main.cs
    refused 1 '"./sub.cs" is not read unless it is named too' firegen import main.cs
    [ "$(firegen import sub.cs main.cs | jq '.effects[0].rate')" = 500 ]
}

@test "live paths and sets come back as flights that the seed picks" {
    for mode in --live --sets=8; do
        firegen paths ballistic --count 3 "$mode" -o flights.tscript
        firegen import --strict flights.tscript --seed 1 -o one.json
        jq -e '[.paths[].ballistic | select(.speed >= 18 and .speed <= 28 and (.gravity // 1) == 1)] | length == 3' one.json
        firegen import flights.tscript --seed 1 | cmp - one.json
        firegen import flights.tscript --seed 2 -o two.json
        other_output jq -ce .paths one.json -- jq -ce .paths two.json
    done
}

@test "an exported effect imports without a warning and renders" {
    firegen export -q fire-tower -o tower/tower.tscript
    firegen import --strict tower/tower.tscript | firegen render - --frames 60 -f csv >sprites.csv
    [ "$(wc -l <sprites.csv)" -gt 500 ]
}
