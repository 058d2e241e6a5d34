// What becomes of materials and of the film, of which the engine's particles have neither.
#pragma once

#include "torque/export/exporter.h"

void material_note_limitations(exporter_t *exporter);
