#!/usr/bin/env bats
# The forms that frames are written in, read back by ffmpeg.
load common

TORCH=(torch --size 48x64)

# pixels FORMAT FFMPEG-ARGUMENT...
pixels() {
    ffmpeg -v error -nostdin "${@:2}" -fps_mode passthrough -f rawvideo -pix_fmt "$1" -
}

probe() {
    ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames,r_frame_rate -of csv=p=0 "$1"
}

@test "a frame is the same whatever the range, the threads or the pattern" {
    for preset in gumbo "${TORCH[*]}"; do
        read -ra words <<<"$preset"
        firegen render "${words[@]}" --frames 20-29 -j 1 -o 'all/####.png'
        firegen render "${words[@]}" --frames 21-29 --every 4 -j 5 -o 'some/%04d.png'
        [ "$(echo some/*)" = 'some/0021.png some/0025.png some/0029.png' ]
        cmp some/0025.png all/0025.png
        firegen render "${words[@]}" --frames 29 -j 3 | cmp all/0029.png
    done
}

@test "shards under GNU parallel, into one folder, give the bytes of one run" {
    firegen render "${TORCH[@]}" --frames 3-22 -o 'whole/##.png'
    HOME=$PWD parallel -q firegen render "${TORCH[@]}" --frames 3-22 --shard '{}/3' -o 'parts/##.png' ::: 1 2 3
    diff -r whole parts
}

@test "parallel runs of the same frames do not collide" {
    firegen render gumbo --frames 0-99 -o 'both/##.png' &
    firegen render gumbo --frames 0-99 -o 'both/##.png'
    wait $!
    firegen render gumbo --frames 0-99 -o 'one/##.png'
    diff -r one both
}

@test "APNG and small compression hold the frames of the sequence" {
    for preset in gumbo "${TORCH[*]}"; do
        read -ra words <<<"$preset"
        firegen render "${words[@]}" --frames 40-44 -o '##.png'
        firegen render "${words[@]}" --frames 40-44 -o fast.apng
        firegen render "${words[@]}" --frames 40-44 -o small.apng --compression small
        same_output pixels rgba -start_number 40 -i %02d.png -- pixels rgba -i fast.apng
        same_output pixels rgba -i small.apng -- pixels rgba -i fast.apng
        [ "$(wc -c <small.apng)" -lt "$(wc -c <fast.apng)" ]
    done
    firegen render "${TORCH[@]}" --fps 24 --every 2 --frames 0-9 -o slow.apng
    [ "$(probe slow.apng)" = 48,64,12/1,5 ]
}

@test "small compression beats zlib's best level on a sheet" {
    for options in '' '--set background=transparent'; do
        read -ra words <<<"$options"
        firegen render smoke-column "${words[@]}" --grid 4x2 --size 128x128 --compression small -o sheet.png
        for filter in mixed paeth; do
            ffmpeg -v error -nostdin -y -i sheet.png -compression_level 9 -pred $filter zlib.png
            [ "$(wc -c <sheet.png)" -lt "$(wc -c <zlib.png)" ]
        done
    done
}

@test "an APNG holds only what changes, and plays as the frames of the sequence on any threads" {
    cat >p.json <<'EOF'
{"target": "particles", "duration": 1, "fps": 12, "size": [150, 90], "background": "#405070",
 "cameras": {"front": {"position": [0, -9, 6], "look_at": [0, 0, 0]}},
 "particles": {"puff": {"life": 0.3, "size": 1}},
 "effects": [{"type": "solid", "shape": "ground"},
             {"type": "emitter", "position": [-5, 0, 1], "rate": 20, "life": 0.4, "particles": ["puff"]},
             {"type": "emitter", "position": [4, 3, 1], "rate": 20, "life": 0.4, "particles": ["puff"]}]}
EOF
    # With a mask; too short for one; transparent.
    for options in '--frames 0-11' '--frames 5-11' '--frames 0-11 --set background=transparent'; do
        read -ra words <<<"$options"
        rm -rf frames
        firegen render p.json "${words[@]}" -o 'frames/##.png'
        firegen render p.json "${words[@]}" -j 1 -o a.apng
        firegen render p.json "${words[@]}" -j 3 -f apng | cmp a.apng
        same_output pixels rgba -pattern_type glob -i 'frames/*.png' -- pixels rgba -i a.apng
        [[ $options == *transparent ]] || [ $((2 * $(wc -c <a.apng))) -lt "$(cat frames/* | wc -c)" ]
    done
}

