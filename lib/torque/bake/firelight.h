// What a preset's lights give each lit material on average, at each stage of its life.
#pragma once

#include "particles/scene/scene.h"

enum { FIRELIGHT_STAGES = 8 };

// Sums, weighted by the area and the alpha of the sprites.
typedef struct {
    rgba_t stages[FIRELIGHT_STAGES]; // alpha is the weight
} firelight_t;

// One for each material, from frames through the first camera.
const firelight_t *firelight_measure(arena_t *arena, const scene_t *scene);

// `age` is a share of the life.
rgba_t firelight_at(const firelight_t *light, double age);
