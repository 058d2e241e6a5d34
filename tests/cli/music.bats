#!/usr/bin/env bats
# What `music` finds out about a tune, and what it refuses. tests/emulator/music.bats plays some.
load common
load tunes

SMALL=(hearth --set 'area={"y": 21, "width": 8}' --set music=tune.sid)

@test "the built-in tune is what its source makes" {
    ca65 -o embers.o "$ROOT/presets/sources/embers.s"
    ld65 -t none -o embers.sid embers.o
    cmp embers.sid "$ROOT/presets/files/embers.sid"
    same_output firegen prg hearth --set music=embers.sid -o - -- firegen prg hearth --set music=builtin:embers.sid -o -
    refused 1 'no file "ember.sid" is built in; there are' firegen check hearth --set music=builtin:ember.sid
}

@test "a tune's code, zero page and variables are kept clear, even those that it first uses after minutes" {
    psid 0x1000 '' 'inc 250
        bne done
        inc 251
        lda 251
        cmp #100
        bne done
        sta 64
        sta 49152
        done:'
    firegen check "${SMALL[@]}" | awk '$3 == "tune" { print $1 }' | tr -d '$' | xargs >ranges
    [ "$(cat ranges)" = "0040-0040 00FA-00FB 1000-1012 C000-C000" ]
}

@test "a tune's slowest call is counted as the host's load" {
    psid 0x1000 '' 'inc 251
        bne done
        ldx #0
        wait: .res 20, 234
        dex
        bne wait
        done:'
    firegen prg hearth -o fire.prg --report alone.json
    firegen prg hearth -o fire.prg --set music=tune.sid --report played.json
    [ "$(jq .pal.frames played.json)" -gt "$(jq .pal.frames alone.json)" ]
    refused 1 'takes up to 11680 cycles a frame, and a fire can spare 11000' firegen check "${SMALL[@]}" --set host.cycles=1000
}

@test "the subtune is the file's own, or the preset's" {
    psid 0x1000 'tax
        sta 128,x' ''
    firegen check "${SMALL[@]}" | grep -E '0081 +1  tune'
    firegen check "${SMALL[@]}" --set 'music={"file": "tune.sid", "subtune": 3}' | grep -E '0082 +1  tune'
    refused 1 'no subtune 4; its last is 3' firegen check "${SMALL[@]}" --set 'music={"file": "tune.sid", "subtune": 4}'
}

@test "what cannot be played is refused, with the reason" {
    rejects() { refused 1 "$1" firegen prg "${SMALL[@]}" "${@:2}" -o fire.prg && [ ! -e fire.prg ]; }
    MAGIC=RSID psid 0x1000 '' '' && rejects 'is an RSID tune'
    MAGIC=MThd psid 0x1000 '' '' && rejects 'is not a PSID file'
    PLAY=0 psid 0x1000 '' '' && rejects 'has no play address'
    psid 0xCFFF '' '' && rejects 'over the I/O area'
    psid 0x1000 '' 'jsr 65490' && rejects 'FFD2 in call 1 of its play routine, outside itself'
    psid 0x1000 'jmp *' '' && rejects 'does not return from its init routine'
    psid 0x1000 '' '.byte 2' && rejects 'crashes in call 1'
    psid 0x1000 '' 'inc 53280' && rejects 'D020, in the VIC'
    psid 0x4000 '' '' && rejects 'overlaps the tune at' --set memory.screen=0x4000
    truncate -s 100 tune.sid && rejects 'is cut short'
}
