// Projects particles through the camera, to make sprites.
#pragma once

#include "particles/view/projector.h"

// Fills, and marks as shown, the slot of each particle that can be seen.
void project_batch(const projector_t *projector, const particle_batch_t *batch, slots_t slots);
