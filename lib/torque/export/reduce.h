// Takes out of a scene what Torque3D's particles cannot do, with a warning for each.
#pragma once

#include "torque/export/exporter.h"

// A copy of the exporter's scene in which particles do not collide, and carry effects only if they are few.
const scene_t *reduce_scene(exporter_t *exporter);
