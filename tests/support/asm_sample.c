#include "support/asm_sample.h"

#include "c64/asm/code.h"

asm_list_t asm_sample(arena_t *arena) {
    asm_list_t list = {.arena = arena, .prefix = "t_"};
    asm_symbol_t *low = asm_symbol(&list, "low");
    asm_constant(&list, low, asm_at(NULL, 0x20));
    asm_segment(&list, "PART", SAMPLE_ORIGIN);
    for (asm_mnemonic_t mnemonic = 0; mnemonic < MNEMONIC_COUNT; mnemonic++)
        for (asm_mode_t mode = 0; mode < MODE_COUNT; mode++)
            if (asm_has_mode(mnemonic, mode))
                asm_instruction(&list, mnemonic, mode,
                                mode == MODE_RELATIVE ? (asm_operand_t){.offset = -3, .from_here = true}
                                                      : asm_at(low, 1));
    asm_comment(&list, "Two\nlines");
    asm_code(&list, "back:    lda #>table+256\n"
                    "         ldx #<table-1\n"
                    "patched= sta $FFFF,y ; a remark\n"
                    "@inc:    inc patched+1\n"
                    "         sta @inc-1\n"
                    "         lda work+1,x\n"
                    "         bne back\n"
                    "         lda 5,y");
    asm_space(&list, 3);
    asm_align(&list);
    asm_code(&list, "table:");
    asm_bytes(&list, (uint8_t[]){0, 1, 0x80, 0xFF, 17}, 5, 2);
    asm_values(&list,
               (asm_operand_t[]){{asm_find(&list, "back"), 300, PART_LOW, false},
                                 {asm_find(&list, "back"), 300, PART_HIGH, false}},
               2);
    asm_bss(&list, "WORK", 0x5000);
    asm_space(&list, 1);
    asm_align(&list);
    asm_code(&list, "work:");
    asm_space(&list, 2);
    asm_locate(&list);
    return list;
}
