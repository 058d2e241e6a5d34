// A preset's debris as DebrisData.
#pragma once

#include "torque/export/exporter.h"

// Writes the DebrisData and the modifier that aims it, and sets the wrapper's effect. `heading` is in
// degrees, and is that of whatever carries the debris.
void export_debris(exporter_t *exporter, const instance_t *instance, const char *stem, double heading,
                   block_builder_t *wrapper, block_names_t *modifiers);
