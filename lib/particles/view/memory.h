// Shares memory out between a frame's sprites and its mip levels, so that one thread can draw any scene
// within the limits in 1 GB.
#pragma once

#include "particles/scene/scene.h"

typedef struct {
    size_t frame, sheet; // the bytes of their pixels
    size_t levels;       // of all the mip levels that the textures can come to have
    uint64_t allowed;    // what the process may use
} memory_needs_t;

typedef struct {
    // The most that the levels of one frame may take. It can change pixels, so it does not depend on
    // `allowed`.
    size_t frame_levels;
    size_t idle_levels; // the most that may be kept from one frame for the next
    size_t max_kept;    // for draw_list_builder_create
    size_t scenery;     // for solid_memo_create
    size_t checkpoints; // for draw_list_keep_checkpoints
    bool tight;         // working memory has to be given back after each frame
} memory_plan_t;

memory_plan_t memory_plan(const scene_t *scene, memory_needs_t needs);

// About the most that one thread needs for the sprites and solids of a frame, when there is room for it all.
size_t memory_for_frame(const scene_t *scene);
