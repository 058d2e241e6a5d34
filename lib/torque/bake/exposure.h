// Two half-bright sprites make white in the preview, but not in linear light, so no one conversion suits both
// a lone sprite and a crowd. This sets each tone's gain and contrast by how its sprites really overlap.
#pragma once

#include "torque/bake/group.h"

// `shaded` is the scene before its materials became flipbooks.
void exposure_match(arena_t *arena, const scene_t *scene, const scene_t *shaded, const group_set_t *groups,
                    uint32_t threads);
