#!/usr/bin/env bats
# A module in a host that leaves the machine as it starts, with the KERNAL's interrupt running.
load machine

# burn FOLDER OPTION...
burn() (
    mkdir "$1"
    cd "$1" || exit
    shift
    firegen speedcode gumbo "$@" -o fire.a
    cat >host.a <<'END'
        lda #0
        sta $D020
        jsr fire_init
burn    jsr fire_step
        jmp burn
        !source "fire.a"
END
    assemble host.a
    run_c64 pal --stills 80
)

@test "a module burns under the KERNAL's interrupt, unless it is given all of the zero page" {
    burn usual
    burn greedy --set 'memory.zeropage=[2,255]'
    rendered gumbo --frames 80 >expected
    cmp usual/screens expected
    run -1 cmp greedy/screens expected
    grep -q "the KERNAL's interrupt must be off" greedy/fire.a
}
