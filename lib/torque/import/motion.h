// Where a cue is at a time, by the engine's rules for constraints, modifiers and projectiles.
#pragma once

#include "torque/import/cue.h"

// Reads the modifiers of a cue whose anchors are resolved, and launches it if it is a projectile.
void cue_prepare(importer_t *importer, cue_t *cue);

// The transform of a resolved cue after its first `modifiers` modifiers. SIZE_MAX applies them all.
transform_t cue_transform(importer_t *importer, const cue_t *cue, double time, size_t modifiers);

// Where it shows. A zodiac is cast down on the ground.
transform_t cue_shown_at(importer_t *importer, const cue_t *cue, double time, size_t modifiers);
