// Resolves constraints, which name what an effect is attached to. A preset has no game around it, so one is
// assumed: the caster stands at the origin, facing a target.
#pragma once

#include "torque/import/importer.h"

// Resolves the anchors of the visible cues, and cuts each cue to the time that its anchor lasts.
void cues_anchor(importer_t *importer);
