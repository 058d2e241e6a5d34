#include "speedcode/plan.h"

#include <string.h>

// The cost of a row that cannot be built.
#define IMPOSSIBLE (UINT64_MAX / (2 * SCREEN_COLUMNS))

typedef struct {
    arena_t *arena;
    const plan_desc_t *desc;
    plan_t *plan;
    uint32_t steps; // that the costs are counted over
    uint32_t first_colored_sum, first_untold_sum, first_flipped_sum;
    uint32_t changes[SCREEN_ROWS][SCREEN_COLUMNS];
} planner_t;

typedef struct {
    cell_shape_t shapes[SCREEN_COLUMNS];
    uint32_t stride;
    uint64_t cost;
} row_choice_t;

static uint8_t cold_code(const fire_t *fire) {
    return fire->scenes.items[0].ramp->charcodes[0];
}

// Finds, over every scene, the lowest sum that has another colour than the sum 0, the lowest whose colour
// bit 7 of the screen code does not tell, and the lowest at which that bit changes.
static void study_ramps(planner_t *planner) {
    const fire_t *fire = planner->desc->fire;
    planner->first_colored_sum = planner->first_untold_sum = planner->first_flipped_sum = RAMP_SUMS;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_t *ramp = fire->scenes.items[i].ramp;
        int32_t colors[2] = {-1, -1};
        for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
            const bool flipped = cell_skip_for(ramp->charcodes[sum]) != cell_skip_for(cold_code(fire));
            if (colors[flipped] < 0)
                colors[flipped] = ramp->colcodes[sum];
            if (ramp->colcodes[sum] != ramp->colcodes[0])
                planner->first_colored_sum = MIN(planner->first_colored_sum, sum);
            if (ramp->colcodes[sum] != colors[flipped])
                planner->first_untold_sum = MIN(planner->first_untold_sum, sum);
            if (flipped)
                planner->first_flipped_sum = MIN(planner->first_flipped_sum, sum);
        }
    }
}

static void count_changes(planner_t *planner) {
    const trace_t *trace = planner->desc->trace;
    const uint8_t flipped = (uint8_t)MIN(planner->first_flipped_sum, UINT8_MAX);
    for (size_t t = trace->steps.count - planner->steps + 1; t < trace->steps.count; t++) {
        const trace_step_t *step = &trace->steps.items[t];
        for (uint32_t y = 0; y < SCREEN_ROWS; y++)
            for (uint32_t x = 0; x < SCREEN_COLUMNS; x++)
                planner->changes[y][x] += (step->sums[y][x] >= flipped) ^ (step[-1].sums[y][x] >= flipped);
    }
}

// A new ramp repaints every cell in its cold colour, so the branches must all be cold by then.
static bool may_watch_color(const planner_t *planner, uint32_t x, uint32_t y) {
    const plan_desc_t *desc = planner->desc;
    return desc->level == LEVEL_FASTEST && !desc->compact &&
           desc->proof->hottest[y][x] < planner->first_untold_sum &&
           desc->proof->carried[y][x] < planner->first_flipped_sum;
}

static cell_sum_t sum_of(const plan_desc_t *desc, uint32_t x, uint32_t y) {
    const needs_t *needs = desc->needs;
    if (!needs->cells[y][x])
        return SUM_NONE;
    if (desc->level == LEVEL_LISTING)
        return desc->fire->wave_length ? SUM_LISTING_WAVE : SUM_LISTING;
    if (desc->fire->wave_length)
        return SUM_WAVE;
    if ((x - needs->rows[y].first) % 2)
        return needs->cells[y][x - 1] ? SUM_PAIR_SECOND : SUM_EVEN;
    return x + 1 < needs->rows[y].end && needs->cells[y][x + 1] ? SUM_PAIR_FIRST : SUM_EVEN;
}

// Whether the screen has the heat of this cell of a plain fire.
static bool on_screen(const fire_t *fire, uint32_t x, uint32_t y) {
    return x < fire->area.width && y < fire->area.height && !fire->masked[y][x];
}

// A wave picks between two heats that lie 2 apart. Where only one of them is on the screen, it goes to the
// matrix as well.
static void keep_on_screen(const plan_desc_t *desc, uint32_t x, uint32_t y, cell_shape_t *shape) {
    const fire_t *fire = desc->fire;
    const bool picked = fire->wave_length && y > 0;
    const bool lone_left = x + 1 < fire->area.width && !on_screen(fire, x + 2, y);
    const bool lone_right = x > 0 && !on_screen(fire, x - 2, y);
    const bool copied = picked && ((lone_left && desc->needs->cells[y - 1][x + 1]) ||
                                   (lone_right && desc->needs->cells[y - 1][x - 1]));
    shape->sides_on_screen =
        fire->wave_length && on_screen(fire, x - 1, y + 1) && on_screen(fire, x + 1, y + 1);
    if (on_screen(fire, x, y) && !copied) {
        shape->home = HOME_SCREEN;
        shape->show = SHOW_NOTHING;
    }
}