@test "Y4M goes through ffmpeg to MP4 and GIF with the right colours" {
    firegen render "${TORCH[@]}" --fps 25 --frames 0-9 -f y4m | ffmpeg -v error -i - -pix_fmt yuv420p a.mp4
    [ "$(probe a.mp4)" = 48,64,25/1,10 ]
    firegen render gumbo --frames 100-104 -f y4m | ffmpeg -v error -i - a.gif
    [[ $(probe a.gif) == 320,200,*,5 ]]
    firegen render gumbo --frames 100 -o a.y4m
    firegen render gumbo --frames 100 -o a.png
    psnr=$(ffmpeg -nostdin -i a.y4m -i a.png -lavfi '[0]format=rgb24[a];[1]format=rgb24[b];[a][b]psnr' -f null - 2>&1 |
        sed -n 's/.*average:\([0-9]*\).*/\1/p')
    [ "$psnr" -ge 48 ]
}

@test "a sheet's cells are frames spread over the effect, where its JSON says" {
    firegen render "${TORCH[@]}" --set duration=2 --grid 3x2 --padding 2 -o art/sheet.png --sheet-json data/sheet.json
    [[ $(probe art/sheet.png) == 156,136,* ]]
    jq -e '.meta.image == "../art/sheet.png" and .meta.size == {w: 156, h: 136} and ([.frames[].duration] | add) == 2000
           and .animations.sheet == ["0", "1", "2", "3", "4", "5"] and .frames["4"].frame == {x: 54, y: 70, w: 48, h: 64}' data/sheet.json
    firegen render "${TORCH[@]}" --set duration=2 --frames 40 -o cell.png
    same_output pixels rgba -i art/sheet.png -vf crop=48:64:54:70 -- pixels rgba -i cell.png
    same_output pixels rgba -i art/sheet.png -vf crop=48:1:54:135 -- pixels rgba -i cell.png -vf crop=48:1:0:63

    firegen render gumbo --frames 100-101 --grid 4x1 -o c64.png
    firegen render gumbo --frames 101 -o cell.png
    same_output pixels rgb24 -i c64.png -vf crop=320:200:960:0 -- pixels rgb24 -i cell.png
}

@test "a grid samples between frames, and keeps the rate of --fps" {
    short=("${TORCH[@]}" --set duration=2 --set loop=false)
    firegen render "${short[@]}" --fps 10 --frames 10-11 --grid 8x1 -o fine.png --sheet-json fine.json
    jq -e '.meta.firegen.fps == 40' fine.json
    firegen render "${short[@]}" --fps 40 --frames 40-47 --grid 8x1 | cmp fine.png
    other_output pixels rgba -i fine.png -vf crop=48:64:0:0 -- pixels rgba -i fine.png -vf crop=48:64:48:0

    refused 0 'add --frames 0-7' firegen render "${short[@]}" --fps 10 --grid 8x1 -o start.png --sheet-json start.json
    jq -e '.meta.firegen.fps == 10' start.json
    firegen render "${short[@]}" --fps 10 --frames 0-7 --grid 8x1 | cmp start.png
    silent firegen render "${short[@]}" --fps 4 --grid 8x1 -o whole.png
    refused 2 'has 6 frames' firegen render "${short[@]}" --fps 3 --grid 8x1
    refused 2 'are 0-19' firegen render "${short[@]}" --fps 10 --frames 0-20 --grid 8x8
}

@test "a shorter render warns of the frames past its end, and --clean removes only those" {
    tiny=(torch --size 8x8 --fps 10 -o 'f/a##.png')
    firegen render "${tiny[@]}" --set duration=0.6
    touch f/a100.png f/a007.png f/a7.png f/b07.png f/a07.png.bak f/a+7.png
    mkdir f/a08.png
    silent firegen render "${tiny[@]}" --set duration=0.3 --frames 0-1
    refused 0 'warning: f/a03.png and 3 more are past the last frame, 2' firegen render "${tiny[@]}" --set duration=0.3
    refused 1 '--strict' firegen render "${tiny[@]}" --set duration=0.3 --set wnid=null --clean --strict
    [ -f f/a05.png ]
    refused 0 'keeps 2 files' firegen render "${tiny[@]}" --set duration=0.3 --frames 0 --clean \
        --set particles.ember.texture=f/a04.png
    [ "$(echo f/a0?.png)" = 'f/a00.png f/a01.png f/a02.png f/a04.png f/a08.png' ]
    silent firegen render "${tiny[@]}" --set duration=0.3 --shard 2/2 --clean
    [ "$(find f -mindepth 1 | LC_ALL=C sort | xargs)" = \
        'f/a+7.png f/a00.png f/a007.png f/a01.png f/a02.png f/a07.png.bak f/a08.png f/a7.png f/b07.png' ]
    refused 2 'is for numbered files' firegen render gumbo --clean -o a.apng
}

