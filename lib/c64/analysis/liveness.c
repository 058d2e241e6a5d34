// A cell that is lit needs its exact sum. A dark one only has to stay dark and to be near enough for the
// cells that read it, and what it can spare is shared out among its own inputs. So going back through the
// trace gives each heat a range that it must lie in. A cell need not run on a step when whatever it may be
// holding lies in that range: 0 if it never runs, and up to the heat of a dark cell if it once did.
#include "c64/analysis/liveness.h"

#include <string.h>

enum { PADDED = 1 + BURN_COLUMNS + 1 };

// The range of each heat after some step. Cell x, y is at [y][1 + x], and the source is the last row.
typedef struct {
    uint8_t low[SCREEN_ROWS + 1][PADDED], high[SCREEN_ROWS + 1][PADDED];
} ranges_t;

typedef struct {
    const trace_t *trace;
    bool rests; // the kernel is left out of a step that changes the ramp
    uint8_t cooling[SCREEN_ROWS][BURN_COLUMNS];
    uint8_t dark[SCREEN_ROWS][BURN_COLUMNS]; // 255 where the look does not matter
    uint8_t held[SCREEN_ROWS + 1][PADDED];   // the most that a cell holds while it is passed over
    uint64_t (*steps)[SCREEN_ROWS];
} study_t;

// How far each sum of a row may be off.
typedef struct {
    uint8_t under[BURN_COLUMNS], over[BURN_COLUMNS];
} slack_t;

static inline uint8_t less(uint8_t a, uint8_t b) {
    return (uint8_t)(MAX(a, b) - b);
}

static inline uint8_t lower(uint8_t a, uint8_t b) {
    return MIN(a, b);
}

// Returns the cells of the row that must run.
static uint64_t find_slack(const study_t *study, uint32_t y, const uint8_t *restrict sums,
                           const uint8_t *restrict before, const ranges_t *after, slack_t *restrict slack) {
    uint8_t runs[BURN_COLUMNS];
    for (size_t x = 0; x < BURN_COLUMNS; x++) {
        const uint8_t low = after->low[y][1 + x], high = after->high[y][1 + x];
        const uint8_t dark = study->dark[y][x], cooling = study->cooling[y][x], held = study->held[y][1 + x];
        const uint8_t if_dark = sums[x] > dark ? 0 : UINT8_MAX;
        const uint8_t least = (uint8_t)(4 * low + cooling) & (low > 0 ? UINT8_MAX : 0);
        const uint8_t most = (uint8_t)(4 * high + 3 + cooling) | (high < held ? 0 : UINT8_MAX);
        slack->under[x] = less(sums[x], least) & if_dark;
        slack->over[x] = less(lower(most, dark), sums[x]);
        runs[x] = (uint8_t)((sums[x] > dark) | (before[x] > dark) | (low > 0) | (high < held));
    }
    uint64_t bits = 0;
    for (size_t x = 0; x < SCREEN_COLUMNS; x += 8) {
        // The multiplication gathers the low bit of each byte into the top one.
        uint64_t bytes = 0;
        for (size_t i = 0; i < 8; i++)
            bytes |= (uint64_t)runs[x + i] << 8 * i;
        bits |= bytes * 0x0102040810204080U >> 56 << x;
    }
    return bits;
}

// Gives one input of each sum all the slack that it can use. One that counts twice must be the last.
static inline void share_slack(slack_t *restrict slack, const uint8_t *restrict heat,
                               const uint8_t *restrict held, uint8_t *restrict low, uint8_t *restrict high,
                               bool doubled) {
    for (size_t x = 0; x < BURN_COLUMNS; x++) {
        const uint8_t under = lower(doubled ? slack->under[x] / 2 : slack->under[x], less(heat[x], low[x]));
        const uint8_t over =
            lower(doubled ? slack->over[x] / 2 : slack->over[x], less(lower(held[x], high[x]), heat[x]));
        const uint8_t least = (uint8_t)(heat[x] - under);
        slack->under[x] = (uint8_t)(slack->under[x] - under);
        slack->over[x] = (uint8_t)(slack->over[x] - over);
        low[x] = MAX(low[x], least);
        high[x] = lower(high[x], (uint8_t)(heat[x] + over));
    }
}

