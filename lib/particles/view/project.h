// Projects particles through the camera, to make sprites.
#pragma once

#include "particles/sim/batch.h"
#include "particles/view/camera.h"
#include "raster/sprite/sprite.h"

// Room for the sprite of each of a run of births.
typedef struct {
    uint64_t first_birth;
    sprite_t *sprites;
    bool *shown;
} slots_t;

// Fills, and marks as shown, the slot of each particle that can be seen.
void project_batch(const camera_view_t *view, const camera_settings_t *camera, const particle_batch_t *batch,
                   slots_t slots);

// Where the sprite's particle is, as view_point gives it.
static inline vec3_t sprite_point(const camera_view_t *view, const sprite_t *sprite) {
    const double metres = (view->orthographic ? 1 : sprite->depth) / view->scale;
    return (vec3_t){(sprite->x - view->width / 2.0) * metres, (view->height / 2.0 - sprite->y) * metres,
                    sprite->depth};
}
