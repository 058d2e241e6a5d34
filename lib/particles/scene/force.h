// A force as it is written: a flow of the air, which carries the particle types that name it.
#pragma once

#include "base/vec3.h"
#include "preset/field.h"

enum { PARTICLE_MAX_FORCES = 8 };

typedef enum { FORCE_VORTEX, FORCE_RING, FORCE_ATTRACTOR, FORCE_TURBULENCE } force_kind_t;

typedef struct {
    origin_t origin;
    force_kind_t type;
    vec3_t position, axis, drift;
    double delay, life, pull, aspect, size, rate;
    number_curve_t speed, radius, rise;
    bool local, has_life;
} force_settings_t;

// Tagged by force_kind_t.
extern const value_type_t force_type;
