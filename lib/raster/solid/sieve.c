#include "raster/solid/sieve.h"

tile_sieve_t sieve_create(arena_t *arena, const camera_view_t *view, size_t count) {
    const size_t words = DIVIDE_UP(count, 64);
    return (tile_sieve_t){words,
                          ARENA_NEW(arena, uint64_t, words * DIVIDE_UP(view->height, SOLID_TILE_HEIGHT)),
                          ARENA_NEW(arena, uint64_t, words * DIVIDE_UP(view->width, SOLID_TILE_WIDTH))};
}

void sieve_add(const tile_sieve_t *sieve, size_t index, pixel_rect_t rect) {
    const uint64_t bit = UINT64_C(1) << index % 64;
    for (int32_t row = rect.top / SOLID_TILE_HEIGHT; row * SOLID_TILE_HEIGHT < rect.bottom; row++)
        sieve->rows[row * sieve->words + index / 64] |= bit;
    for (int32_t column = rect.left / SOLID_TILE_WIDTH; column * SOLID_TILE_WIDTH < rect.right; column++)
        sieve->columns[column * sieve->words + index / 64] |= bit;
}
