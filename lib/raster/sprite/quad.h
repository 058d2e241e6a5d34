// A quad is a sprite in the form that the kernels draw. This also sets their grid and fixed-point formats.
#pragma once

#include "raster/sprite/mipmap.h"

// Every kernel works on the same grid of blocks, and skips the same ones. A bit of a uint64_t stands for
// each block of a tile, row by row.
enum {
    TILE_WIDTH = SOLID_TILE_WIDTH,
    TILE_HEIGHT = SOLID_TILE_HEIGHT,
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    BLOCK_WIDTH = 8,
    BLOCK_HEIGHT = 4,
    BLOCK_PIXELS = BLOCK_WIDTH * BLOCK_HEIGHT,
    BLOCKS_ACROSS = TILE_WIDTH / BLOCK_WIDTH,
    BLOCKS_DOWN = TILE_HEIGHT / BLOCK_HEIGHT,
    TILE_BLOCKS = BLOCKS_ACROSS * BLOCKS_DOWN,
};
_Static_assert(BLOCKS_ACROSS == 8 && BLOCKS_DOWN == 8, "a byte of a block mask is a row");

// A coarse block has as many samples as a block, but spans four of them. Its outer samples lie on their outer
// pixels, so it is enlarged without its neighbours and leaves no seam.
enum { COARSE_PARTS = 4, COARSE_BLOCKS = TILE_BLOCKS / COARSE_PARTS, COARSE_ACROSS = BLOCKS_ACROSS / 2 };

// Shares, such as a tint or a transmittance, run from 0 to SHARE_ONE. Light runs to 255 with 7 more bits.
enum { SHARE_ONE = INT16_MAX, LIGHT_SHIFT = 7, LIGHT_ONE = 255 << LIGHT_SHIFT };

// The fraction bits of a distance in pixels from one of a quad's centre lines.
enum { EDGE_SHIFT = 10, EDGE_ONE = 1 << EDGE_SHIFT };

// Anti-aliasing reaches half a pixel past an edge. Both constants include a 256th, to round values that are
// later cut to 7 bits.
enum { EDGE_MARGIN = EDGE_ONE / 2 + EDGE_ONE / 256 };
#define TEXEL_OFFSET (1.0F / 256 - 0.5F)

typedef struct {
    float x, y, cosine, sine, half_width, half_height;
    const mip_level_t *coarse_level; // unless it is NEVER_COARSE
} large_shape_t;

enum { RAMP_TEXEL_U, RAMP_TEXEL_V, RAMP_EDGE_U, RAMP_EDGE_V, RAMP_COUNT };

// At x pixels from `left` and y from `top`, a ramp is origin + x * across + y * down, modulo 2^16.
typedef struct {
    int16_t origins[RAMP_COUNT], across[RAMP_COUNT], down[RAMP_COUNT];
    int16_t reaches[2];  // the distances at which nothing is left
    uint8_t left, right; // columns of pixels in the image, modulo 256; `right` is not included
    uint8_t top, bottom; // the same for rows of the band; `top` is the first of a kernel's vector
} small_shape_t;

// Its first column, from that of a tile which it touches.
static inline int32_t small_left(const small_shape_t *shape, uint32_t tile_x) {
    return (int8_t)(shape->left - tile_x);
}

// The column after its last, but not past the tile.
static inline int32_t small_right(const small_shape_t *shape, uint32_t tile_x) {
    return MIN((int8_t)(shape->right - tile_x), TILE_WIDTH);
}

enum { PATCH_MAX_SAMPLES = 8 };

typedef struct {
    const patch_t *patch;
    float nearest, farthest;         // within the quad's bounds, less how far it shows behind a solid
    uint32_t samples;                // down each pixel: a power of two
    bool is_near;                    // the camera fades some of it
    const mip_level_t *coarse_level; // as a large one's
} patch_shape_t;

// Specks and dots have small shapes, no material, and do not subtract. A speck has a tiny level. A dot is
// upright, and has a separated one. Most are short: they take few terms, and one vector of columns and rows.
enum { QUAD_LARGE, QUAD_SMALL, QUAD_SPECK, QUAD_DOT, QUAD_SHORT_DOT, QUAD_PATCH };

enum { COARSE_ERROR_ONE = 1 << 13, NEVER_COARSE = UINT16_MAX };

// This limit keeps the kernels' fixed point in range.
#define QUAD_MAX_SIDE 1e8F

// kernel/quads.h writes the members up to `level` as sixteen words.
typedef struct {
    union {
        large_shape_t large;
        small_shape_t small;
        patch_shape_t patch;
    };
    int16_t tint[4]; // of the light and of the cover
    float depth;
    float fade_rate;       // shares for each unit of depth in front of a solid
    float glow;            // an upper bound on its additive light, for deciding when a block is hidden
    uint16_t layer;        // an index into the frame's
    uint16_t coarse_error; // the share of it that would be wrong if it were drawn coarsely
    uint16_t left, right;  // columns of blocks in the image, inclusive
    uint8_t top, bottom;   // rows of blocks in the band, inclusive
    uint8_t doublings;     // a tint stops at 1, so brighter light is doubled this many times
    uint8_t form;          // which shape it has: QUAD_LARGE and so on
    const mip_level_t *level;
} sprite_quad_t;

// Or a dot.
static inline bool is_speck(const sprite_quad_t *quad) {
    return quad->form >= QUAD_SPECK && quad->form <= QUAD_SHORT_DOT;
}

static inline bool is_small(const sprite_quad_t *quad) {
    return quad->form == QUAD_SMALL || is_speck(quad);
}
