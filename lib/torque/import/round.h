// Rounds numbers so that they print short in the preset, and clamps them to what a preset takes.
#pragma once

#include "base/vec3.h"
#include "preset/field.h"

double round_number(double value, int32_t decimals);
vec3_t round_vector(vec3_t v, int32_t decimals);

// The ends may come in either order.
range_t round_range(double a, double b);
