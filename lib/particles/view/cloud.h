// Measures the smoke of a two-pass or soft pool as a whole, to light or blur it. It uses weighted means over
// all the particles, seen or not, because means move smoothly where a nearest or farthest particle would
// jump.
#pragma once

#include "graphics/view.h"
#include "particles/scene/scene.h"
#include "particles/sim/batch.h"
#include "raster/sprite/sprite.h"

// Sums, each particle weighted by alpha x size^2. Start at zero.
typedef struct {
    double weight, size;                             // of all the particles
    double faded_weight, distance, squared_distance; // of those that take a depth or radial fade
} cloud_t;

void cloud_measure(cloud_t *cloud, const camera_view_t *view, const effect_settings_t *effect,
                   const particle_batch_t *batch);
void cloud_merge(cloud_t *cloud, const cloud_t *part);

// The depth over which the sprites of a soft pool come to hide each other.
float cloud_blur(const cloud_t *cloud);

// Scales the colours of one effect's sprites for the light pass of a two-pass pool.
void cloud_light(const cloud_t *cloud, const camera_view_t *view, const pool_t *pool,
                 const effect_settings_t *effect, sprite_t *sprites, const uint32_t *indices, uint32_t count);
