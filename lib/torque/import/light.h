// Torque3D 4 blends linear light, where a preset blends colours as they are shown. No conversion is right for
// both a lone sprite and a pile of them, so this goes by how deep the sprites are likely to lie.
#pragma once

#include "torque/import/cue.h"

// Both soot and light show on it.
#define IMPORT_BACKGROUND ((color_t){0.2, 0.22, 0.27, 1})

typedef struct {
    blend_t blend;
    double layers; // how many sprites cover a typical lit pixel, from 1
    bool two_pass;
} light_use_t;

// These leave the colours of other engines as they are.
color_t light_shown(const importer_t *importer, color_t color);
color_curve_t light_curve(importer_t *importer, color_curve_t curve, light_use_t use);

// An estimate for the cue's emitter, as a power of 2.
double light_layers(importer_t *importer, const cue_t *cue, const emitter_settings_t *emitter,
                    datablock_t particle);
