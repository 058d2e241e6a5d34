// A particle's colour and size over its life, in the few keys that the engine gives them together.
#pragma once

#include "torque/engine/engine.h"

// Clients get the times of keys in eight bits, and their colours in seven.
enum { KEY_STEPS = 255, KEY_COLOR_STEPS = 127 };

typedef struct {
    double at;
    double color[4]; // linear RGBA
    double size;
} particle_key_t;

typedef struct {
    particle_key_t items[ENGINE_MAX_KEYS];
    uint32_t count;
    double error; // the most by which a key that was left out is missed, as a share of its range
} particle_keys_t;

// Keeps the samples that matter most. They are in order of time, from 0 to 1. `times_alpha` says that the
// engine multiplies the colour by the alpha.
particle_keys_t keys_choose(const particle_key_t *samples, size_t count, bool times_alpha);

particle_key_t keys_at(const particle_keys_t *keys, double at);
