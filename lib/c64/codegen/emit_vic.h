// Writes what `init` does to make the VIC show the fire: the bank, the addresses and the mode.
#pragma once

#include "c64/codegen/codegen.h"

void emit_vic_setup(const codegen_t *gen, routine_t *init);
