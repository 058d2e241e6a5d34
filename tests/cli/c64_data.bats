#!/usr/bin/env bats
# `tables` and `charset` in every format, and the presets and pictures that feed them.
load common

# assemble FORMAT: builds the file `data` into got.bin with the real tools.
assemble() {
    rm -f got.bin
    case $1 in
    ca65)
        echo 'MEMORY { M: start = 4096, size = 32768; } SEGMENTS { CODE: load = M, align = 256; }' >link.cfg
        ca65 data -o data.o
        ld65 -C link.cfg data.o -o got.bin
        ;;
    acme) acme --setpc 4096 -f plain -o got.bin data ;;
    64tass) 64tass -q -b -o got.bin data ;;
    c)
        {
            echo '#include <stdio.h>' && cat data && echo 'int main(void) {'
            sed -n 's/^const unsigned char \([a-z0-9_]*\).*/fwrite(\1, 1, sizeof \1, stdout);/p' data
            echo '}'
        } >dump.c
        cc -Wall -Werror dump.c -o dump
        ./dump >got.bin
        ;;
    esac
}

bytes() { od -An -v -tu1 | xargs; }

# table NAME ARGUMENT...: one of gumbo's tables, as decimal numbers.
table() { firegen tables gumbo -f bin --only "$@" | bytes; }

# picture SIZE PIXEL_FORMAT FILE: writes the raw pixels on standard input as a PNG.
picture() { ffmpeg -v error -f rawvideo -s "$1" -pix_fmt "$2" -i - "$3"; }

@test "the subtabs start as the article prints them" {
    [ "$(table subtab0 | cut -c-31)" = '0 0 0 0 1 1 1 1 2 2 2 2 3 3 3 3' ]
    [ "$(table subtab1 | cut -c-31)" = '0 0 0 0 0 1 1 1 1 2 2 2 2 3 3 3' ]
    [ "$(table subtab2 | cut -c-31)" = '0 0 0 0 0 0 1 1 1 1 2 2 2 2 3 3' ]
    [ "$(table subtab3 | cut -c-31)" = '0 0 0 0 0 0 0 1 1 1 1 2 2 2 2 3' ]
    [ "$(table addpatt | tr -d ' ')" = 00001111000011110000111100001111 ]
}

@test "every source format assembles to the bytes of -f bin" {
    for command in tables charset; do
        firegen $command gumbo -o expected.bin
        [ -s expected.bin ]
        [ "$(firegen $command gumbo -f json | jq '.[][]' | xargs)" = "$(bytes <expected.bin)" ]
        for format in ca65 acme 64tass c; do
            for literals in hex decimal binary; do
                firegen $command gumbo -f $format --literals $literals -o data
                assemble $format
                cmp got.bin expected.bin
            done
        done
    done
}

@test "KickAssembler source has its syntax, and the bytes of -f bin" {
    firegen tables gumbo -f kickass --literals decimal --set prefix=part2_ -o data
    run -1 grep -vE '^(//.*|part2_[a-z0-9_]+:| +\.(byte|align|errorif) .*|)$' data
    firegen tables gumbo -o tables.bin
    [ "$(sed -n 's/\.byte//p' data | tr , ' ' | xargs)" = "$(bytes <tables.bin)" ]
}

@test "cc65 compiles the C format" {
    firegen tables gumbo -o tables.c
    cc65 -W error tables.c
    grep -q _fire_charcodes_1 tables.s
}

@test "--only picks tables in its own order" {
    [ "$(firegen tables gumbo -f json --only cooling,backgrounds_1,subtab0 | jq -r 'keys_unsorted[]' | xargs)" = \
        'cooling backgrounds_1 subtab0' ]
    refused 2 'did you mean "charcodes"' firegen tables gumbo --only charcode
    refused 2 'no table "addpatt"' firegen tables gumbo --only addpatt --set wave=false
}

@test "in every dither, glyph n has n pixels and contains the one before" {
    for dither in bayer blue-noise clustered-dot lines; do
        firegen charset gumbo --set charset.dither=$dither -f json -o $dither.json
        jq -e '[.charset[] as $byte | range(8) | $byte / pow(2; .) | floor % 2] as $bits
            | [range(64) | $bits[. * 64:. * 64 + 64] | add] == [range(63), 64]
            and all(range(64; 4096); $bits[.] >= $bits[. - 64])' $dither.json
    done
    [ "$(cksum ./*.json | cut -d' ' -f1 | sort -u | wc -l)" -eq 4 ]
}

@test "a threshold image sets its darkest pixels first" {
    printf '%b' "$(printf '\\0%o' $(seq 163 -1 100))" | picture 8x8 gray order.png
    [ "$(firegen charset gumbo --set charset.image=order.png -f json | jq -c '.charset[88:96]')" = '[0,0,0,0,0,0,7,255]' ]
    printf abcd | picture 2x2 gray small.png
    refused 1 'small.png is 2x2; a threshold image must be 8x8' firegen charset gumbo --set charset.image=small.png
}

