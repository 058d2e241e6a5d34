// Writes the code that sets the VIC up, and that switches between its registers and a screen under them.
#pragma once

#include "c64/codegen/codegen.h"

// What `init` does to set the bank, the addresses and the mode.
void emit_vic_setup(const codegen_t *gen, routine_t *init);

// These write nothing unless the screen lies under I/O. Then `init` and `step` run between the first two,
// with only RAM switched in, and each access to a register or colour RAM needs the last two, which change
// only N and Z.
void emit_enter_ram(const codegen_t *gen, routine_t *entry);
void emit_leave_ram(const codegen_t *gen, routine_t *entry);
void emit_io_on(const codegen_t *gen, routine_t *routine);
void emit_io_off(const codegen_t *gen, routine_t *routine);
