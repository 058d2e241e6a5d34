#include "c64/analysis/rehearsal.h"

#include <string.h>

enum {
    REHEARSAL_MAX_STEPS = 8192,
    ECHO_MAX_STEPS = 64, // a skip that still makes a difference after so many is given up
};

typedef struct {
    heat_grid_t heat; // before the step, with its source and heaters
    const trace_step_t *truth;
    bool idle; // a change of ramp takes the kernel's place
} rehearsed_step_t;

typedef struct {
    uint8_t *heat, old;
} heat_change_t;

struct rehearsal {
    arena_t *arena;
    const fire_t *fire;
    const heat_bounds_t *bounds;
    stencil_offsets_t by_lean[STENCIL_LEANS];
    uint64_t reads_left[STENCIL_LEANS], reads_right[STENCIL_LEANS]; // all ones, or 0
    uint64_t (*runs)[SCREEN_ROWS];
    uint32_t period;

    // Whole periods, of which the last ends with the heats that it starts with, and a step to hold those.
    ARRAY_OF(rehearsed_step_t) steps;
    ARRAY_OF(heat_change_t) changes; // by the skip that is being tried
};

static void step_row(stencil_offsets_t offsets, const uint8_t *restrict heat, const uint8_t *restrict cooling,
                     uint64_t runs, uint8_t *restrict next) {
    uint8_t computed[SCREEN_COLUMNS];
    for (size_t x = 0; x < SCREEN_COLUMNS; x++)
        computed[x] = stencil_cool(stencil_sum(offsets, heat + x), cooling[x]);
    memcpy(next, heat, SCREEN_COLUMNS);
    for (uint64_t run; runs; runs ^= run) {
        run = cells_first_run(runs);
        const columns_t span = columns_around(run);
        memcpy(next + span.first, computed + span.first, span.end - span.first);
    }
}

static void add_step(rehearsal_t *rehearsal, const trace_step_t *before, const trace_step_t *truth) {
    const fire_t *fire = rehearsal->fire;
    const size_t t = rehearsal->steps.count - 1;
    ARRAY_PUSH(rehearsal->arena, &rehearsal->steps, (rehearsed_step_t){0});
    rehearsed_step_t *step = &rehearsal->steps.items[t];
    step->truth = truth;
    step->idle = before && rehearsal->bounds->cold_at_ramp_changes && !ramps_equal(before->ramp, truth->ramp);
    memcpy(step->heat[fire->area.height], truth->source, HEAT_ROW_BYTES);
    if (truth->marks)
        marks_store(truth->marks, step->heat);
    for (uint32_t y = 0; y < fire->area.height; y++) {
        step_row(rehearsal->by_lean[truth->leans[y]], heat_cell(step->heat, 0, y), fire->cooling[y],
                 step->idle ? 0 : rehearsal->runs[t % rehearsal->period][y], heat_cell(step[1].heat, 0, y));
    }
}

static bool has_settled(const rehearsal_t *rehearsal, const trace_t *trace) {
    const size_t count = rehearsal->steps.count - 1;
    if (count < trace->steps.count || count % rehearsal->period)
        return false;
    const rehearsed_step_t *end = &rehearsal->steps.items[count], *start = end - rehearsal->period;
    heat_grid_t heat;
    memcpy(heat, end->heat, sizeof heat);
    if (start->truth->marks)
        marks_store(start->truth->marks, heat);
    return !trace->fire->settings->repeat ||
           (memcmp(heat, start->heat, trace->fire->area.height * HEAT_ROW_BYTES) == 0 &&
            (count > rehearsal->period || ramps_equal(end[-1].truth->ramp, trace->steps.items[0].ramp)));
}

rehearsal_t *rehearsal_create(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                              uint64_t (*runs)[SCREEN_ROWS]) {
    const stencil_t *stencil = fire_stencil(trace->fire);
    rehearsal_t *rehearsal = ARENA_NEW(arena, rehearsal_t, 1);
    *rehearsal = (rehearsal_t){.arena = arena,
                               .fire = trace->fire,
                               .bounds = bounds,
                               .by_lean = {stencil_offsets(stencil, 0), stencil_offsets(stencil, 1)},
                               .runs = runs,
                               .period = trace->period};
    for (uint32_t lean = 0; lean < STENCIL_LEANS; lean++) {
        rehearsal->reads_left[lean] = stencil_weight(stencil, (uint8_t)lean, -1, 1) ? UINT64_MAX : 0;
        rehearsal->reads_right[lean] = stencil_weight(stencil, (uint8_t)lean, 1, 1) ? UINT64_MAX : 0;
    }
    if (trace->steps.count + trace->period > REHEARSAL_MAX_STEPS)
        return NULL;
    ARRAY_RESERVE(arena, &rehearsal->steps, trace->steps.count + trace->period + 1);
    ARRAY_PUSH(arena, &rehearsal->steps, (rehearsed_step_t){0});
    const trace_step_t *before = NULL, *truth = trace->steps.items, *end = truth + trace->steps.count;
    while (!has_settled(rehearsal, trace)) {
        if (rehearsal->steps.count > REHEARSAL_MAX_STEPS)
            return NULL;
        add_step(rehearsal, before, truth);
        before = truth;
        truth = truth + 1 < end ? truth + 1 : end - trace->period;
    }
    return rehearsal;
}

