; A demo part around the fire. The raster interrupt plays the tune and moves the logo on every frame;
; the main loop steps the fire on every second one. The end of the tune cues the burn-out.

        .import fire_init, fire_step, fire_cue, fire_done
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

IRQ_LINE        = 251                   ; just below the display
FRAMES_A_STEP   = 2

        .zeropage
frames: .res 1                          ; since the last step began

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

        jsr clear_screen
        jsr fire_init
        jsr logo_show
        jsr music_init
        jsr start_interrupt

burn:   lda frames
        cmp #FRAMES_A_STEP
        bcc burn
        lda #0
        sta frames
        lda music_ended
        beq :+
        jsr fire_cue
:       jsr fire_step
        lda fire_done
        beq burn

        sei
        jsr music_stop
        jsr logo_hide
part_over:
        jmp part_over                   ; the next part would start here

; The cells around the fire are ours. Glyph 0 is empty, so they show the first background.
        .import fire_screen
clear_screen:
        lda #0
        sta VIC_BORDER
        ldx #250
:       .repeat 4, quarter
        sta fire_screen + quarter * 250 - 1,x
        .endrepeat
        dex
        bne :-
        rts

start_interrupt:
        lda #<interrupt
        sta IRQ_VECTOR
        lda #>interrupt
        sta IRQ_VECTOR + 1
        lda #<return                    ; the RESTORE key
        sta NMI_VECTOR
        lda #>return
        sta NMI_VECTOR + 1
        lda #IRQ_LINE
        sta VIC_RASTER
        lda VIC_CONTROL
        and #$7F                        ; bit 8 of the line
        sta VIC_CONTROL
        lda #0
        sta frames
        lda #1
        sta VIC_IRQ_ENABLE
        sta VIC_IRQ_STATUS
        cli
        rts

; This interrupts fire_step, which asks only that A, X, Y and its zero page come back unchanged.
interrupt:
        pha
        txa
        pha
        tya
        pha
        jsr music_play
        jsr logo_move
        inc frames
        lda #1
        sta VIC_IRQ_STATUS
        pla
        tay
        pla
        tax
        pla
return: rti
