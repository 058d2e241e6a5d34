#!/usr/bin/env bats
# speedcode, prg and check for C64 presets: dialects, memory, reports and budgets.
load common

SMALL=(--set 'area={"width":16,"height":12}' --set 'show=[{"ignite":8,"burn":40,"burnout":30}]')

# assembles_alike PRESET OPTION...: ca65 and ld65, ACME and 64tass give the same code and tables.
assembles_alike() {
    firegen speedcode "$@" -o fire.s --linker-config fire.cfg --report report.json
    firegen speedcode "$@" -o fire.a
    firegen speedcode "$@" -o fire.tas --literals decimal
    silent ca65 fire.s
    silent ld65 -C fire.cfg -o ca65.bin fire.o
    silent acme -f plain -o acme.bin fire.a
    silent 64tass -q -b -o 64tass.bin fire.tas
    cmp acme.bin 64tass.bin
    tail -c "$(wc -c <acme.bin)" ca65.bin | cmp - acme.bin
}

@test "each assembler builds the same bytes, without a warning" {
    assembles_alike gumbo
    assembles_alike gumbo "${SMALL[@]}" -O0 --set prefix='""'
    assembles_alike gumbo "${SMALL[@]}" -O1 --set vic=host --set source.external=true --set memory.code=0x4321
    assembles_alike gumbo "${SMALL[@]}" --set unroll=runtime --set wave=false --set prefix=_flame_
    assembles_alike gumbo "${SMALL[@]}" --set unroll=runtime --set display=plain --set prefix='""'
}

@test "-O0 is the article's listing" {
    firegen speedcode gumbo -O0 >fire.s
    sed -n '/^; Row 3,/,$p' fire.s | sed -n '3,14s/^ *//p' | sed 's/subtab./subtabN/' | diff - <(
        cat <<'END'
ldx fire_addpatt+3
lda fire_heat03
adc fire_heat04-1,x
adc fire_heat04
adc fire_heat04,x
tay
lda fire_subtabN,y
sta fire_heat03
lda fire_charcodes,y
sta fire_screen+120
lda fire_colcodes,y
sta fire_colors+120
END
    )
}

@test "the source asserts its alignment" {
    firegen speedcode gumbo "${SMALL[@]}" -o fire.s --linker-config fire.cfg
    ca65 fire.s
    sed -E '/FIRE_TABLES: +start/s/00,/01,/; /FIRE_TABLES: +load/s/, align = .100//' fire.cfg >moved.cfg
    refused 1 'must start a page' ld65 -C moved.cfg -o fire.bin fire.o
}

@test "the linker configuration takes a host program, a tune and the preset's segment names" {
    firegen speedcode gumbo "${SMALL[@]}" --set 'memory={"reserve":[["0x1000","0x1fff"]],"zeropage":[16,99]}' \
        --set segments.code=FLAMES -o fire.s --linker-config fire.cfg
    cat >host.s <<'END'
        .import fire_init, fire_step
        .segment "LOADADDR"
        .addr *+2
        .zeropage
count:  .res 14
        .code
        jsr fire_init
        .segment "RESERVE_1"
        .byte "tune"
END
    grep -q '.segment "FLAMES"' fire.s
    ca65 fire.s
    ca65 host.s
    ld65 -C fire.cfg -o demo.prg host.o fire.o
    [ "$(head -c 3 demo.prg | od -An -tx1)" = " 01 08 20" ]
    [ "$(tail -c +$((0x1000 - 0x801 + 3)) demo.prg | head -c 4)" = tune ]
}

@test "prg writes a BASIC line and labels, and needs only cc65" {
    firegen prg gumbo "${SMALL[@]}" --set memory.code=0x4000 -o fire.prg --labels fire.labels
    [ "$(head -c 14 fire.prg | od -An -tx1)" = " 01 08 0b 08 0a 00 9e 32 30 36 32 00 00 00" ]
    grep -q '^al C:080e .fire_main$' fire.labels
    grep -q '^al C:4000 .fire_init$' fire.labels
    grep -q ' .fire_step$' fire.labels
    refused 3 'install' env PATH=/nowhere "$(command -v firegen)" prg gumbo "${SMALL[@]}" -o other.prg
    [ ! -e other.prg ]
}

