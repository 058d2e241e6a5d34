// A preset's glows as afxBillboardData.
#pragma once

#include "torque/export/exporter.h"

// Writes the afxBillboardData, and sets the wrapper's fields that belong to it.
status_t export_glow(exporter_t *exporter, const instance_t *instance, const char *stem,
                     block_builder_t *wrapper);
