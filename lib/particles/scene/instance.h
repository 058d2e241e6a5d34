// Where and when the copies of effects are.
#pragma once

#include "particles/scene/scene.h"

// Makes every copy of the scene's effects, with their times drawn. It leaves `rock` to be set.
// `most` is from capacity_count.
instance_t *instance_expand(arena_t *arena, scene_t *scene, size_t most);

// An instance stands still once it has ended.
pose_t instance_pose(const instance_t *instance, double time);

// Where its `position` is, before any motion of its own.
pose_t instance_mount(const instance_t *instance, double time);

// From 0 to 1, with its carriers' fades.
double instance_fade(const instance_t *instance, double time);

// The fade, with the flicker of a glow or a light.
double instance_glimmer(const scene_t *scene, const instance_t *instance, double time);

// Whether it runs from one end of a loop to the other, and so has to join up with itself.
bool instance_fills_loop(const scene_t *scene, const instance_t *instance);

// The nearest rate of turning, in degrees a second, that joins up at the seam of a loop.
double seamless_turn_rate(const scene_t *scene, double rate);

// When the last of it, or of its particles, can be seen.
double instance_gone(const instance_t *instance);

// In a loop, what started in earlier rounds may still be there. These are the times on the instance's own
// clock at which it shows in the frame at `time`: latest, latest - duration and so on.
typedef struct {
    double latest;
    uint32_t count;
} rounds_t;

rounds_t instance_rounds(const scene_t *scene, const instance_t *instance, double time);

// The share of its life that has passed.
static inline double instance_progress(const instance_t *instance, double time) {
    return instance->end > instance->start ? (time - instance->start) / (instance->end - instance->start) : 0;
}

// Debris bounces off the solids that never move.
static inline bool instance_is_wall(const instance_t *instance) {
    return instance->effect->settings->type == EFFECT_SOLID && instance->still;
}
