// ParticleData and afxBillboardData as a preset's particle types and glows.
#pragma once

#include "torque/import/cue.h"
#include "torque/import/sprite.h"

// `particle` may be none, for an emitter that names none.
reference_t import_particle(importer_t *importer, datablock_t particle, particle_use_t use);
reference_t import_marker_particle(importer_t *importer);
range_t particle_life(datablock_t particle);
color_curve_t import_glow_color(importer_t *importer, const cue_t *cue, blend_t blend);
void import_glow(importer_t *importer, const cue_t *cue, look_settings_t *look);