static cell_show_t show_of(const planner_t *planner, uint32_t x, uint32_t y) {
    const plan_desc_t *desc = planner->desc;
    const bool listing = desc->level == LEVEL_LISTING;
    if (listing ? desc->fire->masked[y][x] : !proof_shows(desc->proof, desc->fire, x, y))
        return SHOW_NOTHING;
    if (desc->fire->settings->display == DISPLAY_PLAIN)
        return SHOW_HEAT;
    return listing || desc->proof->hottest[y][x] >= planner->first_colored_sum ? SHOW_COLOR : SHOW_CODE;
}

static cell_shape_t shape_of(const planner_t *planner, uint32_t x, uint32_t y, cell_home_t home) {
    const plan_desc_t *desc = planner->desc;
    cell_shape_t shape = {.sum = (uint8_t)sum_of(desc, x, y),
                          .home = (uint8_t)home,
                          .show = (uint8_t)show_of(planner, x, y),
                          .below_in_zero_page = planner->plan->rows[y + 1].home == HOME_ZERO_PAGE};
    if (desc->fire->settings->display == DISPLAY_PLAIN && desc->level != LEVEL_LISTING)
        keep_on_screen(desc, x, y, &shape);
    // fire_init clears the heats in operands by way of the tables, so those cells do not shift.
    shape.shifts = shape.sum == SUM_WAVE && shape.show < SHOW_CODE && home != HOME_OPERAND &&
                   desc->fire->cooling[y][x] == 0;
    return shape;
}

// Returns the index of the shape's template, or -1 if it has none.
static int32_t find_template(const planner_t *planner, cell_shape_t shape) {
    plan_t *plan = planner->plan;
    for (size_t i = plan->templates.count; i-- > 0;)
        if (memcmp(&plan->templates.items[i].shape, &shape, sizeof shape) == 0)
            return (int32_t)i;
    plan_template_t template = {.shape = shape};
    if (!cell_template(shape, cold_code(planner->desc->fire), &template.code))
        return -1;
    ARRAY_PUSH(planner->arena, &plan->templates, template);
    return (int32_t)plan->templates.count - 1;
}

static uint64_t cost_of(const planner_t *planner, uint32_t x, uint32_t y, cell_shape_t shape) {
    const int32_t index = find_template(planner, shape);
    if (index < 0)
        return IMPOSSIBLE;
    const cell_template_t *code = &planner->plan->templates.items[index].code;
    if (planner->desc->compact)
        return code->size + (shape.home != HOME_OPERAND);
    const uint64_t runs = planner->desc->schedule ? planner->desc->schedule->runs[y][x] : planner->steps;
    // The row above loads a heat from zero page in a cycle less.
    const uint32_t reading = shape.home != HOME_ZERO_PAGE;
    return runs * (code->cycles + reading) + (uint64_t)planner->changes[y][x] * code->change_cycles;
}

static row_choice_t choose_cells(const planner_t *planner, uint32_t y, cell_home_t home, uint32_t size) {
    row_choice_t choice = {.stride = home == HOME_OPERAND ? size : 1};
    const span_t span = planner->plan->rows[y].span;
    for (uint32_t x = span.first; x < span.end; x++) {
        cell_shape_t shape = shape_of(planner, x, y, home);
        shape.size = (uint8_t)size;
        cell_shape_t watching = shape;
        watching.show = SHOW_CHANGE;
        const uint64_t cost = cost_of(planner, x, y, shape);
        const bool may_watch = shape.show == SHOW_COLOR && may_watch_color(planner, x, y);
        const uint64_t watching_cost = may_watch ? cost_of(planner, x, y, watching) : IMPOSSIBLE;
        choice.shapes[x] = watching_cost < cost ? watching : shape;
        choice.cost += MIN(watching_cost, cost);
    }
    return choice;
}

// A wave indexes the heats of a row, so cells that keep them in operands must all be one size.
static row_choice_t choose_row(const planner_t *planner, uint32_t y, cell_home_t home) {
    if (home != HOME_OPERAND || !planner->desc->fire->wave_length)
        return choose_cells(planner, y, home, 0);
    static const cell_show_t shows[] = {SHOW_NOTHING, SHOW_CODE, SHOW_COLOR, SHOW_CHANGE};
    row_choice_t best = {.cost = UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(shows); i++) {
        const cell_shape_t largest = {.sum = SUM_WAVE,
                                      .home = HOME_OPERAND,
                                      .show = (uint8_t)shows[i],
                                      .below_in_zero_page =
                                          planner->plan->rows[y + 1].home == HOME_ZERO_PAGE};
        cell_template_t code;
        cell_template(largest, 0, &code);
        const row_choice_t choice = choose_cells(planner, y, home, code.size);
        if (choice.cost < best.cost)
            best = choice;
    }
    return best;
}

