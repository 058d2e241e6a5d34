#include "c64/analysis/schedule.h"

#include "c64/analysis/holes.h"

enum {
    // Round figures for weighing a schedule; the cycles that are reported come from running the code.
    CELL_CYCLES = 30,
    MOVE_CYCLES = 95,
    HOLE_CYCLES = 480,
    HOLE_MOVES_PERCENT = 130, // some holes take a second move, to go away
    ROW_CALL_CYCLES = 10,
    MOVE_BYTES = 2,
    HOLE_BYTES = 6,
    MOVE_MAX_CELLS = 9,

    // Every burn passes through its first steps, but few last to the end of a loop, so those count for less.
    USUAL_WEIGHT = 8,
    LATE_WEIGHT = 2,
    LATE_STEP = 512, // 20 seconds

    // The heaviest steps decide the step rate, and whether the beam is kept ahead of. So cycles count for
    // more
    // on steps that are within this many live cells of the most, by up to HEAVY_WEIGHT.
    HEAVY_CELLS = 64,
    HEAVY_WEIGHT = 4,

    // What a byte of moves must save, in cells of weight 1. Below this, the tables grow much faster than the
    // gain.
    MIN_BYTE_PRICE = 3,
    SEARCH_ROUNDS = 5,
};

// A run of steps on which an edge must lie at least `reach` columns from the middle.
typedef struct {
    uint32_t length, weight;
    uint32_t move_cost; // of the cycles of a move into it
    uint8_t reach;
    uint8_t chosen;          // the reach that it is given
    uint8_t cheapest_before; // the best reach to have had before these steps
    uint64_t moved;          // a bit for each reach that is cheapest by a move from that one
} stretch_t;

typedef struct {
    ARRAY_OF(stretch_t) stretches;
    uint8_t max_reach;
} row_edge_t;

typedef struct {
    row_edge_t edges[2]; // left and right
    hole_step_t *holes;
    uint64_t cells, entries; // those that have code, and where it can be entered
} scheduled_row_t;

typedef struct {
    const liveness_t *liveness;
    uint32_t count;   // of steps
    uint8_t *weights; // how often each is expected to run
    uint8_t *urgency; // what it counts for beyond that
    scheduled_row_t rows[SCREEN_ROWS];
    uint32_t moves, hole_moves; // of the last choice
} scheduler_t;

static void extend(arena_t *arena, row_edge_t *edge, uint32_t reach, uint32_t weight, uint32_t move_weight) {
    if (edge->stretches.count == 0 || edge->stretches.items[edge->stretches.count - 1].reach != reach)
        ARRAY_PUSH(
            arena, &edge->stretches,
            (stretch_t){.reach = (uint8_t)reach, .move_cost = move_weight * MOVE_CYCLES / CELL_CYCLES});
    edge->stretches.items[edge->stretches.count - 1].length++;
    edge->stretches.items[edge->stretches.count - 1].weight += weight;
    edge->max_reach = (uint8_t)MAX(edge->max_reach, reach);
}

// Finds the reaches with the lowest cost, by the Viterbi algorithm. Running a cell costs the weight of its
// step, and the bytes of a move `price`. Returns the number of moves.
static uint32_t choose_reaches(row_edge_t *edge, uint32_t price) {
    uint32_t costs[SCREEN_COLUMNS + 1] = {0};
    uint8_t cheapest = 0;
    for (size_t i = 0; i < edge->stretches.count; i++) {
        stretch_t *stretch = &edge->stretches.items[i];
        const uint32_t by_move = costs[cheapest] + stretch->move_cost + price;
        const uint8_t possible = i > 0 ? stretch[-1].reach : 0;
        stretch->cheapest_before = cheapest;
        stretch->moved = 0;
        cheapest = stretch->reach;
        for (uint8_t reach = stretch->reach; reach <= edge->max_reach; reach++) {
            const bool moves = reach < possible || by_move < costs[reach];
            stretch->moved |= (uint64_t)moves << reach;
            costs[reach] = (moves ? by_move : costs[reach]) + reach * stretch->weight;
            cheapest = costs[reach] < costs[cheapest] ? reach : cheapest;
        }
    }
    uint32_t moves = 0;
    for (size_t i = edge->stretches.count; i-- > 0;) {
        stretch_t *stretch = &edge->stretches.items[i];
        stretch->chosen = cheapest;
        if (stretch->moved >> cheapest & 1)
            cheapest = stretch->cheapest_before;
        moves += DIVIDE_UP((uint32_t)(MAX(cheapest, stretch->chosen) - MIN(cheapest, stretch->chosen)),
                           MOVE_MAX_CELLS);
    }
    return moves;
}

static uint32_t move_bytes(const scheduler_t *scheduler) {
    return scheduler->moves * MOVE_BYTES + scheduler->hole_moves * HOLE_BYTES;
}

