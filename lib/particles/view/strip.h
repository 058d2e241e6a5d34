// Projects a ribbon, as a strip with a sprite for each segment.
#pragma once

#include "particles/view/projector.h"

// `slots` has a patch for each of the ribbon's points. Its first birth must be 0. Returns how many segments
// it has, seen or not.
uint32_t strip_project(const projector_t *projector, const scene_t *scene, const instance_t *instance,
                       double time, slots_t slots);
