// Passes: pictures of a scene's frames that an engine's shader puts together.
#pragma once

#include "image/alpha.h"
#include "particles/pass/surface.h"

typedef enum {
    PASS_COLOR,
    PASS_EMISSIVE,
    PASS_MOTION,
    PASS_NORMAL,
    PASS_DEPTH,
    PASS_SIX_WAY_A,
    PASS_SIX_WAY_B,
    PASS_COUNT
} pass_id_t;

// Ends with NULL.
extern const char *const pass_names[];

// A frame of this many pixels and its passes fit 1 GB.
enum { PASS_MAX_PIXELS = 1 << 23 };

// What the values of the passes stand for. Start at zero.
typedef struct {
    double motion_strength; // the cells that 0 and 1 stand for
    depth_range_t depth;    // from 0 to 1
} pass_scale_t;

typedef struct {
    pass_id_t id;
    alpha_form_t alpha;
    bool deep;           // 16 bits a sample
    uint32_t step;       // frames from one cell to the next
    pass_scale_t *scale; // read when frames are drawn, so the sources that share it may still widen it
} pass_desc_t;

// One pass of one scene, for any camera.
typedef struct {
    pass_desc_t desc;
    const frame_assets_t *assets;
    relief_t relief;
} pass_t;

status_t pass_prepare(arena_t *arena, const frame_assets_t *assets, const pass_desc_t *desc, pass_t *pass,
                      diag_t *diag);

// The same pass for another seed of its scene.
pass_t pass_share(arena_t *arena, pass_t pass, const scene_t *scene);

// Widens the pass's scale to suit these frames, from a few of them.
void pass_measure(arena_t *arena, const pass_t *pass, const frames_desc_t *frames, uint32_t threads);

frame_source_t pass_frames(arena_t *arena, const pass_t *pass, const frames_desc_t *frames);
