// The sprites of one frame after another, in pools, ready to draw.
#pragma once

#include "particles/view/camera.h"

typedef struct stage stage_t;

typedef enum {
    ORDER_NONE,      // for counting
    ORDER_TO_DRAW,   // far to near, where it changes the picture
    ORDER_ALL_POOLS, // far to near
} order_t;

// Valid until the stage's next frame.
typedef struct {
    solid_view_t view;
    ARRAY_OF(layer_t) layers;       // far to near
    ARRAY_OF(const pool_t *) pools; // one for each layer
    uint32_t alive;                 // particles and glows, seen or not
} staged_t;

// The result does not depend on `threads`.
stage_t *stage_create(arena_t *arena, const scene_t *scene, uint32_t threads);

const staged_t *stage_frame(stage_t *stage, const camera_t *camera, double time, order_t order);
