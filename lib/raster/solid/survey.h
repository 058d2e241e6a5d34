// What a body shows in a tile, before it is lit. Where faces share a pixel, it has their mean by cover, so
// no seam shows between them.
#pragma once

#include "raster/solid/frame.h"

// A run is SOLID_RUN pixels of a row, from a multiple of that.
enum { BATCH = SOLID_TILE_WIDTH, BATCH_RUNS = BATCH / SOLID_RUN, TILE_RUNS = SOLID_TILE_PIXELS / SOLID_RUN };

// What stands for 1 in a batch's integers.
enum { SURVEY_ONE = 1 << 12 };

// The survey's last run is repeated to fill its batch.
typedef struct {
    uint16_t starts[BATCH_RUNS]; // of the runs, in the tile
    int16_t cover[BATCH];
    int16_t normal[3][BATCH];
    int16_t tone[BATCH], glow[BATCH]; // multiply the reflected and the emissive colour
    float depth[BATCH];
} survey_batch_t;

typedef struct {
    uint32_t runs;
    survey_batch_t batches[TILE_RUNS / BATCH_RUNS];
} body_survey_t;

// Returns how many of the survey's bytes are in use. It depends on neither of the solid's colours, but for
// whether it glows.
size_t survey_body(const solid_frame_t *frame, const body_t *body, pixel_rect_t tile, body_survey_t *survey);

typedef float run_t __attribute__((vector_size(SOLID_RUN * sizeof(float)), aligned(1), may_alias));

// A run of floats or of pixels. Unlike memcpy this makes one store, which a vector load need not wait for.
static inline void copy_run(void *to, const void *from) {
    *(run_t *)to = *(const run_t *)from;
}

// Where a tile's pixels look: the places at which they are a depth of 1 away, or any in an orthographic view.
typedef struct {
    float left, up; // of the first, in pixels from the middle of the image
    float scale;
} tile_aim_t;

static inline tile_aim_t aim_tile(const camera_view_t *view, pixel_rect_t tile) {
    return (tile_aim_t){(float)tile.left + 0.5F - (float)view->width / 2,
                        (float)view->height / 2 - (float)tile.top - 0.5F, (float)(1 / view->scale)};
}

static inline void aim_run(tile_aim_t aim, uint32_t start, float *restrict x, float *restrict y) {
    const int32_t column = (int32_t)(start % SOLID_TILE_WIDTH), row = (int32_t)(start / SOLID_TILE_WIDTH);
    for (int32_t i = 0; i < SOLID_RUN; i++) {
        x[i] = (aim.left + (float)(column + i)) * aim.scale;
        y[i] = (aim.up - (float)row) * aim.scale;
    }
}
