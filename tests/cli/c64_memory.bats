#!/usr/bin/env bats
# A module among other people's memory, with the real assemblers: gaps, clashes, and binaries.
# shellcheck disable=SC2016 # the dollars are hexadecimal
load common

SMALL=(gumbo --set 'area={"width":16,"height":12}' --set 'show=[{"ignite":8,"burn":40,"burnout":30}]')
GAPS='memory.reserve=[["$0801","$0fff"],["$9000","$9d1f"],["$4000","$40ff"]]'
PLACED='memory={"code":"$4000","tables":"$3000","work":"$2000","charset":"$2800","screen":"$2c00"}'

needs_kickassembler() { [ -n "${KICKASS_JAR-}" ] || skip "KICKASS_JAR does not name KickAss.jar"; }
kickass() { java -jar "$KICKASS_JAR" "$@" >&2; }

# bytes_at FILE ADDRESS COUNT: of a PRG.
bytes_at() { tail -c +$(($2 - $(od -An -tu2 -N2 "$1") + 3)) "$1" | head -c "$3"; }

@test "gumbo keeps its step rate among small reserved ranges, and each assembler builds it alike" {
    firegen speedcode gumbo -o fire.s --report whole.json
    firegen speedcode gumbo --set "$GAPS" -o fire.s --linker-config fire.cfg --report spread.json
    jq -es '.[0].pal.frames == .[1].pal.frames and .[1].memory.code_2.bytes > 0' whole.json spread.json
    firegen speedcode gumbo --set "$GAPS" -o fire.a
    firegen speedcode gumbo --set "$GAPS" -o fire.tas
    silent ca65 fire.s
    silent ld65 -C fire.cfg -o ca65.bin fire.o
    silent acme --strict-segments -f plain -o acme.bin fire.a
    silent 64tass -q -b -o 64tass.bin fire.tas
    cmp acme.bin 64tass.bin
    tail -c "$(wc -c <acme.bin)" ca65.bin | cmp - acme.bin
}

@test "KickAssembler builds ACME's bytes" {
    needs_kickassembler
    for options in "speedcode --set $GAPS" 'speedcode -O1 --set vic=host --set source.external=true' \
        'speedcode -O0 --set prefix=""' 'speedcode --set unroll=runtime --literals binary'; do
        read -ra words <<<"$options"
        firegen "${words[@]}" gumbo -o fire.asm
        firegen "${words[@]}" gumbo -o fire.a
        kickass fire.asm -o kickass.prg
        acme -f cbm -o acme.prg fire.a
        cmp acme.prg kickass.prg
    done
    firegen tables gumbo -o tables.asm
    firegen charset gumbo -o charset.asm
    printf '* = $1000\n#import "%s.asm"\n' charset >one.asm
    printf '* = $1000\n#import "%s.asm"\n' tables >other.asm
    kickass one.asm -binfile -o charset.bin
    kickass other.asm -binfile -o tables.bin
    firegen charset gumbo -f bin | cmp - charset.bin
    firegen tables gumbo -f bin --only subtab0 | cmp -n 256 - tables.bin
}

@test "KickAssembler refuses a host in the work area or the charset, but takes a picture for the screen" {
    needs_kickassembler
    firegen speedcode "${SMALL[@]}" --set "$PLACED" -o fire.asm
    host() { printf '* = $%s "host"\n.fill 16, 1\n#import "fire.asm"\n' "$1" >host.asm; }
    for address in 1ff8 2100 29f8; do
        host $address
        refused 1 overlap kickass host.asm
    done
    for address in 1ff0 2a00 2c00; do
        host $address
        kickass host.asm
    done
}

@test "ACME and 64tass refuse a host in the work area or the charset" {
    firegen speedcode "${SMALL[@]}" --set "$PLACED" -o fire.a
    firegen speedcode "${SMALL[@]}" --set "$PLACED" -o fire.tas
    host() {
        printf '* = $%s\n!fill 40, 1\n!source "fire.a"\n' "$1" >host.a
        printf '* = $%s\n.fill 40, 1\n.include "fire.tas"\n' "$1" >host.tas
    }
    for address in 1fd9 2101 29c0; do
        host $address
        refused 1 'inside another' acme --strict-segments -o host.prg host.a
        refused 1 'the host runs into' 64tass -q -o host.prg host.tas
    done
    for address in 1fd8 2a00 2c00; do
        host $address
        silent acme --strict-segments -f cbm -o host.prg host.a
        silent 64tass -q -o host.prg host.tas
    done
}

@test "the zero page under cc65's own configuration, or a copy of it, fails to link until it is moved" {
    stock=$(dirname "$(cl65 --print-target-path)")/cfg/c64.cfg
    sed 's/^SEGMENTS {/& /; /^ *BSS: *load/i FIRE_CODE: load = MAIN, type = rw; FIRE_TABLES: load = MAIN, type = rw, align = $100; FIRE_WORK: load = MAIN, type = bss, align = $100;' \
        "$stock" >copy.cfg
    echo 'void fire_init(void); int main(void) { fire_init(); return 0; }' >main.c
    printf '.forceimport __STARTUP__\n.export _main\n.import fire_init\n_main: jmp fire_init\n' >host.s
    for first in 2 27; do
        firegen speedcode "${SMALL[@]}" --set prefix=_fire_ --set "memory.zeropage=[$first,143]" -o fire.s
        refused 1 'ZEROPAGE overlaps' cl65 -t c64 -C copy.cfg -o main.prg main.c fire.s
    done
    firegen speedcode "${SMALL[@]}" --set prefix=_fire_ --set 'memory.zeropage=[28,143]' -o fire.s
    silent cl65 -t c64 -C copy.cfg -o main.prg main.c fire.s

    firegen speedcode "${SMALL[@]}" -o fire.s
    refused 1 'ZEROPAGE overlaps' cl65 -t c64 -C copy.cfg -o host.prg host.s fire.s
    firegen speedcode "${SMALL[@]}" --set 'segments={"code":"DATA","tables":"RODATA","work":"BSS"}' \
        --set 'memory.zeropage=[16,143]' -o fire.s
    sed -E 's/^( *(RODATA|BSS): +load[^;]*);/\1, align = $100;/' "$stock" >aligned.cfg
    refused 1 'ZEROPAGE overlaps' cl65 -t c64 -C aligned.cfg -o host.prg host.s fire.s
}

