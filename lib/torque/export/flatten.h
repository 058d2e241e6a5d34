// The engine's particles have no materials. So each shaded look is drawn ahead of time, as a flipbook of its
// life.
#pragma once

#include "torque/export/exporter.h"

// A copy of the exporter's scene in which the looks are plain, with warnings for what they lose.
const scene_t *flatten_scene(exporter_t *exporter);
