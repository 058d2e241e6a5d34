// The engine has no turbulence, and its wind belongs to the level. But AFX's emitters can add a path to the
// motion of their particles, and with a different one in each lane that does for both.
#pragma once

#include "torque/export/exporter.h"

enum { DRIFT_LANES = 8 };

// From the world's axes to the pose's own.
static inline vec3_t drift_unturn(const pose_t *pose, vec3_t v) {
    return pose_rotate(&(pose_t){.cosine = pose->cosine, .sine = -pose->sine}, v);
}

// Whether wind or turbulence moves the particles far enough to be seen.
bool drift_matters(const exported_copy_t *copy, const sprite_type_t *type);

typedef struct {
    double life;  // of the particles that take it
    uint64_t key; // picks the turbulence
    bool mirrored;
} drift_t;

// Lanes wander in opposite pairs, so that together they stay on course.
drift_t drift_of_lane(const exported_copy_t *copy, double life, uint32_t lane);

// The velocity that turbulence gives a particle at birth.
vec3_t drift_first_velocity(const particle_settings_t *kind, uint64_t key);

// Returns the name of the path.
const char *drift_write(const exported_copy_t *copy, const particle_settings_t *kind, drift_t drift);
