// Joins the code generator's sections into one list, at the addresses of a module's layout.
#pragma once

#include "c64/codegen/codegen.h"
#include "c64/link/module.h"

// Names the module's ca65 segments. A PRG is linked at once, so it ignores the preset's names.
status_t link_name_segments(arena_t *arena, module_t *module, bool standalone, diag_t *diag);

// The list shares the symbols of `gen` and defines more, so call this only once for each `gen`.
asm_list_t link_codegen(const module_t *module, codegen_t *gen);
