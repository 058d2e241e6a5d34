#include "c64/analysis/slack.h"

#include <string.h>

// What one step reads.
typedef struct {
    const uint8_t *leans;
    heat_grid_t heat;
} step_input_t;

// How far each sum of a row may be below and above its true value.
typedef struct {
    uint8_t under[GRID_COLUMNS], over[GRID_COLUMNS];
    uint8_t limit[GRID_COLUMNS]; // the highest that a dark sum may be
} slack_t;

static inline uint8_t saturating_sub(uint8_t a, uint8_t b) {
    return (uint8_t)(MAX(a, b) - b);
}

static inline uint8_t min_u8(uint8_t a, uint8_t b) {
    return MIN(a, b);
}

uint64_t slack_lit_from_above(const slack_rules_t *rules, const uint8_t *sums, uint32_t y) {
    const slopes_t *slopes = &rules->fire->slopes;
    if (y == 0 || slopes->level_count == 0)
        return 0;
    const uint8_t *above = sums + (size_t)(y - 1) * GRID_COLUMNS;
    uint8_t lit[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        lit[x] = (above[x] > rules->dark[y - 1][x]) & slopes->cells[y][x];
    return cells_to_bits(lit);
}

uint64_t slack_heated(const uint8_t *marks, uint32_t y) {
    if (!marks)
        return 0;
    uint8_t heated[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        heated[x] = marks[(size_t)y * GRID_COLUMNS + x] > 1;
    return cells_to_bits(heated);
}

// Returns the row's live cells, with a bit for each column. `heat` is from before the step, and `high_before`
// gets the limits that skipped cells put on it.
static uint64_t find_slack(const slack_rules_t *rules, uint32_t y, const slack_step_t *step,
                           const uint8_t *restrict heat, const heat_ranges_t *after, slack_t *restrict slack,
                           uint8_t *restrict high_before) {
    const uint8_t *sums = step->sums + (size_t)y * GRID_COLUMNS,
                  *before = step->before + (size_t)y * GRID_COLUMNS;
    uint8_t live[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++) {
        const uint8_t low = after->low[y][1 + x], high = after->high[y][1 + x];
        const uint8_t dark = rules->dark[y][x], cooling = rules->cooling[y][x], held = rules->held[y][1 + x];
        const uint8_t if_dark = sums[x] > dark ? 0 : UINT8_MAX;
        const uint8_t min = (uint8_t)(STENCIL_TAPS * low + cooling) & (low > 0 ? UINT8_MAX : 0);
        const uint8_t max = stencil_max_sum(high, cooling) | (high < held ? 0 : UINT8_MAX);
        slack->under[x] = saturating_sub(sums[x], min) & if_dark;
        slack->limit[x] = min_u8(max, dark);
        slack->over[x] = saturating_sub(min_u8(max, dark), sums[x]);
        const uint8_t must_cool = (high < held) & (heat[x] > high);
        live[x] = (uint8_t)((sums[x] > dark) | (before[x] > dark) | (low > 0) | must_cool);
        high_before[x] = high | (live[x] ? UINT8_MAX : 0);
    }
    return cells_to_bits(live) | slack_lit_from_above(rules, step->sums, y) |
           slack_lit_from_above(rules, step->before, y);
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

void slack_open_ranges(heat_ranges_t *ranges) {
    memset(ranges->low, 0, sizeof ranges->low);
    memset(ranges->high, UINT8_MAX, sizeof ranges->high);
}

// Gives row y's slack to the heats at one offset, if its sums read them.
static inline void share_with_tap(const slack_rules_t *rules, const step_input_t *input, uint32_t y,
                                  int32_t dx, uint32_t dy, slack_t *slack, heat_ranges_t *ranges) {
    const uint32_t weight = stencil_weight(fire_stencil(rules->fire), input->leans[y], dx, dy);
    const uint32_t row = y + dy;
    const int32_t at = 1 + dx;
    const uint8_t *tap = &input->heat[row][at], *held = &rules->held[row][at];
    uint8_t *low = &ranges->low[row][at], *high = &ranges->high[row][at];
    // With `doubled` constant, the compiler vectorises both.
    if (weight == 1)
        share_slack(slack, tap, held, low, high, false);
    else if (weight == 2)
        share_slack(slack, tap, held, low, high, true);
}

static void mask_row(uint8_t *restrict high, const uint8_t *restrict mask) {
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        high[x] &= mask[x];
}

// A sum that is only bounded has no slack below, unless nothing needs it. If the bounds of its heats add up
// to more than its limit, none of them may be above its true value.
static void bound_slack(const slack_rules_t *rules, const step_input_t *input, uint32_t y,
                        const uint8_t *restrict sums, const uint8_t *restrict low, slack_t *restrict slack,
                        heat_ranges_t *ranges) {
    const stencil_offsets_t offsets = stencil_offsets(fire_stencil(rules->fire), input->leans[y]);
    const size_t row = (size_t)y * HEAT_ROW_BYTES + 1;
    const uint8_t *heat = (const uint8_t *)input->heat + row, *dark = rules->dark[y];
    uint8_t totals[GRID_COLUMNS], fits[GRID_COLUMNS];
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        totals[x] = stencil_sum(offsets, heat + x);
    for (size_t x = 0; x < GRID_COLUMNS; x++) {
        const uint8_t most = totals[x];
        slack->under[x] = (sums[x] > dark[x] ? 0 : UINT8_MAX) & (low[x] > 0 ? 0 : UINT8_MAX);
        slack->over[x] = saturating_sub(slack->limit[x], most);
        fits[x] = most <= slack->limit[x] ? UINT8_MAX : 0;
    }
    for (size_t i = 0; i < STENCIL_TAPS; i++)
        mask_row((uint8_t *)ranges->high + row + offsets.taps[i], fits);
}

static void share_all(const slack_rules_t *rules, const step_input_t *input, slack_t *slacks,
                      heat_ranges_t *ranges) {
    const uint32_t height = rules->fire->area.height;
    // No heat can be off by more than the whole slack of a sum that reads it. Applying that limit first keeps
    // other sums from spending slack on it that it cannot use.
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t dy = 0; dy <= 1; dy++) {
            slack_t whole = slacks[y];
            share_with_tap(rules, input, y, 0, dy, &whole, ranges);
        }
    }
    // The cell's own heat comes first, since slack there is what lets it be skipped. The heat straight below
    // may be doubled, so it is last.
    for (uint32_t y = 0; y < height; y++) {
        share_with_tap(rules, input, y, 0, 0, &slacks[y], ranges);
        share_with_tap(rules, input, y, -1, 1, &slacks[y], ranges);
        share_with_tap(rules, input, y, 1, 1, &slacks[y], ranges);
        share_with_tap(rules, input, y, 0, 1, &slacks[y], ranges);
    }
}

// It does not matter what a heater overwrites.
static void open_heated(const uint8_t *marks, heat_ranges_t *ranges) {
    for (size_t y = 0; y < SCREEN_ROWS; y++) {
        for (size_t x = 0; x < GRID_COLUMNS; x++) {
            const uint8_t heated = marks[y * GRID_COLUMNS + x] ? UINT8_MAX : 0;
            ranges->low[y][1 + x] &= (uint8_t)~heated;
            ranges->high[y][1 + x] |= heated;
        }
    }
}

void slack_step_back(const slack_rules_t *rules, slack_step_t step, heat_ranges_t *ranges,
                     uint64_t live[SCREEN_ROWS]) {
    const size_t height = rules->fire->area.height;
    const heat_ranges_t after = *ranges;
    slack_open_ranges(ranges);
    step_input_t input = {0};
    slack_t slacks[SCREEN_ROWS];
    for (uint32_t y = 0; y < height; y++) {
        cool_row(step.before + (size_t)y * GRID_COLUMNS, rules->cooling[y], &input.heat[y][1]);
        live[y] |= find_slack(rules, y, &step, &input.heat[y][1], &after, &slacks[y], &ranges->high[y][1]);
        live[y] |= slack_heated(step.marks, y);
    }
    if (step.marks)
        (step.bounded ? marks_raise : marks_store)(step.marks, input.heat);
    memcpy(input.heat[height], step.source, HEAT_ROW_BYTES);

    for (int lean = 0; lean < (step.leans ? 1 : STENCIL_LEANS); lean++) {
        uint8_t alike[SCREEN_ROWS];
        input.leans = step.leans ? step.leans : memset(alike, lean, sizeof alike);
        for (uint32_t y = 0; step.bounded && y < height; y++)
            bound_slack(rules, &input, y, step.sums + (size_t)y * GRID_COLUMNS, &after.low[y][1], &slacks[y],
                        ranges);
        share_all(rules, &input, slacks, ranges);
    }
    if (step.marks && !step.bounded)
        open_heated(step.marks, ranges);
}

bool slack_narrow_ranges(const slack_rules_t *rules, heat_ranges_t *ranges, const heat_ranges_t *other) {
    bool narrowed = false;
    for (uint32_t y = 0; y < rules->fire->area.height; y++) {
        for (uint32_t x = 0; x < HEAT_ROW_BYTES; x++) {
            narrowed |= other->low[y][x] > ranges->low[y][x] ||
                        other->high[y][x] < MIN(ranges->high[y][x], rules->held[y][x]);
            ranges->low[y][x] = MAX(ranges->low[y][x], other->low[y][x]);
            ranges->high[y][x] = MIN(ranges->high[y][x], other->high[y][x]);
        }
    }
    return narrowed;
}
