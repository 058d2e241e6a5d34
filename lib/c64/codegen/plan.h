// The kernel, decided: the shape of every cell, and where every row keeps its heat.
#pragma once

#include "c64/analysis/colors.h"
#include "c64/analysis/schedule.h"
#include "c64/codegen/cell.h"

typedef enum { LEVEL_LISTING, LEVEL_CONSTANT, LEVEL_FASTEST } level_t;

typedef struct {
    const fire_t *fire;
    const trace_t *trace;
    const heat_bounds_t *proof;
    const colors_t *colors;
    const liveness_t *needs;
    const schedule_t *schedule; // NULL if every cell runs on every step
    level_t level;
    bool compact;             // takes the smaller of two shapes, not the faster
    uint32_t zero_page_bytes; // that rows of heat may take
    uint32_t strip_bytes;     // that the list of strips to recolour may take
} plan_desc_t;

typedef struct {
    columns_t span;
    cell_home_t home; // of a plain fire, HOME_MATRIX: its cells then say which are on the screen instead
    uint32_t stride;  // from one heat to the next; 0 if they are uneven, which only a wave forbids
    uint16_t templates[SCREEN_COLUMNS];
} plan_row_t;

typedef struct {
    cell_shape_t shape;
    cell_template_t code;
} plan_template_t;

typedef struct {
    plan_desc_t desc;
    uint32_t top;                     // the first row with any cells
    plan_row_t rows[SCREEN_ROWS + 1]; // the source is the last, and has only cells that are left out
    ARRAY_OF(plan_template_t) templates;
    bool listed[STRIP_COUNT]; // the strips whose cells leave their colours to the list
    uint32_t recolorings;     // of those, in a period
    uint64_t cycles;          // roughly, of the kernel over a period, unless it is compact
} plan_t;

const plan_t *plan_build(arena_t *arena, const plan_desc_t *desc);

static inline const plan_template_t *plan_cell(const plan_t *plan, uint32_t x, uint32_t y) {
    return &plan->templates.items[plan->rows[y].templates[x]];
}

// Whether a wave indexes heats that lie in the row's code.
static inline bool plan_is_strided(const plan_row_t *row) {
    return row->home == HOME_OPERAND && row->stride > 0;
}

// Where in each cell of such a row its heat is.
static inline uint32_t plan_heat_offset(const plan_t *plan, uint32_t y) {
    return (uint32_t)plan_cell(plan, plan->rows[y].span.first, y)->code.heat.offset;
}

// A row of heats takes a byte a cell, and one that stays 0 between it and the next.
static inline uint32_t plan_row_bytes(const plan_row_t *row) {
    return row->span.end - row->span.first + 1U;
}

// Whether any row keeps its heats in its code.
bool plan_has_operands(const plan_t *plan);

// The bytes of a row's code before the cell in column x.
uint32_t plan_offset(const plan_t *plan, uint32_t x, uint32_t y);

// Whether any cell shows itself that way.
bool plan_shows(const plan_t *plan, cell_show_t show);