// Returns the bytes of the moves.
static uint32_t choose_all(scheduler_t *scheduler, uint32_t byte_price) {
    const uint32_t move_price = MOVE_BYTES * byte_price;
    const uint32_t hole_price = HOLE_BYTES * byte_price * HOLE_MOVES_PERCENT / 100;
    scheduler->moves = scheduler->hole_moves = 0;
    for (uint32_t y = scheduler->liveness->top; y < scheduler->liveness->envelope->fire->area.height; y++) {
        scheduled_row_t *row = &scheduler->rows[y];
        scheduler->moves +=
            choose_reaches(&row->edges[0], move_price) + choose_reaches(&row->edges[1], move_price);
        scheduler->hole_moves +=
            holes_choose(row->holes, scheduler->count, row->cells, row->entries, hole_price);
    }
    return move_bytes(scheduler);
}

// Chooses at about the lowest price at which the moves take no more than `bytes`.
static void choose_within(scheduler_t *scheduler, uint32_t bytes) {
    uint32_t price = MIN_BYTE_PRICE, too_low = 0;
    for (; choose_all(scheduler, price) > bytes; price *= 4)
        too_low = price;
    bool chosen = true;
    for (uint32_t round = 0; too_low && round < SEARCH_ROUNDS && too_low + 1 < price; round++) {
        const uint32_t between = (too_low + price) / 2;
        chosen = choose_all(scheduler, between) <= bytes;
        *(chosen ? &price : &too_low) = between;
    }
    if (!chosen)
        choose_all(scheduler, price);
}

// Without a wave, cells are computed in pairs from the start of the row, and a pair cannot be entered
// halfway.
static uint32_t entry_for(const fire_t *fire, columns_t row, uint32_t column) {
    return fire->wave_length ? column : column - (column - row.first) % 2;
}

// The column that lies between the first and last live cell on the most steps.
static uint32_t find_middle(const liveness_t *liveness, uint32_t y) {
    int32_t changes[SCREEN_COLUMNS + 1] = {0}, inside = 0, max_inside = 0;
    for (uint32_t t = 0; t < liveness->envelope->count; t++) {
        if (liveness->steps[t][y]) {
            changes[columns_around(liveness->steps[t][y]).first]++;
            changes[columns_around(liveness->steps[t][y]).end]--;
        }
    }
    uint32_t middle = liveness->rows[y].first;
    for (uint32_t x = 0; x < SCREEN_COLUMNS; x++) {
        inside += changes[x];
        middle = inside > max_inside ? x : middle;
        max_inside = MAX(max_inside, inside);
    }
    return entry_for(liveness->envelope->fire, liveness->rows[y], middle);
}

static uint8_t *weigh_steps(arena_t *arena, const envelope_t *envelope) {
    uint8_t *weights = ARENA_NEW(arena, uint8_t, envelope->count);
    for (const leg_t *leg = envelope->legs.items; leg < envelope->legs.items + envelope->legs.count; leg++) {
        const uint32_t loop = leg->end - leg->loop;
        for (uint32_t t = leg->first; t < leg->end; t++) {
            weights[t] = t < leg->open + LATE_STEP ? USUAL_WEIGHT : LATE_WEIGHT;
            // A short loop is run many times.
            if (t >= leg->open && t >= leg->loop && loop < LATE_STEP)
                weights[t] = (uint8_t)MIN(USUAL_WEIGHT * LATE_STEP / loop, UINT8_MAX);
        }
    }
    return weights;
}

static uint8_t *find_urgency(arena_t *arena, const liveness_t *liveness) {
    const uint32_t count = liveness->envelope->count;
    uint32_t *cells = ARENA_NEW(arena, uint32_t, count), most = 0;
    for (uint32_t t = 0; t < count; t++) {
        for (uint32_t y = 0; y < SCREEN_ROWS; y++)
            cells[t] += (uint32_t)__builtin_popcountll(liveness->steps[t][y]);
        most = MAX(most, cells[t]);
    }
    uint8_t *urgency = ARENA_NEW(arena, uint8_t, count);
    for (uint32_t t = 0; t < count; t++)
        urgency[t] =
            (uint8_t)(HEAVY_WEIGHT * (HEAVY_CELLS - MIN(most - cells[t], HEAVY_CELLS)) / HEAVY_CELLS);
    return urgency;
}

static void list_row(arena_t *arena, scheduler_t *scheduler, uint32_t y, uint32_t middle) {
    const liveness_t *liveness = scheduler->liveness;
    const fire_t *fire = liveness->envelope->fire;
    scheduled_row_t *row = &scheduler->rows[y];
    for (uint32_t x = liveness->rows[y].first; x < liveness->rows[y].end; x++) {
        row->cells |= (uint64_t)liveness->cells[y][x] << x;
        row->entries |= (uint64_t)1 << entry_for(fire, liveness->rows[y], x);
    }
    row->holes = ARENA_NEW(arena, hole_step_t, scheduler->count);
    for (uint32_t t = 0; t < scheduler->count; t++) {
        const uint64_t cells = liveness->steps[t][y];
        const columns_t span = cells ? columns_around(cells) : (columns_t){(uint8_t)middle, (uint8_t)middle};
        const uint32_t weight = scheduler->weights[t] + scheduler->urgency[t];
        // The moves for a step are made in the one before.
        const uint32_t move_weight =
            MIN(scheduler->weights[t], USUAL_WEIGHT) + (t > 0 ? scheduler->urgency[t - 1] : 0);
        extend(arena, &row->edges[0], middle - MIN(entry_for(fire, liveness->rows[y], span.first), middle),
               weight, move_weight);
        extend(arena, &row->edges[1], MAX(span.end, middle) - middle, weight, move_weight);
        row->holes[t] =
            (hole_step_t){.dead = columns_bits(span) & ~cells,
                          .weight = weight,
                          .move_cost = move_weight * HOLE_CYCLES * HOLE_MOVES_PERCENT / 100 / CELL_CYCLES};
    }
}

