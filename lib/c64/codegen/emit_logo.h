// The code that shows the logo in sprites.
#pragma once

#include "c64/codegen/codegen.h"

// Adds `make_logo`, which `init` calls to put the shapes and their pointers in place, and `show_logo`, which
// sets the VIC's registers.
void emit_logo(codegen_t *gen, routine_t *init);