@test "every reserved range has its segment, and those above the module lengthen the file only if they are used" {
    firegen speedcode "${SMALL[@]}" -o fire.s --linker-config fire.cfg --set 'memory.reserve=[["$e000","$e0ff"],
        ["$0801","$0fff"], ["$9000","$90ff"], ["$1000","$17ff"], ["$1400","$1fff"], ["$a000","$a003"], ["$0200","$02ff"], ["$f0","$f3"]]'
    ca65 fire.s
    link() {
        printf '.segment "LOADADDR"\n.addr *+2\n' >host.s
        printf '.segment "RESERVE_%s"\n.byte "%s"\n' "$@" >>host.s
        printf '.segment "RESERVE_7"\n.res 256\n.segment "RESERVE_8": zeropage\n.res 4\n' >>host.s
        ca65 host.s && ld65 -C fire.cfg -o demo.prg host.o fire.o
    }
    silent link 1 high 2 main 3 tune 4 logo 5 text 6 last
    [ "$(for at in e000 801 9000 1000 1400 a000; do bytes_at demo.prg 0x$at 4; done)" = highmaintunelogotextlast ]
    silent link 6 last
    [ "$(bytes_at demo.prg 0xa000 9)" = last ]
    silent link 4 logo
    [ "$(wc -c <demo.prg)" -lt $((0x9000 - 0x801)) ]
    refused 1 overflow link 6 large
}

@test "a preset that covers the sprite pointers is told" {
    firegen speedcode "${SMALL[@]}" --set 'memory={"screen":"$4000","code":"$43e8"}' -o fire.s 2>messages
    grep -q 'warning: memory.code: this covers the sprite pointers at $43F8' messages
}

@test "a region that just outgrows the preset's place for it goes on in the next gap" {
    firegen speedcode "${SMALL[@]}" -O0 --set "$PLACED" -o fire.s --report report.json
    pages=$(jq '.memory.code.bytes / 256 | floor' report.json)
    tables_at() { firegen speedcode "${SMALL[@]}" -O0 --set "$PLACED" --set memory.tables=$((0x4000 + 256 * $1)) "${@:2}"; }
    tables_at "$pages" -o fire.s --linker-config fire.cfg --strict 2>messages
    grep -q 'note: memory.code: .* do not fit from $4000 on' messages
    ca65 fire.s
    silent ld65 -C fire.cfg -o fire.bin fire.o
    refused 1 'runs into tables' tables_at $((pages - 5)) -o fire.s
}

@test "the charset goes under I/O when the bank has no other place" {
    firegen check "${SMALL[@]}" --set 'memory={"bank":3,"reserve":[["$c000","$cbff"],["$e000","$ffff"]]}' >summary
    grep -q '$D000-$D1FF *512  charset' summary
}

@test "a binary starts with its jump table, and each kind of symbol file says where" {
    firegen speedcode "${SMALL[@]}" -o fire.bin --symbols fire.inc --labels fire.labels
    firegen speedcode "${SMALL[@]}" -f prg -o fire.prg --symbols fire.h
    tail -c +3 fire.prg | cmp - fire.bin
    for name in init step cue; do
        sed -nE "s/^al C:(..)(..) .fire_$name\$/ 4c \\2 \\1/p" fire.labels
    done | tr -d '\n' >expected
    [ "$(od -An -tx1 -N9 fire.bin)" = "$(cat expected)" ]

    printf '#include "fire.h"\n_Static_assert(fire_load == %u && fire_size == %u && fire_cue == fire_load + 6 && fire_done, "");\n' \
        "$(od -An -tu2 -N2 fire.prg)" "$(wc -c <fire.bin)" | cc -I. -fsyntax-only -xc -
    printf '.include "fire.inc"\njsr fire_step\n' | tee host.s >host.tas
    printf '!source "fire.inc"\n* = 0\njsr fire_step\n' >host.a
    silent ca65 host.s
    silent 64tass -q -b -o 64tass.bin host.tas
    silent acme -f plain -o acme.bin host.a
    cmp acme.bin 64tass.bin
    refused 2 'is for -f bin' firegen speedcode "${SMALL[@]}" -o fire.s --symbols fire.inc
}

@test "a binary that spans a reserved range says so" {
    firegen speedcode gumbo --set "$GAPS" -o fire.bin --symbols fire.asm 2>messages
    grep -q 'has zeros for reserve\[1\]' messages
    grep -q '^.label fire_block3_size = ' fire.asm
}

@test "the labels leave out the heats in the code" {
    firegen prg gumbo -o fire.prg --labels fire.labels
    firegen speedcode gumbo | grep -q '^fire_h[0-9][0-9]_[0-9][0-9]'
    run -1 grep 'fire_h[0-9]' fire.labels
    grep -q '\.fire_row24$' fire.labels
}

@test "a smaller form that tears only a little less is not worth a frame on NTSC" {
    firegen speedcode -q witchfire --seed 5 --set display=smooth -o fire.s --report report.json
    jq -e '.pal.frames == 2 and .pal.torn > 0.3 and .ntsc.frames == 2' report.json
}
