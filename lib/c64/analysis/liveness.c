// A lit cell must have its exact sum. A dark one only has to stay dark, and to be close enough to its true
// heat for the cells that read it. The error that its sum can bear, its slack, is shared out among the
// heats that it reads. Going backwards through the trace thus gives each heat a range that it must lie in.
// A cell can be skipped on a step if any heat that it may be left holding is in that range: 0 if it never
// runs, or else anything up to the heat of a dark cell. It can also be skipped if it only has to be cool
// enough and already was, which then has to hold a step earlier.
//
// A sloped cell is also lit by the cell above it, and must then run. If its own sum is dark, that still only
// has to stay so. A cell that is skipped was dark when it last ran, so the page that it gave the one below is
// right.
//
// That needs the exact heats. Where the host's cues or source decide them, a cell is skipped only while the
// envelope shows it to be cold, which keeps every heat exact.
#include "c64/analysis/liveness.h"

#include <string.h>

// Legs are traced at every step of the wave up to this many steps in all, which takes about 0.1 s.
enum { TRACED_MAX_STEPS = 32768 };

// The range that each heat must lie in after some step.
typedef struct {
    heat_grid_t low, high;
} heat_ranges_t;

typedef struct {
    const trace_t *trace;
    const slopes_t *slopes;
    bool skips_ramp_changes; // the kernel does not run on a step that changes the ramp
    cell_grid_t cooling;
    cell_grid_t dark;               // as in heat_bounds_t, but 255 for a cell whose look does not matter
    heat_grid_t held;               // the most heat that a cell can hold while it is skipped
    uint64_t (*steps)[SCREEN_ROWS]; // the result
    uint32_t count;                 // of those steps; a longer trace goes round them again
} backward_pass_t;

// What one step reads.
typedef struct {
    const uint8_t *leans;
    heat_grid_t heat;
} step_input_t;

// How far each sum of a row may be below and above its true value.
typedef struct {
    uint8_t under[GRID_COLUMNS], over[GRID_COLUMNS];
} slack_t;

static inline uint8_t saturating_sub(uint8_t a, uint8_t b) {
    return (uint8_t)(MAX(a, b) - b);
}

static inline uint8_t min_u8(uint8_t a, uint8_t b) {
    return MIN(a, b);
}