@test "a # that is part of a name stays" {
    silent firegen render gumbo --frames 3 -o 'take#2.png'
    refused 0 'becomes C3.png' firegen render gumbo --frames 3 -o 'C#.png'
    refused 2 'need numbered files' firegen render gumbo --frames 3-4 -o 'take#2.png'
    [ "$(echo ./*)" = './C3.png ./take#2.png' ]
}

@test "a frame rate may be a fraction" {
    firegen render torch --size 8x8 --frames 0 --fps 30000/1001 -f y4m | head -n 1 | grep ' F30000:1001 '
    refused 2 'not "30/0"' firegen render torch --fps 30/0
}

@test "all cameras go to their own files" {
    firegen render fire-tower --size 32x18 --frames 30 --camera all -o '{camera}/##.png'
    firegen render fire-tower --size 32x18 --frames 30 --camera high | cmp high/30.png
    run -1 cmp -s close/30.png front/30.png
    refused 2 'put {camera} in' firegen render fire-tower --frames 30 --camera all -o a.png
    firegen render - --camera all --frames 0 -o 'in/{camera}.png' <<<'{"target": "particles", "size": [8, 8], "cameras": {"../#": {}}}'
    [ -f in/_.__.png ]
    echo '{"target": "particles", "size": [8, 8], "cameras": {"near": {}, "all": {}}}' >all.json
    firegen render all.json --camera all --frames 0 -o 'each/{camera}.png'
    [ "$(echo each/*)" = 'each/all.png each/near.png' ]
    firegen render all.json --camera all --frames 0 --report - -o one.png | jq -e '[.views[].camera] == ["all"]'
}

@test "requests that cannot be met are refused before anything is written" {
    refused 2 'need numbered files' firegen render gumbo -o a.png
    refused 2 'the frames of fire-tower are 0-29' firegen render fire-tower --set duration=1 --frames 0-30 -o '#.png'
    refused 2 'runs backwards' firegen render gumbo --frames 5-2 -o '#.png'
    refused 2 'from 1 to 3' firegen render gumbo --shard 4/3 -o '#.png'
    refused 2 'cannot be joined' firegen render gumbo --shard 1/3 -o a.apng
    refused 2 'past the limit' firegen render fire-tower -f sheet -o a.png
    refused 2 '.mp4' firegen render gumbo -o a.mov
    refused 2 'lists sprites' firegen render gumbo -f csv
    [ -z "$(ls)" ]
}

@test "an interrupt leaves only whole files" {
    echo old >old.apng
    for output in 'frames/###.png' old.apng; do
        firegen render gumbo --scale 4 --compression small -o "$output" &
        if [ "$output" = old.apng ]; then await_file -name '.firegen*'; else await_file -name 003.png; fi
        terminate $!
        [ -z "$(find . -name '.firegen*')" ]
        for frame in frames/*; do tail -c 8 "$frame" | grep -qa IEND; done
    done
    [ "$(cat old.apng)" = old ]
}

@test "an interrupt does not wait for a frame that takes minutes" {
    echo '{"target": "particles", "size": [4096, 4096], "cameras": {"near": {"position": [0, -9, 0], "look_at": [0, 0, 0]}},
           "particles": {"haze": {"size": 20, "color": "#01010101", "blend": "premultiplied"}},
           "effects": [{"type": "emitter", "burst": 50000, "particles": ["haze"]}]}' >slow.json
    firegen render slow.json -j 1 --frames 1 -o slow.apng &
    await_file -name '.firegen*'
    terminate $!
    [ "$(find . -type f)" = ./slow.json ]
}
