#include "c64/model/heater.h"

#include "base/multiple.h"
#include "base/random.h"

enum { FLICKER_HOLD = 2, FLICKER_GRAIN = 2 }; // steps and cells; anything finer is blurred away

// A square, as for an ignition, since low heat does not show.
static uint32_t fade_lack(const heater_t *heater, uint64_t steps_from_full, uint64_t steps) {
    return (uint32_t)(heater->heat.high * steps_from_full * steps_from_full / (steps * steps));
}

uint8_t heater_lack(const heater_t *heater, uint32_t scene_step) {
    if (scene_step < heater->start || (heater->end && scene_step >= heater->end))
        return (uint8_t)heater->heat.high;
    const uint32_t lit = scene_step - heater->start, left = heater->end - scene_step;
    const uint32_t rising =
        lit < heater->fade_in ? fade_lack(heater, heater->fade_in - lit, heater->fade_in) : 0;
    const uint32_t falling = heater->end && left < heater->fade_out
                                 ? fade_lack(heater, heater->fade_out - left, heater->fade_out)
                                 : 0;
    return (uint8_t)MAX(rising, falling);
}

uint8_t heater_flicker(const heater_t *heater, uint32_t step) {
    return (uint8_t)(heater->heat.low + random_below(heater->key, step % FLICKER_STEPS / FLICKER_HOLD,
                                                     heater->heat.high - heater->heat.low + 1));
}

uint32_t heater_flicker_offset(const heater_t *heater, heater_cell_t cell) {
    if (heater->flight.count > 0 || heater->external || heater->heat.low == heater->heat.high)
        return 0;
    return FLICKER_GROUP_STEPS * random_below(random_mix(heater->key, cell.y / FLICKER_GRAIN),
                                              cell.x / FLICKER_GRAIN, FLICKER_GROUPS);
}

uint8_t heater_dimming(const heater_t *heater, heater_cell_t cell) {
    return (uint8_t)(heater->flight.count > 0 ? 0
                                              : heater->heat.high * (HEATER_FULL - cell.level) / HEATER_FULL);
}

bob_list_t heater_bobs(const heater_t *heater, uint32_t scene_step) {
    const size_t count = heater->flight.count;
    return heater->flight.items[(scene_step % count + count - heater->start % count) % count];
}

uint32_t heaters_period(heater_list_t heaters, uint32_t of_the_rest) {
    uint64_t period = heaters.count > 0 ? least_common_multiple(of_the_rest, FLICKER_STEPS) : of_the_rest;
    for (size_t i = 0; i < heaters.count && period < UINT32_MAX; i++)
        period = least_common_multiple(period, MAX(heaters.items[i].flight.count, 1));
    return (uint32_t)MIN(period, UINT32_MAX);
}

uint32_t heaters_settled(heater_list_t heaters) {
    uint32_t settled = 0;
    for (size_t i = 0; i < heaters.count; i++)
        settled = MAX(settled, heater_settled(&heaters.items[i]));
    return settled;
}

static const bob_t origin;

const heater_t *heaters_find_external(heater_list_t heaters) {
    for (size_t i = 0; i < heaters.count; i++)
        if (heaters.items[i].external)
            return heaters.items + i;
    return NULL;
}

static void mark_named(const heater_t *heater, bob_list_t named, int32_t heat, cell_grid_t marks) {
    const heater_cell_t first = heater->cells.items[0], last = heater->cells.items[heater->cells.count - 1];
    for (size_t i = 0; i < MIN(named.count, heater->external); i++) {
        const bob_t cell = named.items[i];
        if (cell.x >= first.x && cell.x <= last.x && cell.y >= first.y && cell.y <= last.y)
            marks[cell.y][cell.x] = (uint8_t)(1 + MAX(heat, 0));
    }
}

void heaters_mark_step(heater_list_t heaters, uint32_t scene_step, bob_list_t named, uint32_t width,
                       uint32_t height, cell_grid_t marks) {
    for (size_t index = 0; index < heaters.count; index++) {
        const heater_t *heater = &heaters.items[index];
        const uint8_t lack = heater_lack(heater, scene_step);
        if (lack == heater->heat.high)
            continue;
        if (heater->external) {
            mark_named(heater, named, heater_flicker(heater, scene_step) - lack, marks);
            continue;
        }
        const bob_list_t bobs =
            heater->flight.count > 0 ? heater_bobs(heater, scene_step) : (bob_list_t){&origin, 1};
        for (size_t i = 0; i < heater->cells.count; i++) {
            const heater_cell_t cell = heater->cells.items[i];
            const int32_t value = heater_flicker(heater, scene_step + heater_flicker_offset(heater, cell)) -
                                  heater_dimming(heater, cell) - lack;
            for (size_t bob = 0; bob < bobs.count; bob++) {
                const uint32_t x = (uint32_t)(bobs.items[bob].x + cell.x),
                               y = (uint32_t)(bobs.items[bob].y + cell.y);
                if (x < width && y < height)
                    marks[y][x] = (uint8_t)(1 + MAX(value, 0));
            }
        }
    }
}

static void mark_shape(const heater_t *heater, bob_t at, uint32_t width, uint32_t height, cell_grid_t marks) {
    for (size_t i = 0; i < heater->cells.count; i++) {
        const heater_cell_t cell = heater->cells.items[i];
        const uint32_t x = (uint32_t)(at.x + cell.x), y = (uint32_t)(at.y + cell.y);
        if (x < width && y < height)
            marks[y][x] = (uint8_t)MAX(marks[y][x], 1 + heater->heat.high - heater_dimming(heater, cell));
    }
}

void heaters_mark(heater_list_t heaters, uint32_t width, uint32_t height, cell_grid_t marks) {
    for (size_t index = 0; index < heaters.count; index++) {
        const heater_t *heater = &heaters.items[index];
        if (heater->flight.count == 0)
            mark_shape(heater, origin, width, height, marks);
        for (size_t step = 0; step < heater->flight.count; step++)
            for (size_t bob = 0; bob < heater->flight.items[step].count; bob++)
                mark_shape(heater, heater->flight.items[step].items[bob], width, height, marks);
    }
}

static void mark_row(const uint8_t *restrict marks, uint8_t *restrict heat, bool raises) {
    for (size_t x = 0; x < GRID_COLUMNS; x++)
        heat[x] = marks[x] > (raises ? heat[x] : 0) ? (uint8_t)(marks[x] - 1) : heat[x];
}

void marks_store(const uint8_t *marks, heat_grid_t heat) {
    for (size_t y = 0; y < SCREEN_ROWS; y++)
        mark_row(marks + y * GRID_COLUMNS, &heat[y][1], false);
}

void marks_raise(const uint8_t *marks, heat_grid_t heat) {
    for (size_t y = 0; y < SCREEN_ROWS; y++)
        mark_row(marks + y * GRID_COLUMNS, &heat[y][1], true);
}
