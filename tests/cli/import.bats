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

@test "textures are found from the top of a mod, in a lone add-on, and in a Tribes 2 mod or its archives" {
    write_effect mod/server/scripts/fx.cs '"~/data/fx/puff"'
    place_texture mod/data/fx/puff.png
    [ "$(texture_of mod/server/scripts/fx.cs)" = mod/data/fx/puff.png ]
    place_texture mod/server/data/fx/puff.png
    touch mod/main.cs
    [ "$(texture_of mod/server/scripts/fx.cs)" = mod/data/fx/puff.png ]

    write_effect Weapon_Demo-main/src/fx.cs '"Add-Ons/Weapon_Demo/art/puff"'
    place_texture Weapon_Demo-main/art/puff.png
    [ "$(texture_of Weapon_Demo-main/src/fx.cs)" = Weapon_Demo-main/art/puff.png ]

    write_effect GameData/rpg/scripts/fx.cs '"special/puff"'
    place_texture GameData/base/textures/special/puff.png
    (cd GameData/base && zip -qmr textures.vl2 textures)
    [ "$(texture_of GameData/rpg/scripts/fx.cs)" = GameData/base/textures.vl2/textures/special/puff.png ]
    place_texture GameData/rpg/textures/special/puff.png
    [ "$(texture_of GameData/rpg/scripts/fx.cs)" = GameData/rpg/textures/special/puff.png ]
}

@test "a texture that has moved within its game is taken, with a warning" {
    write_effect game/scripts/fx.cs '"art/shapes/particles/puff"'
    place_texture game/art/icons/puff.png
    place_texture game/art/particles/puff.png
    refused 1 'is not at that path, so game/art/particles/puff.png is used' firegen import --strict game/scripts/fx.cs
}

@test "an add-on is read from its zip, and so are its textures and those of other add-ons" {
    write_effect own/src/fx.cs '"Add-Ons/Weapon_Demo/art/puff"' 'lifetimeMS = %life;'
    write_effect own/src/._fx.cs 'not a script'
    echo '%life = 700; exec("./src/fx.cs");' >own/server.cs
    place_texture own/art/Puff.png
    mkdir Add-Ons
    (cd own && zip -qr ../Add-Ons/Weapon_Demo.zip .)
    firegen import --strict Add-Ons/Weapon_Demo.zip -o out/fx.json --depfile fx.d
    [ "$(jq -c '.particles.Puff | [.texture, .life]' out/fx.json)" = '["../Add-Ons/Weapon_Demo.zip/art/Puff.png",0.7]' ]
    firegen check --strict out/fx.json
    run ! grep -F .zip/ fx.d
    refused 1 'Weapon_Demo.zip/src/fx.cs:4: warning: lifetimeMS is 0' firegen import --strict Add-Ons/Weapon_Demo.zip/src/fx.cs

    write_effect Add-Ons/Other/fx.cs '"Add-Ons/Weapon_Demo/art/puff"'
    [ "$(texture_of Add-Ons/Other/fx.cs)" = Add-Ons/Weapon_Demo.zip/art/Puff.png ]

    head -c 200 Add-Ons/Weapon_Demo.zip >cut.zip
    refused 1 'cannot read cut.zip' firegen import cut.zip
    zip -qr art.zip own/art
    refused 1 'art.zip holds no .cs or .tscript file' firegen import art.zip
    refused 1 'this is an archive' firegen import - <art.zip
}

@test "JPEG and DDS textures are found, in the order of each engine" {
    place_texture puff.png
    ffmpeg -nostdin -v error -i puff.png puff.jpg
    # One white block of DXT1.
    { printf 'DDS |\0\0\0\7\20\0\0\4\0\0\0\4\0\0\0' && head -c 56 /dev/zero && printf ' \0\0\0\4\0\0\0DXT1' &&
        head -c 40 /dev/zero && printf '\377\377\0\0\0\0\0\0'; } >puff.dds
    write_effect fx.cs '"./puff"'
    for pair in tge:puff.jpg torque3d:puff.dds; do
        [ "$(texture_of fx.cs --engine "${pair%:*}")" = "${pair#*:}" ]
        firegen import fx.cs --engine "${pair%:*}" | firegen check --strict -
    done
    truncate -s 130 puff.dds
    [ "$(texture_of fx.cs)" = puff.png ]
}

