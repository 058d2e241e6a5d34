#!/usr/bin/env bats
# The VIC shows a logo as `render` does, to the pixel.
load machine
load ../cli/logos

# shows VIDEO LOGO [OPTION...]
shows() {
    film "$1" 50 56 hearth --set 'area={"y": 15}' --set "logo=$2" "${@:3}"
    all_exact
}

@test "high-resolution sprites, in layers and in the screen's corners" {
    speckles logo.png 47 21 1 1 "$WHITE" "$RED" "$BLUE" "$CYAN"
    shows pal '{"image": "logo.png", "x": 0, "y": 0}'
    shows ntsc '{"image": "logo.png", "x": 226, "y": 158, "scale": 2}'
}

@test "multicolour sprites, over a multicolour fire too" {
    speckles logo.png 96 21 2 1 "$WHITE" "$RED" "$BLUE" "$CYAN"
    shows pal '{"image": "logo.png", "y": 170}'
    shows pal '{"image": "logo.png", "y": 150, "scale": 2}' --set display=multicolor --set ramp=null --set memory.charset=0xC800
}

@test "with the charset or the screen under I/O" {
    speckles logo.png 96 42 1 1 "$WHITE"
    shows pal logo.png --set memory.charset=0xD000
    shows pal logo.png --set memory.screen=0xD400
}

@test "gumbo stays whole at 25 steps a second under eight double sprites and a tune" {
    speckles logo.png 96 42 1 1 "$WHITE"
    whole pal 2 120 200 gumbo --set 'logo={"image": "logo.png", "scale": 2}' --set music=builtin:embers.sid
}

@test "a logo that heats the fire behind it" {
    speckles logo.png 96 21 1 1 "$WHITE"
    shows pal '{"image": "logo.png", "y": 150, "scale": 2}' --set 'heaters=[{"logo": true}]' --set source=false
}

# hosted SETUP OPTION...: a host that runs SETUP after fire_init shows the logo as `render` does.
hosted() {
    local fire=(hearth --set 'area={"y": 15}' --set 'logo={"image": "logo.png", "x": 200, "y": 140}' "${@:2}")
    speckles logo.png 48 42 1 1 "$WHITE" "$RED"
    firegen speedcode "${fire[@]}" -o fire.bin --symbols fire.sym
    cat >host.a <<END
        !source "fire.sym"
        ldx #0
        stx \$D020
clear   !for page, 0, 3 { lda #fire_blank_code : sta fire_screen + 250 * page,x
                          lda #fire_blank_color : sta \$D800 + 250 * page,x }
        inx
        cpx #250
        bne clear
        jsr fire_init
        $1
burn    jsr fire_step
        jmp burn
        * = fire_load
        !binary "fire.bin"
END
    assemble host.a
    run_c64 pal --stills 50,51
    rendered "${fire[@]}" --frames 50-51 | cmp screens -
}

@test "a module shows its logo" {
    hosted ''
}

@test "a host that owns the VIC shows the logo, by the jump table" {
    hosted "lda #fire_dd00 : sta \$DD00 : lda #fire_d018 : sta \$D018 : lda #fire_d016 : sta \$D016
        lda #fire_d011 : sta \$D011
        !for i, 0, 3 { lda fire_backgrounds + i : sta \$D021 + i }
        jsr fire_load + 15" --set vic=host
    printf '!source "fire.sym"\n* = 0\n!if fire_show_logo != fire_load + 15 { !error "" }\nrts\n' >same.a
    acme -f plain -o same.bin same.a
}
