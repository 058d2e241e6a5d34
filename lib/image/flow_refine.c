// Each warp makes the errors linear about the present vectors, and red-black over-relaxation solves for
// better ones.
#include "base/clones.h"
#include "image/flow_level.h"

#include <stddef.h>
#include <string.h>

// An error below this counts by its square.
#define SMALL_ERROR 0.03F

// Holds a step back where the slope that it was worked out from may not last.
#define DAMPING 0.05F
#define OVER_RELAXATION 1.6F

enum { SWEEPS = 4 };

// A pixel's best vector is fixed + by s, where s is the sum of its four neighbours' and `by` is symmetric.
enum { FIXED_X, FIXED_Y, BY_XX, BY_XY, BY_YY, RULE_TERMS };

// A level's vectors and rules, in rows that are whole batches long, with room for a column on either side.
typedef struct {
    const flow_desc_t *level;
    size_t width, height, stride;
    float stiffness;
    float *x, *y, *rules[RULE_TERMS];
    bool *is_empty; // by pixel: in both cells, as are the three to its right and below
} flow_solver_t;

// The normal equations of a step.
enum { SUM_XX, SUM_XY, SUM_YY, SUM_X, SUM_Y, NORMAL_SUMS };

static inline void sum_errors(flow_floats_t *restrict sums, const float_frame_t *frames, const size_t *at,
                              const flow_taps_t *behind, const flow_taps_t *ahead) {
    sloped_sample_t errors[FLOW_BATCH][ERROR_COUNT];
    flow_colors_t squares[ERROR_COUNT], channel_sums[NORMAL_SUMS];
    flow_floats_t weights[ERROR_COUNT];
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        find_errors(errors[i], frames, at[i], behind, ahead, i);
#pragma GCC unroll 3
        for (size_t kind = 0; kind < ERROR_COUNT; kind++)
            squares[kind].pixels[i] = errors[i][kind].value * errors[i][kind].value;
    }
    for (size_t kind = 0; kind < ERROR_COUNT; kind++)
        for (size_t i = 0; i < FLOW_BATCH; i++)
            weights[kind][i] =
                error_weights[kind] / sqrtf(total_of(&squares[kind], i) + SMALL_ERROR * SMALL_ERROR);
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        float4_t own[NORMAL_SUMS] = {0};
#pragma GCC unroll 3
        for (size_t kind = 0; kind < ERROR_COUNT; kind++) {
            const sloped_sample_t error = errors[i][kind];
            const float4_t x = error.across * weights[kind][i], y = error.down * weights[kind][i];
            own[SUM_XX] += x * error.across;
            own[SUM_XY] += x * error.down;
            own[SUM_YY] += y * error.down;
            own[SUM_X] -= x * error.value;
            own[SUM_Y] -= y * error.value;
        }
#pragma GCC unroll 5
        for (size_t sum = 0; sum < NORMAL_SUMS; sum++)
            channel_sums[sum].pixels[i] = own[sum];
    }
    for (size_t sum = 0; sum < NORMAL_SUMS; sum++)
        for (size_t i = 0; i < FLOW_BATCH; i++)
            sums[sum][i] = total_of(&channel_sums[sum], i);
}

static inline void find_rules(const flow_solver_t *solver, size_t first, size_t row) {
    const float_frame_t *frames = solver->level->frames;
    const size_t start = row * solver->stride + first;
    flow_points_t places, vectors;
    memcpy(vectors.x, solver->x + start, sizeof vectors.x);
    memcpy(vectors.y, solver->y + start, sizeof vectors.y);
    for (int32_t i = 0; i < FLOW_BATCH; i++) {
        places.x[i] = (float)((int32_t)first + i);
        places.y[i] = (float)row;
    }
    flow_taps_t behind, ahead;
    aim_taps(&behind, &frames[FLOW_CELL], &places, &vectors, -0.5F);
    aim_taps(&ahead, &frames[FLOW_CELL], &places, &vectors, 0.5F);
    size_t at[FLOW_BATCH];
    bool is_flat = true;
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        at[i] = row * solver->width + MIN(first + i, solver->width - 1);
        is_flat &= solver->is_empty[behind.at[i]] & solver->is_empty[ahead.at[i]];
    }
    flow_floats_t sums[NORMAL_SUMS] = {0}, rules[RULE_TERMS];
    if (!is_flat)
        sum_errors(sums, frames, at, &behind, &ahead);
    const float stiffness = solver->stiffness;
    for (size_t i = 0; i < FLOW_BATCH; i++) {
        const float damping = DAMPING * (sums[SUM_XX][i] + sums[SUM_YY][i]);
        const float xx = sums[SUM_XX][i] + damping, xy = sums[SUM_XY][i], yy = sums[SUM_YY][i] + damping;
        const float x = sums[SUM_X][i] + xx * vectors.x[i] + xy * vectors.y[i],
                    y = sums[SUM_Y][i] + xy * vectors.x[i] + yy * vectors.y[i];
        const float held_xx = xx + 4 * stiffness, held_yy = yy + 4 * stiffness;
        const float inverse = 1 / (held_xx * held_yy - xy * xy);
        rules[FIXED_X][i] = (held_yy * x - xy * y) * inverse;
        rules[FIXED_Y][i] = (held_xx * y - xy * x) * inverse;
        rules[BY_XX][i] = held_yy * inverse * stiffness;
        rules[BY_XY][i] = -xy * inverse * stiffness;
        rules[BY_YY][i] = held_xx * inverse * stiffness;
    }
