// A scene through a camera, as frames for the renderer.
#pragma once

#include "particles/view/camera.h"
#include "render/frame_source.h"

// What the films of one scene share.
typedef struct {
    const scene_t *scene;
    const raster_kernel_t *kernel;
    const raster_texture_t *const *textures; // by picture
    const solid_patterns_t *patterns;
} studio_t;

const studio_t *studio_create(arena_t *arena, const scene_t *scene, const raster_kernel_t *kernel);

typedef struct {
    camera_t camera;
    uint32_t samples; // if not 0, so many frames across the duration, in place of the preset's rate
    bool premultiplied;
} film_desc_t;

frame_source_t film_create(arena_t *arena, const studio_t *studio, const film_desc_t *desc);
