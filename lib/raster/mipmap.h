// A texture as the kernels read it: area-averaged levels, each about 1/sqrt(2) the side of the last, so
// that a growing sprite does not pop from one to the next.
#pragma once

#include "raster/raster.h"

enum { MIP_MOST_SIDE = 2048, MIP_MOST_STEPS = 24, MIP_MOST_PLANES = 4 };

// A sprite is drawn from the largest level with no more texels to a pixel than this. A block of pixels
// then spans under 9 texels at any angle, which the layouts rely on.
#define MIP_MOST_DENSITY 1.17F

// Each layout repeats the last column and row, so that no read needs a test.
typedef enum {
    // For kernels that load texels a pixel at a time. Columns of 8-byte entries, each holding every plane
    // of a texel and of its right neighbour: 16 bytes are all that a bilinear sample needs.
    LAYOUT_PAIRS,
    // For kernels that look texels up in registers. Each plane is cut into overlapping upright strips, so
    // that all of a block's texels lie in a few consecutive rows of one strip.
    LAYOUT_STRIPS,
} mip_layout_t;

enum { PAIR_BYTES = 2 * MIP_MOST_PLANES, STRIP_WIDTH = 16, STRIP_STEP = 6, MIP_PADDING = 12 };

// What it takes to make cards, in the form that vectors use.
typedef struct {
    float columns, rows;
    int32_t weighs, covers; // -1 or 0: whether alpha dims the light, and whether it hides what is behind
} mip_traits_t;

typedef struct {
    mip_traits_t traits;
    bool subtracts;
    const uint8_t *texels;
    uint32_t width, height;
    uint32_t rows;        // with the padding
    uint32_t plane_bytes; // of LAYOUT_STRIPS
    // The light is one grey plane, or red, green and blue. The cover is the last: with 2 or 4 planes one
    // of its own, and with 1 the grey. With 3 there is none.
    uint32_t planes;
    bool has_rim; // some texel of its border is not clear
    float radius; // it is clear further than this from the centre, where 1 is half a side
} mip_level_t;

struct raster_texture {
    float width, height;                     // of the largest level
    const uint8_t *column_steps, *row_steps; // by the most texels wanted: the steps down from that level
    // By steps across and steps down. Small levels come in every shape, which keeps thin streaks tapered.
    const mip_level_t *levels[MIP_MOST_STEPS][MIP_MOST_STEPS];
};

// The sprite's sides are in pixels, and above 0.
static inline const mip_level_t *mip_level(const raster_texture_t *texture, float width, float height) {
    const float wanted[] = {width * MIP_MOST_DENSITY, height * MIP_MOST_DENSITY};
    const uint8_t across = texture->column_steps[(int32_t)MIN(wanted[0], texture->width)];
    return texture->levels[across][texture->row_steps[(int32_t)MIN(wanted[1], texture->height)]];
}
