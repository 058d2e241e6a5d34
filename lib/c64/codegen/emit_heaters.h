// Writes the code that stores the heaters' heat in the cells, just before the kernel.
#pragma once

#include "c64/codegen/sequencer.h"

void emit_heaters(sequencer_t *sequencer, routine_t *step);

// The routine that `step` calls for them in a stage.
const char *heaters_routine_name(const codegen_t *gen, const stage_t *stage);
