// The rows of cells, the memory for their heats, and the code that goes from row to row.
#pragma once

#include "speedcode/draft.h"

// Comes first: it defines what lies in zero page.
void emit_heats(draft_t *draft);

// Where rows are called one by one, adds the routine `kernel` that does so. Returns the kernel's cycles
// when every cell runs.
uint32_t emit_kernel_calls(draft_t *draft);

// Comes after the routines are placed. Adds the rows to the code, or makes room for them.
void emit_rows(draft_t *draft, uint32_t address);

// The heat of a cell from one before the row's span to one after it.
asm_operand_t kernel_heat(draft_t *draft, int32_t x, uint32_t y);

// The code of the first cell of a row, in a kernel that calls them.
asm_symbol_t *kernel_row(draft_t *draft, uint32_t y);

// The operand of the `jsr` that calls a row, counted from `kernel`.
uint32_t kernel_call_at(draft_t *draft, uint32_t y);

// An operand of a template, before its hole is filled.
asm_operand_t kernel_base_operand(draft_t *draft, const cell_instruction_t *instruction);

// A cell's offset in the screen.
uint32_t kernel_place(const fire_t *fire, uint32_t x, uint32_t y);
