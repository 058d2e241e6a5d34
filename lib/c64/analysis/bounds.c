#include "c64/analysis/bounds.h"

#include <string.h>

enum {
    BOUNDING_MAX_STEPS = 150000, // about a tenth of a second
    SETTLING_STEPS = 128,        // by which a burn has usually forgotten its ignition
};

typedef uint8_t grid_t[SCREEN_ROWS][BURN_COLUMNS];

// Upper bounds, laid out as burn_t is.
typedef struct {
    uint8_t heat[SCREEN_ROWS + 1][1 + BURN_COLUMNS + 1];
    grid_t sums;
} heat_limits_t;

static const grid_t cold_grid;

bool ramps_equal(const ramp_t *a, const ramp_t *b) {
    return a == b || memcmp(a, b, sizeof *a) == 0;
}

bool ramps_vary(const fire_t *fire) {
    for (size_t i = 1; i < fire->scenes.count; i++)
        if (!ramps_equal(fire->scenes.items[i].ramp, fire->scenes.items[0].ramp))
            return true;
    return false;
}

static void raise_to(uint8_t *restrict most, const uint8_t *restrict sums) {
    for (size_t i = 0; i < sizeof(grid_t); i++)
        most[i] = MAX(most[i], sums[i]);
}

static bool is_cold(const uint8_t *sums) {
    return memcmp(sums, cold_grid, sizeof cold_grid) == 0;
}

static void prove_by_trace(const trace_t *trace, heat_bounds_t *proof) {
    const size_t count = trace->steps.count;
    const bool repeats = trace->fire->settings->repeat;
    for (size_t t = 0; t < count; t++) {
        const trace_step_t *step = &trace->steps.items[t];
        const trace_step_t *next = t + 1 < count ? step + 1 : repeats ? step + 1 - trace->period : step;
        raise_to((uint8_t *)proof->hottest, (const uint8_t *)step->sums);
        if (!ramps_equal(step->ramp, next->ramp)) {
            raise_to((uint8_t *)proof->carried, (const uint8_t *)step->sums);
            proof->changes_cold &=
                is_cold((const uint8_t *)step->sums) && is_cold((const uint8_t *)next->sums);
        }
    }
}

// The rule is monotonic, so a step from bounds, with each row leaning the hotter way, gives bounds.
// Returns whether they changed.
static bool step_bounds(const fire_t *fire, heat_limits_t *bounds) {
    bool changed = false;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            const uint8_t *below = &bounds->heat[y + 1][1 + x];
            const int32_t sides =
                fire->wave_length ? below[0] + MAX(below[-1], below[1]) : below[-1] + below[1];
            const uint8_t sum = (uint8_t)(bounds->heat[y][1 + x] + below[0] + sides);
            changed |= sum != bounds->sums[y][x];
            bounds->sums[y][x] = sum;
            bounds->heat[y][1 + x] = fire_cool(sum, fire->cooling[y][x]);
        }
    }
    return changed;
}

