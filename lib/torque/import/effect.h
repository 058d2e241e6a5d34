// Converts visible cues to a preset's effects.
#pragma once

#include "torque/import/cue.h"

// Adds the emitters, glow or debris of a visible cue to the tree, once.
void cue_convert(importer_t *importer, cue_t *cue);

// The longest life of the particles of a cue that is an emitter.
double cue_particle_life(const cue_t *cue);
