// A heater holds cells of the area at a heat. It stores that heat just before each step spreads it, which
// takes a 6502 four cycles a cell. A cell's sum has its own heat once and three heats of the row below, so a
// heater shows mostly one row above its cells.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/stencil.h"

enum {
    HEATER_FULL = 255, // the level of a cell that gets all of the heat
    HEATER_MAX_BOBS = 40,
    BOB_MAX_SIDE = 5,

    // The cells of a heater flicker in groups, which read one list of heats from different places.
    FLICKER_STEPS = 128,
    FLICKER_GROUPS = 8,
    FLICKER_GROUP_STEPS = FLICKER_STEPS / FLICKER_GROUPS,
};

typedef struct {
    uint8_t x, y, level;
} heater_cell_t;

// The top left cell of a bob. It may be outside the area, which clips it.
typedef struct {
    int16_t x, y;
} bob_t;

typedef LIST_OF(bob_t) bob_list_t;

typedef struct {
    // Different cells of the area; or with a flight, those of each bob, below BOB_MAX_SIDE and all at full
    // level.
    LIST_OF(heater_cell_t) cells;

    // For each step from `start`, and then again, up to HEATER_MAX_BOBS. Empty if the heater stands still.
    LIST_OF(bob_list_t) flight;

    // If not 0, it heats only those of its cells that the host names, in this many calls before a step. The
    // cells are then a rectangle, row by row and at full level.
    size_t external;

    integer_range_t heat;
    uint64_t key; // picks its flicker

    // Steps of the scene, up to PHASE_MAX_STEPS. It is on from `start` until `end`, or if that is 0 until
    // the burn-out, which stops every heater. The fades lie within that time; one out needs an `end`.
    uint32_t start, end, fade_in, fade_out;
} heater_t;

// Where two overlap, the later one counts.
typedef LIST_OF(heater_t) heater_list_t;

// What its fades take from the heat on a step of the scene. At `heat.high` it is off.
uint8_t heater_lack(const heater_t *heater, uint32_t scene_step);

// The step from which its lack stays the same.
static inline uint32_t heater_settled(const heater_t *heater) {
    return heater->end ? heater->end : heater->start + heater->fade_in;
}

// On step t of the scene, a cell gets heater_flicker(t + its offset), less its dimming and the lack.
uint8_t heater_flicker(const heater_t *heater, uint32_t step);
uint32_t heater_flicker_offset(const heater_t *heater, heater_cell_t cell);
uint8_t heater_dimming(const heater_t *heater, heater_cell_t cell);

// The heater must have a flight.
bob_list_t heater_bobs(const heater_t *heater, uint32_t scene_step);

// The steps after which, once they have settled, they repeat; or UINT32_MAX if that is more.
uint32_t heaters_period(heater_list_t heaters, uint32_t of_the_rest);
uint32_t heaters_settled(heater_list_t heaters);

// A scene has one external heater at most. Returns NULL if it has none.
const heater_t *heaters_find_external(heater_list_t heaters);

// A grid of marks has 0 for a cell that is not heated, and otherwise 1 more than its heat. The first of these
// sets the marks of a step, in an area of that size, for which the host has `named` some cells. The second
// raises them to the most of any step.
void heaters_mark_step(heater_list_t heaters, uint32_t scene_step, bob_list_t named, uint32_t width,
                       uint32_t height, cell_grid_t marks);
void heaters_mark(heater_list_t heaters, uint32_t width, uint32_t height, cell_grid_t marks);

// Both take a whole cell_grid_t of marks. The first stores their heats. The second only raises heats to them,
// which bounds a step whether or not the heaters are on.
void marks_store(const uint8_t *marks, heat_grid_t heat);
void marks_raise(const uint8_t *marks, heat_grid_t heat);
