#include "c64/analysis/edges.h"

void edge_choose(edge_step_t *steps, uint32_t count) {
    uint32_t max_reach = 0;
    for (uint32_t t = 0; t < count; t++)
        max_reach = MAX(max_reach, steps[t].needed);

    // The best choice so far that ends with each reach: its last move, and its cost above that of the best of
    // all.
    uint32_t costs[SCREEN_COLUMNS + 1] = {0}, since[SCREEN_COLUMNS + 1] = {0}, lowest = 0, possible = 0;
    for (uint32_t t = 0; t < count; t++) {
        edge_step_t *step = &steps[t];
        uint32_t cheapest = step->needed;
        for (uint32_t reach = step->needed, cells = 0; reach <= max_reach;
             reach++, cells += step->cell_cost) {
            const bool moves = reach < possible || costs[reach] - lowest > step->move_cost;
            since[reach] = moves ? t : since[reach];
            costs[reach] = (moves ? step->move_cost : costs[reach] - lowest) + cells;
            cheapest = costs[reach] < costs[cheapest] ? reach : cheapest;
        }
        lowest = costs[cheapest];
        possible = step->needed;
        step->reach = (uint8_t)cheapest;
        step->since = since[cheapest];
    }
    for (uint32_t end = count; end > 0;) {
        const edge_step_t last = steps[end - 1];
        while (end > last.since)
            steps[--end].reach = last.reach;
    }
}
