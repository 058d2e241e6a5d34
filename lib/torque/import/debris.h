// DebrisData as a preset's debris.
#pragma once

#include "torque/import/cue.h"

void convert_debris(importer_t *importer, cue_t *cue);
