# Prints, as octal escapes, the fuse map of a C64's 82S100 address decoder with no cartridge, in MAME's
# binary JED form. MAME needs one, and open-roms has only the three ROMs.
function fuse(intact) {
    byte += intact * 2 ^ (fuses % 8)
    if (++fuses % 8 == 0) {
        printf "\\0%o", byte
        byte = 0
    }
}

function has(list, word) {
    return index(" " list " ", " " word " ") > 0
}

# A blown fuse keeps an input in a product term, or adds the term to an output.
function term(needs, selects, i) {
    for (i = 1; i <= 16; i++) {
        fuse(!has(needs, "!" input[i]))
        fuse(!has(needs, input[i]))
    }
    for (i = 1; i <= 8; i++)
        fuse(!has(selects, output[i]))
    terms++
}

BEGIN {
    split("cas loram hiram charen nva14 a15 a14 a13 a12 ba vic read exrom game va13 va12", input)
    split("noram basic kernal chargen colour io roml romh", output)
    printf "\\0\\0\\07\\0210" # 1,928 fuses

    io = "!vic a15 a14 !a13 a12"
    term("!vic read a15 !a14 a13 loram hiram", "noram basic")
    term("!vic read a15 a14 a13 hiram", "noram kernal")
    term(io " read !charen hiram", "noram chargen")
    term(io " read !charen loram", "noram chargen")
    term("vic nva14 !va13 va12", "noram chargen")
    term(io " charen hiram", "noram io")
    term(io " charen loram", "noram io")
    term(io " !read", "colour")
    while (terms < 48)
        term("", "")

    # The selects are active low.
    for (i = 1; i <= 8; i++)
        fuse(i > 1)
}
