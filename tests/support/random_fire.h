// Makes seeded C64 presets that mix every feature.
#pragma once

#include "base/arena.h"

#include <stdint.h>

// Returns JSON with ' in place of ". Now and then its ramp is one that ECM cannot show, or its memory is too
// small.
const char *random_fire(arena_t *arena, uint64_t seed);
