// Sorts items into the bands or tiles that they may touch.
#pragma once

#include "raster/sprite/kernel.h"

// A list for each bin. Where the items span so many bins that the lists would be too large, it keeps their
// spans, and searches them for each bin.
typedef struct {
    const uint32_t *items;
    const uint32_t *starts;  // of each bin's list in `items`
    const bin_span_t *spans; // of each of `items`, if there are no lists
    uint32_t count;          // of the items that were sorted
} bins_t;

typedef struct {
    const uint32_t *items; // NULL for 0, 1, 2...
    const bin_span_t *spans;
    uint32_t count, bins;
    size_t max_entries; // in all the lists together
} bins_desc_t;

bins_t bins_create(arena_t *arena, const bins_desc_t *desc);

typedef LIST_OF(uint32_t) bin_t;

// The items of one bin, in their first order. They may be put in `room`, which can hold every item.
bin_t bins_get(const bins_t *bins, uint32_t bin, uint32_t *room);