static void cool_row(const uint8_t *restrict sums, const uint8_t *restrict cooling, uint8_t *restrict heat) {
    for (size_t x = 0; x < BURN_COLUMNS; x++)
        heat[x] = fire_cool(sums[x], cooling[x]);
}

static void open_ranges(ranges_t *ranges) {
    memset(ranges->low, 0, sizeof ranges->low);
    memset(ranges->high, UINT8_MAX, sizeof ranges->high);
}

static bool changes_ramp(const trace_t *trace, size_t t) {
    const size_t before = t > 0 ? t - 1 : trace->fire->settings->repeat ? trace->steps.count - 1 : 0;
    return !ramps_equal(trace->steps.items[before].ramp, trace->steps.items[t].ramp);
}

// Turns the ranges after step t into those before it.
static void step_back(const study_t *study, size_t t, ranges_t *ranges) {
    if (study->rests && changes_ramp(study->trace, t))
        return;
    static const trace_step_t cold;
    const fire_t *fire = study->trace->fire;
    const trace_step_t *step = &study->trace->steps.items[t], *before = t > 0 ? step - 1 : &cold;
    uint8_t heat[SCREEN_ROWS + 1][PADDED] = {0};
    for (uint32_t y = 0; y < fire->area.height; y++)
        cool_row(before->sums[y], study->cooling[y], &heat[y][1]);
    memcpy(heat[fire->area.height], step->source, PADDED);

    const ranges_t after = *ranges;
    open_ranges(ranges);
#define SHARE(slack, row, at, doubled)                                                                       \
    share_slack(slack, &heat[row][at], &study->held[row][at], &ranges->low[row][at], &ranges->high[row][at], \
                doubled)
    // No heat can stray further than all of a reader's slack. Knowing that first, others waste none on it.
    slack_t slacks[SCREEN_ROWS];
    for (uint32_t y = 0; y < fire->area.height; y++) {
        study->steps[t % study->trace->period][y] |=
            find_slack(study, y, step->sums[y], before->sums[y], &after, &slacks[y]);
        slack_t all = slacks[y];
        SHARE(&all, y, 1, false);
        all = slacks[y];
        SHARE(&all, y + 1, 1, fire->wave_length > 0);
    }
    for (uint32_t y = 0; y < fire->area.height; y++) {
        // The cell's own heat comes first: that is what lets it stop running.
        SHARE(&slacks[y], y, 1, false);
        SHARE(&slacks[y], y + 1, 2 * step->leans[y], false);
        if (fire->wave_length) {
            SHARE(&slacks[y], y + 1, 1, true);
        } else {
            SHARE(&slacks[y], y + 1, 2, false);
            SHARE(&slacks[y], y + 1, 1, false);
        }
    }
#undef SHARE
}

// Returns whether `ranges` got narrower.
static bool narrow_ranges(ranges_t *ranges, const ranges_t *other, const study_t *study) {
    bool narrowed = false;
    for (uint32_t y = 0; y < study->trace->fire->area.height; y++) {
        for (uint32_t x = 0; x < PADDED; x++) {
            narrowed |= other->low[y][x] > ranges->low[y][x] ||
                        other->high[y][x] < MIN(ranges->high[y][x], study->held[y][x]);
            ranges->low[y][x] = MAX(ranges->low[y][x], other->low[y][x]);
            ranges->high[y][x] = MIN(ranges->high[y][x], other->high[y][x]);
        }
    }
    return narrowed;
}