// The sloped cells of a row that are lit by the row above, in a cell_grid_t of sums.
static uint64_t lit_from_above(const backward_pass_t *pass, const uint8_t *sums, uint32_t y) {
    if (y == 0 || pass->slopes->level_count == 0)
        return 0;
    const uint8_t *above = sums + (size_t)(y - 1) * GRID_COLUMNS;
    uint8_t lit[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        lit[x] = (above[x] > pass->dark[y - 1][x]) & pass->slopes->cells[y][x];
    return cells_to_bits(lit);
}

// Returns the row's live cells, with a bit for each column. `before` has the sums of the step before, and
// `high_before` gets the limits that skipped cells put on its heats.
static uint64_t find_slack(const backward_pass_t *pass, uint32_t y, const uint8_t *restrict sums,
                           const uint8_t *restrict before, const heat_ranges_t *after,
                           slack_t *restrict slack, uint8_t *restrict high_before) {
    uint8_t live[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++) {
        const uint8_t low = after->low[y][1 + x], high = after->high[y][1 + x];
        const uint8_t dark = pass->dark[y][x], cooling = pass->cooling[y][x], held = pass->held[y][1 + x];
        const uint8_t if_dark = sums[x] > dark ? 0 : UINT8_MAX;
        const uint8_t min = (uint8_t)(STENCIL_TAPS * low + cooling) & (low > 0 ? UINT8_MAX : 0);
        const uint8_t max = stencil_max_sum(high, cooling) | (high < held ? 0 : UINT8_MAX);
        slack->under[x] = saturating_sub(sums[x], min) & if_dark;
        slack->over[x] = saturating_sub(min_u8(max, dark), sums[x]);
        const uint8_t must_cool = (high < held) & (stencil_cool(before[x], cooling) > high);
        live[x] = (uint8_t)((sums[x] > dark) | (before[x] > dark) | (low > 0) | must_cool);
        high_before[x] = high | (live[x] ? UINT8_MAX : 0);
    }
    return cells_to_bits(live);
}

// Gives one tap of each sum all the slack that it can use. A `doubled` tap, which the sum counts twice, must
// be the last.
static inline void share_slack(slack_t *restrict slack, const uint8_t *restrict heat,
                               const uint8_t *restrict held, uint8_t *restrict low, uint8_t *restrict high,
                               bool doubled) {
    for (size_t x = 0; x < GRID_COLUMNS; x++) {
        const uint8_t under =
            min_u8(doubled ? slack->under[x] / 2 : slack->under[x], saturating_sub(heat[x], low[x]));
        const uint8_t over = min_u8(doubled ? slack->over[x] / 2 : slack->over[x],
                                    saturating_sub(min_u8(held[x], high[x]), heat[x]));
        const uint8_t min = (uint8_t)(heat[x] - under);
        slack->under[x] = (uint8_t)(slack->under[x] - under);
        slack->over[x] = (uint8_t)(slack->over[x] - over);
        low[x] = MAX(low[x], min);
        high[x] = min_u8(high[x], (uint8_t)(heat[x] + over));
    }
}

static void cool_row(const uint8_t *restrict sums, const uint8_t *restrict cooling, uint8_t *restrict heat) {
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        heat[x] = stencil_cool(sums[x], cooling[x]);
}

static void open_ranges(heat_ranges_t *ranges) {
    memset(ranges->low, 0, sizeof ranges->low);
    memset(ranges->high, UINT8_MAX, sizeof ranges->high);
}

static bool changes_ramp(const trace_t *trace, size_t t) {
    const size_t before = t > 0                                            ? t - 1
                          : trace->period && trace->fire->settings->repeat ? trace->steps.count - 1
                                                                           : 0;
    return !ramps_equal(trace->steps.items[before].ramp, trace->steps.items[t].ramp);
}

// Gives row y's slack to the heats at one offset, if its sums read them.
static inline void share_with_tap(const backward_pass_t *pass, const step_input_t *input, uint32_t y,
                                  int32_t dx, uint32_t dy, slack_t *slack, heat_ranges_t *ranges) {
    const uint32_t weight = stencil_weight(fire_stencil(pass->trace->fire), input->leans[y], dx, dy);
    const uint32_t row = y + dy;
    const int32_t at = 1 + dx;
    const uint8_t *tap = &input->heat[row][at], *held = &pass->held[row][at];
    uint8_t *low = &ranges->low[row][at], *high = &ranges->high[row][at];
    // With `doubled` constant, the compiler vectorises both.
    if (weight == 1)
        share_slack(slack, tap, held, low, high, false);
    else if (weight == 2)
        share_slack(slack, tap, held, low, high, true);
}

// Turns the ranges after step t into those before it.
static void step_back(const backward_pass_t *pass, size_t t, heat_ranges_t *ranges) {
    if (pass->skips_ramp_changes && changes_ramp(pass->trace, t))
        return;
    static const trace_step_t cold;
    const fire_t *fire = pass->trace->fire;
    const trace_step_t *step = &pass->trace->steps.items[t], *before = t > 0 ? step - 1 : &cold;
    step_input_t input = {.leans = step->leans};
    for (uint32_t y = 0; y < fire->area.height; y++)
        cool_row(before->sums[y], pass->cooling[y], &input.heat[y][1]);
    memcpy(input.heat[fire->area.height], step->source, HEAT_ROW_BYTES);

    const heat_ranges_t after = *ranges;
    open_ranges(ranges);
    // No heat can be off by more than the whole slack of a sum that reads it. Applying that limit first keeps
    // other sums from spending slack on it that it cannot use.
    slack_t slacks[SCREEN_ROWS];
    for (uint32_t y = 0; y < fire->area.height; y++) {
        pass->steps[t % pass->count][y] |=
            find_slack(pass, y, step->sums[y], before->sums[y], &after, &slacks[y], &ranges->high[y][1]) |
            lit_from_above(pass, (const uint8_t *)step->sums, y) |
            lit_from_above(pass, (const uint8_t *)before->sums, y);
    }
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t dy = 0; dy <= 1; dy++) {
            slack_t whole = slacks[y];
            share_with_tap(pass, &input, y, 0, dy, &whole, ranges);
        }
    }
    // The cell's own heat comes first, since slack there is what lets it be skipped. The heat straight below
    // may be doubled, so it is last.
    for (uint32_t y = 0; y < fire->area.height; y++) {
        share_with_tap(pass, &input, y, 0, 0, &slacks[y], ranges);
        share_with_tap(pass, &input, y, -1, 1, &slacks[y], ranges);
        share_with_tap(pass, &input, y, 1, 1, &slacks[y], ranges);
        share_with_tap(pass, &input, y, 0, 1, &slacks[y], ranges);
    }
}

