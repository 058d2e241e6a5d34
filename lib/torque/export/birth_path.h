// The paths along which the engine gives birth: a preset's own, rings, and the strokes that draw an image.
#pragma once

#include "particles/sim/batch.h"
#include "torque/export/exporter.h"

// Those of a path shape or a busy image. Other emitters have none.
block_names_t birth_paths_write(const exported_copy_t *copy);

// Rounds the points in place, and returns the name of the path.
const char *birth_path_write(const exported_copy_t *copy, const char *stem, vec3_t *points, size_t count);

// Launches one of the preview's particles, and returns where it starts in the emitter's own space.
vec3_t birth_place(const exported_copy_t *copy, uint64_t birth, particle_batch_t *batch);
