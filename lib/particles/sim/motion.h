// What happens to particles after their birth: gravity, wind, drag, thrust and turbulence.
#pragma once

#include "particles/sim/batch.h"

// Takes position and velocity from those at birth to those at each particle's age.
void motion_advance(particle_batch_t *batch, vec3_t wind);
