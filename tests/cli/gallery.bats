#!/usr/bin/env bats
# The files that gallery and preview write. tests/browser has what their pages do.
load common

SHORT=(--frames 10-12 --size 32x18)

@test "a gallery has render's frames and check's figures for both targets" {
    firegen gallery pyre ballistic "${SHORT[@]}" -o site
    same_output cat site/firegen-files/1-0-0011.png -- firegen render pyre --frames 11 -o -
    same_output cat site/firegen-files/2-0-0012.png -- firegen render ballistic --size 32x18 --frames 12 -o -
    grep -F "$(firegen check pyre | sed -n 's/^  \(cycles a step.*\)/\1/p')" site/index.html
    grep -F 'Embers thrown on random ballistic flights' site/index.html
}

@test "a palette that suits only particles leaves the C64's colours alone" {
    firegen gallery pyre flame "${SHORT[@]}" --palette embers -o site
    same_output cat site/firegen-files/1-0-0011.png -- firegen render pyre --frames 11 -o -
    same_output cat site/firegen-files/2-0-0011.png -- firegen render flame --size 32x18 --frames 11 --palette embers -o -
    refused 2 'is for particles' firegen render pyre --frames 11 --palette 16 -o -
}

@test "large frames are shrunk, but the figures are the preset's own" {
    firegen gallery ballistic --frames 0 -o site
    grep 'width="640" height="360"' site/index.html
    grep 'frames of 960x540' site/index.html
}

@test "each seed is a card, also from standard input, and an earlier gallery's frames go" {
    firegen presets pyre | firegen gallery - --seeds 4-6 --frames 40 -o site --report report.json
    [ "$(jq -c '[.presets[].seed]' report.json)" = '[4,5,6]' ]
    same_output cat site/firegen-files/3-0-0040.png -- firegen render pyre --seed 6 --frames 40 -o -
    touch site/firegen-files/mine.png
    firegen gallery pyre --frames 41 -o site
    [ "$(cd site/firegen-files && echo ./*.png)" = './1-0-0041.png ./mine.png' ]
}

@test "a bad preset is shown with its faults and their lines, and fails the run" {
    printf '{"target": "particles",\n "effects": [{"type": "glow"},\n  {"type": "glow", "<b>": 1}],\n "a.b": 2}' >bad.json
    refused 1 'bad.json:3:20: error: effects[1].<b>' firegen gallery bad.json missing.json pyre "${SHORT[@]}" -o site
    grep -F 'bad.json:3:20: error: effects[1].&#60;b&#62;' site/index.html
    grep -F 'bad.json:4:2: error: a.b' site/index.html
    grep -F 'missing.json' site/index.html
    [ -e site/firegen-files/3-0-0012.png ]
    refused 4 budget firegen gallery pyre --set budget.bytes=100 --frames 0 -o over
    grep -F '1 with faults' over/index.html
}

@test "a gallery is a build step" {
    firegen presets pyre -o pyre.json
    firegen gallery pyre.json --frames 0 -o site --depfile site.d
    grep '^site/index.html: *\(\\\|pyre.json\)' site.d
    refused 2 '-o DIR' firegen gallery pyre
    refused 2 'standard output' firegen gallery pyre -o -
}

@test "a gallery that fails leaves the earlier one whole" {
    firegen gallery pyre --frames 0-2 -o site
    cp -r site earlier
    refused 2 'two outputs' firegen gallery gumbo --frames 1 -o site --report site/index.html
    diff -r earlier site
}

@test "a gallery that is stopped leaves the earlier one whole" {
    firegen gallery pyre --frames 0-2 -o site
    cp -r site earlier
    firegen gallery ballistic --seeds 1-200 -o site 3>&- &
    await_file -name 1-0-0003.png
    terminate $!
    diff -r earlier site
}

@test "a page of the user's own is never replaced" {
    echo '<p>My game</p>' >index.html
    refused 2 'did not write' firegen gallery pyre -o .
    refused 2 'did not write' firegen preview pyre -o .
    [ "$(cat index.html)" = '<p>My game</p>' ]
    [ ! -e firegen-files ]
}

@test "preview refuses what it cannot watch" {
    refused 1 missing.json firegen preview missing.json -o site
    [ ! -e site ]
    refused 2 'standard input' firegen preview -
    [[ $(firegen preview --help) != *'standard input'* ]]
    refused 2 'does not apply' firegen preview pyre --size 8x8
}

@test "preview does not take its own folder for the preset" {
    firegen preview pixel-puff -o pixel-puff 3>&- &
    await_file -name '*001-0-0007.png'
    terminate $!
    [ -z "$(find . -name '*002-0-*')" ]
}

@test "preview -o leaves a gallery behind" {
    firegen preview pyre --frames 0-9 -o 'my site' >address 3>&- &
    await_file -name '*-0-0009.png'
    await_file -name address -size +0
    terminate $!
    grep -x 'file:///.*/my%20site/index.html' address
    run -1 grep live.js 'my site/index.html'
    [ -z "$(find . -name 'place-*')" ]
}
