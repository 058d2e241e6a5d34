#include "c64/analysis/holes.h"

// A hole that has been possible from some step until now.
typedef struct {
    uint64_t cells;
    uint32_t width, since;
    uint64_t weight; // of its steps
    int64_t before;  // the gain up to them, less its cost
} candidate_t;

typedef struct {
    uint64_t counted, entries;
    candidate_t items[SCREEN_COLUMNS + 1];
    uint32_t count;
} candidates_t;

// Narrows the hole to its widest part that is still dead.
static void narrow(const candidates_t *all, uint64_t dead, candidate_t *candidate) {
    uint64_t rest = candidate->cells & dead;
    candidate->cells = candidate->width = 0;
    while (rest) {
        uint64_t run = cells_first_run(rest);
        rest ^= run;
        while (run && !(all->entries >> columns_around(run).end & 1))
            run &= ~((uint64_t)1 << (columns_around(run).end - 1));
        const uint32_t width = (uint32_t)__builtin_popcountll(run & all->counted);
        if (width > candidate->width) {
            candidate->cells = run;
            candidate->width = width;
        }
    }
}

static int64_t gain_of(const candidate_t *candidate) {
    return candidate->before + (int64_t)(candidate->weight * candidate->width);
}

// Adds the step to each candidate. Of those that have become the same hole, only the best is kept.
static void extend(candidates_t *all, const hole_step_t *step) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        candidate_t candidate = all->items[i];
        if (candidate.cells & ~step->dead)
            narrow(all, step->dead, &candidate);
        candidate.weight += step->weight;
        if (!candidate.cells)
            continue;
        if (kept == 0 || all->items[kept - 1].cells != candidate.cells)
            all->items[kept++] = candidate;
        else if (gain_of(&candidate) > gain_of(&all->items[kept - 1]))
            all->items[kept - 1] = candidate;
    }
    all->count = MIN(kept, SCREEN_COLUMNS);
}

void holes_choose(hole_step_t *steps, uint32_t count, uint64_t counted, uint64_t entries) {
    candidates_t all = {.counted = counted, .entries = entries};
    int64_t best = 0;
    for (uint32_t t = 0; t < count; t++) {
        hole_step_t *step = &steps[t];
        step->hole = (columns_t){0};
        step->since = t;
        all.items[all.count] =
            (candidate_t){.cells = UINT64_MAX, .since = t, .before = best - step->move_cost};
        all.count = step->dead ? all.count + 1 : 0;
        extend(&all, step);
        for (const candidate_t *candidate = all.items; candidate < all.items + all.count; candidate++) {
            if (gain_of(candidate) > best) {
                best = gain_of(candidate);
                step->hole = columns_around(candidate->cells);
                step->since = candidate->since;
            }
        }
    }
    for (uint32_t end = count; end > 0;) {
        const hole_step_t last = steps[end - 1];
        while (end > last.since)
            steps[--end].hole = last.hole;
    }
}
