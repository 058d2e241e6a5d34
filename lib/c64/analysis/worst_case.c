#include "c64/analysis/worst_case.h"

#include <string.h>

static void step_row(const stencil_offsets_t by_lean[STENCIL_LEANS], uint32_t width, uint8_t *heat,
                     const uint8_t *cooling, uint8_t *sums) {
    for (uint32_t x = 0; x < width; x++) {
        sums[x] = MAX(stencil_sum(by_lean[0], heat + x), stencil_sum(by_lean[1], heat + x));
        heat[x] = stencil_cool(sums[x], cooling[x]);
    }
}

// Returns whether the step changed anything.
static bool step(const fire_t *fire, worst_case_t *worst) {
    const stencil_offsets_t by_lean[STENCIL_LEANS] = {stencil_offsets(fire_stencil(fire), 0),
                                                      stencil_offsets(fire_stencil(fire), 1)};
    cell_grid_t before;
    memcpy(before, worst->sums, sizeof before);
    for (uint32_t y = 0; y < fire->area.height; y++)
        step_row(by_lean, fire->area.width, heat_cell(worst->heat, 0, y), fire->cooling[y], worst->sums[y]);
    return memcmp(before, worst->sums, sizeof before) != 0;
}

void worst_case_burning(const fire_t *fire, worst_case_t *worst) {
    *worst = (worst_case_t){0};
    uint8_t *source = heat_cell(worst->heat, 0, fire->area.height);
    for (size_t i = 0; i < fire->scenes.count; i++)
        for (uint32_t x = 0; x < fire->area.width; x++)
            source[x] = MAX(source[x], source_max_heat(fire->scenes.items[i].source, x));
    cell_grid_t marks;
    fire_mark_heated(fire, marks);
    do
        marks_raise((const uint8_t *)marks, worst->heat);
    while (step(fire, worst));
}

void worst_case_burn_out(const fire_t *fire, uint32_t steps, worst_case_t *worst) {
    memset(worst->heat[fire->area.height], 0, HEAT_ROW_BYTES);
    while (steps > 0 && step(fire, worst))
        steps--;
}

bool sums_are_cold(const uint8_t *sums) {
    static const cell_grid_t cold;
    return memcmp(sums, cold, sizeof cold) == 0;
}

static void raise_bytes(uint8_t *restrict highest, const uint8_t *restrict sums) {
    for (size_t i = 0; i < sizeof(cell_grid_t); i++)
        highest[i] = MAX(highest[i], sums[i]);
}

void sums_raise(cell_grid_t highest, const uint8_t *sums) {
    raise_bytes((uint8_t *)highest, sums);
}
