// What every way of projecting particles shares: the camera, and the slots that take their sprites.
#pragma once

#include "particles/sim/batch.h"
#include "particles/view/camera.h"
#include "particles/view/mark.h"

#include <float.h>

// Room for the sprite of each of a run of births.
typedef struct {
    uint64_t first_birth;
    sprite_t *sprites;
    bool *shown;
    bool *marks;          // of those shown, the ones on the ground. Only a slot that has a patch can be one
    patch_t *patches;     // NULL if none of them can have one
    uint32_t first_patch; // where those are among the frame's
} slots_t;

#define NEXT_VIEW_SECONDS 1e-5

// A mark on the ground has this order, if it is a patch in a pool that keeps its marks.
#define ORDER_OF_MARKS FLT_MAX

typedef struct {
    const camera_view_t *view;
    const camera_settings_t *camera;
    double ground;  // its height
    bool is_crowd;  // the effect has so many planes that speed counts for more than their sharpness
    double shutter; // the seconds of motion that blur a sprite. The rest is set only if this is above 0
    const camera_view_t *next_view; // NEXT_VIEW_SECONDS later
    pose_t emitter;                 // which carries its attached particles
} projector_t;

static inline color_t batch_color(const particle_batch_t *batch, size_t i) {
    return (color_t){batch->r[i], batch->g[i], batch->b[i], batch->a[i]};
}

// A particle's sprite, without its place, its size, its angle and its material.
static inline sprite_t plain_sprite(const look_settings_t *look, const particle_batch_t *batch, size_t i,
                                    color_t color) {
    return (sprite_t){.softness = (float)look_softness(look, batch->size[i]),
                      .r = (float)color.r,
                      .g = (float)color.g,
                      .b = (float)color.b,
                      .a = (float)color.a,
                      .texture = (uint16_t)batch->cell[i]};
}

// The same with its material.
static inline sprite_t batch_sprite(const particle_batch_t *batch, uint32_t i, color_t color) {
    sprite_t sprite = plain_sprite(batch->look->settings, batch, i, color);
    if (batch->look->material)
        mark_sprite(&sprite, batch, i);
    return sprite;
}

// Shows a sprite in the shape of its slot's patch.
static inline void slots_show_patch(slots_t slots, uint64_t slot, sprite_t sprite) {
    sprite_set_patch(&sprite, slots.first_patch + (uint32_t)slot);
    slots.sprites[slot] = sprite;
    slots.shown[slot] = true;
}

// Lit smoke casts its shadow from outside the frame too. There its patch touches no pixel.
static inline bool keep_for_shadow(patch_t *patch, const look_settings_t *look) {
    if (look->material.lit)
        *patch = (patch_t){0};
    return look->material.lit;
}

// Where the sprite's particle is, as view_point gives it.
static inline vec3_t sprite_point(const camera_view_t *view, const sprite_t *sprite) {
    const double metres = (view->orthographic ? 1 : sprite->depth) / view->scale;
    return (vec3_t){(sprite->x - view->width / 2.0) * metres, (view->height / 2.0 - sprite->y) * metres,
                    sprite->depth};
}
