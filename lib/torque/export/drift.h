// The engine has no forces or turbulence, and its wind belongs to the level. But AFX's emitters can add a
// path to the motion of their particles, and with a different one in each lane that does for all three.
#pragma once

#include "torque/export/exporter.h"

enum { DRIFT_LANES = 8 };

// From the world's axes to the pose's own.
static inline vec3_t drift_unturn(const pose_t *pose, vec3_t v) {
    return pose_rotate(&(pose_t){.cosine = pose->cosine, .sine = -pose->sine}, v);
}

// Whether wind or turbulence moves the particles far enough to be seen.
bool drift_matters(const exported_copy_t *copy, const sprite_type_t *type);

// Both return the names of the paths. A lane's particles live about `life`.
const char *drift_write_lane(const exported_copy_t *copy, const particle_settings_t *kind, double life,
                             uint32_t lane);

// For one birth, whose forces and drag are known too.
const char *drift_write_birth(const exported_copy_t *copy, uint64_t birth);
