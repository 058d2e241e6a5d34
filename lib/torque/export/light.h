// Writes a light as one of the engine's point lights.
#pragma once

#include "torque/export/exporter.h"

void light_write(const exported_copy_t *copy);
