#include "raster/sprite/gaps.h"

#include <string.h>

// Gaps of fewer cells a side seldom hold a block.
enum { USEFUL_GAP = 3 };

// Looking costs about this share of drawing.
#define LEAST_USEFUL_SHARE 0.08F

static void find_clear(uint8_t *restrict is_clear, const gaps_desc_t *desc, uint32_t row) {
    _Static_assert(GAP_SHIFT == 1, "a cell is two pairs of texels");
    const uint8_t *upper = image_pixel(desc->texels, 0, 2 * row),
                  *lower = image_pixel(desc->texels, 0, 2 * row + 1);
    for (size_t x = 0, count = gaps_along(desc->width); x < count; x++) {
        uint32_t above[2], below[2];
        memcpy(above, upper + x * sizeof above, sizeof above);
        memcpy(below, lower + x * sizeof below, sizeof below);
        is_clear[x] = ((above[0] | above[1] | below[0] | below[1]) & desc->shown) == 0;
    }
}

static bool is_worth_looking(const uint8_t *map, const gaps_desc_t *desc) {
    const uint32_t columns = gaps_along(desc->width), rows = gaps_along(desc->height);
    uint32_t inside = 0, useful = 0;
    for (uint32_t y = 0; y < rows; y++)
        for (uint32_t x = 0; x < columns; x++) {
            const float across = (float)(int32_t)(2 * x + USEFUL_GAP) / (float)columns - 1,
                        down = (float)(int32_t)(2 * y + USEFUL_GAP) / (float)rows - 1;
            const bool in_disc = across * across + down * down < desc->radius * desc->radius;
            inside += in_disc;
            useful += in_disc & (map[(size_t)y * columns + x] >= USEFUL_GAP);
        }
    return (float)useful > LEAST_USEFUL_SHARE * (float)inside;
}

// A cell's square is one larger than the least of those to its right, below it, and between those. Past an
// edge that edge repeats, so nothing there ends a square.
const uint8_t *gaps_map(arena_t *arena, arena_t *scratch, const gaps_desc_t *desc) {
    const size_t columns = gaps_along(desc->width), rows = gaps_along(desc->height);
    uint8_t *map = ARENA_NEW(scratch, uint8_t, columns * (rows + 1));
    memset(map + columns * rows, UINT8_MAX, columns);
    for (size_t y = rows; y-- > 0;) {
        uint8_t *row = map + y * columns;
        find_clear(row, desc, (uint32_t)y);
        uint32_t right = UINT8_MAX, between = UINT8_MAX;
        for (size_t x = columns; x-- > 0;) {
            const uint32_t below = row[columns + x], lower = MIN(MIN(below, between), UINT8_MAX - 1);
            right = (MIN(right, lower) + 1) * row[x];
            row[x] = (uint8_t)right;
            between = below;
        }
    }
    return is_worth_looking(map, desc)
               ? memcpy(ARENA_NEW(arena, uint8_t, columns * rows), map, columns * rows)
               : NULL;
}
