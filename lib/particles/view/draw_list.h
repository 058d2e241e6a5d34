// Builds a frame's draw list: its visible sprites, with a layer for each pool, in the order of drawing.
#pragma once

#include "particles/view/camera.h"
#include "raster/sprite/sprite.h"

typedef struct draw_list_builder draw_list_builder_t;

typedef enum {
    ORDER_NONE,      // for counting
    ORDER_TO_DRAW,   // far to near, where it changes the image
    ORDER_ALL_POOLS, // far to near
} order_t;

// Valid until its builder's next draw_list_build.
typedef struct {
    camera_view_t view;
    ARRAY_OF(layer_t) layers;       // far to near
    ARRAY_OF(const pool_t *) pools; // one for each layer
    const patch_t *patches;         // NULL if no sprite can have one
    uint32_t alive;                 // particles and glows, seen or not
} draw_list_t;

// A frame with more than `max_kept` particles keeps only their order, and remakes each sprite when it is
// asked for, which is slow. The sprites depend on neither that nor `threads`.
draw_list_builder_t *draw_list_builder_create(arena_t *arena, const scene_t *scene, uint32_t threads,
                                              size_t max_kept);

// Lets it keep this many bytes of checkpoints from one frame for the next. They change no sprite either.
void draw_list_keep_checkpoints(draw_list_builder_t *builder, size_t bytes);

const draw_list_t *draw_list_build(draw_list_builder_t *builder, const camera_t *camera, double time,
                                   order_t order);
