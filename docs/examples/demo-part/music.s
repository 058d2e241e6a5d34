; A bass line and an arpeggio, with the usual entry points: init at $1000 and play at $1003.
; For a real tune, put `.incbin "tune.sid", $7E` in this segment.

        .export music_init, music_play, music_stop, music_ended

BASS        = $D400
LEAD        = $D407
SID_VOLUME  = $D418
FREQUENCY   = 0                         ; a voice's registers
PULSE_HIGH  = 3
CONTROL     = 4
ATTACK      = 5
SUSTAIN     = 6

GATE        = $01
SAWTOOTH    = $20
PULSE       = $40
BEAT_FRAMES = 16

        .segment "RESERVE_2"            ; the second of memory.reserve in fire.json
music_init:
        jmp init
music_play:
        jmp play
        .assert music_init = $1000, lderror, "the tune must be at $1000"

music_ended:                            ; non-zero once the tune has been played through
        .byte 0
frame:  .byte 0
beat:   .byte 0

init:   jsr music_stop
        sta music_ended
        sta frame
        sta beat
        lda #$09
        sta BASS + ATTACK
        lda #$0A
        sta LEAD + ATTACK
        lda #$40
        sta LEAD + SUSTAIN
        lda #$06
        sta LEAD + PULSE_HIGH
        lda #15
        sta SID_VOLUME
        rts

music_stop:
        lda #0
        ldx #SID_VOLUME - BASS
:       sta BASS,x
        dex
        bpl :-
        rts

play:   ldx beat
        ldy roots,x
        lda notes_low,y
        sta BASS + FREQUENCY
        lda notes_high,y
        sta BASS + FREQUENCY + 1

        lda frame
        and #3
        tay
        lda roots,x
        clc
        adc chord,y
        tay
        lda notes_low,y
        sta LEAD + FREQUENCY
        lda notes_high,y
        sta LEAD + FREQUENCY + 1

        lda frame                       ; the gates are open for three quarters of a beat
        cmp #BEAT_FRAMES * 3 / 4
        lda #0
        rol
        eor #SAWTOOTH | GATE
        sta BASS + CONTROL
        eor #SAWTOOTH | PULSE
        sta LEAD + CONTROL

        inc frame
        lda frame
        cmp #BEAT_FRAMES
        bcc done
        lda #0
        sta frame
        inx
        cpx #BEATS
        bcc :+
        stx music_ended
        tax
:       stx beat
done:   rts

; Semitones above the A of 55 Hz.
roots:  .byte 12, 12, 0, 12, 8, 8, 8, 10, 12, 12, 0, 12, 15, 15, 10, 7
        .byte 12, 12, 0, 12, 5, 7, 12, 0
BEATS = * - roots
chord:  .byte 24, 31, 36, 31

; Each semitone is 196/185 of the one below, near enough. The values are PAL's.
.macro notes shift
        pitch .set 937 << 4
        .repeat 52
        .byte <(pitch >> (4 + shift))
        pitch .set pitch * 196 / 185
        .endrepeat
.endmacro
notes_low:
        notes 0
notes_high:
        notes 8
