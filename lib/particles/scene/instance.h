// An instance is one copy of an effect. These make the instances, and give their place and fade at a time.
#pragma once

#include "particles/scene/scene.h"

// Makes every copy of the scene's effects, each with its own random start and end. It leaves `rock` to be
// set. `max_count` is from capacity_count.
instance_t *instance_expand(arena_t *arena, scene_t *scene, size_t max_count);

// Appends `carrier`, which stands for a particle, and copies of those of its effects that start on `trigger`.
void instance_add_carrier(scene_t *scene, instance_t *instances, instance_t carrier, trigger_t trigger);

// An instance stands still once it has ended.
pose_t instance_pose(const instance_t *instance, double time);

// Where an emitter holds its attached particles. They halt when it ends, unless that is with a carrier that
// goes round: then they go on with its next round.
pose_t instance_attachment(const scene_t *scene, const instance_t *instance, double time);

// For a still instance, the velocity of the particle whose hit or death started it; zero if none did.
vec3_t instance_event_velocity(const instance_t *instance);

// Where its carrier holds it, before any motion of its own.
pose_t instance_mount(const instance_t *instance, double time);

// What fade_in and fade_out leave of it, from 0 to 1, multiplied by the fades of its carriers,
// particles included.
double instance_fade(const instance_t *instance, double time);

// The fade, multiplied by the flicker of a glow or a light.
double instance_brightness(const scene_t *scene, const instance_t *instance, double time);

// Whether it runs from one end of a loop to the other, and so has to join up with itself.
bool instance_fills_loop(const scene_t *scene, const instance_t *instance);

// Whether it fills the loop, and ends where it began.
bool instance_goes_round(const scene_t *scene, const instance_t *instance);

// The nearest rate, in degrees a second, that makes a whole number of turns in one loop.
double seamless_turn_rate(const scene_t *scene, double rate);

// The time after which neither it nor any of its particles can be seen.
double instance_gone(const instance_t *instance);

// A round is one run through a loop. An instance that outlasts its round is still there in the next, so the
// frame at `time` may show it `count` times: as it is at `latest`, at `latest` - duration, and so on.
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

static inline bool instance_is_on_particle(const scene_t *scene, const instance_t *instance) {
    return instance >= scene->instances.items + scene->listed_instances;
}
