#!/usr/bin/env bats
# A host that jumps between scenes and sets the intensity sees what `render` previews.
load machine

@test "jumps, intensities and the position, in a host of its own" {
    cat >fire.json <<'END'
{"target": "c64", "sync": true,
 "show": [{"ignite": 10, "burn": 100, "burnout": 10},
          {"ignite": 5, "burn": 8, "burnout": 20, "heaters": [{"text": "HI", "size": 6}]},
          {"burn": 50, "source": {"heat": [40, 63]}}]}
END
    firegen speedcode fire.json -o fire.a
    cat >host.a <<'END'
        lda #0
        sta $D020
        jsr fire_init
burn    ldx count
        lda intensities,x
        sta fire_intensity
        lda jumps,x
        jsr fire_jump
        jsr fire_step
        ldx count
        lda fire_scene
        sta $0340,x
        lda fire_phase
        sta $0390,x
        inc count
        jmp burn
count   !byte 0
intensities
        !fill 20, 63
        !fill 18, 45
        !fill 42, 200
jumps   !fill 15, 3
        !byte 2
        !fill 14, 255
        !byte 1
        !fill 19, 255
        !byte 0
        !fill 29, 255
        !source "fire.a"
END
    assemble host.a
    run_c64 pal --stills 14-60
    rendered fire.json --frames 14-60 --jump 15:2,30:1,50:0 --intensity 20:45,38:63 >expected
    cmp screens expected
    runs() { od -An -v -tu1 -w1 -j "$1" -N 58 ram | uniq -c | awk '{ print $1 "x" $2 }' | xargs; }
    [ "$(runs $((0x340)))" = "15x0 15x2 20x1 8x0" ]
    [ "$(runs $((0x390)))" = "9x0 21x1 4x0 8x1 8x2 8x0" ]
}

@test "every frame of a synced gumbo is one of render's, at 25 steps a second" {
    whole pal 2 100 160 gumbo --set sync=true
}