static uint8_t hottest_source(const fire_source_t *source, uint32_t x) {
    if (source->kind == SOURCE_EXTERNAL)
        return HEAT_MAX;
    if (source->kind == SOURCE_GENERATED)
        return source->levels[x][SOURCE_LEVELS - 1];
    uint8_t most = 0;
    for (uint32_t row = 0; row < source->row_count; row++)
        most = MAX(most, source->rows[row * source->width + x]);
    return most;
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

static uint32_t wave_period(const fire_t *fire) {
    return MAX(fire->wave_length * fire->wave_every, 1);
}

// Runs a scene from `start` with its wave at `phase`, to its end or until its burn repeats. Burning on is
// at least as hot as burning out, so that covers a cue at any time. Returns false if it runs out of steps.
static bool bound_scene(const fire_t *fire, const fire_scene_t *scene, uint32_t phase,
                        const heat_limits_t *start, uint32_t *steps_left, heat_bounds_t *proof) {
    fire_t alone = *fire;
    alone.scenes.items = scene;
    alone.scenes.count = 1;
    burn_t burn;
    burn_init(&burn, &alone);
    burn.show_step = phase;
    memcpy(burn.heat, start->heat, sizeof burn.heat);

    const fire_source_t *source = scene->source;
    const uint32_t rows = source->kind == SOURCE_ROWS ? source->row_count : SOURCE_PERIOD;
    const uint64_t cycle = least_common_multiple((uint64_t)rows * source->hold, wave_period(fire));
    heat_limits_t earlier;
    const bool is_last = !fire->settings->repeat && scene == &fire->scenes.items[fire->scenes.count - 1];
    const uint32_t length = scene->ignite + scene->burn + scene->burnout;
    for (uint32_t t = 0; scene->until_cue || t < length || (is_last && !is_cold((const uint8_t *)burn.sums));
         t++) {
        if (burn.phase == PHASE_BURN && t >= scene->ignite + SETTLING_STEPS &&
            (t - scene->ignite - SETTLING_STEPS) % cycle == 0) {
            if (t > scene->ignite + SETTLING_STEPS && memcmp(earlier.heat, burn.heat, sizeof burn.heat) == 0)
                break;
            memcpy(earlier.heat, burn.heat, sizeof burn.heat);
        }
        if ((*steps_left)-- == 0)
            return false;
        burn_step(&burn);
        raise_to((uint8_t *)proof->hottest, (const uint8_t *)burn.sums);
    }
    return true;
}

// `carried` bounds the heat that any scene starts with. After a cue, the wave may be at any phase.
static bool bound_scenes(const fire_t *fire, const heat_limits_t *carried, heat_bounds_t *proof) {
    uint32_t steps_left = BOUNDING_MAX_STEPS, first_phase = 0, phases = 1;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const fire_scene_t *scene = &fire->scenes.items[i];
        if (scene->source->kind == SOURCE_EXTERNAL)
            return false;
        for (uint32_t phase = first_phase; phase < first_phase + phases; phase++)
            if (!bound_scene(fire, scene, phase, carried, &steps_left, proof))
                return false;
        first_phase += scene->ignite + scene->burn + scene->burnout;
        phases = scene->until_cue ? wave_period(fire) : phases;
    }
    return true;
}

// First from the hottest that each column of the source can be, and then more closely if the scenes can be
// run.
static void prove_by_bounds(const fire_t *fire, const trace_t *sample, heat_bounds_t *proof) {
    heat_limits_t bounds = {0};
    uint8_t *source = &bounds.heat[fire->area.height][1];
    uint32_t burnout = PHASE_MAX_STEPS;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const fire_scene_t *scene = &fire->scenes.items[i];
        for (uint32_t x = 0; x < fire->area.width; x++)
            source[x] = MAX(source[x], hottest_source(scene->source, x));
        if (fire->settings->repeat || i + 1 < fire->scenes.count)
            burnout = MIN(burnout, scene->burnout);
        // The first step of an ignition has no source.
        proof->changes_cold &= scene->ignite > 0;
    }
    while (step_bounds(fire, &bounds))
        continue;
    const heat_limits_t hottest = bounds;

    memset(source, 0, fire->area.width);
    while (burnout > 0 && step_bounds(fire, &bounds))
        burnout--;
    if (ramps_vary(fire))
        memcpy(proof->carried, bounds.sums, sizeof(grid_t));
    proof->changes_cold &= is_cold((const uint8_t *)proof->carried);

    if (!bound_scenes(fire, &bounds, proof))
        memcpy(proof->hottest, hottest.sums, sizeof(grid_t));
    // The code is timed on the sample, whose phases may be shorter than the show's.
    for (size_t t = 0; t < sample->steps.count; t++)
        raise_to((uint8_t *)proof->hottest, (const uint8_t *)sample->steps.items[t].sums);
}

static uint8_t last_dark_sum(const fire_t *fire) {
    uint32_t last = RAMP_SUMS - 1;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_t *ramp = fire->scenes.items[i].ramp;
        for (uint32_t sum = 1; sum <= last; sum++)
            if (ramp->charcodes[sum] != ramp->charcodes[0] || ramp->colcodes[sum] != ramp->colcodes[0])
                last = sum - 1;
    }
    return (uint8_t)last;
}

const heat_bounds_t *bounds_build(arena_t *arena, const fire_t *fire, const trace_t *trace) {
    heat_bounds_t *proof = ARENA_NEW(arena, heat_bounds_t, 1);
    proof->changes_cold = true;
    if (trace->period)
        prove_by_trace(trace, proof);
    else
        prove_by_bounds(fire, trace, proof);

    memset(proof->dark, last_dark_sum(fire), sizeof proof->dark);
    if (fire->settings->display == DISPLAY_PLAIN)
        for (uint32_t y = 0; y < fire->area.height; y++)
            for (uint32_t x = 0; x < fire->area.width; x++)
                proof->dark[y][x] = (uint8_t)(fire->cooling[y][x] + 3);
    return proof;
}
