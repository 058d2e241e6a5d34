// Probes are a grid of pixels of a preview frame, each with the texels of every sprite that covers it. From
// them the engine's picture can be worked out for any tones.
#pragma once

#include "torque/bake/group.h"

typedef struct {
    uint32_t probe;
    light_texel_t texel;
} probe_fragment_t;

typedef struct {
    uint32_t type; // in the set's list
    float at, fade;
    float weight; // of each fragment, where a probe has several
    uint32_t first_fragment, fragment_count;
} probed_sprite_t;

// The sprites of one group.
typedef struct {
    const draw_group_t *group;
    size_t first_sprite, sprite_count;
} probed_layer_t;

typedef struct {
    float shown[3]; // by the preview, against black
    float weight;   // such that a faint frame counts about as much as a bright one
} probe_t;

// Layers and their sprites run from near to far.
typedef struct {
    ARRAY_OF(probe_t) probes;
    ARRAY_OF(probed_layer_t) layers;
    ARRAY_OF(probed_sprite_t) sprites;
    ARRAY_OF(probe_fragment_t) fragments;
} probe_set_t;

// Probes frames from across the duration, through the preset's cameras. The sprites are those of `scene`, and
// the frames those of `shaded`: the same scene, before its materials became flipbooks.
probe_set_t probes_take(arena_t *arena, const scene_t *scene, const scene_t *shaded,
                        const group_set_t *groups, uint32_t threads);
