#!/usr/bin/env bats
# Heaters over gumbo's fire, frame by frame.
load machine
load ../cli/tunes

BOBS=(--set 'paths={"b": {"count": 20, "ballistic": {"speed": [11, 16], "elevation": [65, 85]}}}'
    --set 'heaters=[{"path": "b", "stagger": 3}]')

# With its interrupt, it takes 1,500 cycles in every frame.
heavy_tune() { psid 0x1000 '' $'ldx #0\n: dex\nbne :-\nldx #13\n: dex\nbne :-'; }

@test "every frame of a burning logo is one of render's, with 3,000 cycles a step left" {
    heavy_tune
    whole pal 2 2 420 gumbo --set music=tune.sid --set 'heaters=[{"text": "HOT", "size": 9, "y": 7}]'
}

@test "every frame of twenty bobs is one of render's, with 3,000 cycles a step left" {
    heavy_tune
    whole pal 2 2 420 gumbo --set music=tune.sid "${BOBS[@]}"
}

@test "a logo whose burn-out overruns catches up, and keeps 25 steps a second" {
    heavy_tune
    film pal 280 350 gumbo --set music=tune.sid --set 'heaters=[{"text": "BURN"}]'
    jq -e '.pal | .frames == 2 and .late > 0' report.json
    awk '$1 == "step" { late = $2 - 2 * $3; if ($3 == 281) usual = late; if ($3 > 281) most = late - usual > most ? late - usual : most }
        END { print most, late - usual; exit most > 4 || late != usual }' events
    awk '$1 == "step" && $3 > 281 { print $4 }' events | sort -un | awk '{ n++ } END { exit n < 5 }'
    [ "$(torn_share)" -lt 200 ]
}

@test "heaters alone show the same on every display, also when the C64 unrolls them" {
    local display
    for display in plain smooth multicolor; do
        whole pal 2 60 130 gumbo "${BOBS[@]}" --set source=false --set 'show=[{"ignite": 20}]' --set host.frames=2 --set area.y=11 \
            --set 'heaters=[{"text": "A", "size": 7, "x": 2, "y": 5}, {"path": "b", "stagger": 3}]' \
            --set display=$display --set ramp=null --set unroll=runtime
    done
}

@test "every frame of a fire with hidden rows is one of render's" {
    whole pal 2 2 200 gumbo --set source.hidden_rows=2
}

@test "every frame of scenes with their own waves is one of render's" {
    whole pal 2 2 130 gumbo --set 'show=[{"ignite": 8, "burn": 33}, {"burn": 30, "wave": false},
        {"burn": 37, "wave": {"pattern": [0, 0, 1, 0, 1], "every": 3}}]'
}

# The host follows a bob's flight, so `render` can show what it should see.
@test "a host heats cells through a binary's jump table" {
    cat >fire.json <<'END'
{"target": "c64", "source": false, "show": [{"burn": 100}],
 "paths": {"line": {"points": [[-20, 0, 15], [5, 0, 15]], "duration": 1, "timing": "even"}},
 "heaters": [{"external": 3, "y": 8, "heat": [50, 63]}]}
END
    firegen speedcode fire.json -o fire.bin --symbols fire.sym
    cat >host.a <<'END'
        !source "fire.sym"
        lda #0
        sta $D020
        jsr fire_init
fly     ldx #0
burn    stx column
        ldy #2 ; outside the rectangle
        jsr fire_load + 9
        ldy #9
        jsr fire_load + 9
        iny
        jsr fire_heat
        iny ; one too many
        jsr fire_heat
        jsr fire_step
        ldx column
        inx
        cpx #25
        bne burn
        beq fly
column  !byte 0
        * = fire_load
        !binary "fire.bin"
END
    assemble host.a
    run_c64 pal --stills 20-40
    rendered fire.json --frames 20-40 \
        --set 'heaters=[{"path": "line", "width": 1, "height": 2, "heat": [50, 63]}]' >expected
    cmp screens expected
}
