#!/usr/bin/env bats
# Godot plays the scenes of --godot as `render` draws the effect. Its start is slow, so every case is recorded at once,
# by project/stage.gd, in Forward+, which blends 3D in linear light, and in Compatibility, which does not.
load ../cli/common

RENDERERS=(forward_plus gl_compatibility)
TICKS_A_SECOND=32
FOLDER='fx/a "b" & é'

# sheet NAME PRESET OPTION...: renders a sheet, far from the project.
sheet() {
    firegen render "$2" --fit --grid 8x4 --size 96x96 -o "out/$1-{pass}.png" --sheet-json "out/$1.json" "${@:3}"
}

# frames NAME PRESET OPTION...: what that sheet should show, through the camera that was found.
frames() {
    local json=out/$1.json
    firegen render "$2" --set background=transparent --alpha premultiplied --set edge_fade=0.03 --fps $TICKS_A_SECOND \
        --size "$(jq -r '.frames["0"].frame | "\(.w)x\(.h)"' "$json")" --frames 4-40 --every 2 \
        --set "cameras=$(jq -c '{c: .meta.firegen.camera}' "$json")" -o "frames/$1-#.png" "${@:3}"
}

# play CASE SHEET [KEYS]: adds a case that plays the sheet's scene.
play() {
    jq -n --arg name "$1" --arg sheet "res://$FOLDER/$2.json" --slurpfile json "out/$2.json" '
        {$name, $sheet, ticks: [4, 16, 40], scene: ($sheet | sub("[^/]*$"; $json[0].meta.image | sub("png$"; "tscn")))} +
        {'"${3:-}"'} | if .recipe then del(.scene) else . end' >>cases
}

