// Where an emitter's particles start and which way they go, in the terms of the engine's five emitter
// classes.
#pragma once

#include "torque/export/exporter.h"

typedef struct {
    block_builder_t block; // with the class and the fields of the shape, the speed and the offset
    const char *tilt;      // a modifier that aims it, or NULL
    block_names_t paths;
} shape_block_t;

shape_block_t export_shape(exporter_t *exporter, const effect_settings_t *effect, const char *stem);
