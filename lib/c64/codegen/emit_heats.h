// Allocates the memory for the cells' heats, and gives the symbols by which code refers to them.
#pragma once

#include "c64/codegen/codegen.h"

// Call this first: zero-page symbols must be defined before any code uses them.
void emit_heats(codegen_t *gen);

// The address of a cell's heat. `x` may be one column outside the row's span, where the heat is always 0.
asm_operand_t kernel_heat(codegen_t *gen, int32_t x, uint32_t y);

// The same for code outside the kernel. Returns false if the cell is not in the area, or is left out.
bool kernel_find_heat(codegen_t *gen, uint32_t x, uint32_t y, asm_operand_t *heat);

// The label of a heat that is stored in an operand of the kernel's code.
asm_symbol_t *kernel_heat_label(codegen_t *gen, uint32_t x, uint32_t y);

// The start of a row's code.
asm_symbol_t *kernel_row(codegen_t *gen, uint32_t y);