@test "an image is averaged over the cells, with transparent as black" {
    # White, black and a transparent white, over two cells and over six.
    printf '\377\377\0\377\377\0' | picture 3x1 ya8 strip.png
    cooling='cooling={"image": "strip.png", "max": 9}'
    [ "$(table cooling --set "$cooling" --set 'area={"width": 2, "height": 1}')" = '6 0' ]
    [ "$(table cooling --set "$cooling" --set 'area={"width": 6, "height": 2}')" = '9 9 0 0 0 0 9 9 0 0 0 0' ]
    for mask in '["##...."]' strip.png '{"image": "strip.png"}' '["......"]'; do
        firegen render gumbo --frames 99 --set 'source={"heat": 63}' --set 'area={"width": 6, "height": 1}' --set "mask=$mask" -o masked.png
        cksum <masked.png
    done >sums
    [ "$(uniq -c sums | awk '{ print $1 }' | xargs)" = '3 1' ]
}

@test "a cooling map brings the subtabs that it needs" {
    firegen tables gumbo -f json --set 'area={"width": 3, "height": 1}' --set 'cooling.map=["0A7"]' |
        jq -e '.cooling == [0, 10, 7] and .subtab10[13:15] == [0, 1] and .subtab11 == null'
}

@test "faults name their key and their cause" {
    while IFS='|' read -r edit message; do
        refused 1 "$message" firegen tables gumbo --set 'area={"x": 38, "y": 23}' --set "$edit"
    done <<'END'
area.width=3|area.width: 3 columns from x = 38 do not fit
area.height=3|area.height: 3 rows from y = 23 do not fit
cooling.map=["00"]|cooling.map: this has 1 row, but the area is 2 high
cooling.map=["00", "000"]|cooling.map[1]: this row has 3 cells, but the area is 2 wide
cooling.map=["00", "0x"]|cooling.map[1]: character 2 is not a digit
cooling={"map": ["0"], "image": "a.png"}|not both
cooling.image=missing.png|missing.png
mask=["..", "#*"]|mask[1]: character 2 is not "." or "#"
source.rows=[[1, 2], [3]]|source.rows[1]: this row has 1 cell,
source={"rows": [[1, 2]], "external": true}|an external source cannot also have rows
ramp[1].at=0|ramp[1].at: $00 is below the stop before it, $20
show=[{"burn": 0}]|show[0]: ignite, burn and burnout are all 0
prefix=a;b|prefix: "a;b" is not a name
prefix=__f|prefix: C, ld65 and 64tass keep names
segments.code=2ND|segments.code: "2ND" is not a name
memory.reserve=[["$2000", "$1000"]]|memory.reserve[0]: the first address, $2000, is above the last
END
}

@test "a key that written-out cells override is refused in --set, and draws a warning in a preset" {
    bench=$ROOT/tests/bench/bench-fire.json
    refused 1 'add --set source.rows=null' firegen tables "$bench" --set 'source.heat=[34,63]'
    refused 1 'add --set cooling.map=null' firegen tables "$bench" --set cooling.max=9
    firegen tables "$bench" --set 'source.heat=[34,63]' --set source.rows=null --strict -o tables.bin
    refused 1 'no effect beside rows' firegen tables gumbo --set area.width=1 --set 'source.rows=[[9]]' --strict
}

@test "ld65 refuses a host's configuration that puts the module over its charset or screen" {
    firegen speedcode hearth --set memory.screen=0x2000 --set memory.charset=0x2800 -o fire.s
    ca65 fire.s
    link_at() {
        echo "MEMORY { M: start = $1, size = 40000; } SEGMENTS { FIRE_CODE: load = M;
              FIRE_TABLES: load = M, align = 256; FIRE_WORK: load = M, type = bss, align = 256; }" >link.cfg
        ld65 -C link.cfg fire.o -o fire.bin
    }
    link_at $((0x2a00))
    refused 1 'FIRE_CODE overlaps the charset' link_at $((0x29ff))
    refused 1 'FIRE_CODE overlaps the screen' link_at $((0x1f00))
}

@test "animations run at the machine's step rate" {
    [[ $(firegen render gumbo --frames 0 -f y4m | head -1) == *' F6842:273 '* ]] # 985248 / (2 * 19656)
    [[ $(firegen render pyre --frames 0 -f y4m --video ntsc | head -1) == *' F204546:3419 '* ]] # 1022730 / 17095
}

