// Writes the scene's solids and rocks: their models, their materials, and the wrappers that place them.
#pragma once

#include "torque/export/exporter.h"

status_t solids_write(exporter_t *exporter);
