// Colours, and the ways in which a sprite blends with what lies behind it.
#pragma once

#include <stdbool.h>

typedef struct {
    float r, g, b, a;
} rgba_t;

// With S = colour x texel rgb, a = their alphas multiplied and D what lies behind, these give
// Sa + D(1-a), Sa + D, S + D(1-a) and D(1-S).
typedef enum { BLEND_ALPHA, BLEND_ADD, BLEND_PREMULTIPLIED, BLEND_SUBTRACT, BLEND_COUNT } blend_t;

// These blends do not multiply the colour by alpha, so a fade has to dim the colour too.
static inline bool blend_ignores_alpha(blend_t blend) {
    return blend == BLEND_PREMULTIPLIED || blend == BLEND_SUBTRACT;
}

// These blends hide what lies behind by their alpha.
static inline bool blend_covers(blend_t blend) {
    return blend == BLEND_ALPHA || blend == BLEND_PREMULTIPLIED;
}