@test "an interrupt while prg assembles leaves nothing behind" {
    mkdir bin tmp
    cat >bin/ca65 <<'END'
#!/bin/sh
kill -TERM $PPID $$
END
    chmod +x bin/ca65
    run env PATH="$PWD/bin:$PATH" TMPDIR="$PWD/tmp" firegen prg gumbo "${SMALL[@]}" -o fire.prg
    [ "$status" -eq 143 ]
    [ -z "$(ls -A tmp)" ]
    [ ! -e fire.prg ]
}

@test "by default only prg takes the KERNAL's zero page" {
    firegen speedcode gumbo -o fire.s --linker-config fire.cfg --report module.json
    firegen prg gumbo -o fire.prg --report program.json
    jq -es 'map(.memory.zeropage | .first + .bytes) | .[0] <= 144 and .[1] > 144' module.json program.json
    read -r start size < <(sed -nE 's/^ *ZP: +start = .(....), size = .(....).*/\1 \2/p' fire.cfg)
    [ $((0x$start + 0x$size)) -eq 144 ]
}

@test "only a plain fire reads a screen that the preset puts under the KERNAL" {
    HOT=(gumbo --set 'area={"height":8}' --set 'source={"heat":[50,63],"sides":1}' --set memory.screen=0xe000
        --set 'show[0].burnout=0' --set 'show[0].burn=20' --set 'show[1].burn=20')
    firegen speedcode "${HOT[@]}" -o fire.s
    [ "$(grep -c 'ld. fire_screen\|KERNAL ROM' fire.s)" -eq 0 ]
    firegen speedcode "${HOT[@]}" --set display=plain -o fire.s
    grep -q 'under the KERNAL ROM' fire.s
}

@test "the preset places each block, and check prints the map" {
    firegen check gumbo "${SMALL[@]}" --report report.json --set \
        'memory={"screen":"0x4400","charset":"0x5000","code":"0x6010","tables":"0x3000","work":"0xe000","zeropage":[32,127]}' >summary
    grep -q '[$]4400-[$]47E7 *1000  screen' summary
    jq -e '.presets[0].memory | [.screen.first, .charset.first, .code.first, .tables.first, .work.first, .zeropage.first]
           == [17408, 20480, 24592, 12288, 57344, 32] and .zeropage.bytes <= 96' report.json
}

# misplaced MEMORY TEXT: the placement is refused with TEXT and a map.
misplaced() {
    refused 1 "$2" firegen check gumbo "${SMALL[@]}" --set "memory=$1"
    grep -q 'tables$' "$BATS_TEST_TMPDIR/.stderr"
}

@test "a bad placement is refused with the excess and a map" {
    misplaced '{"screen":"0x4410"}' 'is 16 bytes past one'
    misplaced '{"tables":"0x4401"}' 'memory.tables'
    misplaced '{"charset":"0x1800"}' 'character ROM'
    misplaced '{"screen":"0x9400"}' 'character ROM'
    misplaced '{"bank":1,"screen":"0x400"}' 'outside VIC bank 1'
    misplaced '{"screen":"0x400","charset":"0x4000"}' 'outside VIC bank 0'
    misplaced '{"screen":"0x2000","charset":"0x2000"}' 'by 512 bytes'
    misplaced '{"screen":"0x2000","reserve":[["0x23e0","0x2fff"]]}' 'by 8 bytes'
    misplaced '{"code":"0xcf00"}' 'runs into the I/O area'
    misplaced '{"reserve":[["0x1000","0xbfff"]]}' 'bytes too short'
    misplaced '{"bank":1,"reserve":[["0x4000","0x7fff"]]}' 'no free place for the charset'
    refused 1 'no room for the tables' firegen check gumbo "${SMALL[@]}" --set 'show[0].burn=900' \
        --set "source.rows=$(jq -nc '[range(1024) | [range(16) | 9]]')" --set 'memory.reserve=[["0x4000","0xc7ff"]]'
    refused 1 'a PRG cannot load' firegen prg gumbo "${SMALL[@]}" --set memory.code=0xe000 -o fire.prg
    refused 1 'needs 4 bytes' firegen check gumbo --set unroll=runtime --set 'memory.zeropage=[2,3]'
    refused 1 'each needs its own' firegen check gumbo --set 'segments={"code":"A","tables":"A"}'
}

