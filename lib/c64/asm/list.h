// A 6502 program as a list of instructions, labels and data, to measure, assemble or print.
//
//     asm_list_t list = {.arena = arena, .prefix = "fire_"};
//     asm_comment(&list, "Screen code by sum");
//     asm_align(&list);
//     asm_label(&list, asm_symbol(&list, "charcodes"));
//     asm_bytes(&list, codes, 256, 16);
#pragma once

#include "base/array.h"
#include "c64/asm/opcode.h"

enum { ASM_PAGE = 256, ASM_MEMORY = 65536 };

typedef struct asm_symbol {
    const char *name; // without the list's prefix
    int32_t value;    // a label has one after asm_locate
    bool defined;     // by an item of the list
    bool constant;    // its value is known before asm_locate
    bool exported;
    bool wide;     // exported as a word whatever its value, so that one kind of import always suits it
    bool unlisted; // left out of label files
    struct asm_symbol *next; // in its hash bucket
} asm_symbol_t;

typedef enum { PART_WHOLE, PART_LOW, PART_HIGH } asm_part_t;

// A symbol plus an offset, or without a symbol a number.
typedef struct {
    const asm_symbol_t *symbol;
    int32_t offset;
    asm_part_t part;
    bool from_here; // the offset counts from the instruction's own address
} asm_operand_t;

typedef enum {
    ITEM_INSTRUCTION,
    ITEM_LABEL,    // `symbol` is the address here plus the operand's offset
    ITEM_CONSTANT, // `symbol` is the operand
    ITEM_BYTES,
    ITEM_VALUES, // bytes given as operands
    ITEM_SPACE,  // zeros
    ITEM_ALIGN,  // zeros up to the next page
    ITEM_SEGMENT,
    ITEM_BSS, // a segment that is not loaded, and holds only labels, space and alignment
    ITEM_COMMENT,
    ITEM_SPLIT,
} asm_item_kind_t;

typedef struct {
    asm_item_kind_t kind;
    asm_mnemonic_t mnemonic;
    asm_mode_t mode;
    asm_operand_t operand;
    asm_symbol_t *symbol;
    union {
        const uint8_t *bytes;
        const asm_operand_t *values;
    };
    uint32_t count, per_line;
    const char *text; // a comment, alone or after the item; a segment's name
    uint32_t address; // set by asm_locate
} asm_item_t;

// To make an empty list, set `arena` and `prefix` and leave the rest 0.
typedef struct {
    arena_t *arena;
    const char *prefix; // printed before every symbol
    ARRAY_OF(asm_item_t) items;
    asm_symbol_t **buckets;
} asm_list_t;

// An empty list that shares the symbols of `list`, to be written apart and appended later.
asm_list_t asm_section(asm_list_t *list);
void asm_append(asm_list_t *list, const asm_list_t *section);

// The list's symbol of that name, made on first use.
asm_symbol_t *asm_symbol(asm_list_t *list, const char *format, ...) PRINTF_LIKE(2, 3);

// NULL unless the list defines the name.
const asm_symbol_t *asm_find(const asm_list_t *list, const char *name);

static inline asm_operand_t asm_at(const asm_symbol_t *symbol, int32_t offset) {
    return (asm_operand_t){.symbol = symbol, .offset = offset};
}

// The zero-page form of an absolute mode if the instruction has one and the operand is known to fit it.
asm_mode_t asm_narrow(asm_mnemonic_t mnemonic, asm_mode_t mode, asm_operand_t operand);

void asm_instruction(asm_list_t *list, asm_mnemonic_t mnemonic, asm_mode_t mode, asm_operand_t operand);
void asm_label(asm_list_t *list, asm_symbol_t *symbol);

// Names the operand of the next instruction, for code that modifies it.
void asm_operand_label(asm_list_t *list, asm_symbol_t *symbol);

// Define zero-page addresses before their first use: assemblers choose the operand's width there.
void asm_constant(asm_list_t *list, asm_symbol_t *symbol, asm_operand_t value);

// Both copy their data.
void asm_bytes(asm_list_t *list, const uint8_t *bytes, size_t count, uint32_t per_line);
void asm_values(asm_list_t *list, const asm_operand_t *values, size_t count);

void asm_space(asm_list_t *list, uint32_t count);

// Pads to the next page. The printed source asserts that the label which follows starts one.
void asm_align(asm_list_t *list);

// What follows goes to `address`. ca65 is given the named segment, and other assemblers an origin.
void asm_segment(asm_list_t *list, const char *name, uint32_t address);
void asm_bss(asm_list_t *list, const char *name, uint32_t address);

// Marks a place where the list may be cut: nothing branches, indexes or counts bytes across it.
void asm_split(asm_list_t *list);

// A comment on lines of its own. Users' text must have been through escape_comment.
void asm_comment(asm_list_t *list, const char *format, ...) PRINTF_LIKE(2, 3);
void asm_blank(asm_list_t *list);

// A comment after the last item.
void asm_remark(asm_list_t *list, const char *text);

// The address at which the list ends if it starts at `address`. It must have no segments.
uint32_t asm_end(const asm_list_t *list, uint32_t address);

// Gives every item its address and every label its value.
void asm_locate(asm_list_t *list);

int32_t asm_evaluate(asm_operand_t operand);

// Stores a located list in ASM_MEMORY bytes of `memory`, as an assembler would.
void asm_assemble(const asm_list_t *list, uint8_t *memory);
