// What a scene costs to draw, found by building its draw lists without drawing them.
#pragma once

#include "base/resources.h"
#include "particles/view/camera.h"

typedef struct {
    double value;
    uint32_t frame; // the first frame with that value
} peak_t;

typedef struct {
    peak_t particles; // alive, with glows
    peak_t overdraw;  // the area of the sprites that lies in the frame, divided by the frame's area
    double mean_overdraw;
} scene_load_t;

// A step between frames that keeps load_measure to a fraction of a second. It is 1 for most scenes.
uint32_t load_quick_step(const scene_t *scene);

// Measures every `step`th frame. The result does not depend on `resources`, whose processors are
// the threads to use.
scene_load_t load_measure(arena_t *arena, const scene_t *scene, const camera_t *camera, uint32_t step,
                          resources_t resources);
