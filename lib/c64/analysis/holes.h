// Chooses holes: runs of dead cells inside a row's span, such as the gap between two flames, to jump over.
#pragma once

#include "c64/analysis/liveness.h"

// One step of one row.
typedef struct {
    uint64_t dead;      // the cells that a hole may cover, with a bit for each column
    uint32_t weight;    // what skipping one of them gains
    uint32_t move_cost; // of starting a hole here
    columns_t hole;     // the result; {0, 0} for none
    uint32_t since;     // the first step of that hole, in the best choice for the steps up to this one
} hole_step_t;

// Only cells in `counted` gain anything, and a hole must end at a column in `entries`. Each hole also costs
// `price`, and stays the same while it lasts. Returns how often the hole changes.
uint32_t holes_choose(hole_step_t *steps, uint32_t count, uint64_t counted, uint64_t entries, uint32_t price);

static inline uint64_t columns_bits(columns_t columns) {
    return ((uint64_t)1 << columns.end) - ((uint64_t)1 << columns.first);
}

// From the first of the cells to the last. There must be one.
static inline columns_t columns_around(uint64_t cells) {
    return (columns_t){(uint8_t)__builtin_ctzll(cells), (uint8_t)(64 - __builtin_clzll(cells))};
}