@test "a texture that is missing or unreadable gives way to a fitting built-in one, and the message says which" {
    touch big_smoke.dds
    head -c 100 "$ROOT/tests/bench/bench-puff.png" >spark.png
    mkfifo ring.png
    echo BM >blob.bmp
    while IFS=: read -r name stand_in cause; do
        write_effect fx.cs "\"$name\""
        firegen import fx.cs -o fx.json 2>messages
        grep -F "fx.cs:3: warning: $cause, so the built-in \"$stand_in\" stands in" messages
        [ "$(jq -r '.particles.Puff.texture // "puff"' fx.json)" = "$stand_in" ]
        firegen check fx.json
    done <<'END'
fireball:flame:the texture "fireball" is missing
big_smoke:puff:big_smoke.dds is empty
spark:spark:cannot read spark.png: the file is cut short
ring:ring:ring.png is not a plain file
blob:glow:blob.bmp is not a PNG, JPEG or DDS file
END
}

@test "the frames in animTexName play in turn" {
    place_texture a.png
    ffmpeg -nostdin -v error -i a.png -s 40x10 b.jpg
    write_effect fx.cs '""' 'animateTexture = 1; framesPerSec = 4; animTexName[0] = "./a"; animTexName[1] = "./b";'
    firegen import --strict fx.cs -o fx.json
    [ "$(jq -c '.particles.Puff | [.texture, .animation, .frame_rate]' fx.json)" = '[["a.png","b.jpg"],"loop",4]' ]
    silent firegen render fx.json --frames 20 --size 32x32 -o fx.png
    refused 1 'takes only the first animTexName' firegen import --strict fx.cs --engine torque3d
}

@test "an oriented sprite is turned and mirrored as each engine has it, and may keep its first direction" {
    ffmpeg -nostdin -v error -f lavfi -i color=s=8x32 -frames:v 1 bar.png
    write_effect fx.cs bar
    echo 'Chimney.orientParticles = true;' >>fx.cs
    turn() {
        firegen import --strict fx.cs --engine "$1" | jq -c '.particles.Puff | [.mirror, .align_angle, .align_to]'
    }
    [ "$(turn torque3d)" = '[true,-90,null]' ]
    [ "$(turn tge)" = '[true,180,null]' ]
    echo 'Chimney.orientOnVelocity = false; Puff.textureCoords[0] = "1 1"; Puff.textureCoords[2] = "0 0";' >>fx.cs
    [ "$(turn torque3d)" = '[null,null,"launch"]' ]
    firegen import fx.cs -o fx.json
    silent firegen render fx.json --frames 20 --size 32x32 -o fx.png
}

@test "the engine is told from the script or its game, is named, and can be overruled" {
    # engine_of FILE TEXTURE [FIELDS]
    engine_of() {
        write_effect "$@"
        firegen import "$1" 2>&1 >/dev/null | sed -n 's/.*note: read as .*(--engine \(.*\)), since .*/\1/p'
    }
    mkdir -p old/common three/core four/data/Fx Gun t2/textures
    touch old/common/main.cs three/core/main.cs four/data/Fx/Fx.module Gun/{description.txt,server.cs}
    [ "$(engine_of fx.cs puff)" = torque3d-3-afx ]
    [ "$(engine_of fx.tscript puff)" = torque3d ]
    [ "$(engine_of four/data/Fx/fx.cs puff)" = torque3d ]
    [ "$(engine_of three/art/fx.cs '"~/puff"' 'spinSpeed = 90;')" = torque3d-3 ]
    [ "$(engine_of old/mod/fx.cs puff)" = tge ]
    [ "$(engine_of old/mod/fx.cs puff 'times[4] = 1;')" = tge-afx ]
    [ "$(engine_of Gun/src/fx.cs puff)" = tge ]
    [ "$(engine_of t2/scripts/fx.cs puff)" = tribes2 ]
    [ "$(engine_of fx.cs '"base/data/particles/cloud"')" = tge ]
    [ "$(engine_of fx.cs puff 'spinSpeed = 90;')" = tge ]
    [ "$(firegen import fx.cs | jq .particles.Puff.spin)" = 90 ]
    [ "$(firegen import fx.cs --engine torque3d-3 2>messages | jq .particles.Puff.spin)" = null ]
    run ! grep 'read as' messages
    refused 2 'did you mean "tribes2"' firegen import fx.cs --engine tribes
}

