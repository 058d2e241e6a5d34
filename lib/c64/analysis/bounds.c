#include "c64/analysis/bounds.h"

#include "c64/model/display.h"

#include <string.h>

enum {
    BOUNDING_MAX_STEPS = 150000, // about a tenth of a second
    SETTLING_STEPS = 128,        // after which the ignition usually has no more effect on a burn
};

// A state of the fire that no real one is hotter than, in any cell.
typedef struct {
    heat_grid_t heat;
    cell_grid_t sums;
} worst_case_t;

static const cell_grid_t cold_grid;

static void raise_to(uint8_t *restrict max, const uint8_t *restrict sums) {
    for (size_t i = 0; i < sizeof(cell_grid_t); i++)
        max[i] = MAX(max[i], sums[i]);
}

static bool is_cold(const uint8_t *sums) {
    return memcmp(sums, cold_grid, sizeof cold_grid) == 0;
}

static void bound_by_trace(const trace_t *trace, heat_bounds_t *bounds) {
    const size_t count = trace->steps.count;
    const bool repeats = trace->fire->settings->repeat;
    for (size_t t = 0; t < count; t++) {
        const trace_step_t *step = &trace->steps.items[t];
        const trace_step_t *next = t + 1 < count ? step + 1 : repeats ? step + 1 - trace->period : step;
        raise_to((uint8_t *)bounds->hottest, (const uint8_t *)step->sums);
        if (!ramps_equal(step->ramp, next->ramp)) {
            raise_to((uint8_t *)bounds->hottest_at_ramp_change, (const uint8_t *)step->sums);
            bounds->cold_at_ramp_changes &=
                is_cold((const uint8_t *)step->sums) && is_cold((const uint8_t *)next->sums);
        }
    }
}

// More heat never gives a lower sum, so a step from a worst case, with each cell taking the hotter lean, is
// a worst case too. Returns whether it changed.
static bool step_worst_case(const fire_t *fire, worst_case_t *worst) {
    const stencil_offsets_t right = stencil_offsets(fire_stencil(fire), 0),
                            left = stencil_offsets(fire_stencil(fire), 1);
    bool changed = false;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            uint8_t *heat = heat_cell(worst->heat, x, y);
            const uint8_t sum = MAX(stencil_sum(left, heat), stencil_sum(right, heat));
            changed |= sum != worst->sums[y][x];
            worst->sums[y][x] = sum;
            *heat = stencil_cool(sum, fire->cooling[y][x]);
        }
    }
    return changed;
}

static uint64_t least_common_multiple(uint64_t a, uint64_t b) {
    uint64_t divisor = a;
    for (uint64_t rest = b; rest > 0;) {
        const uint64_t remainder = divisor % rest;
        divisor = rest;
        rest = remainder;
    }
    return a / divisor * b;
}

// Runs a show of one scene from the heat in `start`, with the wave `wave_step` steps on, until it ends or its
// burn repeats. A burn is at least as hot as a burn-out, so that covers a cue at any time. With `until_cold`
// it runs on after the end. Returns false if it runs out of steps.
static bool bound_scene(const fire_t *fire, const worst_case_t *start, uint32_t wave_step, bool until_cold,
                        uint32_t *steps_left, heat_bounds_t *bounds) {
    const fire_scene_t *scene = &fire->scenes.items[0];
    burn_t burn;
    burn_init(&burn, fire);
    burn.playhead.show_step = wave_step;
    memcpy(burn.heat, start->heat, sizeof burn.heat);

    const uint64_t period = least_common_multiple(source_period(scene->source), fire_wave_period(fire));
    const uint32_t settled = scene->ignite + SETTLING_STEPS;
    heat_grid_t earlier;
    for (uint32_t t = 0;
         scene->until_cue || t < scene_length(scene) || (until_cold && !is_cold((const uint8_t *)burn.sums));
         t++) {
        if (burn.playhead.stage->phase == PHASE_BURN && t >= settled && (t - settled) % period == 0) {
            if (t > settled && memcmp(earlier, burn.heat, sizeof earlier) == 0)
                break;
            memcpy(earlier, burn.heat, sizeof earlier);
        }
        if ((*steps_left)-- == 0)
            return false;
        burn_step(&burn);
        raise_to((uint8_t *)bounds->hottest, (const uint8_t *)burn.sums);
    }
    return true;
}

// No scene starts hotter than `start`. After a cue the wave may be anywhere in its period, so each later
// scene is run from every step of that. Returns false if the scenes cannot be run, or take too long.
static bool bound_scenes(arena_t *arena, const fire_t *fire, const worst_case_t *start,
                         heat_bounds_t *bounds) {
    uint32_t steps_left = BOUNDING_MAX_STEPS, first_step = 0, wave_steps = 1;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const fire_scene_t *scene = &fire->scenes.items[i];
        if (scene->source->kind == SOURCE_EXTERNAL)
            return false;
        const fire_t *alone = fire_with_scenes(arena, fire, scene, 1);
        const bool ends_show = !fire->settings->repeat && i + 1 == fire->scenes.count;
        for (uint32_t wave_step = first_step; wave_step < first_step + wave_steps; wave_step++)
            if (!bound_scene(alone, start, wave_step, ends_show, &steps_left, bounds))
                return false;
        first_step += scene_length(scene);
        wave_steps = scene->until_cue ? fire_wave_period(fire) : wave_steps;
    }
    return true;
}

// Loose bounds come from holding every column of the source at its hottest. After the shortest burn-out,
// that bounds the heat that a scene starts with, and running each scene from there gives tighter ones.
static void bound_by_worst_case(arena_t *arena, const fire_t *fire, const trace_t *sample,
                                heat_bounds_t *bounds) {
    worst_case_t worst = {0};
    uint8_t *source = &worst.heat[fire->area.height][1];
    uint32_t burnout = PHASE_MAX_STEPS;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const fire_scene_t *scene = &fire->scenes.items[i];
        for (uint32_t x = 0; x < fire->area.width; x++)
            source[x] = MAX(source[x], source_max_heat(scene->source, x));
        if (fire->settings->repeat || i + 1 < fire->scenes.count)
            burnout = MIN(burnout, scene->burnout);
        // The first step of an ignition adds no heat.
        bounds->cold_at_ramp_changes &= scene->ignite > 0;
    }
    while (step_worst_case(fire, &worst))
        continue;
    const worst_case_t burning = worst;

    memset(source, 0, fire->area.width);
    while (burnout > 0 && step_worst_case(fire, &worst))
        burnout--;
    if (ramps_vary(fire))
        memcpy(bounds->hottest_at_ramp_change, worst.sums, sizeof worst.sums);
    bounds->cold_at_ramp_changes &= is_cold((const uint8_t *)bounds->hottest_at_ramp_change);

    if (!bound_scenes(arena, fire, &worst, bounds))
        memcpy(bounds->hottest, burning.sums, sizeof burning.sums);
    // The code is timed on the sample, whose phases may be shorter than the show's, so it must be right there
    // too.
    for (size_t t = 0; t < sample->steps.count; t++)
        raise_to((uint8_t *)bounds->hottest, (const uint8_t *)sample->steps.items[t].sums);
}

const heat_bounds_t *bounds_build(arena_t *arena, const fire_t *fire, const trace_t *trace) {
    heat_bounds_t *bounds = ARENA_NEW(arena, heat_bounds_t, 1);
    bounds->cold_at_ramp_changes = true;
    if (trace->period)
        bound_by_trace(trace, bounds);
    else
        bound_by_worst_case(arena, fire, trace, bounds);

    display_dark_sums(fire, bounds->dark);
    return bounds;
}
