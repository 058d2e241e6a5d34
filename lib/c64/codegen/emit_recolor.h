// A change of ramp that can be seen. The background registers serve the whole screen, so the picture that is
// showing is first recoloured behind the beam, and they are switched while the beam is in the border.
#pragma once

#include "c64/codegen/codegen.h"

// Adds `recolor`, and sets gen->recolors_in_time. Returns its cycles.
uint32_t emit_recolor(codegen_t *gen);

// Adds the code that tells `recolor` to go to this scene's ramp, from whichever can be showing.
void emit_recolor_setup(codegen_t *gen, routine_t *routine, size_t scene);

// Adds the code that notes that this scene's ramp is showing.
void emit_recolor_note(codegen_t *gen, routine_t *routine, size_t scene);
