#!/usr/bin/env bats
# Heaters as a preset gives them: texts, pictures and bobs, and Lissajous figures.
load common

# shot HEATER [PATH]: a frame of that heater alone.
shot() {
    echo "{\"target\": \"c64\", \"source\": false, \"show\": [{\"burn\": 60}], \"heaters\": [$1],
           \"paths\": {\"p\": ${2:-{\"ballistic\": {\}\}}}}" >fire.json
    firegen render fire.json -q --frames 20 -o shot.png && cat shot.png
}

@test "a text is centred, in the largest letters that fit" {
    same_output shot '{"text": "fire"}' -- shot '{"text": "FIRE", "size": 12, "x": 0, "y": 7}'
    other_output shot '{"text": "FIRE"}' -- shot '{"text": "FIRE", "backdrop": false}'
    other_output shot '{"text": "D", "size": 5}' -- shot '{"text": "O", "size": 5}'
    other_output shot '{"text": "U", "size": 5}' -- shot '{"text": "V", "size": 5}'
    refused 1 'the largest that fits is 12' shot '{"text": "FIRE", "size": 14}'
    refused 1 'character 2 is not in the font' shot '{"text": "Aé"}'
    refused 1 'break it with \n' shot '{"text": "FAR TOO MANY LETTERS"}'
    refused 1 'heats no cell' shot '{"text": " "}'
}

@test "a white picture and a bob at rest heat the same cells" {
    echo '{"target": "c64", "ramp": [{"at": 0, "color": "white"}]}' | firegen render - -q --frames 0 -o white.png
    local rest='{"points": [[3, 0, 5]], "duration": 1}'
    same_output shot '{"image": "white.png", "x": 22, "y": 19, "width": 2, "height": 2, "heat": 63}' \
        -- shot '{"path": "p", "heat": 63}' "$rest"
    same_output shot '{"image": "white.png", "width": 8}' -- shot '{"image": "white.png", "height": 5}'
    other_output shot '{"image": "white.png"}' -- shot '{"image": "white.png", "outline": true}'
}

@test "heaters that cannot work are refused" {
    refused 1 'exactly one of' shot '{}'
    refused 1 'this is for bobs' shot '{"text": "A", "stagger": 2}'
    refused 1 'not after the start' shot '{"text": "A", "start": 9, "end": 9}'
    refused 1 'the limit is 5x5' shot '{"path": "p", "size": 6}'
    refused 1 'can have 40 bobs' shot '{"path": "p"}' '{"count": 41, "ballistic": {}}'
    refused 1 'no flight enters' shot '{"path": "p"}' '{"points": [[0, 0, 90]], "duration": 1}'
    refused 1 'needs a "duration"' shot '{"path": "p"}' '{"lissajous": {}}'
}

@test "a Lissajous figure follows its sines, with its paths spread along it" {
    firegen paths ballistic --only figure -f csv --points 101 -o figure.csv --set 'paths.figure={"count": 4, "duration": 2,
        "lissajous": {"center": [1, 2, 3], "amplitude": [10, 0, 5], "frequency": [3, 1, 2], "phase": [90, 0, 0]}}'
    awk -F, 'NR > 1 { turn = 8 * atan2(1, 1) * ($(NF - 3) / 2 + $3 / 4)
                      if (($(NF - 2) - 1 - 10 * cos(3 * turn)) ^ 2 + ($NF - 3 - 5 * sin(2 * turn)) ^ 2 > 1e-4) bad = 1 }
             END { exit bad || NR != 405 }' figure.csv
}

@test "paths lists the flights of a C64 preset, as it does those of particles" {
    local paths='{"a": {"count": 3, "ballistic": {"speed": [10, 15]}}}'
    firegen paths gumbo --set "paths=$paths" --seed 7 -f csv >fire.csv
    firegen paths ballistic --set "paths=$paths" --set 'effects=[]' --seed 7 -f csv | cmp - fire.csv
    refused 1 'has no "paths"' firegen paths gumbo
}

@test "logos and twenty bobs over gumbo keep 25 steps a second, and mostly whole, beside a host's 3,000 cycles" {
    keeps() {
        firegen check gumbo -q --set 'host={"cycles": 1500, "line": 251, "frames": 2}' "${@:2}" --report report.json
        jq -e ".presets[0].pal.torn <= $1" report.json
    }
    keeps 0.05 --seed 11 --set 'heaters=[{"text": "HOT"}]'
    keeps 0.05 --seed 12 --set 'heaters=[{"text": "FIRE"}]'
    keeps 0.05 --set 'paths={"b": {"count": 20, "ballistic": {"speed": [11, 16], "elevation": [65, 85]}}}' \
        --set 'heaters=[{"path": "b", "stagger": 3}]'
}

@test "the presets with heaters keep 25 steps a second when they wait for a cue" {
    firegen check burning-logo heat-bobs -q --set 'show[0].burn="until-cue"' --set budget.frames=2 --report report.json
    jq -e '.presets[0].pal.never_tears' report.json
}

@test "a logo's thin top does not put a lid on its flames" {
    local fire=(burning-logo --set music=null --set display=ecm --set 'heaters=[{"logo": true}]' --frames 60)
    firegen render "${fire[@]}" --set logo.y=150 -o thin.png
    firegen render "${fire[@]}" --set logo.y=152 -o none.png
    above() { ffmpeg -v error -i "$1" -vf crop=320:56:0:88,scale=1:1:flags=area -f rawvideo -pix_fmt gray - | od -An -tu1; }
    [ "$(above thin.png)" -ge $(($(above none.png) * 9 / 10)) ]
}
