// The model of a particle preset: all that can be settled before a time and a camera are chosen.
#pragma once

#include "particles/scene/curve.h"
#include "particles/scene/draw.h"
#include "particles/scene/material.h"
#include "particles/scene/pace.h"
#include "particles/scene/rock.h"

enum {
    SCENE_MAX_FRAMES = 10000000,
    SCENE_MAX_INSTANCES = 200000,
    SCENE_MAX_ROUTES = 500000,
    SCENE_MAX_PARTICLES = 10000000,
    SCENE_MAX_PATCHES = 1000000,
};

// Times that differ by rounding alone, such as 0.1 + 0.2 and frame 9 of 30, count as the same instant.
#define TIME_SLACK 1e-9

// Stands for the shared pool, whose index is not known until every other pool has been made.
#define SHARED_POOL UINT32_MAX

// An item of `effects`, at any depth.
typedef struct effect {
    const effect_settings_t *settings;
    uint64_t key;                  // seeds its random numbers
    uint32_t pool;                 // of an emitter or a glow; read it with scene_pool_index
    look_t look;                   // of a glow or a ribbon
    bool has_patches;              // whether any of its sprites is a plane in perspective or a segment
    color_curve_t color;           // of a light, with `transparent` resolved
    double longest;                // the longest life of an emitter's particles, or a ribbon's length
    const struct spawner *spawner; // of an emitter
    const pace_t *pace;            // of an emitter whose rate is a curve
    LIST_OF(struct effect) carried;
} effect_t;

// One copy of an effect, with a random value from each of its ranges. Times are seconds from the preset's
// start.
typedef struct instance {
    const effect_t *effect;
    const struct instance *carrier; // the mooring or rock that it moves with, or NULL
    uint64_t key;
    uint32_t copy, copies; // its number among those of its effect that its carrier has
    double start, end;
    const route_t *route; // of a mooring that has one
    double heading, spin; // of a mooring: degrees, and degrees a second
    const rock_t *rock;   // of debris, or the course of a particle that carries effects
    // One that stands for a particle has that one's fade: its emitter's, which it follows until this time.
    const struct instance *source;
    double source_until;
    uint32_t burst;    // of an emitter; 1 for a glow
    uint64_t births;   // of an emitter, after its burst...
    double interval;   // ...the seconds between them, at its mean rate...
    double lag;        // ...and from its start to the first
    bool still, fades; // whether it never moves, and whether it fades, carriers included
    pose_t pose;       // what instance_pose returns for a still one
} instance_t;

typedef ARRAY_OF(const instance_t *) instance_list_t;

// For each of some equal periods of the scene, those instances of a list that are there during it.
typedef LIST_OF(instance_list_t) timetable_t;

// Emitters and glows whose sprites are ordered and drawn together.
typedef struct {
    const char *name;
    pool_settings_t settings;
    instance_list_t members;
    timetable_t member_times;
    bool only_adds; // so that the order of its sprites does not matter
    vec3_t core;    // the point that radial_fade measures from
} pool_t;

typedef struct {
    scene_settings_t settings;
    uint32_t frame_count;
    double duration;                   // in a loop, a whole number of frames
    const route_list_t *routes;        // by path
    const look_t *looks;               // by particle type
    const struct mover *const *movers; // by particle type
    const effect_t *hosts;             // by particle type: a mooring that carries its effects
    LIST_OF(texture_cell_t) cells;     // of every look
    LIST_OF(material_t) materials;
    size_t texture_bytes; // of the images that they are cut from
    LIST_OF(effect_t) effects;
    LIST_OF(instance_t) instances; // a carrier comes before what it carries
    size_t listed_instances;       // the first ones; the rest come from the effects of particles
    ARRAY_OF(pool_t) pools;        // the named ones, then emitters' own, then the shared one
    instance_list_t props;         // solids, debris and lights
    timetable_t prop_times;
    double max_particles; // no frame has more
    double max_patches;   // of those, in effects that have patches
} scene_t;

// Whether motion blur may give any sprite a patch. With too many for that, each keeps to a rectangle.
static inline bool scene_blurs_in_patches(const scene_t *scene) {
    return scene->settings.motion_blur > 0 && scene->max_particles <= SCENE_MAX_PATCHES;
}

// The pool of the emitters and glows that have no other.
static inline const pool_t *scene_shared_pool(const scene_t *scene) {
    return &scene->pools.items[scene->pools.count - 1];
}

// Where the pool of an emitter or a glow is in `pools`.
static inline size_t scene_pool_index(const scene_t *scene, const effect_t *effect) {
    return effect->pool == SHARED_POOL ? scene->pools.count - 1 : effect->pool;
}
