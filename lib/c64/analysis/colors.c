#include "c64/analysis/colors.h"

static void find_first_sums(const fire_t *fire, colors_t *colors) {
    const uint8_t cold_code = fire->scenes.items[0].ramp->charcodes[0];
    colors->first_colored_sum = colors->first_ambiguous_sum = colors->first_flipped_sum = RAMP_SUMS;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_t *ramp = fire->scenes.items[i].ramp;
        int32_t color_by_bit[2] = {-1, -1};
        for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
            const bool flipped = (ramp->charcodes[sum] ^ cold_code) >> 7;
            if (color_by_bit[flipped] < 0)
                color_by_bit[flipped] = ramp->colcodes[sum];
            if (ramp->colcodes[sum] != ramp->colcodes[0])
                colors->first_colored_sum = MIN(colors->first_colored_sum, sum);
            if (ramp->colcodes[sum] != color_by_bit[flipped])
                colors->first_ambiguous_sum = MIN(colors->first_ambiguous_sum, sum);
            if (flipped)
                colors->first_flipped_sum = MIN(colors->first_flipped_sum, sum);
        }
    }
}

static void count_changes(const trace_t *trace, colors_t *colors) {
    const uint8_t flipped = (uint8_t)MIN(colors->first_flipped_sum, UINT8_MAX);
    for (size_t t = trace->steps.count - colors->steps + 1; t < trace->steps.count; t++) {
        const trace_step_t *step = &trace->steps.items[t];
        for (uint32_t y = 0; y < SCREEN_ROWS; y++)
            for (uint32_t x = 0; x < SCREEN_COLUMNS; x++)
                colors->changes[y][x] += (step->sums[y][x] >= flipped) ^ (step[-1].sums[y][x] >= flipped);
    }
}

uint32_t colors_by_code(const ramp_t *ramp, uint8_t colors[RAMP_SUMS]) {
    bool known[RAMP_SUMS] = {0};
    uint32_t sum = 0;
    for (; sum < RAMP_SUMS; sum++) {
        const uint8_t code = ramp->charcodes[sum];
        if (known[code] && colors[code] != ramp->colcodes[sum])
            break;
        known[code] = true;
        colors[code] = ramp->colcodes[sum];
    }
    // Unused codes repeat the colour before them, since the 6502 fills long runs fastest.
    for (uint32_t code = 0; code < RAMP_SUMS; code++)
        if (!known[code])
            colors[code] = code > 0 ? colors[code - 1] : ramp->colcodes[0];
    return sum;
}

// The colours of a strip, a byte each.
static uint32_t strip_colors(const ramp_t *ramp, const uint8_t *sums) {
    uint32_t packed = 0;
    for (size_t i = 0; i < STRIP_CELLS; i++)
        packed = packed << 8 | ramp->colcodes[sums[i]];
    return packed;
}

// A change of ramp may repaint the strip in the cold colour, so then it is due unless it is cold both before
// and after.
static bool is_due(const trace_step_t *before, const trace_step_t *step, bool new_ramp, uint32_t x,
                   uint32_t y) {
    static const uint8_t cold[STRIP_CELLS];
    const uint32_t old = strip_colors(before->ramp, &before->sums[y][x]),
                   new = strip_colors(step->ramp, &step->sums[y][x]);
    return new_ramp ? old != strip_colors(before->ramp, cold) || new != strip_colors(step->ramp, cold)
                    : old != new;
}

// Lists the strips that are inside the area, have no masked cell, change colour at some time, and only reach
// sums for which colors_by_code is right.
static uint32_t list_strips(const fire_t *fire, const heat_bounds_t *bounds, const colors_t *colors,
                            area_t strips[STRIP_COUNT]) {
    uint32_t first_wrong = RAMP_SUMS, count = 0;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const uint32_t wrong = colors_by_code(fire->scenes.items[i].ramp, (uint8_t[RAMP_SUMS]){0});
        first_wrong = MIN(first_wrong, wrong);
    }
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = -fire->area.x % STRIP_CELLS; x + STRIP_CELLS <= fire->area.width;
             x += STRIP_CELLS) {
            uint32_t hottest = 0;
            for (uint32_t cell = x; cell < x + STRIP_CELLS; cell++)
                hottest = MAX(hottest, fire->masked[y][cell] ? RAMP_SUMS : bounds->hottest[y][cell]);
            if (hottest >= colors->first_colored_sum && hottest < first_wrong)
                strips[count++] = (area_t){.x = x, .y = y};
        }
    }
    return count;
}

static void find_due_strips(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                            colors_t *colors) {
    area_t strips[STRIP_COUNT];
    const uint32_t count = list_strips(trace->fire, bounds, colors, strips);
    colors->due = arena_alloc(arena, trace->period, sizeof *colors->due);
    const trace_step_t first = {.ramp = trace->steps.items[0].ramp}, *before = &first;
    // A show that repeats has one more change to look at: from its last step back to the start.
    const size_t steps = trace->steps.count + trace->fire->settings->repeat;
    for (size_t t = 0; t < steps; t++) {
        const trace_step_t *step = &trace->steps.items[t < trace->steps.count ? t : t - trace->period];
        const bool new_ramp = !ramps_equal(before->ramp, step->ramp);
        bool *due = colors->due[t % trace->period];
        for (const area_t *at = strips; at < strips + count; at++) {
            const uint32_t strip = strip_of(trace->fire, at->x, at->y);
            const bool newly_due = is_due(before, step, new_ramp, at->x, at->y) && !due[strip];
            due[strip] |= newly_due;
            colors->times_due[strip] += newly_due;
        }
        before = step;
    }
}

const colors_t *colors_analyze(arena_t *arena, const trace_t *trace, const heat_bounds_t *bounds,
                               bool with_counts) {
    colors_t *colors = ARENA_NEW(arena, colors_t, 1);
    colors->steps = trace->period ? trace->period : (uint32_t)trace->steps.count;
    find_first_sums(trace->fire, colors);
    if (with_counts)
        count_changes(trace, colors);
    if (with_counts && trace->period && trace->fire->settings->display != DISPLAY_PLAIN)
        find_due_strips(arena, trace, bounds, colors);
    return colors;
}
