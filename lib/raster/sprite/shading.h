// Shading: what a sprite with a material does between reading its texture and blending. Its texture is a
// set of planes, from which its light and cover are worked out for each pixel:
//
//     planes = the two cells, cross-faded; light and cover are then cut by the erosion
//     light  = the texture's light x the sum of the lamps + ramp(its heat) x glow x cover
//     heat   = its light x `heat` if that is above 1, or else its light less 1 - `heat`
#pragma once

#include "graphics/color.h"
#include "graphics/heat_ramp.h"
#include "graphics/planes.h"

enum { SHADING_LAMPS = 3 };

// Distant light. A pixel takes (normal . way + wrap) / (1 + wrap) of it, if that is above 0, and more where
// a lamp behind the sprite shines through it.
typedef struct {
    float x, y, z; // the way to it, at most 1 long: to the texture's right, down it, and towards the eye
    float wrap;
    rgba_t color; // alpha is not used
} sprite_lamp_t;

// The share of a lamp straight behind a sprite that comes through where it is thinnest.
#define LAMP_THROUGH 0.6F

// A normal's z is taken as 1 - NORMAL_DROP x (x^2 + y^2), which saves a square root.
#define NORMAL_DROP 0.75F

// Its colours take the place of the sprite's.
typedef struct {
    plane_set_t planes;
    // The sheets of two cells of one size, in the frame's textures. The cells may share a sheet.
    uint32_t sheets[2][MAX_SHEETS];
    float mix; // the share of the second
    // Noise under `erosion` x (1 + `edge`) - `edge` is gone, and noise `edge` above that is whole.
    float erosion, edge;
    float faded;                        // the share of its light and cover that is taken evenly
    rgba_t color;                       // multiplies the light of a texture without normals
    sprite_lamp_t lamps[SHADING_LAMPS]; // light one with normals
    const heat_ramp_t *ramp;            // or NULL. It needs a grey texture, and halves the rest's contrast
    float heat;                         // up to HEAT_MAX_GAIN
    rgba_t glow;
} sprite_shading_t;
