// A ribbon is a row of particles that stay where they were born, which the engine joins into a strip.
#pragma once

#include "torque/export/exporter.h"

void ribbon_write(const exported_copy_t *copy);
