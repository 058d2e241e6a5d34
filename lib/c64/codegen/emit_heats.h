// Where the kernel keeps its heats, and the names that it knows them by.
#pragma once

#include "c64/codegen/codegen.h"

// Comes first: it defines what lies in zero page.
void emit_heats(codegen_t *draft);

// The heat of a cell from one before the row's span to one after it.
asm_operand_t kernel_heat(codegen_t *draft, int32_t x, uint32_t y);

// The label of a heat that lies in the code.
asm_symbol_t *kernel_heat_label(codegen_t *draft, uint32_t x, uint32_t y);

// The start of a row's code.
asm_symbol_t *kernel_row(codegen_t *draft, uint32_t y);