// Returns whether `ranges` got narrower.
static bool narrow_ranges(heat_ranges_t *ranges, const heat_ranges_t *other, const backward_pass_t *pass) {
    bool narrowed = false;
    for (uint32_t y = 0; y < pass->trace->fire->area.height; y++) {
        for (uint32_t x = 0; x < HEAT_ROW_BYTES; x++) {
            narrowed |= other->low[y][x] > ranges->low[y][x] ||
                        other->high[y][x] < MIN(ranges->high[y][x], pass->held[y][x]);
            ranges->low[y][x] = MAX(ranges->low[y][x], other->low[y][x]);
            ranges->high[y][x] = MIN(ranges->high[y][x], other->high[y][x]);
        }
    }
    return narrowed;
}

static void run_backwards(const backward_pass_t *pass) {
    const trace_t *trace = pass->trace;
    const size_t last_period = trace->steps.count - trace->period;
    heat_ranges_t at_end, ranges;
    open_ranges(&at_end);
    // The last period follows itself, so it must end within the ranges that its own start asks for.
    do {
        ranges = at_end;
        for (size_t t = trace->steps.count; t-- > last_period;)
            step_back(pass, t, &ranges);
    } while (trace->fire->settings->repeat && narrow_ranges(&at_end, &ranges, pass));
    for (size_t t = last_period; t-- > 0;)
        step_back(pass, t, &ranges);
}

static void find_rows(const fire_t *fire, liveness_t *liveness) {
    columns_t span = {(uint8_t)fire->area.width, 0};
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++)
            if (liveness->cells[y][x])
                span = (columns_t){(uint8_t)MIN(span.first, x), (uint8_t)MAX(span.end, x + 1)};
        if (span.end > 0)
            liveness->rows[y] = span;
        else
            liveness->top++;
    }
}

// Whether a live cell in the row above can read this one.
static bool is_read(const liveness_t *liveness, const fire_t *fire, uint32_t x, uint32_t y) {
    for (uint32_t above = MAX(x, STENCIL_REACH) - STENCIL_REACH;
         y > 0 && above <= x + STENCIL_REACH && above < fire->area.width; above++)
        if (liveness->cells[y - 1][above])
            return true;
    return false;
}

// A cell is live if it is ever lit, or if it ever has heat and a live cell reads it.
static liveness_t *liveness_by_reach(arena_t *arena, const fire_t *fire, const heat_bounds_t *bounds) {
    liveness_t *liveness = ARENA_NEW(arena, liveness_t, 1);
    for (uint32_t y = 0; y < fire->area.height; y++)
        for (uint32_t x = 0; x < fire->area.width; x++)
            liveness->cells[y][x] = bounds_shows(bounds, fire, x, y) ||
                                    (stencil_cool(bounds->hottest[y][x], fire->cooling[y][x]) > 0 &&
                                     is_read(liveness, fire, x, y));
    find_rows(fire, liveness);
    return liveness;
}

static backward_pass_t start_pass(const fire_t *fire, const heat_bounds_t *bounds, const liveness_t *reach,
                                  bool may_skip) {
    backward_pass_t pass = {.slopes = &fire->slopes, .skips_ramp_changes = bounds->cold_at_ramp_changes};
    memset(pass.dark, UINT8_MAX, sizeof pass.dark);
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            pass.cooling[y][x] = fire->cooling[y][x];
            // A masked cell is not seen, but `held` is only right if it too is skipped only while dark.
            if (may_skip ? reach->cells[y][x] : !fire->masked[y][x])
                pass.dark[y][x] = bounds->dark[y][x];
            if (may_skip && reach->cells[y][x])
                pass.held[y][1 + x] = stencil_cool(bounds->dark[y][x], fire->cooling[y][x]);
        }
    }
    return pass;
}

// Finds the live cells up to the step at which the leg opens, where every heat must be exact again.
static void trace_leg(arena_t *arena, const leg_t *leg, const liveness_t *reach, backward_pass_t pass) {
    trace_t trace = {0};
    pass.trace = &trace;
    pass.steps += leg->first;
    pass.count = leg->open - leg->first;
    for (uint32_t wave_step = 0; wave_step < leg->wave_steps; wave_step++) {
        trace_opening(arena, leg->fire, wave_step, pass.count, &trace);
        heat_ranges_t ranges;
        open_ranges(&ranges);
        const trace_step_t *last = &trace.steps.items[pass.count - 1];
        for (uint32_t y = 0; y < SCREEN_ROWS; y++)
            for (uint32_t x = 0; x < SCREEN_COLUMNS; x++)
                if (reach->cells[y][x])
                    ranges.low[y][1 + x] = ranges.high[y][1 + x] =
                        stencil_cool(last->sums[y][x], pass.cooling[y][x]);
        for (size_t t = pass.count; t-- > 0;)
            step_back(&pass, t, &ranges);
    }
}

