// Finds where a list may be cut into blocks that lie apart. A block keeps its place within a page, so that
// alignment and cycles stay as they were.
#pragma once

#include "c64/asm/list.h"

// Addresses are those of the list in one piece.
typedef struct {
    uint32_t end;   // of the block before, with its jmp if it needs one
    uint32_t start; // of the block after
    size_t item;    // the first of the block after
    bool falls_through;
} asm_cut_t;

// The first is the start of the list, and the last its end.
typedef ARRAY_OF(asm_cut_t) asm_cuts_t;

// The cuts at the marks of asm_split, for a list that starts at `address` and has no segments.
asm_cuts_t asm_find_cuts(const asm_list_t *list, uint32_t address);

// Appends the items from one cut to another, and a jmp to what follows if the code would run on.
void asm_append_block(asm_list_t *list, const asm_list_t *whole, const asm_cut_t *from, const asm_cut_t *to);
