// A texture as the kernels read it: area-averaged levels, each about 1/sqrt(2) the side of the last, so
// that a growing sprite does not pop from one to the next.
#pragma once

#include "graphics/texel_rect.h"
#include "image/image.h"
#include "raster/sprite/roughness.h"
#include "raster/sprite/sprite.h"

enum { MIP_MAX_SIDE = 2048, MIP_MAX_STEPS = 24, MIP_MAX_PLANES = 4 };

// A sprite is drawn from the largest level with no more texels to a pixel than this. A block of pixels
// then spans under 9 texels at any angle, which the layouts rely on.
#define MIP_MAX_DENSITY 1.17F

// Each layout repeats the last column and row, so that no read needs a test.
typedef enum {
    // For kernels that load texels a pixel at a time. Columns of entries, each holding every plane
    // of a texel and of its right neighbour: one load has all that a bilinear sample needs.
    LAYOUT_PAIRS,
    // For kernels that look texels up in registers. Each plane is cut into overlapping upright strips, so
    // that all of a block's texels lie in a few consecutive rows of one strip.
    LAYOUT_STRIPS,
} mip_layout_t;

// A grey texture's entries are half as long, so that more of it stays in the cache.
enum { PAIR_BYTES = 2 * MIP_MAX_PLANES, GREY_PAIR_BYTES = 4 };
enum { STRIP_WIDTH = 16, STRIP_STEP = 6, MIP_PADDING = 12 };

// The fraction bits of a position in a level, in texels from the centre of the first.
enum { TEXEL_SHIFT = 11, TEXEL_ONE = 1 << TEXEL_SHIFT };

// A level is tiny if all its rows but one take less than TINY_BYTES, which any kernel can look up in
// registers.
enum { TINY_BYTES = 32, TINY_MAX_WIDTH = 16 };

typedef struct {
    uint8_t planes[MIP_MAX_PLANES][2 * TINY_BYTES]; // row after row
    // Each in both halves of its word: the width, and the last positions.
    int32_t width, last[2];
} tiny_level_t;

// A level with few different rows is the sum of a few terms, each of which is one of those rows times a
// column that says where it lies. So it can be sampled along each axis apart.
enum { SEPARATED_MAX_SIDE = 8, SEPARATED_ONE = 128 };

// The numbers of terms that the kernels have loops for. Any that a level does not need are 0.
enum { MIRRORED_TERMS = 3, FEW_TERMS = 4, SEPARATED_MAX_TERMS = 6 };

typedef struct {
    uint8_t terms[MIP_MAX_PLANES][SEPARATED_MAX_TERMS][2 * SEPARATED_MAX_SIDE]; // the row, then the column
    int32_t last; // the last position across, and above it the last one down
} separated_level_t;

// What make_quads needs to know of a level, as four words that it loads at once.
typedef struct {
    float columns, rows;
    int16_t weighs, covers; // -1 or 0: whether alpha dims the light, and whether it hides what is behind
    int16_t is_tiny;        // the same
    int16_t terms;          // if it is separated, or else 0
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
    uint32_t pair_bytes;
    roughness_t roughness;
    const uint8_t *gaps[2];   // from gaps_map, and of a second cell that is mixed in. The first may be NULL
    const tiny_level_t *tiny; // NULL unless it is
    const separated_level_t *separated; // NULL if it is too large, or takes too many terms
} mip_level_t;

// The sizes of a texture's levels along one axis.
typedef struct {
    float largest;        // the side of the largest level
    const uint8_t *steps; // steps[n] is how many levels down the first with at most n texels is
    uint32_t sides[MIP_MAX_STEPS];
} mip_chain_t;

typedef struct mip_builder mip_builder_t;

// A level is built when a sprite first needs it. Most never are, above all in a large atlas.
struct raster_texture {
    mip_chain_t across, down;
    size_t stride;
    const mip_level_t *_Atomic *levels; // by steps down x stride + steps across
    mip_builder_t *builder;
};

// A sheet's planes are kept as they are. It is clear where the first `shown` of them are 0.
typedef struct {
    uint32_t planes, shown; // no planes for an ordinary image
} sheet_use_t;

// As raster_texture_create, for a kernel that reads this layout.
const raster_texture_t *mip_texture_create(arena_t *arena, mip_layout_t layout, const image_t *image,
                                           texel_rect_t cell, blend_t blend, sheet_use_t use);

static inline uint32_t mip_next_side(uint32_t side) {
    return (side * 5 + 3) / 7;
}

typedef struct {
    uint32_t across, down;
} mip_steps_t;

// A large level keeps the cell's shape, so any other shape shares the next smaller one that does.
mip_steps_t mip_shared_steps(const raster_texture_t *texture, uint32_t across, uint32_t down);

// The most memory that a level takes, in any layout.
size_t mip_level_bytes(const raster_texture_t *texture, mip_steps_t steps);

// Any thread may call this.
const mip_level_t *mip_build_level(const raster_texture_t *texture, uint32_t across, uint32_t down);

static inline uint32_t mip_step(const mip_chain_t *chain, float side) {
    const float wanted = side * MIP_MAX_DENSITY;
    return chain->steps[(int32_t)MIN(wanted, chain->largest)];
}

// The side of a sprite that is drawn from a level of at most `max_side` texels.
static inline float mip_largest_sprite(uint32_t max_side) {
    return ((float)max_side + 0.5F) / MIP_MAX_DENSITY;
}

// The sprite's sides are in pixels, and above 0.
static inline const mip_level_t *mip_level(const raster_texture_t *texture, float width, float height) {
    const uint32_t across = mip_step(&texture->across, width), down = mip_step(&texture->down, height);
    const mip_level_t *level = texture->levels[down * texture->stride + across];
    return level ? level : mip_build_level(texture, across, down);
}

static inline uint32_t frame_level_side(const raster_frame_t *frame) {
    return frame->max_level_side ? frame->max_level_side : MIP_MAX_SIDE;
}

// As mip_level, from a level of at most `max_side` texels a side.
const mip_level_t *mip_level_within(const raster_texture_t *texture, float width, float height,
                                    uint32_t max_side);
