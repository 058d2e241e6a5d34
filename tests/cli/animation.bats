#!/usr/bin/env bats
# GIF, MP4, WebM and the delays of APNG, as ffmpeg decodes them.
load common

CLEAR=(explosion --size 96x64 --frames 15-24 --set background=transparent)
OVER_BLACK='format=rgba,premultiply=inplace=1,format=rgb24'

# decoded FILE FILTERS: the frames' raw bytes. Only libvpx reads WebM's alpha.
decoded() {
    local decoder=()
    [[ $1 != *.webm ]] || decoder=(-c:v libvpx-vp9)
    ffmpeg -v error -nostdin "${decoder[@]}" -i "$1" -fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int \
        -vf "$2" -f rawvideo -
}

# within LIMIT FILE FILE FILTERS: the root mean square of the difference is no more than LIMIT levels.
within() {
    decoded "$2" "$4" >left.raw
    decoded "$3" "$4" >right.raw
    [ -s left.raw ] && [ "$(wc -c <left.raw)" -eq "$(wc -c <right.raw)" ] &&
        paste <(od -An -v -tu1 -w1 left.raw) <(od -An -v -tu1 -w1 right.raw) |
        awk -v limit="$1" '{ sum += ($1 - $2) ^ 2 } END { print sqrt(sum / NR); exit sqrt(sum / NR) > limit }'
}

# stream FILE ENTRIES
stream() {
    ffprobe -v error -count_frames -show_entries "stream=$2" -of csv=p=0 "$1"
}

# lasts FILE SECONDS SHORTEST: to within 6 ms, with no frame under SHORTEST seconds.
lasts() {
    local delays=()
    [[ $1 != *.gif ]] || delays=(-min_delay 0)
    ffprobe -v error "${delays[@]}" -show_entries packet=duration_time -of csv=p=0 "$1" |
        awk -F, -v wanted="$2" -v shortest="$3" '$1 { sum += $1; short += $1 < shortest }
            END { print sum, short; exit short || (sum - wanted) ^ 2 > 0.006 ^ 2 }'
}

@test "a C64 GIF has the exact pixels, and lasts as long as the machine takes" {
    firegen render gumbo --frames 100-199 --border -o fire.gif
    firegen render gumbo --frames 100-199 --border -o fire.apng
    same_output decoded fire.gif format=rgb24 -- decoded fire.apng format=rgb24
    lasts fire.gif 3.99 0.02 # 100 * 2 * 19656 / 985248
}

# bats test_tags=slow
@test "delays add up to the duration, and none is so short that a browser slows it" {
    for fps in 7 29.97 50 60 100 240; do
        seconds=$(awk -v fps=$fps 'BEGIN { print 60 / fps }')
        for format in gif apng; do
            firegen render spark-fountain --size 32x32 --set duration=9 --fps $fps --frames 0-59 -o a.$format
        done
        lasts a.gif "$seconds" 0.02
        lasts a.apng "$seconds" 0.011
    done
    refused 0 'it has 50 of the 60 frames' firegen render torch --size 8x8 --fps 60 --frames 0-59 -o a.gif --report a.json
    jq -e '.views[0].frames == 50' a.json
    firegen render torch --size 8x8 --fps 1000 --frames 0-3 -o a.gif
    lasts a.gif 0.02 0.02
    refused 2 'the limit of GIF is 655' firegen render gumbo --frames 0-99999 --every 20000 -o a.gif
}

@test "a GIF of particles has no bands, and does not depend on the threads" {
    # Puffs of many hues leave the sky few of the palette's colours.
    cat >dusk.json <<'END'
{"target": "particles", "duration": 2, "size": [96, 256], "background": "#204080", "horizon": "#a07060", "haze": 200,
 "cameras": {"side": {"position": [0, -24, 2], "look_at": [0, 0, 2]}},
 "particles": {"fire": {"life": 3, "size": 3, "tint": ["#ff2020", "#20ff20", "#2020ff", "#ffffff"]}},
 "effects": [{"type": "solid", "shape": "ground"},
             {"type": "emitter", "particles": ["fire"], "rate": 40, "spread": [0, 180], "speed": [1, 3]}]}
END
    dusk=(firegen render dusk.json --every 20)
    "${dusk[@]}" -o dusk.apng
    "${dusk[@]}" -j 1 -o dusk.gif
    same_output cat dusk.gif -- "${dusk[@]}" -j 3 -f gif
    within 3.3 dusk.gif dusk.apng format=rgb24
    # The sky, with the dither averaged out. The nearest colours alone would miss this.
    within 0.4 dusk.gif dusk.apng format=rgb24,crop=96:48:0:0,scale=24:12:flags=area
}

