// A scene through a camera, as frames for the renderer.
#pragma once

#include "particles/view/draw_list.h"
#include "particles/view/edge_fade.h"
#include "raster/sprite/raster.h"
#include "render/frame_source.h"

// The textures and patterns of a scene, which all its cameras share.
typedef struct {
    const scene_t *scene;
    const raster_kernel_t *kernel;
    const raster_texture_t *const *textures; // by cell
    size_t level_bytes;                      // of all the mip levels that they can come to have
    const solid_patterns_t *patterns;
} frame_assets_t;

const frame_assets_t *frame_assets_create(arena_t *arena, const scene_t *scene,
                                          const raster_kernel_t *kernel);

// The same assets for another seed of their scene.
const frame_assets_t *frame_assets_share(arena_t *arena, const frame_assets_t *assets, const scene_t *scene);

typedef struct {
    camera_t camera;
    uint32_t samples;   // if not 0, so many frames across the duration, in place of the preset's rate
    double first, span; // if `span` is not 0, the samples cover so many of the preset's frames from `first`
    bool premultiplied;
    bool in_sheet;
    uint64_t memory; // that the process may use; 0 for no limit
} frames_desc_t;

frame_source_t frames_create(arena_t *arena, const frame_assets_t *assets, const frames_desc_t *desc);

bool frames_are_opaque(const scene_t *scene);

// The rest is for drawing such a source's frames in other ways, with a worker that its `open` has made.

edge_fade_t frames_edge_fade(const frame_source_t *source);

// What a frame is drawn from, before shader_attach. It lasts until frames_clear.
typedef struct {
    arena_t *scratch;
    const scene_t *scene;
    solid_scene_t props;
    raster_frame_t frame; // without its textures and solids
} frame_stage_t;

// `n` may lie between two frames.
frame_stage_t frames_stage(void *state, double n, order_t order);
void frames_draw(void *state, const frame_stage_t *stage, const image_t *image);
void frames_clear(void *state);
