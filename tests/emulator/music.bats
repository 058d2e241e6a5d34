#!/usr/bin/env bats
# Tunes play in time on a whole C64, and leave the fire's frames whole.
load machine
load ../cli/tunes

SMALL=(hearth --set 'area={"y": 17}' --set music=tune.sid)

# plays_at VIDEO HERTZ: the calls a second are within 0.5% of that.
plays_at() {
    run_c64 "$1" --watch fire_music_play --stills 400
    awk -v clock="$([ "$1" = pal ] && echo 985248 || echo 1022730)" -v want="$2" '
        $1 == "fire_music_play" { if (!n++) first = $6; last = $6 }
        END { rate = (n - 1) * clock / (last - first); print rate; exit !(rate > want * 0.995 && rate < want * 1.005) }' events
}

keeps_tempo() {
    firegen prg "${SMALL[@]}" -o program.prg --labels program.labels
    plays_at pal "$1"
    plays_at ntsc "$1"
}

# bytes_at ADDRESS COUNT
bytes_at() { od -An -v -tx1 -j "$1" -N "$2" ram | xargs; }

@test "gumbo's frames stay whole under the built-in tune, which plays in the lower border" {
    whole pal 2 120 160 gumbo --set music=builtin:embers.sid
    run_c64 pal --watch fire_music_play --frames 60
    [ "$(awk '$1 == "fire_music_play" && ($4 < 251 || $4 > 255) { bad++ } $1 == "fire_music_play" { n++ } END { print (n > 100) bad }' events)" = 1 ]
}

@test "a PAL tune keeps its tempo" {
    psid 0x1000 '' '' && keeps_tempo 50.125
}

@test "an NTSC tune keeps its tempo" {
    FLAGS=8 psid 0x1000 '' '' && keeps_tempo 59.826
}

@test "a tune that sets its timer keeps its tempo" {
    SPEED=7 psid 0x1000 'lda #<6551
        sta 56324
        lda #>6551
        sta 56325' '' && keeps_tempo 150.37
}

@test "tunes run from under the ROMs and over the BASIC line, with their variables cleared" {
    for address in 0x0800 0xA400 0xE000; do
        psid "$address" 'sta 251' "stx 253
            tya
            ora 253
            ora last
            ora 49407
            ora 252
            sta 252
            lda #0
            sta 49407
            lda #$((address < 0xA000 ? 0x37 : 0x35))
            sta 1
            rts
            .res 600
            last: .byte 90"
        whole pal 1 20 24 "${SMALL[@]}"
        [ "$(bytes_at 251 2)" = "01 5a" ]
    done
}
