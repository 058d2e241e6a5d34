// Particles to sprites.
#pragma once

#include "effect/camera.h"

// Writes a sprite for each particle that can be seen, and returns their number.
uint32_t project_particles(const solid_view_t *view, const camera_settings_t *camera,
                           const particle_t *particles, uint32_t count, sprite_t *sprites);

// Where the sprite's particle is, as view_point gives it.
static inline vec3_t sprite_point(const solid_view_t *view, const sprite_t *sprite) {
    const double metres = (view->orthographic ? 1 : sprite->depth) / view->scale;
    return (vec3_t){(sprite->x - view->width / 2.0) * metres, (view->height / 2.0 - sprite->y) * metres,
                    sprite->depth};
}
