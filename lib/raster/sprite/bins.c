#include "raster/sprite/bins.h"

#include <string.h>

enum { MAX_BINS = IMAGE_MAX_SIDE / MIN(TILE_WIDTH, TILE_HEIGHT) };

static bins_t keep_spans(arena_t *arena, const bins_desc_t *desc) {
    uint32_t *items = ARENA_NEW(arena, uint32_t, desc->count);
    bin_span_t *spans = ARENA_NEW(arena, bin_span_t, desc->count);
    for (uint32_t i = 0; i < desc->count; i++) {
        items[i] = desc->items ? desc->items[i] : i;
        spans[i] = desc->spans[i];
    }
    return (bins_t){items, .spans = spans, .count = desc->count};
}

// Inlined, for a loop with `items` and one without.
static inline __attribute__((always_inline)) void fill_lists(uint32_t *restrict slots,
                                                             uint32_t *restrict next, const uint32_t *items,
                                                             const bin_span_t *spans, size_t count) {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const uint32_t item = items ? items[i] : (uint32_t)i;
        const size_t first = spans[i].first, end = spans[i].end;
        if (__builtin_expect(end - first - 1 > 1, 0)) {
            for (size_t bin = first; bin < end; bin++)
                slots[next[bin]++] = item;
            continue;
        }
        // Most spans are of one bin or two, in no pattern that a branch could predict.
        const uint32_t first_slot = next[first], last_slot = next[end - 1];
        slots[first_slot] = slots[last_slot] = item;
        next[first] = first_slot + 1;
        next[end - 1] = last_slot + 1;
    }
}

// A stable counting sort in which an item goes to every bin of its span.
bins_t bins_create(arena_t *arena, const bins_desc_t *desc) {
    const uint32_t *items = desc->items, count = desc->count, bins = desc->bins;
    const bin_span_t *spans = desc->spans;
    uint32_t next[MAX_BINS + 1];
    memset(next, 0, (bins + 1) * sizeof *next);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        next[spans[i].first]++;
        next[spans[i].end]--;
    }
    size_t entries = 0;
    for (uint32_t bin = 0, size = 0; bin < bins; bin++) {
        size += next[bin];
        next[bin] = (uint32_t)entries;
        entries += size;
    }
    next[bins] = (uint32_t)entries;
    if (entries + bins > desc->max_entries)
        return keep_spans(arena, desc);

    uint32_t *starts = arena_resize(arena, NULL, bins + 1 + entries, sizeof *starts),
             *slots = starts + bins + 1;
    memcpy(starts, next, (bins + 1) * sizeof *starts);
    if (items)
        fill_lists(slots, next, items, spans, count);
    else
        fill_lists(slots, next, NULL, spans, count);
    return (bins_t){slots, starts, .count = count};
}

bin_t bins_get(const bins_t *bins, uint32_t bin, uint32_t *room) {
    if (bins->starts)
        return (bin_t){bins->items + bins->starts[bin], bins->starts[bin + 1] - bins->starts[bin]};
    size_t found = 0;
    for (uint32_t i = 0; i < bins->count; i++) {
        room[found] = bins->items[i];
        found += (bin >= bins->spans[i].first) & (bin < bins->spans[i].end);
    }
    return (bin_t){room, found};
}
