// Motion blur. A sprite is lengthened along its motion until its light is spread as widely as the open
// shutter would spread it, and is dimmed to match.
#pragma once

#include "particles/view/projector.h"

// How far the blur carries a particle across the image: pixels to the right and up.
vec3_t motion_blur_travel(const projector_t *projector, const particle_batch_t *batch, uint32_t i);

// Blurs a sprite that faces the camera and is shown in a slot. A large one becomes a patch, if there are any.
void motion_blur_sprite(const projector_t *projector, blend_t blend, vec3_t travel, slots_t slots,
                        uint64_t slot);

// Lengthens a plane by the particle's motion within it. Returns how many times larger it has become.
double motion_blur_plane(const projector_t *projector, const particle_batch_t *batch, uint32_t i,
                         plane_desc_t *plane);
