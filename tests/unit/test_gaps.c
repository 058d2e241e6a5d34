// The map of a level's gaps, against a search of every square.
#include "support/support.h"

#include "base/random.h"
#include "raster/sprite/gaps.h"

static bool is_clear_square(const gaps_desc_t *desc, uint32_t left, uint32_t top, uint32_t side) {
    for (uint32_t y = top; y < MIN(top + side, desc->height); y++)
        for (uint32_t x = left; x < MIN(left + side, desc->width); x++)
            if (image_pixel(desc->texels, x, y)[0])
                return false;
    return true;
}

static void each_cell_has_its_largest_clear_square(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    for (uint32_t seed = 0; seed < 20; seed++) {
        const uint32_t width = 30 + random_below(seed, 0, 40), height = 30 + random_below(seed, 1, 40);
        const image_t texels = image_create(arena, (image_t){width + 1, height + 1, .format = PIXELS_RGBA});
        for (uint32_t dot = 0; dot < 24; dot++)
            image_pixel(&texels, random_below(seed, 2 + 2 * dot, width),
                        random_below(seed, 3 + 2 * dot, height))[dot % 2 * 3] = 1;
        const gaps_desc_t desc = {&texels, width, height, .shown = 0xFF, .radius = 1};
        const uint8_t *cell = gaps_map(arena, arena, &desc);
        assert_non_null(cell);
        for (uint32_t y = 0; y < height; y += 2)
            for (uint32_t x = 0; x < width; x += 2, cell++) {
                assert_true(is_clear_square(&desc, x, y, 2 * *cell));
                assert_true(*cell == UINT8_MAX || !is_clear_square(&desc, x, y, 2 * *cell + 2));
            }
    }
}

static void a_full_disc_gets_no_map(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    const image_t texels = image_create(arena, (image_t){64, 64, .format = PIXELS_RGBA});
    for (int32_t y = 0; y < 64; y++)
        for (int32_t x = 0; x < 64; x++)
            image_pixel(&texels, x, y)[0] = (x - 32) * (x - 32) + (y - 32) * (y - 32) < 24 * 24;
    assert_null(gaps_map(arena, arena, &(gaps_desc_t){&texels, 64, 64, 0xFF, .radius = 0.75F}));
    assert_non_null(gaps_map(arena, arena, &(gaps_desc_t){&texels, 64, 64, 0xFF, .radius = 1.2F}));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(each_cell_has_its_largest_clear_square),
                                       TEST(a_full_disc_gets_no_map)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
