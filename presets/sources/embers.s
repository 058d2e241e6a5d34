; "Embers", the built-in tune: sixteen bars in D minor at 125 beats a minute, with its player and PSID header.
; ../files/embers.sid is what ca65 and `ld65 -t none` make of this, and a test holds it to that.
;
; Voice 1 is bass and drums, voice 2 chords as arpeggios, and voice 3 the melody. Subtune 2 has no melody.

SID       = $D400
FREQUENCY = SID                 ; these five are 7 bytes apart for each voice
PULSE     = SID + 2
CONTROL   = SID + 4
ATTACK    = SID + 5
SUSTAIN   = SID + 6
CUTOFF    = SID + $16
RESONANCE = SID + $17
VOLUME    = SID + $18
BASS      = 0
CHORDS    = 7
LEAD      = 14

ROW_CALLS = 6                   ; a row is a sixteenth
BARS      = 16
pointer   = $FB

; Notes count semitones from C0, as in D+O4.
.enum
    C
    Cs
    D
    Eb
    E
    F
    Fs
    G
    Gs
    An                          ; A alone is the accumulator
    Bb
    B
.endenum
O2 = 24
O4 = 48
O5 = 60
O6 = 72
HOLD = 0
REST = 1

.macro text string
    .byte string
    .res 32 - .strlen(string)
.endmacro

        .byte "PSID"
        .dbyt 2, $7C, 0, init, play, 2, 1, 0, 0
        text "Embers"
        text "firegen"
        text "firegen"
        .dbyt $34, 0, 0         ; PAL, either chip
        .word $1000
        .org $1000

init:   jmp start
play:   jsr play_bass
        jsr play_chord
        lda subtune
        bne advance
        jsr play_lead
advance:
        inc clock
        inc tick
        lda tick
        cmp #ROW_CALLS
        bcc @done
        lda #0
        sta tick
        inc row
        lda row
        and #15
        sta row
        bne @done
        inc bar
        lda bar
        and #BARS - 1
        sta bar
@done:  rts

start:  sta subtune
        ldx #$18
@sid:   lda registers,x
        sta SID,x
        dex
        bpl @sid
        lda #0
        ldx #variables_end - variables - 1
@clear: sta variables,x
        dex
        bpl @clear
        rts

; Plays note Y on voice X.
set_note:
        lda notes_low,y
        sta FREQUENCY,x
        lda notes_high,y
        sta FREQUENCY+1,x
        rts

; Turns A into a triangle wave of 0-127.
triangle:
        cmp #$80
        bcc @rising
        eor #$FF
@rising:
        rts

; Each row plays one of the sounds below, a waveform and a pitch for each call.
play_bass:
        lda bar
        and #7
        cmp #7
        lda row
        bcc @beat
        ora #16                 ; every eighth bar ends in a fill
@beat:  tax
        lda beat,x
        clc
        adc tick
        tay
        lda sound_waves,y
        sta CONTROL+BASS
        lda sound_pitches,y
        bpl @fixed
        and #$7F
        ldx bar
        adc roots,x
@fixed: tay
        ldx #BASS
        jmp set_note

; The chord is struck on a syncopated pattern, through a filter that sweeps once in 256 calls.
play_chord:
        ldx row
        lda tick
        tay
        cmp stab_lengths,x
        lda #$41
        bcc @gate
        lda #$40
@gate:  sta CONTROL+CHORDS
        lda clock
        jsr triangle
        lsr
        adc #$30
        sta CUTOFF
        ldx bar
        lda third_of_tick,y
        clc
        adc chord_of_bar,x
        tax
        ldy chords,x
        ldx #CHORDS
        jmp set_note

; The melody is in eighths. The gate closes two calls before each new note, so that its attack is heard.
play_lead:
        ldx bar
        lda melody_low,x
        sta pointer
        lda melody_high,x
        sta pointer+1
        lda row
        lsr
        tay
        lda tick
        bcs @late
        bne @sound
        lda (pointer),y
        cmp #REST+1
        bcc @sound
        sta note
        lda #0
        sta age
        lda #$41
        bne @gate
@late:  cmp #ROW_CALLS - 2
        bne @sound
        iny
        lda (pointer),y         ; the bars are in order, and each starts with a note
        beq @sound
        lda #$40
@gate:  sta CONTROL+LEAD
@sound: inc age
        lda age
        asl
        jsr triangle
        asl
        asl
        asl
        sta PULSE+LEAD
        lda age
        asl
        jsr triangle
        lsr
        lsr
        lsr
        lsr
        lsr
        clc
        adc #4
        sta PULSE+LEAD+1
        ldx #0
        lda age
        cmp #14                 ; long notes get vibrato
        bcc @pitch
        and #7
        tax
@pitch: ldy note
        lda notes_low,y
        clc
        adc vibrato_low,x
        sta FREQUENCY+LEAD
        lda notes_high,y
        adc vibrato_high,x
        sta FREQUENCY+LEAD+1
        rts

registers:
        .byte 0, 0, $00, $06, 0, $00, $C8
        .byte 0, 0, $00, $04, 0, $00, $79
        .byte 0, 0, $00, $04, 0, $09, $99
        .byte 0, $30, $A2, $1F

; A pitch with bit 7 set counts from the bar's root.
ROOT = $80
KICK = 0
SNARE = 6
LOW = 12
HIGH = 18
HAT = 24
sound_waves:
        .byte $81, $41, $41, $11, $10, $10
        .byte $81, $41, $41, $81, $80, $80
        .byte $41, $41, $41, $41, $40, $40
        .byte $41, $41, $41, $40, $40, $40
        .byte $81, $41, $41, $41, $40, $40
