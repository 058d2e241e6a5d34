// Warnings of what the engine cannot do as the preset asks. Each is given once, with the keys that it applies
// to.
#pragma once

#include "torque/export/exporter.h"

typedef struct limitation {
    const char *text;
    ARRAY_OF(place_t) places;
} limitation_t;

// If `applies`, notes that the engine departs from the preset at a key of `origin`, or at all of it when
// `key` is NULL.
void limitation_note(exporter_t *exporter, bool applies, const origin_t *origin, const char *key,
                     const char *text);
void limitations_warn(const exporter_t *exporter);