#pragma GCC unroll 5
    for (size_t term = 0; term < RULE_TERMS; term++)
        memcpy(solver->rules[term] + start, rules[term], sizeof rules[term]);
}

// Of each pixel of a row. Past an edge, that edge repeats.
static inline void sum_neighbours(float *restrict sums, const flow_solver_t *solver, float *plane, size_t y) {
    float *row = plane + y * solver->stride;
    const float *above = y > 0 ? row - solver->stride : row,
                *below = y + 1 < solver->height ? row + solver->stride : row;
    row[-1] = row[0];
    row[solver->width] = row[solver->width - 1];
    for (ptrdiff_t x = 0; x < (ptrdiff_t)solver->width; x++)
        sums[x] = above[x] + below[x] + row[x - 1] + row[x + 1];
}

// Moves one member of the vectors of a row, in every second column. `sums` are those of x, and then of y.
static inline void move_row(float *restrict members, const flow_solver_t *solver, size_t y, uint32_t axis,
                            const float *sums, uint32_t parity) {
    const uint32_t width = (uint32_t)solver->width;
    const size_t start = y * solver->stride;
    const float *fixed = solver->rules[FIXED_X + axis] + start, *by_x = solver->rules[BY_XX + axis] + start,
                *by_y = solver->rules[BY_XY + axis] + start, *sum_y = sums + width;
    const float most = solver->level->limit * (float)(axis ? solver->height : width);
    for (uint32_t x = 0; x < width; x++) {
        const float best = fixed[x] + by_x[x] * sums[x] + by_y[x] * sum_y[x];
        const float share = (float)(int32_t)((x + parity + 1) % 2) * OVER_RELAXATION;
        members[x] = fminf(fmaxf(members[x] + (best - members[x]) * share, -most), most);
    }
}

// Moves the black or the white squares of a chessboard, none of which waits for another.
static void relax(const flow_solver_t *solver, uint32_t parity, float *sums) {
    for (uint32_t y = 0; y < solver->height; y++) {
        sum_neighbours(sums, solver, solver->x, y);
        sum_neighbours(sums + solver->width, solver, solver->y, y);
        move_row(solver->x + y * solver->stride, solver, y, 0, sums, y + parity);
        move_row(solver->y + y * solver->stride, solver, y, 1, sums, y + parity);
    }
}

static bool *find_empty(arena_t *arena, const float_frame_t *frames) {
    const size_t count = float_frame_count(frames + FLOW_CELL), width = frames[FLOW_CELL].width;
    bool *is_empty = ARENA_NEW(arena, bool, count);
    for (size_t at = 0; at < count; at++)
        is_empty[at] = float4_total(frames[FLOW_CELL].pixels[at] + frames[FLOW_NEXT].pixels[at]) == 0;
    for (size_t at = 0; at + width + 1 < count; at++)
        is_empty[at] &= is_empty[at + 1] & is_empty[at + width] & is_empty[at + width + 1];
    return is_empty;
}

static float *create_plane(arena_t *arena, const flow_solver_t *solver) {
    return (float *)arena_alloc_aligned(arena, FLOW_BATCH + solver->stride * solver->height, sizeof(float)) +
           FLOW_BATCH;
}

CLONED void flow_refine(arena_t *scratch, const float_frame_t *flow, const flow_desc_t *level,
                        float stiffness, uint32_t warps) {
    flow_solver_t solver = {level,        flow->width,
                            flow->height, DIVIDE_UP(flow->width + 2, FLOW_BATCH) * FLOW_BATCH,
                            stiffness,    .is_empty = find_empty(scratch, level->frames)};
    const size_t stride = solver.stride;
    solver.x = create_plane(scratch, &solver);
    solver.y = create_plane(scratch, &solver);
    for (size_t term = 0; term < RULE_TERMS; term++)
        solver.rules[term] = create_plane(scratch, &solver);
    float *sums = ARENA_NEW(scratch, float, 2 * stride);
    for (size_t y = 0, at = 0; y < flow->height; y++)
        for (size_t x = 0; x < flow->width; x++, at++) {
            solver.x[y * stride + x] = flow->pixels[at][0];
            solver.y[y * stride + x] = flow->pixels[at][1];
        }
    for (uint32_t warp = 0; warp < warps; warp++) {
        for (size_t y = 0; y < flow->height; y++)
            for (size_t x = 0; x < flow->width; x += FLOW_BATCH)
                find_rules(&solver, x, y);
        for (uint32_t half = 0; half < 2 * SWEEPS; half++)
            relax(&solver, half, sums);
    }
    for (size_t y = 0, at = 0; y < flow->height; y++)
        for (size_t x = 0; x < flow->width; x++, at++)
            flow->pixels[at] = (float4_t){solver.x[y * stride + x], solver.y[y * stride + x]};
}
