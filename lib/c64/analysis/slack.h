// A lit cell must have its exact sum. A dark one only has to stay dark, and to be close enough to its true
// heat for the cells that read it. The error that its sum can bear, its slack, is shared out among the
// heats that it reads. Going backwards through the steps thus gives each heat a range that it must lie in.
// A cell can be skipped on a step if any heat that it may be left holding is in that range: 0 if it never
// runs, or else anything up to the heat of a dark cell. It can also be skipped if it only has to be cool
// enough and already was, which then has to hold a step earlier.
//
// A sloped cell is also lit by the cell above it, and must then run. If its own sum is dark, that still only
// has to stay so. A cell that is skipped was dark when it last ran, so the page that it gave the one below is
// right.
//
// Where only upper bounds on the true heats are known, each range is taken to stretch as far as the true
// heat. So a `high` of 0 allows no more than that heat, and a `low` above 0 is met by no less.
#pragma once

#include "c64/analysis/columns.h"
#include "c64/model/fire.h"

// The range that each heat must lie in after some step.
typedef struct {
    heat_grid_t low, high;
} heat_ranges_t;

typedef struct {
    const fire_t *fire;
    cell_grid_t cooling;
    cell_grid_t dark; // as in heat_bounds_t, but 255 for a cell whose look does not matter
    heat_grid_t held; // the most heat that a cell can hold while it is skipped
} slack_rules_t;

typedef struct {
    const uint8_t *sums, *before; // whole cell_grid_t: of the step, and of the one before
    const uint8_t *source;        // a row of a heat_grid_t
    const uint8_t *leans;         // by row; NULL if each may lean either way
    const uint8_t *marks;         // the heaters', a whole cell_grid_t; NULL for none
    bool bounded;                 // the sums, the source and the marks are only upper bounds
} slack_step_t;

// The sloped cells of a row that are lit by the row above, in a cell_grid_t of sums.
uint64_t slack_lit_from_above(const slack_rules_t *rules, const uint8_t *sums, uint32_t y);

// The cells of a row that a heater gives any heat, and so must run, or be left with too much.
uint64_t slack_heated(const uint8_t *marks, uint32_t y);

// Lets every heat be anything.
void slack_open_ranges(heat_ranges_t *ranges);

// Turns the ranges after the step into those before it, and adds the cells that it must run to `live`.
void slack_step_back(const slack_rules_t *rules, slack_step_t step, heat_ranges_t *ranges,
                     uint64_t live[SCREEN_ROWS]);

// Narrows `ranges` to lie within `other`. Returns whether that changed any that matter.
bool slack_narrow_ranges(const slack_rules_t *rules, heat_ranges_t *ranges, const heat_ranges_t *other);
