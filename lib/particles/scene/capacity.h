// How many particles and effects can be alive at once, worked out before any is simulated.
#pragma once

#include "particles/scene/scene.h"

// Copies of effects so far. Start it zeroed.
typedef struct {
    double instances, of_kind[EFFECT_KINDS];
} capacity_tally_t;

// Multiplies out the counts of an effect, its paths and what it carries, and refuses a tally past a limit.
status_t capacity_add(const scene_settings_t *settings, const effect_settings_t *effect, double carriers,
                      capacity_tally_t *tally, diag_t *diag);

// The same for all the preset's `effects`.
status_t capacity_count(const scene_settings_t *settings, capacity_tally_t *tally, diag_t *diag);

// Sets max_particles from the scene's instances, and refuses a scene that is past a limit.
status_t capacity_bound(arena_t *arena, scene_t *scene, diag_t *diag);
