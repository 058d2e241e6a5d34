// Fits a display to a preset's own fire: which cells are sloped, the glyphs, and the tables that pick them.
#pragma once

#include "c64/model/fire.h"

// Sets the fire's slopes and charset, and gives `scenes`, which are the fire's, ramps with the new screen
// codes.
void training_run(arena_t *arena, fire_t *fire, fire_scene_t *scenes);
