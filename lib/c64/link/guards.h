// The lines at the end of a module's source that make a clash with the host fail to build. They cover what
// the assembler or linker cannot see, because it is not loaded.
#pragma once

#include "c64/asm/print.h"
#include "c64/link/module.h"

void guards_print(const module_t *module, asm_dialect_t dialect, buffer_t *out);

// The lines before the module, where the host's own code has just ended.
void guards_print_head(const module_t *module, asm_dialect_t dialect, buffer_t *out);
