; Four sprites that bob over the fire.

        .export logo_show, logo_move, logo_hide
        .import fire_screen

VIC_SPRITE_X      = $D000
VIC_SPRITE_Y      = $D001
VIC_SPRITE_X_HIGH = $D010
VIC_SPRITE_ENABLE = $D015
VIC_SPRITE_TALL   = $D017
VIC_SPRITE_WIDE   = $D01D
VIC_SPRITE_COLOR  = $D027
SPRITE_POINTERS   = fire_screen + $3F8  ; fire_init and fire_step leave these alone

LETTERS = 4
ALL     = (1 << LETTERS) - 1
CYAN    = 3

        .zeropage
phase:  .res 1

        .code
logo_show:
        ldx #LETTERS - 1
:       lda pointers,x
        sta SPRITE_POINTERS,x
        lda #CYAN
        sta VIC_SPRITE_COLOR,x
        dex
        bpl :-
        .repeat LETTERS, letter
        lda #88 + 50 * letter
        sta VIC_SPRITE_X + 2 * letter
        .endrepeat
        lda #0
        sta VIC_SPRITE_X_HIGH
        sta phase
        jsr logo_move
        lda #ALL
        sta VIC_SPRITE_TALL
        sta VIC_SPRITE_WIDE
        sta VIC_SPRITE_ENABLE
        rts

logo_move:
        inc phase
        .repeat LETTERS, letter
        lda phase
        clc
        adc #8 * letter
        and #63
        tax
        lda bounce,x
        sta VIC_SPRITE_Y + 2 * letter
        .endrepeat
        rts

logo_hide:
        lda #0
        sta VIC_SPRITE_ENABLE
        rts

        .rodata
bounce: .repeat 64, i
        .byte 66 + (i - 32) * (i - 32) / 32
        .endrepeat
pointers:
        .repeat LETTERS, letter
        .byte <(sprites / 64 + letter)
        .endrepeat

; Seven rows of eight bits become a sprite, with each bit 3x3 pixels.
.macro sprite rows
        .repeat 7, row
        bits .set .mid(2 * row, 1, {rows})
        wide .set 0
        .repeat 8, column
        wide .set wide | (((bits >> column) & 1) * 7 << (3 * column))
        .endrepeat
        .repeat 3
        .byte ^wide, >wide, <wide
        .endrepeat
        .endrepeat
        .byte 0
.endmacro

        .segment "RESERVE_3"            ; the third of memory.reserve in fire.json
sprites:
        sprite {$FE, $C0, $C0, $F8, $C0, $C0, $C0}
        sprite {$7E, $18, $18, $18, $18, $18, $7E}
        sprite {$FC, $C6, $C6, $FC, $D8, $CC, $C6}
        sprite {$FE, $C0, $C0, $F8, $C0, $C0, $FE}
