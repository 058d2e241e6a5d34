// A sprite of few pixels has no room for holes, and the noise that would cut them is averaged with that of
// its clear texels, so it would burn away far too early. It fades instead, by as much as it would have lost.
#pragma once

#include "particles/scene/settings.h"

typedef struct {
    float cut;   // the erosion that is still drawn as holes
    float faded; // the share of the rest that is gone
} erosion_t;

// `age` is a share of its life, and `side` is in pixels.
erosion_t erosion_at(const look_settings_t *look, double age, float side);
