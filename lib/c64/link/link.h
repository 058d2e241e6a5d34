// Joins the parts of a draft into one list, at the addresses of a module's layout.
#pragma once

#include "c64/codegen/codegen.h"
#include "c64/link/module.h"

// Sets the module's segments. Those of a PRG are seen by no one, so it ignores the preset's.
status_t link_name_segments(arena_t *arena, module_t *module, bool standalone, diag_t *diag);

// The list takes the draft's symbols, so each draft is linked once.
asm_list_t link_codegen(const module_t *module, codegen_t *draft);
