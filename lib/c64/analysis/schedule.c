#include "c64/analysis/schedule.h"

enum {
    // Round figures for weighing a schedule; the cycles that are reported come from running the code.
    CELL_CYCLES = 28,
    MOVE_CYCLES = 95,
    ROW_CALL_CYCLES = 10,
    MOVE_BYTES = 2,
    MOVE_MAX_CELLS = 9,

    // A move must save this many cell steps. Below that, the tables grow much faster than the gain.
    MIN_PRICE = 5,
    SEARCH_ROUNDS = 4,
};

// A run of steps on which an edge must lie at least `reach` columns from the middle.
typedef struct {
    uint32_t length;
    uint8_t reach;
    uint8_t chosen;          // the reach that it is given
    uint8_t cheapest_before; // the best reach to have had before these steps
    uint64_t moved;          // a bit for each reach that is cheapest by a move from that one
} stretch_t;

typedef struct {
    ARRAY_OF(stretch_t) stretches;
    uint8_t max_reach;
} row_edge_t;

static void extend(arena_t *arena, row_edge_t *edge, uint32_t reach) {
    if (edge->stretches.count == 0 || edge->stretches.items[edge->stretches.count - 1].reach != reach)
        ARRAY_PUSH(arena, &edge->stretches, (stretch_t){.reach = (uint8_t)reach});
    edge->stretches.items[edge->stretches.count - 1].length++;
    edge->max_reach = (uint8_t)MAX(edge->max_reach, reach);
}

// Finds the reaches with the lowest cost, by the Viterbi algorithm. Running a cell once costs 1, and a move
// costs `price`. Returns the number of moves.
static uint32_t choose_reaches(row_edge_t *edge, uint32_t price) {
    uint32_t costs[SCREEN_COLUMNS + 1] = {0};
    uint8_t cheapest = 0;
    for (size_t i = 0; i < edge->stretches.count; i++) {
        stretch_t *stretch = &edge->stretches.items[i];
        const uint32_t by_move = costs[cheapest] + price;
        const uint8_t possible = i > 0 ? stretch[-1].reach : 0;
        stretch->cheapest_before = cheapest;
        stretch->moved = 0;
        cheapest = stretch->reach;
        for (uint8_t reach = stretch->reach; reach <= edge->max_reach; reach++) {
            const bool moves = reach < possible || by_move < costs[reach];
            stretch->moved |= (uint64_t)moves << reach;
            costs[reach] = (moves ? by_move : costs[reach]) + reach * stretch->length;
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

static uint32_t choose_all(row_edge_t *edges, uint32_t price) {
    uint32_t moves = 0;
    for (size_t i = 0; i < 2 * SCREEN_ROWS; i++)
        moves += choose_reaches(&edges[i], price);
    return moves;
}

// Chooses at about the lowest price that gives no more than `max_moves`.
static uint32_t choose_within(row_edge_t *edges, uint32_t max_moves) {
    uint32_t price = MIN_PRICE, too_low = 0, moves;
    while ((moves = choose_all(edges, price)) > max_moves) {
        too_low = price;
        price *= 2;
    }
    if (!too_low)
        return moves;
    for (uint32_t round = 0; round < SEARCH_ROUNDS && too_low + 1 < price; round++) {
        const uint32_t between = (too_low + price) / 2;
        *(choose_all(edges, between) > max_moves ? &too_low : &price) = between;
    }
    return choose_all(edges, price);
}

// Without a wave, cells are computed in pairs from the start of the row, and a pair cannot be entered
// halfway.
static uint32_t entry_for(const fire_t *fire, columns_t row, uint32_t column) {
    return fire->wave_length ? column : column - (column - row.first) % 2;
}

static uint32_t first_of(uint64_t cells) {
    return (uint32_t)__builtin_ctzll(cells);
}

static uint32_t end_of(uint64_t cells) {
    return 64 - (uint32_t)__builtin_clzll(cells);
}

// The column that lies between the first and last live cell on the most steps.
static uint32_t find_middle(const trace_t *trace, const liveness_t *liveness, uint32_t y) {
    int32_t changes[SCREEN_COLUMNS + 1] = {0}, inside = 0, max_inside = 0;
    for (uint32_t t = 0; t < trace->period; t++) {
        if (liveness->steps[t][y]) {
            changes[first_of(liveness->steps[t][y])]++;
            changes[end_of(liveness->steps[t][y])]--;
        }
    }
    uint32_t middle = liveness->rows[y].first;
    for (uint32_t x = 0; x < SCREEN_COLUMNS; x++) {
        inside += changes[x];
        middle = inside > max_inside ? x : middle;
        max_inside = MAX(max_inside, inside);
    }
    return entry_for(trace->fire, liveness->rows[y], middle);
}

static void fill_row(schedule_t *schedule, const row_edge_t *edges, uint32_t y) {
    const uint8_t middle = schedule->middle[y];
    for (uint32_t side = 0; side < 2; side++) {
        const row_edge_t *edge = &edges[2 * y + side];
        uint32_t t = 0;
        for (size_t i = 0; i < edge->stretches.count; i++) {
            const stretch_t *stretch = &edge->stretches.items[i];
            for (uint32_t step = 0; step < stretch->length; step++, t++) {
                if (side == 0)
                    schedule->steps[t][y].first = (uint8_t)(middle - stretch->chosen);
                else
                    schedule->steps[t][y].end = (uint8_t)(middle + stretch->chosen);
            }
            for (uint32_t reach = 0; reach < stretch->chosen; reach++)
                schedule->runs[y][side == 0 ? middle - 1 - reach : middle + reach] += stretch->length;
        }
    }
}

const schedule_t *schedule_build(arena_t *arena, const trace_t *trace, const liveness_t *liveness,
                                 uint32_t bytes) {
    const fire_t *fire = trace->fire;
    schedule_t *schedule = ARENA_NEW(arena, schedule_t, 1);
    schedule->count = trace->period;
    schedule->steps = arena_alloc(arena, trace->period, sizeof *schedule->steps);
    row_edge_t edges[2 * SCREEN_ROWS] = {0};
    for (uint32_t y = liveness->top; y < fire->area.height; y++) {
        const uint32_t middle = find_middle(trace, liveness, y);
        schedule->middle[y] = (uint8_t)middle;
        for (uint32_t t = 0; t < trace->period; t++) {
            const uint64_t cells = liveness->steps[t][y];
            const uint32_t first = cells ? entry_for(fire, liveness->rows[y], first_of(cells)) : middle;
            const uint32_t end = cells ? end_of(cells) : middle;
            extend(arena, &edges[2 * y], middle - MIN(first, middle));
            extend(arena, &edges[2 * y + 1], MAX(end, middle) - middle);
        }
    }
    schedule->cycles = choose_within(edges, bytes / MOVE_BYTES) * MOVE_CYCLES;
    uint32_t saving = 0;
    for (uint32_t y = liveness->top; y < fire->area.height; y++) {
        fill_row(schedule, edges, y);
        schedule->cycles += trace->period * ROW_CALL_CYCLES;
        for (uint32_t x = 0; x < fire->area.width; x++)
            saving += liveness->cells[y][x] ? (trace->period - schedule->runs[y][x]) * CELL_CYCLES : 0;
    }
    return saving > schedule->cycles ? schedule : NULL;
}