@test "code that does not fit gives way to a smaller form, and says so" {
    firegen speedcode gumbo -o fire.s --report roomy.json
    firegen speedcode gumbo --set 'memory.reserve=[["0x800","0x3fff"]]' -o fire.s --report tight.json 2>messages
    grep -q 'does not fit' messages
    grep -q "$(jq -rs '"+\(.[1].cycles.mean - .[0].cycles.mean) cycles a step"' roomy.json tight.json)" messages
    jq -es '.[1].bytes < .[0].bytes and .[1].cycles.mean > .[0].cycles.mean and .[1].ratio_to_O0 > 1.5' roomy.json tight.json
}

@test "a missed budget is status 4" {
    firegen check gumbo "${SMALL[@]}" --report report.json
    read -r cycles bytes < <(jq -r '.presets[0] | "\(.cycles.worst) \(.bytes)"' report.json)
    firegen check gumbo "${SMALL[@]}" --set "budget={\"cycles\":$cycles,\"bytes\":$bytes,\"frames\":1}"
    refused 4 '1 over the budget' firegen check gumbo "${SMALL[@]}" --set budget.cycles=$((cycles - 1))
    refused 4 'budget.bytes' firegen speedcode gumbo "${SMALL[@]}" --set budget.bytes=$((bytes - 1)) -o fire.s
    refused 4 'takes 3 frames' firegen prg gumbo -O0 --set budget.frames=2 -o fire.prg
    [ ! -e fire.s ]
    [ ! -e fire.prg ]
}

@test "a budget holds for every source and cue" {
    refused 4 'takes 3 frames' firegen check gumbo --set source.external=true --set budget.frames=2
    echo '{"target": "c64", "source": {"hold": 4}, "show": [{"burn": "until-cue", "burnout": 40}]}' >late.json
    firegen check late.json --report report.json
    jq -e '.presets[0].cycles | (.exact | not) and .worst > .slowest' report.json
}

@test "the host's load and frames set the rate of check, the budget and the previews" {
    firegen check hearth --set 'host={"cycles": 1500, "sprites": 8}' --report report.json
    jq -e '.presets[0] | .pal.frames == 1 and .ntsc.frames == 2 and .ntsc.steps_per_second == 29.91' report.json
    refused 4 'budget.frames' firegen check hearth --set host.cycles=5000 --set budget.frames=1
    refused 4 'host.frames' firegen prg gumbo --set host.frames=1 -o fire.prg
    firegen speedcode gumbo "${SMALL[@]}" --set host.frames=4 | grep -E '^fire_frames_ntsc *:?= *[$]0*4$'
    firegen render gumbo "${SMALL[@]}" --frames 0 --set host.frames=4 -f y4m -o slow.y4m
    firegen render hearth --frames 0 --set host.cycles=5000 -f y4m -o loaded.y4m
    [ "$(head -qn 1 slow.y4m loaded.y4m | awk '{ split(substr($4, 2), rate, ":"); printf "%.1f ", rate[1] / rate[2] }')" = '12.5 25.1 ' ]
}

@test "a fire that never shows, and a single cell, still build" {
    for level in 0 1 2; do
        firegen prg gumbo -O$level --set 'show=[{"burn":1}]' --set 'source={"heat":0}' -o fire.prg
        firegen prg gumbo -O$level --set 'area={"width":1,"height":1}' --set 'show=[{"burn":1}]' --set unroll=runtime -o fire.prg
    done
}

@test "the worst case covers the steps after a show has ended" {
    firegen check - -q --report report.json <<'END'
{"target": "c64", "seed": 75, "repeat": false, "area": {"height": 1, "width": 39}, "wave": false, "source": false,
 "show": [{"ignite": 0, "burn": 19, "burnout": 0}], "paths": {"a": {"ballistic": {}}}, "heaters": [{"path": "a", "heat": 46}]}
END
    jq -e '.presets[0].cycles | .slowest > 0 and .worst > .slowest' report.json
}