add_cases() {
    local words blast=(ground-explosion --fps 16 --frames 0-31)
    read -ra words < <(grep -m 1 '^firegen render .*--godot' "$ROOT/README.md" | sed 's/ -o .*//')
    sheet readme "${words[@]:2}"
    frames readme "${words[2]}"
    play readme readme

    sheet blast-3d "${blast[@]}" --godot 3d
    frames blast-3d ground-explosion
    play blast-3d blast-3d
    play on-a-floor blast-3d 'floor: true'
    play in-fog blast-3d 'fog: true'
    play particles-3d blast-3d 'recipe: "particles_3d"'

    sheet blast-2d "${blast[@]}" --godot 2d --padding 2
    play blast-2d blast-2d
    play hdr-2d blast-2d 'hdr: true'
    play modulated blast-2d 'modulate: 0.5'
    play half-opaque blast-2d 'parameters: {opacity: 0.5}'

    sheet flame flame --godot 3d --size 64x96
    frames flame flame
    play flame flame 'ticks: [4, 16, 40, 80]'
    sheet additive "$ROOT/tests/godot/additive-flame.json" --godot 3d --size 64x96
    frames additive "$ROOT/tests/godot/additive-flame.json"
    play additive additive
    sheet flame-2d flame --godot 2d --size 64x96
    play particles-2d flame-2d 'recipe: "particles_2d"'

    sheet puff smoke-puff --fps 16 --frames 0-31 --godot 3d --alpha straight --directions 4
    frames puff smoke-puff --directions 4 -o 'frames/puff-{direction}-#.png'
    play straight puff 'ticks: [4, 16, 40, 66]'
    play turned puff 'heading: 90'

    # Ticks 6 and 18 lie between cells.
    sheet pixel-art pixel-explosion --fps 8 --grid 4x2 --frames 0-7 --size 48x48 --godot 2d
    play pixel-art pixel-art 'zoom: 3, ticks: [6, 18]'

    # These have a cell every four ticks.
    for space in 2d 3d; do
        sheet "passes-$space" "${blast[@]}" --grid 4x4 --godot $space --pass color,emissive,motion
        play "passes-$space" "passes-$space" 'ticks: [6, 10, 16], black: true'
    done
    frames passes-2d ground-explosion
    frames passes-2d ground-explosion --pass emissive -o 'frames/emissive-#.png'
    play fire-alone passes-2d 'parameters: {smoke_tint: [0, 0, 0]}, black: true'
    sheet cross-fade "${blast[@]}" --grid 4x4 --godot 2d
    play cross-fade cross-fade 'ticks: [6, 10]'
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export XDG_DATA_HOME=$PWD/data XDG_CONFIG_HOME=$PWD/config XDG_CACHE_HOME=$PWD/cache
    add_cases
    cp -r "$ROOT/tests/godot/project" .
    mkdir project/fx
    mv out "project/$FOLDER"
    jq -s . cases >project/cases.json
    "$GODOT" --path project --headless --import >import.log 2>&1
    for renderer in "${RENDERERS[@]}"; do
        mkdir "$renderer"
        xvfb-run -a "$GODOT" --path project --rendering-method "$renderer" --audio-driver Dummy \
            --fixed-fps $TICKS_A_SECOND --quit-after 82 -- "$PWD/$renderer" >"$renderer.log" 2>&1
    done
}

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# within LEVELS RENDERER CASE FRAMES [TICK...]: over both backgrounds, the mean difference is no more than that.
within() {
    local most=$1 renderer=$2 name=$3 frames=$4 ticks=("${@:5}") found
    [ ${#ticks[@]} -gt 0 ] || ticks=(4 16 40)
    for tick in "${ticks[@]}"; do
        for background in dark:101018 light:c8d0d8; do
            found=$(difference "$renderer/$name-${background%:*}-$tick.png" "frames/$frames-$tick.png" "${background#*:}")
            echo "# $renderer $name ${background%:*} $tick: $found hundredths of a level"
            [ "$found" -le $((100 * most)) ] || return
        done
    done
}

# In linear light no alpha gives what `render` draws over every background: a glow adds less.
matches_in_3d() {
    within 12 forward_plus "$@" && within 5 gl_compatibility "$@"
}

matches_in_2d() {
    within 2 forward_plus "$@" && within 2 gl_compatibility "$@"
}

@test "the scenes load in any folder with no error, in both renderers" {
    grep -q 'Forward+' forward_plus.log
    grep -q 'Compatibility' gl_compatibility.log
    run ! grep ERROR import.log forward_plus.log gl_compatibility.log
}

@test "the README's flipbook is the explosion" {
    matches_in_3d readme readme
}

@test "a 3D scene has the effect's place, size and speed" {
    matches_in_3d blast-3d blast-3d
    matches_in_3d additive additive
    matches_in_3d straight puff-0
    [ "$(difference forward_plus/blast-3d-dark-4.png frames/blast-3d-6.png 101018)" -gt 1200 ]
}

# Where a strong colour covers in part, each channel would need an alpha of its own in linear light.
@test "a flame that hides what is behind it plays too, though paler in Forward+" {
    within 8 gl_compatibility flame flame
    within 22 forward_plus flame flame
}

@test "a floor does not cut it, and fog does not show its quad" {
    matches_in_3d on-a-floor blast-3d
    matches_in_3d in-fog blast-3d
}

@test "a turned node shows that direction" {
    matches_in_3d turned puff-1
    [ "$(difference forward_plus/turned-dark-16.png frames/puff-3-16.png 101018)" -gt 1200 ]
}

@test "a 2D scene matches, also in an HDR viewport, and takes modulate" {
    matches_in_2d blast-2d blast-3d
    matches_in_3d hdr-2d blast-3d
    for renderer in "${RENDERERS[@]}"; do
        [ "$(difference "$renderer"/{modulated,half-opaque}-light-16.png c8d0d8)" -lt 50 ]
    done
}

@test "a loop starts again, and any other effect is gone at its end" {
    [ "$(difference forward_plus/flame-dark-{80,16}.png 101018)" -lt 50 ]
    firegen render - --frames 0 -o nothing.png -q <<<'{"target": "particles", "size": [96, 96], "background": "transparent"}'
    [ "$(difference forward_plus/straight-light-66.png nothing.png c8d0d8)" -eq 0 ]
}

@test "the motion pass halves the error between cells" {
    for tick in 6 10; do
        fade=$(difference "gl_compatibility/cross-fade-dark-$tick.png" "frames/passes-2d-$tick.png" 101018)
        moved=$(difference "gl_compatibility/passes-2d-dark-$tick.png" "frames/passes-2d-$tick.png" 101018)
        echo "# $tick: $moved against $fade"
        [ $((2 * moved)) -lt "$fade" ]
    done
    matches_in_2d passes-2d passes-2d 16
    matches_in_3d passes-3d passes-2d 16
}

@test "the emissive pass parts fire from smoke" {
    [ "$(difference forward_plus/fire-alone-black-16.png frames/emissive-16.png 000000)" -lt 200 ]
    [ "$(difference forward_plus/passes-2d-black-16.png frames/emissive-16.png 000000)" -gt 1200 ]
}

@test "pixel art keeps its pixels and its frames" {
    for tick in 6 18; do
        at=$((48 * (tick / 4 % 4))):$((48 * (tick / 16)))
        ffmpeg -v error -i "project/$FOLDER/pixel-art-color.png" -vf "format=rgba,crop=48:48:$at" "frames/pixel-art-$tick.png"
    done
    within 0 forward_plus pixel-art pixel-art 6 18
    within 0 gl_compatibility pixel-art pixel-art 6 18
}

@test "the manual's recipes for particles work" {
    matches_in_2d particles-2d flame
    within 12 forward_plus particles-3d blast-3d
}