static void fill_row(schedule_t *schedule, const scheduled_row_t *row, uint32_t y) {
    const uint8_t middle = schedule->middle[y];
    for (uint32_t side = 0; side < 2; side++) {
        const row_edge_t *edge = &row->edges[side];
        uint32_t t = 0;
        for (size_t i = 0; i < edge->stretches.count; i++) {
            const stretch_t *stretch = &edge->stretches.items[i];
            for (uint32_t step = 0; step < stretch->length; step++, t++) {
                if (side == 0)
                    schedule->steps[t][y].first = (uint8_t)(middle - stretch->chosen);
                else
                    schedule->steps[t][y].end = (uint8_t)(middle + stretch->chosen);
            }
        }
    }
    for (uint32_t t = 0; t < schedule->count; t++)
        schedule->holes[t][y] = row->holes[t].hole;
}

// Fills in the estimates for `steps` steps. Returns the cycles that the skipped cells save in those.
static uint64_t estimate(const scheduler_t *scheduler, uint64_t steps, schedule_t *schedule) {
    const liveness_t *liveness = scheduler->liveness;
    const area_t area = schedule->envelope->fire->area;
    uint64_t total = 0, saving = 0;
    for (uint32_t t = 0; t < schedule->count; t++)
        total += scheduler->weights[t];
    for (uint32_t y = liveness->top; y < area.height; y++) {
        int64_t changes[SCREEN_COLUMNS + 1] = {0}, weight = 0;
        for (uint32_t t = 0; t < schedule->count; t++) {
            changes[schedule->steps[t][y].first] += scheduler->weights[t];
            changes[schedule->holes[t][y].first] -= scheduler->weights[t];
            changes[schedule->holes[t][y].end] += scheduler->weights[t];
            changes[schedule->steps[t][y].end] -= scheduler->weights[t];
        }
        for (uint32_t x = 0; x < area.width; x++) {
            weight += changes[x];
            schedule->runs[y][x] = (uint32_t)((uint64_t)weight * steps / total);
            saving += liveness->cells[y][x] ? (steps - schedule->runs[y][x]) * CELL_CYCLES : 0;
        }
    }
    const uint64_t moving = scheduler->moves * MOVE_CYCLES + scheduler->hole_moves * HOLE_CYCLES;
    schedule->cycles = (uint32_t)(moving * USUAL_WEIGHT * steps / total +
                                  steps * (area.height - liveness->top) * ROW_CALL_CYCLES);
    return saving;
}

schedule_t *schedule_build(arena_t *arena, const trace_t *trace, const liveness_t *liveness, uint32_t bytes) {
    const envelope_t *envelope = liveness->envelope;
    const uint32_t height = envelope->fire->area.height;
    schedule_t *schedule = ARENA_NEW(arena, schedule_t, 1);
    schedule->envelope = envelope;
    schedule->count = envelope->count;
    schedule->steps = arena_alloc(arena, envelope->count, sizeof *schedule->steps);
    schedule->holes = arena_alloc(arena, envelope->count, sizeof *schedule->holes);

    arena_t *scratch = arena_child(arena);
    scheduler_t scheduler = {.liveness = liveness,
                             .count = envelope->count,
                             .weights = weigh_steps(scratch, envelope),
                             .urgency = find_urgency(scratch, liveness)};
    for (uint32_t y = liveness->top; y < height; y++) {
        schedule->middle[y] = (uint8_t)find_middle(liveness, y);
        list_row(scratch, &scheduler, y, schedule->middle[y]);
    }
    choose_within(&scheduler, bytes);
    schedule->bytes = move_bytes(&scheduler);
    for (uint32_t y = liveness->top; y < height; y++)
        fill_row(schedule, &scheduler.rows[y], y);
    const uint64_t saving =
        estimate(&scheduler, trace->period ? trace->period : trace->steps.count, schedule);
    arena_reset(scratch);
    return saving > schedule->cycles ? schedule : NULL;
}

uint64_t schedule_cells(const schedule_t *schedule, const fire_t *fire, const playhead_t *playhead,
                        uint32_t y, uint32_t dropped_with) {
    if (envelope_faded(schedule->envelope, fire, playhead) >=
        (int32_t)schedule->envelope->cold_after[dropped_with])
        return 0;
    const uint32_t t = envelope_step(schedule->envelope, fire, playhead);
    return columns_bits(schedule->steps[t][y]) & ~columns_bits(schedule->holes[t][y]);
}