// Makes the cells that may be lit or hold heat, by a cell_grid_t of sums, live on step t.
static void add_warm_cells(const backward_pass_t *pass, const uint8_t *sums, uint32_t t) {
    for (uint32_t y = 0; y < SCREEN_ROWS; y++) {
        const uint8_t *row = sums + (size_t)y * GRID_COLUMNS;
        uint8_t warm[GRID_COLUMNS];
        for (size_t x = 0; x < GRID_COLUMNS; x++)
            warm[x] = row[x] > min_u8(pass->dark[y][x], stencil_max_sum(0, pass->cooling[y][x]));
        pass->steps[t][y] |= cells_to_bits(warm) | lit_from_above(pass, sums, y);
    }
}

// From step `first` of the leg on, a cell is live if it may be warm before or after the step.
static void follow_envelope(const envelope_t *envelope, const leg_t *leg, uint32_t first,
                            const backward_pass_t *pass) {
    if (first == leg->first)
        add_warm_cells(pass, (const uint8_t *)leg->start.sums, first);
    else if (first < leg->end)
        add_warm_cells(pass, (const uint8_t *)envelope->sums[first - 1], first);
    for (uint32_t t = first; t < leg->end; t++) {
        add_warm_cells(pass, (const uint8_t *)envelope->sums[t], t);
        if (t + 1 < leg->end || leg->open < leg->end)
            add_warm_cells(pass, (const uint8_t *)envelope->sums[t], t + 1 < leg->end ? t + 1 : leg->loop);
    }
}

static void follow_legs(arena_t *arena, const envelope_t *envelope, const liveness_t *reach,
                        const backward_pass_t *pass) {
    uint64_t steps_left = TRACED_MAX_STEPS;
    for (const leg_t *leg = envelope->legs.items; leg < envelope->legs.items + envelope->legs.count; leg++) {
        const uint64_t steps = (uint64_t)leg->wave_steps * (leg->open - leg->first);
        const bool traced = steps > 0 && steps <= steps_left &&
                            sums_are_cold((const uint8_t *)leg->start.sums) &&
                            !fire_has_external_source(leg->fire);
        if (traced) {
            trace_leg(arena, leg, reach, *pass);
            steps_left -= steps;
        }
        follow_envelope(envelope, leg, traced ? leg->open : leg->first, pass);
    }
}

static liveness_t *liveness_by_steps(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                                     bool may_skip) {
    const envelope_t *envelope = bounds->envelope;
    const fire_t *fire = envelope->fire;
    const liveness_t *reach = liveness_by_reach(arena, fire, bounds);
    liveness_t *liveness = ARENA_NEW(arena, liveness_t, 1);
    liveness->envelope = envelope;
    backward_pass_t pass = start_pass(fire, bounds, reach, may_skip);
    pass.trace = trace;
    pass.count = envelope->count;
    pass.steps = liveness->steps = arena_alloc(arena, envelope->count, sizeof *liveness->steps);
    if (trace->period)
        run_backwards(&pass);
    else
        follow_legs(arena, envelope, reach, &pass);

    for (uint32_t y = 0; y < fire->area.height; y++) {
        uint64_t reached = 0, ever = 0;
        for (uint32_t x = 0; x < fire->area.width; x++)
            reached |= (uint64_t)reach->cells[y][x] << x;
        for (uint32_t t = 0; t < envelope->count; t++)
            ever |= liveness->steps[t][y] &= reached;
        for (uint32_t x = 0; x < fire->area.width; x++)
            liveness->cells[y][x] = ever >> x & 1;
    }
    find_rows(fire, liveness);
    return liveness;
}

const liveness_t *liveness_all(arena_t *arena, const fire_t *fire) {
    liveness_t *liveness = ARENA_NEW(arena, liveness_t, 1);
    memset(liveness->cells, true, sizeof liveness->cells);
    find_rows(fire, liveness);
    return liveness;
}

const liveness_t *liveness_fixed(arena_t *arena, const fire_t *fire, const trace_t *trace,
                                 const heat_bounds_t *bounds) {
    return trace->period ? liveness_by_steps(arena, trace, bounds, false)
                         : liveness_by_reach(arena, fire, bounds);
}

const liveness_t *liveness_by_step(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds) {
    return liveness_by_steps(arena, trace, bounds, true);
}