// A row takes a byte a cell, and one that stays 0 between it and the next.
static uint32_t row_bytes(const plan_row_t *row) {
    return row->span.end - row->span.first + 1U;
}

// The rows that gain most for each byte get the zero page.
static void choose_homes(const planner_t *planner, uint32_t zero_page) {
    plan_t *plan = planner->plan;
    const uint32_t height = planner->desc->fire->area.height;
    uint64_t gains[SCREEN_ROWS] = {0};
    for (uint32_t y = plan->top; y < height; y++) {
        const uint64_t matrix = choose_row(planner, y, HOME_MATRIX).cost;
        const uint64_t operand = choose_row(planner, y, HOME_OPERAND).cost;
        const uint64_t in_zero_page = choose_row(planner, y, HOME_ZERO_PAGE).cost,
                       best = MIN(matrix, operand);
        plan->rows[y].home = operand < matrix ? HOME_OPERAND : HOME_MATRIX;
        gains[y] = best > in_zero_page ? DIVIDE_UP(best - in_zero_page, row_bytes(&plan->rows[y])) : 0;
    }
    for (;;) {
        uint32_t best = height;
        for (uint32_t y = plan->top; y < height; y++)
            if (gains[y] > (best < height ? gains[best] : 0) && row_bytes(&plan->rows[y]) <= zero_page)
                best = y;
        if (best == height)
            return;
        plan->rows[best].home = HOME_ZERO_PAGE;
        zero_page -= row_bytes(&plan->rows[best]);
        gains[best] = 0;
    }
}

const plan_t *plan_build(arena_t *arena, const plan_desc_t *desc) {
    const area_t area = desc->fire->area;
    plan_t *plan = ARENA_NEW(arena, plan_t, 1);
    *plan = (plan_t){.desc = *desc, .top = desc->needs->top};
    for (uint32_t y = plan->top; y < area.height; y++)
        plan->rows[y].span = desc->needs->rows[y];
    plan_row_t *source = &plan->rows[area.height];
    *source = (plan_row_t){.span = {0, (uint8_t)area.width}, .stride = 1};

    planner_t planner = {.arena = arena, .desc = desc, .plan = plan};
    planner.steps = desc->trace->period ? desc->trace->period : (uint32_t)desc->trace->steps.count;
    study_ramps(&planner);
    if (desc->level == LEVEL_FASTEST)
        count_changes(&planner);
    if (desc->level != LEVEL_LISTING) {
        // The first row in zero page has a 0 before it too.
        uint32_t zero_page = MAX(desc->zero_page_bytes, 1) - 1;
        if (row_bytes(source) <= zero_page) {
            source->home = HOME_ZERO_PAGE;
            zero_page -= row_bytes(source);
        }
        if (desc->fire->settings->display != DISPLAY_PLAIN)
            choose_homes(&planner, zero_page);
    }

    row_choice_t choices[SCREEN_ROWS];
    for (uint32_t y = plan->top; y < area.height; y++)
        choices[y] = choose_row(&planner, y, plan->rows[y].home);
    // Only the templates in use are kept, after the source's.
    plan->templates.count = 0;
    find_template(&planner, (cell_shape_t){0});
    for (uint32_t y = plan->top; y < area.height; y++) {
        plan_row_t *row = &plan->rows[y];
        row->stride = choices[y].stride;
        for (uint32_t x = row->span.first; x < row->span.end; x++)
            row->templates[x] = (uint16_t)find_template(&planner, choices[y].shapes[x]);
    }
    return plan;
}

bool plan_has_operands(const plan_t *plan) {
    for (size_t i = 0; i < plan->templates.count; i++)
        if (plan->templates.items[i].shape.home == HOME_OPERAND)
            return true;
    return false;
}

uint32_t plan_offset(const plan_t *plan, uint32_t x, uint32_t y) {
    uint32_t offset = 0;
    for (uint32_t before = plan->rows[y].span.first; before < x; before++)
        offset += plan_cell(plan, before, y)->code.size;
    return offset;
}

bool plan_shows(const plan_t *plan, cell_show_t show) {
    for (size_t i = 0; i < plan->templates.count; i++)
        if (plan->templates.items[i].shape.show == show)
            return true;
    return false;
}
