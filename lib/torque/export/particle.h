// A preset's particle types as ParticleData.
#pragma once

#include "torque/export/exporter.h"

// The ParticleData of a particle type: one for each of its pictures or sizes.
block_names_t export_particle(exporter_t *exporter, const effect_t *emitter, uint32_t index);
