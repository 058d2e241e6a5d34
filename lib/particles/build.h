// Turns a particle preset into a scene: checks it, loads its textures, and places its effects.
#pragma once

#include "particles/scene/scene.h"

// Reads and checks the preset, in whose arena the scene lives.
status_t scene_build(preset_t *preset, const scene_t **built, diag_t *diag);

// The scene that the model's preset gives with another seed. It shares the model's textures.
status_t scene_reseed(arena_t *arena, const scene_t *model, uint32_t seed, const scene_t **built,
                      diag_t *diag);
