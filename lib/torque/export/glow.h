// A glow is a particle that stays with its emitter. The engine's own billboards fail its depth test.
#pragma once

#include "torque/export/exporter.h"

void glow_write(const exported_copy_t *copy);
