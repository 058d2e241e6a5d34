// ParticleData and afxBillboardData as a preset's particle types and glows.
#pragma once

#include "torque/import/cue.h"

typedef struct {
    datablock_t emitter;
    blend_t blend;
    bool pooled, is_trail;
} particle_use_t;

// `particle` may be none, for an emitter that names none.
reference_t import_particle(importer_t *importer, datablock_t particle, particle_use_t use);
reference_t import_marker_particle(importer_t *importer);
range_t particle_life(datablock_t particle);
void import_glow(importer_t *importer, const cue_t *cue, look_settings_t *look);