@test "a .vpl palette is read as VICE saves it" {
    for color in 000000 FFFFFF 68372B 70A4B2 6F3D86 588D43 352879 B8C76F 6F4F25 433900 9A6759 444444 6C6C6C \
        9AD284 6C5EB5 959595; do
        printf '# A colour\n%s %s %s\n\n' "${color:0:2}" "${color:2:2}" "${color:4:2}"
    done >new.vpl
    { printf '\357\273\277' && sed '/^[0-9A-F]/s/$/ F/; s/$/\r/' new.vpl; } >old.vpl
    firegen tables long-ramp --palette Pepto -o pepto.png
    for file in new.vpl old.vpl; do
        firegen tables long-ramp --palette $file -f png | cmp - pepto.png
    done
    firegen tables long-ramp -o colodore.png
    run -1 cmp colodore.png pepto.png

    head -6 new.vpl >short.vpl
    refused 1 'there are 2 colours' firegen render gumbo --frames 0 --palette short.vpl
    sed '5s/FF/GG/' new.vpl >bad.vpl
    refused 1 'bad.vpl:5' firegen render gumbo --frames 0 --palette bad.vpl
    refused 2 'did you mean "colodore"' firegen render gumbo --frames 0 --palette colordore
}

@test "the pictures show the glyphs, the ramp and the cooling" {
    firegen charset gumbo --scale 2 -o glyphs.png
    white=$(ffmpeg -v error -i glyphs.png -f rawvideo -pix_fmt gray - | LC_ALL=C tr -cd '\377' | wc -c)
    [ "$white" -eq $(((62 * 63 / 2 + 64) * 8 * 8)) ]
    for edit in note=plain 'show[1].ramp[1].color=green' seed=2; do
        firegen tables gumbo --set "$edit" -o tables.png
        cksum <tables.png
    done >sums
    [ "$(sort -u sums | wc -l)" -eq 3 ]
}

@test "render goes on into the next pass, and previews a cue" {
    firegen render gumbo --frames 100 -o first.png
    firegen render gumbo --frames 868 | cmp - first.png
    firegen render gumbo --frames 100 --set 'show=[{"burn": 90, "burnout": 20}]' -o counted.png
    firegen render gumbo --frames 100 --set 'show=[{"burn": "until-cue", "burnout": 20}]' --cue 90 | cmp - counted.png
    refused 2 'needs a scene with "burn": "until-cue"' firegen render gumbo --frames 0 --cue 5

    scenes='[{"burn": 40, "burnout": 9}, {"burn": 21, "burnout": 20}]'
    firegen render gumbo --frames 75 --set "show=$scenes" -o counted.png
    cued=(firegen render gumbo --frames 75 --set "show=$(jq '.[].burn = "until-cue"' <<<"$scenes")")
    "${cued[@]}" --cue 40,70 | cmp - counted.png
    "${cued[@]}" --cue 40 --cue 70 | cmp - counted.png
    refused 2 'rising order' "${cued[@]}" --cue 70,40
    refused 2 'not "soon"' "${cued[@]}" --cue soon
}

@test "the PRG burns a row that is written to fire_source" {
    window=(--set 'area={"width": 3, "height": 1}' --set display=plain --set 'show=[{"burn": 9}]' --set wave=false
        --set 'cooling={"max": 0}' --set 'source={"external": true, "heat": 8}' --set memory.screen=0x4000)
    firegen prg gumbo "${window[@]}" -o fire.prg --labels fire.labels
    # first_cell CODE: the heat of the left cell after CODE and a step.
    first_cell() {
        {
            sed -n 's/^al C:\(.*\) \.\(fire_.*\)/\2 = $\1/p' fire.labels
            printf '%s\n' '* = 0x7F5' '!text "sim65", 2, 0, 0 : !word 0x801, host : !binary "fire.prg",, 2' '* = 0xE000' \
                "host ldx #255 : txs : jsr fire_init : $1 : jsr fire_step : lda fire_screen : jmp 0xFFF9"
        } >host.a
        acme -f plain -o host host.a && sim65 -x 10000000 host
    }
    run -4 first_cell nop
    run -15 first_cell 'lda #30 : sta fire_source : sta fire_source+1'
}

@test "a trained display has its glyphs and lookups, the same every time" {
    local name
    for name in silk furnace; do
        firegen tables $name -o tables.json
        firegen charset $name -o charset.json
        firegen tables $name -f json | cmp - tables.json
        # A cell with the sum 100 under one of 60, and its glyph's top and bottom line.
        jq -e --slurpfile glyphs charset.json '($glyphs[0].charset | length / 8) as $count
            | (.slopecodes[.slope_levels[60] * 256 + 100] % $count * 8) as $at
            | (.slopecodes | length) == 256 * (1 + (.slope_levels | max)) and (.sloped | add) > 600
              and $glyphs[0].charset[$at] != $glyphs[0].charset[$at + 7]' tables.json
    done
    [ "$(firegen charset silk -f bin | wc -c) $(firegen charset furnace -f bin | wc -c)" = '512 2048' ]
    firegen tables silk -f acme -o tables.a
    printf '*=4096\n!source "tables.a"\n' >main.a
    acme -o acme.bin main.a
    firegen tables silk -f bin | cmp - acme.bin
    refused 1 "stop 4: \$C0 white" firegen charset gumbo --set display=multicolor
}