static bool is_heated(const rehearsed_step_t *step, uint32_t x, uint32_t y) {
    return step->truth && step->truth->marks && step->truth->marks[(size_t)y * GRID_COLUMNS + x];
}

// Takes step t again for some cells of a row. Sets `cells` to those whose heat then differs from before, and
// returns false if one looks wrong.
static bool redo_cells(rehearsal_t *rehearsal, size_t t, uint32_t y, uint64_t runs, uint64_t *cells) {
    rehearsed_step_t *step = &rehearsal->steps.items[t];
    for (uint64_t rest = *cells; rest; rest &= rest - 1) {
        const uint32_t x = (uint32_t)__builtin_ctzll(rest);
        uint8_t heat = *heat_cell(step->heat, x, y), *next = heat_cell(step[1].heat, x, y);
        if (runs >> x & 1) {
            const uint8_t sum =
                stencil_sum(rehearsal->by_lean[step->truth->leans[y]], heat_cell(step->heat, x, y));
            const uint8_t truth = step->truth->sums[y][x];
            if (sum != truth && MAX(sum, truth) > rehearsal->bounds->dark[y][x])
                return false;
            heat = stencil_cool(sum, rehearsal->fire->cooling[y][x]);
        }
        if (heat == *next || is_heated(step + 1, x, y)) {
            *cells ^= (uint64_t)1 << x;
        } else {
            ARRAY_PUSH(rehearsal->arena, &rehearsal->changes, (heat_change_t){next, *next});
            *next = heat;
        }
    }
    return true;
}

// The cells that read any of those below them.
static uint64_t readers(const rehearsal_t *rehearsal, uint8_t lean, uint64_t below) {
    return below | (below << 1 & rehearsal->reads_left[lean]) | (below >> 1 & rehearsal->reads_right[lean]);
}

// Follows a skip through the period that starts at step `start`, until it makes no more difference. That must
// be within the period, so that the next one starts as it did.
static bool try_skip(rehearsal_t *rehearsal, size_t start, uint32_t row, uint64_t cells, uint32_t first,
                     uint32_t end) {
    uint64_t differing[SCREEN_ROWS + 1] = {0};
    uint32_t top = row;
    for (uint32_t t = first; t < MIN(end + ECHO_MAX_STEPS, rehearsal->period); t++) {
        const rehearsed_step_t *step = &rehearsal->steps.items[start + t];
        uint64_t any = 0;
        top -= top > 0 && differing[top];
        for (uint32_t y = top; y <= row; y++) {
            const uint64_t skipped = y == row && t < end ? cells : 0, below = differing[y + 1];
            const uint64_t runs = step->idle ? 0 : rehearsal->runs[t][y] & ~skipped;
            differing[y] |= skipped | (readers(rehearsal, step->truth->leans[y], below) & runs);
            if (differing[y] && !redo_cells(rehearsal, start + t, y, runs, &differing[y]))
                return false;
            any |= differing[y];
        }
        if (!any && t + 1 >= end)
            return true;
    }
    return false;
}

// Whether any of the cells is lit before or after any of the steps.
static bool any_shows(const rehearsal_t *rehearsal, uint32_t y, uint64_t cells, uint32_t first,
                      uint32_t end) {
    for (size_t start = 0; start + 1 < rehearsal->steps.count; start += rehearsal->period)
        for (size_t t = start + first - 1; t < start + end; t++)
            for (uint64_t rest = cells; rest; rest &= rest - 1)
                if (display_light_sum(rehearsal->fire, (const uint8_t *)rehearsal->steps.items[t].truth->sums,
                                      (uint32_t)__builtin_ctzll(rest),
                                      y) > rehearsal->bounds->dark[y][__builtin_ctzll(rest)])
                    return true;
    return false;
}

bool rehearsal_skip(rehearsal_t *rehearsal, uint32_t y, uint64_t cells, uint32_t first, uint32_t end) {
    if (any_shows(rehearsal, y, cells, first, end))
        return false;
    rehearsal->changes.count = 0;
    for (size_t start = 0; start + 1 < rehearsal->steps.count; start += rehearsal->period) {
        if (!try_skip(rehearsal, start, y, cells, first, end)) {
            for (size_t i = rehearsal->changes.count; i-- > 0;)
                *rehearsal->changes.items[i].heat = rehearsal->changes.items[i].old;
            return false;
        }
    }
    for (uint32_t t = first; t < end; t++)
        rehearsal->runs[t][y] &= ~cells;
    return true;
}