@test "fast small sparks can be seen" {
    write_effect fx.cs spark 'lifetimeMS = 3000; gravityCoefficient = 1; sizes[0] = 0.05; sizes[1] = 0.05;'
    echo 'Chimney.ejectionVelocity = 20;' >>fx.cs
    # The sprites that are over four pixels wide, in a second.
    firegen import fx.cs | firegen render - --size 640x360 --frames 60-89 -f csv | awk -F, '$8 > 4' >seen.csv
    [ "$(wc -l <seen.csv)" -gt 100 ]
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

@test "only what the chosen effect uses is warned of, once a field, and only with a likely spelling" {
    place_texture puff.png
    write_effect fx.cs puff
    cat >>fx.cs <<'END'
datablock ParticleData(A : Puff) { uiName = "a"; windCoeffiecient = 1; };
datablock ParticleData(B : Puff) { uiName = "b"; windCoeffiecient = 2; };
datablock ParticleEmitterData(Other : Lost) { particles = "A B"; softParticles = 0; UINAME = "c"; };
datablock ExplosionData(Unused) { damageRadius = 3; };
END
    firegen import --strict fx.cs --effect Chimney
    firegen import fx.cs --effect Other --engine torque3d 2>&1 >/dev/null | cut -d' ' -f1,3- >messages
    diff - messages <<'END'
fx.cs:9: the parent "Lost" is in none of the scripts; name the one that has it too
fx.cs:9: ParticleEmitterData has no field "softParticles", so it is ignored, as in the engine
fx.cs:9: ParticleEmitterData has no field "UINAME", so it is ignored, as in the engine
fx.cs:7: ParticleData has no field "windCoeffiecient", so it is ignored, as in the engine; did you mean "windCoefficient"?
END
}

@test "a parent is found in a later file, and after the bracket as in Tribes 2" {
    write_effect b.cs smoke 'lifetimeMS = 700;'
    echo 'datablock ParticleData(Big) : Puff { sizes[1] = 3; };
        datablock ParticleEmitterData(Child : Chimney) { particles = Big; };' >a.cs
    firegen import a.cs b.cs --effect Child -o fx.json 2>messages
    [ "$(jq -c '[.effects[0].rate, .particles.Big.life, .particles.Big.size[1][1]]' fx.json)" = '[50,0.7,3]' ]
    grep -F 'read as Tribes 2' messages
    cat a.cs b.cs >both.cs
    refused 1 'the parent "Chimney" is not declared by the time' firegen import --strict both.cs --effect Child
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

@test "two-pass smoke whose light is an opaque square takes its shape from its second texture" {
    place_texture cover.png
    ffmpeg -nostdin -v error -f lavfi -i color=gray:s=8x8 -frames:v 1 light.png
    write_effect fx.cs light 'textureExtName = cover;'
    echo 'datablock afxParticlePoolData(Pool) { poolType = "two-pass"; }; Chimney.poolData = Pool;
        datablock afxEffectWrapperData(Play) { effect = Chimney; constraint = origin; };' >>fx.cs
    [ "$(texture_of fx.cs --effect Play)" = cover.png ]
    cp cover.png light.png
    [ "$(texture_of fx.cs --effect Play)" = light.png ]
}

@test "an exported effect imports and renders" {
    firegen export -q fire-tower -o tower/tower.tscript
    firegen import -q tower/tower.tscript | firegen render - --frames 60 -f csv >sprites.csv
    [ "$(wc -l <sprites.csv)" -gt 500 ]
}
