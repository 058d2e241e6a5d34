// The two steps that improve the vectors of one level, and the errors that both lessen. The constants here
// and in the steps were tuned on flames, explosions and smoke, at a quarter and a half of the way between
// cells.
#pragma once

#include "image/flow.h"

#include <math.h>

// Follows the errors' slopes, which are found afresh `warps` times. The level is at least 2 pixels a side.
void flow_refine(arena_t *scratch, const float_frame_t *flow, const flow_desc_t *level, float stiffness,
                 uint32_t warps);

// Slopes mislead near whole pixels, where bilinear filtering turns from sharp to blurred. So this tries a few
// vectors outright for each pixel, some of them `step` away, and keeps the best.
void flow_polish(const float_frame_t *flow, const flow_desc_t *level, float step);

// The weights of three errors: of both cells blended by this cell's vectors, and of this cell alone, on its
// way to the next and from the last. The last two are what count where each cell is pushed by its own
// vectors.
#define BLENDED_WEIGHT 2.0F
#define ONWARD_WEIGHT 0.75F
#define BACKWARD_WEIGHT 0.8F

// Vectors are taken a batch at a time, a member to a column, so that the compiler can vectorise all but the
// reading of pixels.
enum { FLOW_BATCH = 8 };
typedef float flow_floats_t[FLOW_BATCH];

typedef struct {
    flow_floats_t x, y;
} flow_points_t;

// Where a batch samples a frame: the top left pixel of four, and the shares of the others.
typedef struct {
    int32_t at[FLOW_BATCH];
    flow_floats_t across, down;
} flow_taps_t;

// At `share` of each vector from its place. The frame is at least 2 pixels a side.
static inline void aim_taps(flow_taps_t *restrict taps, const float_frame_t *frame,
                            const flow_points_t *places, const flow_points_t *vectors, float share) {
    const int32_t width = (int32_t)frame->width, height = (int32_t)frame->height;
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        const float x = fminf(fmaxf(places->x[i] + vectors->x[i] * share, 0), (float)(width - 1)),
                    y = fminf(fmaxf(places->y[i] + vectors->y[i] * share, 0), (float)(height - 1));
        const int32_t column = MIN((int32_t)x, width - 2), row = MIN((int32_t)y, height - 2);
        taps->at[i] = row * width + column;
        taps->across[i] = x - (float)column;
        taps->down[i] = y - (float)row;
    }
}

typedef struct {
    float4_t value, across, down;
} sloped_sample_t;

static inline sloped_sample_t sample_sloped(const float_frame_t *frame, const flow_taps_t *taps, size_t i) {
    const float across = taps->across[i], down = taps->down[i];
    const float4_t *top = &frame->pixels[taps->at[i]], *bottom = top + frame->width;
    const float4_t top_step = top[1] - top[0], bottom_step = bottom[1] - bottom[0];
    const float4_t upper = top[0] + top_step * across, step = bottom[0] + bottom_step * across - upper;
    return (sloped_sample_t){upper + step * down, top_step + (bottom_step - top_step) * down, step};
}

enum { ERROR_BLENDED, ERROR_ONWARD, ERROR_BACKWARD, ERROR_COUNT };
static const float error_weights[] = {BLENDED_WEIGHT, ONWARD_WEIGHT, BACKWARD_WEIGHT};

// The errors that one of a batch's vectors leaves at a pixel, with how they change with it.
static inline void find_errors(sloped_sample_t errors[ERROR_COUNT], const float_frame_t *frames, size_t at,
                               const flow_taps_t *behind, const flow_taps_t *ahead, size_t i) {
    const sloped_sample_t own = sample_sloped(&frames[FLOW_CELL], behind, i),
                          next = sample_sloped(&frames[FLOW_NEXT], ahead, i);
    const float4_t between = frames[FLOW_BETWEEN].pixels[at];
    errors[ERROR_BLENDED] = (sloped_sample_t){(own.value + next.value) / 2 - between,
                                              (next.across - own.across) / 4, (next.down - own.down) / 4};
    errors[ERROR_ONWARD] = (sloped_sample_t){own.value - between, own.across / -2, own.down / -2};
    errors[ERROR_BACKWARD] = (sloped_sample_t){0};
    if (frames[FLOW_BEFORE].pixels) {
        const sloped_sample_t back = sample_sloped(&frames[FLOW_CELL], ahead, i);
        errors[ERROR_BACKWARD] =
            (sloped_sample_t){back.value - frames[FLOW_BEFORE].pixels[at], back.across / 2, back.down / 2};
    }
}

typedef union {
    float4_t pixels[FLOW_BATCH];
    float channels[4 * FLOW_BATCH];
} flow_colors_t;

static inline float total_of(const flow_colors_t *colors, size_t i) {
    const float *channels = &colors->channels[4 * i];
    return (channels[0] + channels[1]) + (channels[2] + channels[3]);
}
