#!/usr/bin/env bats
# Modules among a host's memory, loader and ROMs.
# shellcheck disable=SC2016 # the dollars are hexadecimal
load machine

SMALL=(gumbo --set 'area={"y":13}')
GAPS='memory.reserve=[["$0801","$0fff"],["$9000","$9d1f"],["$4000","$40ff"]]'
NO_ROMS='sei : lda #$35 : sta $01'

# host SETUP MODULE: an ACME program that runs SETUP, blanks the screen and burns. MODULE is its last lines.
host() {
    cat >host.a <<END
        $1
        lda #fire_blank_color
        sta \$D020
        !macro fill .matrix {
        ldx #250
.next   !for quarter, 0, 3 { sta .matrix + quarter * 250 - 1,x }
        dex
        bne .next
        }
        +fill \$D800
        php : sei : lda \$01 : pha : and #\$FB : sta \$01 ; the screen may lie under I/O
        lda #fire_blank_code
        +fill fire_screen
        pla : sta \$01 : plp
        jsr fire_init
burn    jsr fire_step
        jmp burn
        $2
END
    assemble host.a
}

# burns SETUP OPTIONS-OF-RUN-C64 PRESET OPTION...
burns() {
    local setup=$1 options
    read -ra options <<<"$2"
    shift 2
    firegen speedcode "$@" -o fire.a
    host "$setup" '!source "fire.a"'
    run_c64 pal --stills 70 "${options[@]}"
    rendered "$@" --frames 70 | cmp screens -
}

@test "gumbo burns in the gaps, at every level, and touches no reserved range" {
    for options in -O2 -O1 '-O0 --set area.y=5' '--set unroll=runtime'; do
        # shellcheck disable=SC2086
        burns '' '--forbid 9000-9cff --forbid 4000-40ff' gumbo --set "$GAPS" $options
        grep -qE '  (code|work) 2$' fire.a
    done
}

@test "a binary burns by its jump table alone" {
    firegen speedcode gumbo --set "$GAPS" -o fire.bin --symbols fire.sym
    host '!source "fire.sym"' '* = fire_load : !binary "fire.bin"'
    run_c64 ntsc --stills 70
    rendered gumbo --frames 70 | cmp screens -
}

@test "no dummy read reaches I/O from a work area at \$E000, and the machine would show one" {
    burns "$NO_ROMS" '--forbid d400-d7ff --forbid de00-dfff' "${SMALL[@]}" --set memory.work=0xe000
    sed -i 's/^fire_step:/& ldx #1 : lda $DFFF,x/' fire.a
    host "$NO_ROMS" '!source "fire.a"'
    refused 1 'touched $DE00-$DFFF' run_c64 pal --stills 1 --forbid de00-dfff
}

@test "the charset lies under I/O while the KERNAL's interrupt runs" {
    for charset in d000 d800; do
        burns '' '' "${SMALL[@]}" --set memory.charset=0x$charset
    done
}

@test "a ramp changes in mid-burn under the KERNAL's interrupt, wherever in bank 3 the screen must go" {
    local show=(--set 'show[0]={"ignite":10,"burn":40}' --set 'show[1].ignite=0' --set memory.bank=3)
    burns '' '' "${SMALL[@]}" "${show[@]}" --set memory.screen=0xe000
    burns '' '' "${SMALL[@]}" "${show[@]}" --set 'memory.reserve=[["$c000","$cfff"]]'
}

@test "the screen lies under each part of I/O, through changes of ramp" {
    local show=(--set 'show[0].burn=5' --set 'show[0].ignite=10' --set 'show[1].ignite=10')
    burns "$NO_ROMS" '' "${SMALL[@]}" --set 'memory={"screen":"$d000","charset":"$d800"}'
    burns "$NO_ROMS" '' "${SMALL[@]}" "${show[@]}" --set 'memory={"screen":"$d800","charset":"$d000"}' -O1
    burns "$NO_ROMS" '' "${SMALL[@]}" "${show[@]}" --set 'show[0].burnout=0' --set memory.screen=0xdc00 --set unroll=runtime
    burns "$NO_ROMS" '' "${SMALL[@]}" --set memory.screen=0xd400 --set display=plain -O0
    burns "$NO_ROMS" '' "${SMALL[@]}" --set memory.screen=0xd800 --set display=plain
}

@test "a program whose screen lies under I/O shows every frame whole" {
    firegen prg "${SMALL[@]}" --set 'memory={"screen":"$d800","charset":"$d000"}' -o program.prg --labels program.labels
    run_c64 pal --frames 60-140
    judge 60 140 "${SMALL[@]}"
    all_exact
}

@test "the bank is set as the loader needs, or not at all" {
    burns '' '--forbid dd02' "${SMALL[@]}" --set memory.bank=1
    run -1 grep 'lda $DD0' fire.a
    burns 'sei : lda #0 : sta $DD00' '--forbid dd00' "${SMALL[@]}" --set memory.bank=2 --set bank_switch=dd02
    burns 'sei : lda #fire_dd00 : sta $DD00' '--forbid dd00-dd02' "${SMALL[@]}" --set memory.bank=3 --set bank_switch=host
}

@test "Shift+Commodore is locked under the KERNAL, but not in a loader's memory" {
    # The KERNAL's own key handler is called with both keys down. With the lock taken off, it swaps the charset.
    firegen speedcode "${SMALL[@]}" -o fire.a
    rendered "${SMALL[@]}" --frames 30 >expected
    for mask in 255 0; do
        host '' "keys lda \$0291 : and #$mask : sta \$0291
        sei : lda #3 : sta \$028D : lda #0 : sta \$028E : lda #64 : sta \$CB : jmp (\$028F)
        !source \"fire.a\""
        sed -i 's/jsr fire_init/& : jsr keys/' host.a
        assemble host.a
        run_c64 pal --stills 30
        run -$((mask == 0)) cmp screens expected
    done
    burns "$NO_ROMS" '--forbid 0200-03fb' "${SMALL[@]}"
    burns 'sei' '--forbid 0200-03fb' "${SMALL[@]}" --set 'memory.reserve=[["$0200","$03ff"]]'
    burns 'sei : lda #$4C : sta $0290' '--forbid 0291' "${SMALL[@]}"
}

@test "the blank code and colour hide the host's cells, even if glyph 0 shows a hot colour" {
    burns '' '' long-ramp --set area.y=5
}
