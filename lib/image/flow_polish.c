#include "base/clones.h"
#include "image/flow_level.h"

#include <stddef.h>

#define POLISH_STIFFNESS 0.002F

// Polishing leaves a pixel alone whose errors come to less than this.
#define UNSEEN_ERROR (0.75F / 255)

// The nearest value that can be stored.
static inline float stored(float value, float most, float steps) {
    const float place = (value / most + 1) * (steps / 2) + 0.5F;
    return ((float)(int32_t)fminf(fmaxf(place, 0), steps) - steps / 2) * (most * (2 / steps));
}

static inline void round_to_stored(flow_points_t *vectors, float4_t most, float steps) {
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        vectors->x[i] = stored(vectors->x[i], most[0], steps);
        vectors->y[i] = stored(vectors->y[i], most[1], steps);
    }
}

// The weighted sizes of the errors that each of a batch's vectors leaves. Their places are inner pixels.
static inline void weigh_errors(float *restrict totals, const float_frame_t *frames,
                                const flow_points_t *places, const flow_points_t *vectors) {
    flow_taps_t own, behind, ahead;
    aim_taps(&behind, &frames[FLOW_CELL], places, vectors, -0.5F);
    aim_taps(&ahead, &frames[FLOW_CELL], places, vectors, 0.5F);
    aim_taps(&own, &frames[FLOW_CELL], places, vectors, 0);
    flow_colors_t squares[ERROR_COUNT];
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        sloped_sample_t errors[ERROR_COUNT];
        find_errors(errors, frames, (size_t)own.at[i], &behind, &ahead, i);
#pragma GCC unroll 3
        for (size_t kind = 0; kind < ERROR_COUNT; kind++)
            squares[kind].pixels[i] = errors[kind].value * errors[kind].value;
        totals[i] = 0;
    }
    for (size_t kind = 0; kind < ERROR_COUNT; kind++)
        for (size_t i = 0; i < FLOW_BATCH; i++)
            totals[i] += error_weights[kind] * sqrtf(total_of(&squares[kind], i));
}

// The best of a pixel's own vector, which leaves `error`, and of some that lie `nudge` from it or near its
// neighbours'.
static inline float4_t best_trial(const flow_desc_t *level, float4_t place, float4_t own, float error,
                                  float4_t mean, float4_t nudge, float4_t most) {
    flow_points_t places,
        trials = {{mean[0], own[0], 0, own[0] + nudge[0], own[0] - nudge[0], own[0], own[0], 0},
                  {mean[1], 0, own[1], own[1], own[1], own[1] + nudge[1], own[1] - nudge[1], 0}};
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        places.x[i] = place[0];
        places.y[i] = place[1];
    }
    round_to_stored(&trials, most, level->steps);
    flow_floats_t costs;
    weigh_errors(costs, level->frames, &places, &trials);
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        const float off_x = trials.x[i] - mean[0], off_y = trials.y[i] - mean[1];
        costs[i] += POLISH_STIFFNESS * (off_x * off_x + off_y * off_y);
    }
    float least = error + POLISH_STIFFNESS * float4_total((own - mean) * (own - mean));
    size_t best = FLOW_BATCH;
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        best = costs[i] < least ? i : best;
        least = MIN(costs[i], least);
    }
    return best < FLOW_BATCH ? (float4_t){trials.x[best], trials.y[best]} : own;
}

CLONED void flow_polish(const float_frame_t *flow, const flow_desc_t *level, float step) {
    const ptrdiff_t width = flow->width;
    const float4_t most = {level->limit * (float)flow->width, level->limit * (float)flow->height},
                   nudge = {MAX(step, 2 * most[0] / level->steps), MAX(step, 2 * most[1] / level->steps)};
    for (uint32_t y = 1; y + 1 < flow->height; y++)
        for (uint32_t first = 1; first + 1 < flow->width; first += FLOW_BATCH) {
            float4_t *pixel = &flow->pixels[y * width + first];
            const uint32_t count = MIN(flow->width - 1 - first, FLOW_BATCH);
            flow_points_t places, owns;
            for (uint32_t i = 0; i < FLOW_BATCH; i++) {
                const uint32_t x = MIN(i, count - 1);
                places.x[i] = (float)(first + x);
                places.y[i] = (float)y;
                owns.x[i] = pixel[x][0];
                owns.y[i] = pixel[x][1];
            }
            round_to_stored(&owns, most, level->steps);
            flow_floats_t errors;
            weigh_errors(errors, level->frames, &places, &owns);
            for (uint32_t i = 0; i < count; i++, pixel++) {
                *pixel = (float4_t){owns.x[i], owns.y[i]};
                if (errors[i] >= UNSEEN_ERROR)
                    *pixel =
                        best_trial(level, (float4_t){places.x[i], places.y[i]}, *pixel, errors[i],
                                   (pixel[-1] + pixel[1] + pixel[-width] + pixel[width]) / 4, nudge, most);
            }
        }
}
