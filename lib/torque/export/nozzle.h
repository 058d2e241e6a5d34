// Where an emitter's particles start and which way they go, in the terms of the engine's five emitter
// classes.
#pragma once

#include "torque/export/exporter.h"

typedef struct {
    block_t block;    // with the class and the fields of the shape, the speed and the offset
    const char *tilt; // a modifier that points it, or NULL
    name_list_t paths;
} nozzle_block_t;

nozzle_block_t export_nozzle(exporter_t *exporter, const effect_settings_t *effect, const char *stem);
