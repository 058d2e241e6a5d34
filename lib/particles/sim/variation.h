// What multiplies a sprite's colour besides its `color`: its `alpha` curve and its random `tint`.
#pragma once

#include "particles/sim/batch.h"

void variation_apply(particle_batch_t *batch);