@test "what stands still in a GIF does not flicker, and a flat background is exact" {
    firegen render fire-tower --size 160x96 --frames 0-60 --every 6 -o tower.gif
    [ "$(decoded tower.gif format=rgb24,crop=16:8:0:0 | od -An -v -tx1 -w384 | uniq -c | awk '{ print $1 }')" -eq 11 ]
    firegen render ballistic --size 96x64 --set background=#123456 --set horizon=null --set haze=null --frames 30-39 -o flat.gif
    [ "$(decoded flat.gif format=rgb24,crop=8:4:0:0 | od -An -v -tx1 -w3 | sort -u)" = ' 12 34 56' ]
}

@test "a transparent GIF has the effect's cover and light, and leaves no trail" {
    firegen render "${CLEAR[@]}" -o clear.apng
    for alpha in straight premultiplied; do
        firegen render "${CLEAR[@]}" --alpha $alpha -o clear.gif
        within 4 clear.gif clear.apng format=rgba,alphaextract,scale=12:8:flags=area
        within 4 clear.gif clear.apng "$OVER_BLACK,scale=12:8:flags=area"
    done
}

@test "MP4 and WebM are 4:2:0 and tagged BT.709, and show the colour that was drawn" {
    for format in mp4 webm; do
        firegen render - -o flat.$format <<<'{"target": "particles", "size": [64, 32], "background": "#ff6000", "fps": 29.97}'
        [ "$(stream flat.$format pix_fmt,color_range,color_space,color_transfer,color_primaries)" = yuv420p,tv,bt709,bt709,bt709 ]
        # BT.709's own figures for that colour, so that the decoder's idea of the matrix plays no part.
        decoded flat.$format crop=2:2:0:0,trim=end_frame=1 | od -An -tu1 |
            awk '{ print; exit ($1 - 123) ^ 2 > 1 || ($5 - 70) ^ 2 > 1 || ($6 - 202) ^ 2 > 1 }'
    done
}

# bats test_tags=slow
@test "video has every frame at the right rate, at any size and from either target" {
    for format in mp4 webm; do
        firegen render gumbo --frames 100-124 --scale 2 -o fire.$format
        firegen render gumbo --frames 100-124 --scale 2 -o fire.apng
        within 3 fire.$format fire.apng format=rgb24,scale=40:25:flags=area
        [ "$(ffprobe -v error -show_entries format=duration -of csv=p=0 fire.$format | cut -c-4)" = 0.99 ]
        firegen render torch --size 1x1 --frames 0 -o dot.$format
        [ "$(stream dot.$format nb_read_frames)" = 1 ]
        firegen render torch --size 47x63 --fps 30000/1001 --frames 0-9 -f $format | cat >odd.$format
    done
    [ "$(stream odd.mp4 width,height,r_frame_rate,nb_read_frames)" = 48,64,30000/1001,10 ]
    [ "$(stream odd.webm width,height,nb_read_frames)" = 47,63,10 ]
}

# bats test_tags=slow
@test "transparency is kept in WebM, and laid over black in MP4" {
    firegen render "${CLEAR[@]}" -o clear.apng
    firegen render "${CLEAR[@]}" -o clear.webm
    within 3 clear.webm clear.apng format=rgba,alphaextract
    within 3 clear.webm clear.apng "$OVER_BLACK,scale=24:16:flags=area"
    for alpha in straight premultiplied; do
        firegen render "${CLEAR[@]}" --alpha $alpha -o clear.mp4
        within 3 clear.mp4 clear.apng "$OVER_BLACK,scale=24:16:flags=area"
    done
}

@test "a missing or failing ffmpeg is status 3, and leaves the earlier video and nothing else" {
    mkdir bin tmp out
    echo old >out/a.mp4
    render=(env TMPDIR="$PWD/tmp" PATH="$PWD/bin" "$(command -v firegen)" render gumbo --frames 0-49 -o out/a.mp4)
    refused 3 'apt install ffmpeg' "${render[@]}"
    # It fails at once, and then after it has written all of its file.
    for failure in "exec $(command -v ffmpeg) -c:v no-such-codec" "$(command -v ffmpeg)"; do
        printf '#!/bin/sh\n%s "$@"\necho disk trouble\nexit 1\n' "$failure" >bin/ffmpeg
        chmod +x bin/ffmpeg
        refused 3 'ffmpeg ended with status' "${render[@]}"
        grep -E 'no-such-codec|disk trouble' "$BATS_TEST_TMPDIR/.stderr"
    done
    [ "$(find out tmp -mindepth 1)" = out/a.mp4 ]
    [ "$(cat out/a.mp4)" = old ]
}

@test "an interrupted video leaves nothing" {
    mkdir tmp
    TMPDIR=$PWD/tmp firegen render gumbo --frames 0-999999 -o a.webm &
    await_file -name video
    terminate $!
    [ "$(find . -mindepth 1)" = ./tmp ]
}
