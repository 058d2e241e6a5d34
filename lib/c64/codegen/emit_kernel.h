// The rows of cells, and the code that goes from row to row.
#pragma once

#include "c64/codegen/emit_heats.h"

// Where rows are called one by one, adds the routine `kernel` that does so. Returns the kernel's cycles
// when every cell runs.
uint32_t emit_kernel_calls(codegen_t *draft);

// Comes after the routines are placed. Adds the rows to the code, or makes room for them.
void emit_rows(codegen_t *draft, uint32_t address);

// The operand of the `jsr` that calls a row, counted from `kernel`.
uint32_t kernel_call_at(codegen_t *draft, uint32_t y);

// An operand of a template, before its hole is filled.
asm_operand_t kernel_base_operand(codegen_t *draft, const cell_instruction_t *instruction);