sound_pitches:
        .byte 80, 43, 36, 31, 26, 22
        .byte 84, 46, 42, 80, 77, 80
        .byte ROOT, ROOT, ROOT, ROOT, ROOT, ROOT
        .byte ROOT+12, ROOT+12, ROOT+12, ROOT+12, ROOT+12, ROOT+12
        .byte 93, ROOT, ROOT, ROOT, ROOT, ROOT
beat:   .byte KICK, LOW, HAT, HIGH, SNARE, LOW, HAT, HIGH, KICK, LOW, KICK, HIGH, SNARE, LOW, HAT, HIGH
        .byte KICK, LOW, HAT, HIGH, SNARE, LOW, HAT, HIGH, KICK, SNARE, KICK, SNARE, SNARE, KICK, SNARE, SNARE

stab_lengths:
        .byte 6, 2, 0, 6, 2, 0, 6, 2, 0, 0, 4, 0, 6, 2, 4, 0
third_of_tick:
        .byte 0, 1, 2, 0, 1, 2

chords:
DM = * - chords
        .byte D+O4, F+O4, An+O4
BFLAT = * - chords
        .byte D+O4, F+O4, Bb+O4
CMAJ = * - chords
        .byte E+O4, G+O4, C+O5
GM = * - chords
        .byte D+O4, G+O4, Bb+O4
AMAJ = * - chords
        .byte Cs+O4, E+O4, An+O4
FMAJ = * - chords
        .byte C+O4, F+O4, An+O4
chord_of_bar:
        .byte DM, DM, BFLAT, CMAJ, DM, GM, BFLAT, AMAJ, FMAJ, CMAJ, DM, BFLAT, GM, DM, BFLAT, AMAJ
roots:  .byte D+O2, D+O2, Bb+12, C+O2, D+O2, G+12, Bb+12, An+12, F+O2, C+O2, D+O2, Bb+12, G+12, D+O2, Bb+12, An+12

melody: .byte D+O5,  HOLD,  HOLD,  An+O4, D+O5,  E+O5,  F+O5,  HOLD
        .byte An+O5, HOLD,  HOLD,  G+O5,  F+O5,  HOLD,  E+O5,  D+O5
        .byte F+O5,  HOLD,  HOLD,  D+O5,  Bb+O4, HOLD,  D+O5,  F+O5
        .byte E+O5,  HOLD,  HOLD,  HOLD,  G+O5,  HOLD,  E+O5,  C+O5
        .byte D+O5,  HOLD,  HOLD,  An+O4, D+O5,  E+O5,  F+O5,  An+O5
        .byte Bb+O5, HOLD,  HOLD,  An+O5, G+O5,  HOLD,  D+O5,  G+O5
        .byte F+O5,  HOLD,  HOLD,  G+O5,  F+O5,  HOLD,  E+O5,  D+O5
        .byte E+O5,  HOLD,  HOLD,  HOLD,  HOLD,  REST,  Cs+O5, E+O5
        .byte An+O5, HOLD,  HOLD,  C+O6,  HOLD,  HOLD,  An+O5, F+O5
        .byte G+O5,  HOLD,  HOLD,  C+O6,  HOLD,  HOLD,  G+O5,  E+O5
        .byte F+O5,  HOLD,  An+O5, HOLD,  D+O6,  HOLD,  C+O6,  An+O5
        .byte Bb+O5, HOLD,  HOLD,  HOLD,  HOLD,  REST,  An+O5, Bb+O5
        .byte D+O6,  HOLD,  HOLD,  Bb+O5, HOLD,  HOLD,  G+O5,  Bb+O5
        .byte An+O5, HOLD,  HOLD,  F+O5,  HOLD,  HOLD,  D+O5,  F+O5
        .byte G+O5,  HOLD,  F+O5,  HOLD,  D+O5,  HOLD,  F+O5,  G+O5
        .byte An+O5, HOLD,  HOLD,  HOLD,  E+O5,  HOLD,  Cs+O5, REST
        .byte D+O5
melody_low:
        .repeat BARS, i
        .byte <(melody + 8 * i)
        .endrepeat
melody_high:
        .repeat BARS, i
        .byte >(melody + 8 * i)
        .endrepeat

.define VIBRATO 0, 70, 110, 70, 0, $10000-70, $10000-110, $10000-70
vibrato_low:
        .lobytes VIBRATO
vibrato_high:
        .hibytes VIBRATO

; The top octave on PAL, with A at 440 Hz, halved for each one below.
.macro octaves shift
    .repeat 8, octave
        .byte <((35641 >> (7 - octave)) >> shift), <((37760 >> (7 - octave)) >> shift)
        .byte <((40005 >> (7 - octave)) >> shift), <((42384 >> (7 - octave)) >> shift)
        .byte <((44904 >> (7 - octave)) >> shift), <((47574 >> (7 - octave)) >> shift)
        .byte <((50403 >> (7 - octave)) >> shift), <((53401 >> (7 - octave)) >> shift)
        .byte <((56576 >> (7 - octave)) >> shift), <((59940 >> (7 - octave)) >> shift)
        .byte <((63504 >> (7 - octave)) >> shift), <((67280 >> (7 - octave)) >> shift)
    .endrepeat
.endmacro
notes_low:
        octaves 0
notes_high:
        octaves 8

subtune:
        .res 1
variables:
clock:  .res 1                  ; calls, modulo 256
tick:   .res 1                  ; calls since the row began
row:    .res 1
bar:    .res 1
note:   .res 1                  ; of the melody
age:    .res 1                  ; calls since that began
variables_end:
