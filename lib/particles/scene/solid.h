// The shape and surface of a solid or a rock at a time, for drawing it and for bouncing debris off it.
#pragma once

#include "particles/scene/scene.h"

// The instance is a solid or debris.
solid_t instance_solid(const instance_t *instance, double time);
