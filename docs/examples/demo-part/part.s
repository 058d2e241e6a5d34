; A demo part around the fire. One raster interrupt plays the tune and moves the logo on every frame. Another,
; on the fire's own line, lets the main loop make a step. The end of the tune cues the burn-out.

        .import fire_init, fire_step, fire_cue, fire_done, fire_screen, fire_line_pal, fire_line_ntsc
        .importzp fire_frames_pal, fire_frames_ntsc, fire_blank_code, fire_blank_color, fire_d011
        .import logo_show, logo_move, logo_hide
        .import music_init, music_play, music_stop, music_ended

CPU_PORT        = $01
RAM_AND_IO      = $35
VIC_CONTROL     = $D011
VIC_RASTER      = $D012
VIC_IRQ_STATUS  = $D019
VIC_IRQ_ENABLE  = $D01A
VIC_BORDER      = $D020
CIA1_IRQ        = $DC0D
CIA2_IRQ        = $DD0D
NMI_VECTOR      = $FFFA
IRQ_VECTOR      = $FFFE

COLOR_RAM       = $D800

TUNE_LINE       = 251                   ; just below the display; host.line in fire.json
        .assert fire_line_pal < TUNE_LINE - 1 || fire_line_pal > TUNE_LINE + 1, lderror, "move TUNE_LINE"
        .assert fire_line_ntsc < TUNE_LINE - 1 || fire_line_ntsc > TUNE_LINE + 1, lderror, "move TUNE_LINE"

        .zeropage
ntsc:   .res 1                          ; 1, or 0 for PAL
waits:  .res 1                          ; times that the beam must still reach the fire's line

        .segment "LOADADDR"
        .word $0801

        .segment "EXEHDR"               ; 10 SYS2061
        .word start - 2, 10
        .byte $9E, "2061", 0, 0, 0
        .assert start = 2061, lderror, "the BASIC line must lead to start"

start:  jmp main

        .code
main:   sei
        lda #RAM_AND_IO
        sta CPU_PORT
        lda #$7F                        ; no timer interrupts
        sta CIA1_IRQ
        sta CIA2_IRQ
        bit CIA1_IRQ
        bit CIA2_IRQ

        jsr detect_video
        jsr clear_screen
        jsr fire_init
        jsr logo_show
        jsr music_init
        jsr start_interrupt

burn:   lda waits                       ; after a step that has overrun, wait for the line again
        bne :+
        inc waits
:       lda waits
        bne :-
        ldx ntsc
        lda frames,x
        sta waits
        jsr fire_step
        lda music_ended
        beq :+
        jsr fire_cue
:       lda fire_done
        beq burn

        sei
        jsr music_stop
        jsr logo_hide
part_over:
        jmp part_over                   ; the next part would start here

; Only PAL has a line 288.
detect_video:
:       bit VIC_CONTROL
        bmi :-
:       bit VIC_CONTROL
        bpl :-
        ldx #1
:       lda VIC_RASTER
        cmp #<288
        bne :+
        ldx #0
:       bit VIC_CONTROL
        bmi :--
        stx ntsc
        rts

; The cells around the fire are ours.
clear_screen:
        lda #fire_blank_color
        sta VIC_BORDER
        ldx #250
:       .repeat 4, quarter
        lda #fire_blank_code
        sta fire_screen + quarter * 250 - 1,x
        lda #fire_blank_color
        sta COLOR_RAM + quarter * 250 - 1,x
        .endrepeat
        dex
        bne :-
        rts

.macro set_vector vector, handler
        lda #<handler
        sta vector
        lda #>handler
        sta vector + 1
.endmacro

start_interrupt:
        set_vector NMI_VECTOR, return   ; the RESTORE key
        jsr await_tune_line
        lda #1
        sta waits
        sta VIC_IRQ_ENABLE
        cli
        rts

await_tune_line:
        set_vector IRQ_VECTOR, on_tune_line
        lda #TUNE_LINE
        sta VIC_RASTER
        lda #fire_d011
        sta VIC_CONTROL
        lda #1
        sta VIC_IRQ_STATUS
        rts

; Both interrupt fire_step, which asks only that A, X, Y and its zero page come back unchanged.
on_fire_line:
        pha
        lda waits
        beq :+
        dec waits
:       jsr await_tune_line
        pla
return: rti

on_tune_line:
        pha
        txa
        pha
        tya
        pha
        set_vector IRQ_VECTOR, on_fire_line
        ldx ntsc
        lda lines,x
        sta VIC_RASTER
        lda controls,x
        sta VIC_CONTROL
        lda #1
        sta VIC_IRQ_STATUS
        jsr music_play
        jsr logo_move
        pla
        tay
        pla
        tax
        pla
        rti

        .rodata                         ; each for PAL and NTSC; bit 7 of $D011 is bit 8 of the line
frames: .byte fire_frames_pal, fire_frames_ntsc
lines:  .byte <fire_line_pal, <fire_line_ntsc
controls:
        .byte <(fire_d011 | >fire_line_pal << 7), <(fire_d011 | >fire_line_ntsc << 7)
