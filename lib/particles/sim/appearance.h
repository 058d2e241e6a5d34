// The size, angle, colour and texture cell of particles and glows, over their lives.
#pragma once

#include "particles/sim/batch.h"

// The spin of the sprite with this key, in degrees a second.
double look_spin(const look_settings_t *look, uint64_t key);

// Sets size, angle, colour and cell from look, key, age, life and fade.
void look_apply(particle_batch_t *batch);