static void study_trace(const study_t *study) {
    const trace_t *trace = study->trace;
    const size_t last_pass = trace->steps.count - trace->period;
    ranges_t at_end, ranges;
    open_ranges(&at_end);
    // The last pass follows itself, so it must end within the ranges that its own start needs.
    do {
        ranges = at_end;
        for (size_t t = trace->steps.count; t-- > last_pass;)
            step_back(study, t, &ranges);
    } while (trace->fire->settings->repeat && narrow_ranges(&at_end, &ranges, study));
    for (size_t t = last_pass; t-- > 0;)
        step_back(study, t, &ranges);
}

static void find_rows(const fire_t *fire, liveness_t *needs) {
    columns_t span = {(uint8_t)fire->area.width, 0};
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++)
            if (needs->cells[y][x])
                span = (columns_t){(uint8_t)MIN(span.first, x), (uint8_t)MAX(span.end, x + 1)};
        if (span.end > 0)
            needs->rows[y] = span;
        else
            needs->top++;
    }
}

static bool is_read(const liveness_t *needs, const fire_t *fire, uint32_t x, uint32_t y) {
    for (uint32_t above = x > 0 ? x - 1 : 0; y > 0 && above <= x + 1 && above < fire->area.width; above++)
        if (needs->cells[y - 1][above])
            return true;
    return false;
}

// Every cell that shows, and every one that is ever warm below one that is needed.
static liveness_t *liveness_by_reach(arena_t *arena, const fire_t *fire, const heat_bounds_t *proof) {
    liveness_t *needs = ARENA_NEW(arena, liveness_t, 1);
    for (uint32_t y = 0; y < fire->area.height; y++)
        for (uint32_t x = 0; x < fire->area.width; x++)
            needs->cells[y][x] =
                bounds_shows(proof, fire, x, y) ||
                (fire_cool(proof->hottest[y][x], fire->cooling[y][x]) > 0 && is_read(needs, fire, x, y));
    find_rows(fire, needs);
    return needs;
}

static liveness_t *liveness_by_trace(arena_t *arena, const trace_t *trace, const heat_bounds_t *proof,
                                     bool may_pass) {
    const fire_t *fire = trace->fire;
    const liveness_t *reach = liveness_by_reach(arena, fire, proof);
    liveness_t *needs = ARENA_NEW(arena, liveness_t, 1);
    needs->steps = arena_alloc(arena, trace->period, sizeof *needs->steps);
    study_t study = {.trace = trace, .rests = proof->changes_cold, .steps = needs->steps};
    memset(study.dark, UINT8_MAX, sizeof study.dark);
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            study.cooling[y][x] = fire->cooling[y][x];
            // A masked cell may only be passed over while it is as cool as any other would be.
            if (may_pass ? reach->cells[y][x] : !fire->masked[y][x])
                study.dark[y][x] = proof->dark[y][x];
            if (may_pass && reach->cells[y][x])
                study.held[y][1 + x] = fire_cool(proof->dark[y][x], fire->cooling[y][x]);
        }
    }
    study_trace(&study);

    for (uint32_t y = 0; y < fire->area.height; y++) {
        uint64_t ever = 0;
        for (uint32_t t = 0; t < trace->period; t++)
            ever |= needs->steps[t][y];
        for (uint32_t x = 0; x < fire->area.width; x++)
            needs->cells[y][x] = ever >> x & 1;
    }
    find_rows(fire, needs);
    return needs;
}

const liveness_t *liveness_all(arena_t *arena, const fire_t *fire) {
    liveness_t *needs = ARENA_NEW(arena, liveness_t, 1);
    memset(needs->cells, true, sizeof needs->cells);
    find_rows(fire, needs);
    return needs;
}

const liveness_t *liveness_fixed(arena_t *arena, const fire_t *fire, const trace_t *trace,
                                 const heat_bounds_t *proof) {
    return trace->period ? liveness_by_trace(arena, trace, proof, false)
                         : liveness_by_reach(arena, fire, proof);
}

const liveness_t *liveness_by_step(arena_t *arena, const trace_t *trace, const heat_bounds_t *proof) {
    return liveness_by_trace(arena, trace, proof, true);
}
