#include "support/raster_fixture.h"

#include "raster/sprite/bins.h"
#include "raster/sprite/levels.h"

static void blends_follow_their_formulas(void **state) {
    const double behind[] = {0.2, 0.4, 0.6}, source[] = {0.5 * 0.8, 0.25 * 1, 1 * 0.2}, alpha = 0.5 * 0.6;
    for (blend_t blend = 0; blend < BLEND_COUNT; blend++) {
        test_frame_t test = frame_over(state, (rgba_t){0.2F, 0.4F, 0.6F, 1});
        const uint32_t texture = add_flat_texture(&test, (uint8_t[]){204, 255, 51, 153}, blend);
        const sprite_t sprite = square(texture, 20, (rgba_t){0.5F, 0.25F, 1, 0.5F});
        add_layer(&test, LAYER_SORTED, &sprite, 1);
        double expected[3];
        for (int c = 0; c < 3; c++)
            expected[c] =
                (double[]){source[c] * alpha + behind[c] * (1 - alpha), source[c] * alpha + behind[c],
                           source[c] + behind[c] * (1 - alpha), behind[c] * (1 - source[c])}[blend];
        const image_t image = draw(&test);
        assert_pixel(&image, 54, 22, expected);
        assert_pixel(&image, 73, 41, expected);
        assert_pixel(&image, 53, 22, behind);
        assert_pixel(&image, 73, 42, behind);
    }
}

static void opaque_sprites_hide_everything(void **state) {
    for (layer_mode_t mode = LAYER_SORTED; mode <= LAYER_SOFT; mode++)
        for (int level = 0; level < 2; level++) {
            test_frame_t test = frame_over(state, level ? black : white);
            const sprite_t sprite =
                square(add_white_texture(&test, BLEND_ALPHA), 1e30F, level ? white : black);
            add_layer(&test, mode, &sprite, 1)->base = black;
            const image_t image = draw(&test);
            assert_near(red_sum(&image), level * WIDTH * HEIGHT, 0);
        }
}

// Clamping after each sprite would give 1/1024, and dropping the hidden blocks too soon would give 0.
static void light_is_clamped_only_at_the_end(void **state) {
    test_frame_t test = frame_over(state, black);
    const uint32_t fire = add_white_texture(&test, BLEND_ADD), smoke = add_white_texture(&test, BLEND_ALPHA);
    sprite_t sprites[14];
    for (size_t i = 0; i < COUNT_OF(sprites); i++)
        sprites[i] =
            i < 4 ? square(fire, 500, (rgba_t){16, 8, 0, 1}) : square(smoke, 500, (rgba_t){0, 0, 0, 0.5F});
    add_layer(&test, LAYER_SORTED, sprites, COUNT_OF(sprites));
    const image_t image = draw(&test);
    assert_pixel(&image, 10, 10, (double[]){1.0 / 16, 1.0 / 32, 0});
}

static void a_cell_rotates_counter_clockwise_and_keeps_to_itself(void **state) {
    test_frame_t test = frame_over(state, black);
    const image_t atlas = blank(&test, 12, 12, PIXELS_RGBA);
    for (uint32_t y = 0; y < 12; y++)
        for (uint32_t x = 0; x < 12; x++) {
            const bool inside = x / 4 == 1 && y / 4 == 1;
            memcpy(image_pixel(&atlas, x, y),
                   (uint8_t[]){inside && y < 6 ? 255 : 0, 0, inside ? 0 : 255, 255}, 4);
        }
    sprite_t sprite = square(add_texture(&test, atlas, BLEND_ALPHA), 40, white);
    test.textures[0].cell = (texel_rect_t){4, 4, 4, 4};
    add_layer(&test, LAYER_SORTED, &sprite, 1);
    const double red[] = {1, 0, 0}, dark[] = {0, 0, 0};
    image_t image = draw(&test);
    assert_pixel(&image, 44, 12, red);
    assert_pixel(&image, 44, 51, dark);
    sprite.angle = 90;
    image = draw(&test);
    assert_pixel(&image, 44, 51, red);
    assert_pixel(&image, 83, 12, dark);
}

static void small_sprites_keep_their_light_as_they_move_and_grow(void **state) {
    test_frame_t test = frame_over(state, black);
    const image_t checks = blank(&test, 64, 64, PIXELS_RGBA);
    for (size_t i = 0; i < (size_t)64 * 64; i++)
        memset(&checks.pixels[4 * i], (i / 64 + i) % 2 ? 255 : 0, 4);
    sprite_t sprite = square(add_texture(&test, checks, BLEND_ADD), 0, white);
    add_layer(&test, LAYER_SORTED, &sprite, 1);
    for (int step = 0; step < 12; step++) {
        sprite.width = sprite.height = 0.6F * powf(1.4F, (float)step);
        sprite.x += 0.37F;
        sprite.y += 0.13F;
        const image_t image = draw(&test);
        assert_near(red_sum(&image) / (sprite.width * sprite.height), 0.5, 0.02);
    }
}

static void random_frames_match_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        test_frame_t test = frame_over(state, (rgba_t){0.3F, 0.5F, 0.7F, seed % 2 ? 1 : 0.25F});
        fill_at_random(&test, seed, 1 + seed / 3);
        assert_like_reference(&test, 56.5);
    }
}

static void frames_with_solids_match_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        test_frame_t test = frame_over(state, seed == 1 ? nothing : white);
        fill_at_random(&test, 20 + seed, 2 + seed);
        add_solids(&test, seed == 2 ? 0.5F : 1);
        assert_like_reference(&test, 56.5);
    }
}

// Waves of about ten texels, which fade to nothing as a puff does.
static image_t waves(test_frame_t *test, uint64_t key, noise_color_t color) {
    enum { SIDE = 24 };
    const image_t image = blank(test, SIDE, SIDE, PIXELS_RGBA);
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const double body =
                fmax(1 - pow(hypot(2 * x + 1.0 - SIDE, 2 * y + 1.0 - SIDE) / (SIDE - 2), 2), 0);
            for (uint32_t c = 0; c < 4; c++) {
                const double turn = random_between(key, c < 3 && color == NOISE_GREY ? 0 : c, 0, 2 * M_PI);
                const double wave = 0.7 + 0.3 * sin(0.6 * (x * cos(turn) + y * sin(turn)));
                image_pixel(&image, x, y)[c] = (uint8_t)(255 * (c == 3                 ? wave * body * body
                                                                : color == NOISE_WHITE ? 1
                                                                                       : wave));
            }
        }
    return image;
}

// Layers of large, smooth sprites with a few sharp ones among them, so that runs on the coarse canvas begin
// and end at every depth. Every fifth is brighter than white.
static void fill_with_smoke(test_frame_t *test, uint64_t key, uint32_t blends) {
    enum { COUNT = 40, LAYERS = 2 };
    for (uint32_t i = 0; i < blends * NOISE_COUNT; i++)
        add_texture(test, waves(test, key + i, i % NOISE_COUNT), i / NOISE_COUNT);
    const uint32_t smooth = test->texture_count;
    add_texture(test, noise(test, key, 40, 40, NOISE_COLORED, false), BLEND_ALPHA);
    add_white_texture(test, BLEND_ALPHA);
    for (uint32_t layer = 0; layer < LAYERS; layer++) {
        sprite_t *sprites = ARENA_NEW(test->fixture->arena, sprite_t, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            const uint64_t own = random_mix(key, layer * COUNT + i);
            sprites[i] = random_sprite(own, smooth, 16 - 0.3 * i);
            sprites[i].width = (float)random_between(own, 20, 60, 200);
            sprites[i].height = (float)random_between(own, 21, 60, 200);
            const blend_t blend = test->textures[sprites[i].texture].blend;
            if (blend == BLEND_PREMULTIPLIED || blend == BLEND_SUBTRACT) // which alpha does not fade
                sprites[i].r /= 8, sprites[i].g /= 8, sprites[i].b /= 8;
            else if (i % 5 == 0)
                sprites[i].g *= 2.5F;
            if (i % 7 == 3)
                sprites[i] = random_sprite(own, 2, sprites[i].depth), sprites[i].texture += (uint16_t)smooth;
        }
        add_layer(test, (layer_mode_t)((key + layer) % 3), sprites, COUNT);
    }
}

static void smoke_with_sharp_sprites_in_it_matches_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 9; seed++) {
        test_frame_t test = frame_over(state, seed % 2 ? nothing : black);
        fill_with_smoke(&test, seed, seed == 8 ? BLEND_COUNT : 1 + seed / 3);
        if (seed % 4 == 1)
            add_solids(&test, 1);
        assert_near_reference(&test, 52, 10);
    }
}

// Sprites that each fill the frame many times over, with a sharp one among them.
static void fill_with_fog(test_frame_t *test, uint64_t key, uint32_t blends) {
    enum { COUNT = 120 };
    for (uint32_t i = 0; i < blends * NOISE_COUNT; i++)
        add_texture(test, waves(test, key + i, i % NOISE_COUNT), i / NOISE_COUNT);
    sprite_t *sprites = ARENA_NEW(test->fixture->arena, sprite_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint64_t own = random_mix(key, i);
        sprites[i] = random_sprite(own, test->texture_count, 6 - 0.04 * i);
        sprites[i].width = sprites[i].height = i == COUNT / 2 ? 20 : (float)random_between(own, 20, 400, 900);
        sprites[i].a *= i == COUNT / 2 ? 1 : 0.05F;
    }
    add_layer(test, (layer_mode_t)(key % 3), sprites, COUNT);
}

static void fog_round_the_camera_matches_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        test_frame_t test = frame_over(state, seed % 2 ? nothing : black);
        fill_with_fog(&test, seed + 2, seed == 0 ? 1 : 2);
        if (seed == 1)
            add_solids(&test, 1);
        assert_like_reference(&test, 52);
    }
}

// The coarse canvas must not clamp a run's light before the sprite in front has dimmed it.
static void bright_runs_show_through_a_sharp_veil(void **state) {
    for (layer_mode_t mode = LAYER_SORTED; mode <= LAYER_SOFT; mode++) {
        test_frame_t test = frame_over(state, black);
        sprite_t fire[12];
        const uint32_t texture = add_texture(&test, waves(&test, 1, NOISE_WHITE), BLEND_ADD);
        for (size_t i = 0; i < COUNT_OF(fire); i++)
            fire[i] = square(texture, 900, (rgba_t){i % 4 ? 1 : 6, 0.5F, 0, 1});
        add_layer(&test, mode, fire, COUNT_OF(fire));
        const sprite_t veil = square(add_white_texture(&test, BLEND_ALPHA), 45, (rgba_t){0, 0, 0, 0.97F});
        add_layer(&test, LAYER_SORTED, &veil, 1);
        assert_like_reference(&test, 56.5);
    }
}

// Faint sprites are allowed larger errors, which add up if they lie on each other.
static void stacks_of_faint_sharp_sprites_stay_sharp(void **state) {
    for (uint32_t step = 0; step < 12; step++) {
        test_frame_t test = frame_over(state, black);
        const image_t image = noise(&test, step, 20, 20, NOISE_WHITE, true);
        sprite_t sprites[30];
        sprites[0] = square(add_texture(&test, image, step % 2 ? BLEND_ADD : BLEND_ALPHA),
                            24 * powf(1.4F, (float)step), (rgba_t){1, 1, 1, 0.05F});
        sprites[0].angle = 20;
        for (size_t i = 1; i < COUNT_OF(sprites); i++)
            sprites[i] = sprites[0];
        add_layer(&test, (layer_mode_t)(step % 3), sprites, COUNT_OF(sprites));
        assert_near_reference(&test, 50, 5);
    }
}

// Flat squares, and chequered discs, at sizes on both sides of where they may be drawn coarsely.
static void faint_sprites_keep_their_hard_edges(void **state) {
    enum { SIDE = 32 };
    for (uint32_t step = 0; step < 6; step++) {
        test_frame_t test = frame_over(state, nothing);
        const image_t image = blank(&test, SIDE, SIDE, PIXELS_RGBA);
        for (uint32_t y = 0; y < SIDE; y++)
            for (uint32_t x = 0; x < SIDE; x++) {
                const bool lit = (x / 4 + y / 4) % 2 && hypot(x - 15.5, y - 15.5) < 14;
                memset(image_pixel(&image, x, y), step % 2 == 0 || lit ? 255 : 0, 4);
            }
        add_texture(&test, image, BLEND_ALPHA);
        sprite_t sprites[30];
        for (uint32_t i = 0; i < COUNT_OF(sprites); i++) {
            sprites[i] = random_sprite(random_mix(step, i), 1, 10);
            sprites[i].width = sprites[i].height = 50 * powf(1.5F, (float)step);
            sprites[i].a = 0.06F;
        }
        add_layer(&test, (layer_mode_t)(step / 2), sprites, COUNT_OF(sprites));
        assert_near_reference(&test, 48, 12);
    }
}

// Enough in each tile to be drawn as specks, of every kind of texture, upright and turned, with a few larger
// sprites among them.
static void fill_with_specks(test_frame_t *test, uint64_t key, uint32_t blends) {
    enum { COUNT = 1500 };
    for (uint32_t i = 0; i < blends * NOISE_COUNT; i++)
        add_texture(test,
                    noise(test, key + i, 1 + random_below(key, i, 16), 1 + i % 7, i % NOISE_COUNT, i % 2),
                    (i / NOISE_COUNT + BLEND_ADD) % BLEND_SUBTRACT);
    sprite_t *sprites = ARENA_NEW(test->fixture->arena, sprite_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint64_t own = random_mix(key, i);
        sprites[i] = random_sprite(own, test->texture_count, i < COUNT / 4 ? 16 - 0.03 * i : 3);
        sprites[i].angle *= (float)(i % 2);
        sprites[i].b *= i % 9 ? 1 : 3;
        if (i % 500 == 0)
            continue;
        sprites[i].width = (float)random_between(own, 20, 0.5, i % 5 ? 7 : 19);
        sprites[i].height = (float)random_between(own, 21, 0.5, i % 5 ? 7 : 2);
    }
    add_layer(test, LAYER_SORTED, sprites, COUNT);
}

static void crowds_of_specks_match_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        test_frame_t test = frame_over(state, seed % 2 ? nothing : black);
        fill_with_specks(&test, seed, seed < 2 ? 1 : BLEND_SUBTRACT);
        if (seed % 3 == 0)
            add_solids(&test, 1);
        assert_near_reference(&test, 56.5, 5);
    }
}

// Upright, from textures whose lower half mirrors the upper, so that their small levels are separated.
static void fill_with_dots(test_frame_t *test, uint64_t key, uint32_t blends) {
    enum { COUNT = 1200 };
    for (uint32_t i = 0; i < blends * NOISE_COUNT; i++) {
        const image_t image = noise(test, key + i, 16 - i % 3, 8 - i % 2, i % NOISE_COUNT, i % 4 != 3);
        for (uint32_t y = 0; y < image.height / 2; y++)
            memcpy(image_pixel(&image, 0, image.height - 1 - y), image_pixel(&image, 0, y),
                   image_row_bytes(&image));
        add_texture(test, image, (i / NOISE_COUNT + BLEND_ADD) % BLEND_SUBTRACT);
    }
    sprite_t *sprites = ARENA_NEW(test->fixture->arena, sprite_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint64_t own = random_mix(key, i);
        sprites[i] = random_sprite(own, test->texture_count, 3);
        sprites[i].angle = 0;
        sprites[i].g *= i % 9 ? 1 : 3;
        sprites[i].width = (float)random_between(own, 20, 0.5, 9);
        sprites[i].height = (float)random_between(own, 21, 0.5, i % 5 ? 7 : 20);
    }
    add_layer(test, LAYER_SORTED, sprites, COUNT);
}

static void crowds_of_dots_match_the_reference(void **state) {
    for (uint32_t seed = 0; seed < 3; seed++) {
        test_frame_t test = frame_over(state, seed % 2 ? nothing : black);
        fill_with_dots(&test, seed, seed ? BLEND_SUBTRACT : 1);
        if (seed == 2)
            add_solids(&test, 1);
        for (uint32_t i = 0; i < test.texture_count; i++) {
            const reference_texture_t *own = &test.textures[i];
            const raster_texture_t *texture = raster_texture_create(
                test.fixture->arena, &raster_kernel_baseline, &own->image, own->cell, own->blend);
            assert_non_null(mip_level(texture, 7, 7)->separated);
        }
        assert_near_reference(&test, 56.5, 5);
    }
}

// The box's outline should be a mix of its red and the smoke's blue, with none of the white sky.
static void an_outline_stays_smooth_against_thick_smoke(void **state) {
    test_frame_t test = frame_over(state, white);
    sprite_t sprites[40];
    const uint32_t texture = add_white_texture(&test, BLEND_ALPHA);
    for (size_t i = 0; i < COUNT_OF(sprites); i++)
        sprites[i] = square(texture, 500, (rgba_t){0, 0, 1, 0.5F});
    add_layer(&test, LAYER_SORTED, sprites, COUNT_OF(sprites));
    add_solids(&test, 1);
    const image_t image = draw(&test);
    uint32_t mixed = 0;
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH / 2; x++) {
            const uint8_t *pixel = image_pixel(&image, x, y);
            assert_in_range(pixel[1], 0, 1);
            mixed += pixel[0] > 40 && pixel[2] > 40;
        }
    assert_in_range(mixed, 60, 66);
}

// Every angle, at the densities where a block needs the most texels.
static void the_densest_levels_are_sampled_right(void **state) {
    test_frame_t test = frame_over(state, black);
    const uint32_t texture = add_texture(&test, noise(&test, 1, 47, 47, NOISE_COLORED, false), BLEND_ALPHA);
    sprite_t sprite = square(texture, 0, white);
    add_layer(&test, LAYER_SORTED, &sprite, 1);
    for (int step = 0; step < 32; step++) {
        sprite.angle = 23.2F + 11.25F * (float)step;
        sprite.width = sprite.height = step % 3 ? 47 / 1.1699F : 47 / 0.79F;
        assert_like_reference(&test, 58.5);
    }
}

// Far into the largest level, which is smaller than the cell.
static void the_longest_textures_are_sampled_right(void **state) {
    for (int upright = 0; upright < 2; upright++) {
        test_frame_t test = frame_over(state, black);
        const image_t image = noise(&test, 3, upright ? 30 : 4096, upright ? 4096 : 30, NOISE_GREY, false);
        sprite_t sprite = square(add_texture(&test, image, BLEND_ALPHA), 40, white);
        *(upright ? &sprite.height : &sprite.width) = 1800;
        *(upright ? &sprite.y : &sprite.x) -= 870;
        sprite.angle = 1;
        add_layer(&test, LAYER_SORTED, &sprite, 1);
        assert_like_reference(&test, 58.5);
    }
}

// Enough to be binned in several batches and to hide one another many times over.
static void thousands_of_sprites_keep_their_order(void **state) {
    enum { COUNT = 40000 };
    test_frame_t test = frame_over(state, black);
    const uint32_t texture = add_white_texture(&test, BLEND_ALPHA);
    sprite_t *sprites = ARENA_NEW(test.fixture->arena, sprite_t, COUNT);
    float expected[HEIGHT][WIDTH] = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t x = random_below(i, 0, WIDTH), y = random_below(i, 1, HEIGHT);
        expected[y][x] = (float)random_unit(i, 2);
        sprites[i] = square(texture, 1, (rgba_t){expected[y][x], 0, 0, 1});
        sprites[i].x = (float)x + 0.5F;
        sprites[i].y = (float)y + 0.5F;
    }
    add_layer(&test, LAYER_SORTED, sprites, COUNT);
    const image_t image = draw(&test);
    for (uint32_t y = 0; y < HEIGHT; y++)
        for (uint32_t x = 0; x < WIDTH; x++)
            assert_pixel(&image, x, y, (double[]){expected[y][x], 0, 0});
}

// Too many sprites for one list of a band's quads, nearly all of them clear, so that the rest show as they
// would alone.
static void a_crowded_band_looks_like_any_other(void **state) {
    enum { FILLERS = 4000 }; // before each sprite
    for (uint64_t key = 0; key < 3; key++) {
        test_frame_t test = frame_over(state, key == 0 ? nothing : black);
        fill_at_random(&test, key, BLEND_COUNT);
        add_solids(&test, 1);
        const image_t alone = draw(&test);
        const sprite_t filler = square(add_white_texture(&test, BLEND_ADD), 1, nothing);
        for (layer_t *layer = test.layers.items; layer < test.layers.items + test.layers.count; layer++) {
            const uint32_t count = layer->count * FILLERS;
            sprite_t *sprites = ARENA_NEW(test.fixture->arena, sprite_t, count);
            for (uint32_t i = 0; i < count; i++) {
                const sprite_t real = layer_sprite(layer, i / FILLERS);
                sprites[i] = i % FILLERS == 0 ? real : filler;
                sprites[i].depth = real.depth;
            }
            *layer =
                (layer_t){layer->mode, sprites, .count = count, .base = layer->base, .blur = layer->blur};
        }
        const image_t crowded = draw(&test);
        for (size_t i = 0; i < image_row_bytes(&alone) * HEIGHT; i++)
            assert_near(crowded.pixels[i], alone.pixels[i], 1);
    }
}

static void bins_hold_the_same_items_with_or_without_lists(void **state) {
    enum { COUNT = 200, BINS = 9 };
    const fixture_t *fixture = *state;
    bin_span_t spans[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        spans[i].first = (uint16_t)random_below(i, 0, BINS);
        spans[i].end = (uint16_t)(spans[i].first + random_below(i, 1, BINS + 1U - spans[i].first));
    }
    for (size_t entries = 0; entries <= 9999; entries += 9999) {
        const bins_t bins = bins_create(fixture->arena, &(bins_desc_t){NULL, spans, COUNT, BINS, entries});
        assert_true(!bins.starts == (entries == 0));
        for (uint32_t bin = 0; bin < BINS; bin++) {
            uint32_t room[COUNT], found = 0;
            const bin_t list = bins_get(&bins, bin, room);
            for (uint32_t i = 0; i < COUNT; i++)
                if (spans[i].first <= bin && bin < spans[i].end)
                    assert_int_equal(list.items[found++], i);
            assert_int_equal(list.count, found);
        }
    }
}

static void a_frame_keeps_its_levels_to_a_budget(void **state) {
    test_frame_t test = frame_over(state, black);
    arena_t *arena = test.fixture->arena;
    const raster_kernel_t *kernel = kernel_named(&test, "baseline");
    const image_t source = noise(&test, 1, 100, 100, NOISE_COLORED, false),
                  image = blank(&test, WIDTH, HEIGHT, PIXELS_RGB);
    const raster_texture_t *texture =
        raster_texture_create(arena, kernel, &source, (texel_rect_t){0, 0, 100, 100}, BLEND_ALPHA);
    const sprite_t sprites[] = {square(0, 100, white), square(0, 120, white), square(0, 65, white)};
    add_layer(&test, LAYER_SORTED, sprites, COUNT_OF(sprites));
    test.frame.textures = &texture;
    const level_plan_t sharp = levels_plan(arena, &test.frame, 1, SIZE_MAX);
    assert_in_range(sharp.bytes, (100 * 100 + 71 * 71) * 32 / 3, levels_max_bytes(texture) - 1);
    const level_plan_t soft = levels_plan(arena, &test.frame, 1, sharp.bytes - 1);
    assert_in_range(soft.max_side, 71, 99);
    test.frame.max_level_side = soft.max_side;
    raster_draw(raster_create(arena, kernel, 1), &test.frame, &image);
    assert_int_equal(levels_plan(arena, &test.frame, 1, SIZE_MAX).new_bytes, sharp.bytes - soft.bytes);
}

static void odd_sprites_do_no_harm(void **state) {
    static const float numbers[] = {0, -1, 1e-30F, 0.5F, 70, -3e4F, 3e9F, -3e38F, 3e38F};
    enum { COUNT = 3000 };
    test_frame_t test = frame_over(state, black);
    const uint32_t texture = add_texture(&test, noise(&test, 2, 90, 33, NOISE_COLORED, false), BLEND_ADD);
    sprite_t *sprites = ARENA_NEW(test.fixture->arena, sprite_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        sprites[i] = square(texture, 0, (rgba_t){0, 1, 1, 0.02F});
        float *fields[] = {&sprites[i].x,     &sprites[i].y,     &sprites[i].width,   &sprites[i].height,
                           &sprites[i].angle, &sprites[i].depth, &sprites[i].softness};
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            *fields[field] = numbers[random_below(i, field, COUNT_OF(numbers))];
    }
    for (layer_mode_t mode = LAYER_SORTED; mode <= LAYER_SOFT; mode++)
        add_layer(&test, mode, sprites + mode * COUNT / 3, COUNT / 3);
    const image_t image = draw(&test);
    assert_near(red_sum(&image), 0, 0);
}

// The red at the centre, as a light puff moves from 3 m behind a dark one to 3 m in front.
static void cross_puffs(void **state, layer_mode_t mode, double reds[31]) {
    test_frame_t test = frame_over(state, black);
    const uint32_t texture = add_white_texture(&test, BLEND_ALPHA);
    sprite_t sprites[2];
    add_layer(&test, mode, sprites, 2)->blur = 0.8F;
    for (int step = 0; step <= 30; step++) {
        const int light = step > 15;
        sprites[light] = square(texture, 9, (rgba_t){0.8F, 0, 0, 0.95F});
        sprites[light].depth += 3 - 0.2F * (float)step;
        sprites[!light] = square(texture, 9, (rgba_t){0.1F, 0, 0, 0.95F});
        const image_t image = draw(&test);
        reds[step] = image_pixel(&image, 64, 32)[0];
    }
}

static void crossing_puffs_pop_only_when_sorted(void **state) {
    double reds[3][31], jumps[3] = {0};
    for (layer_mode_t mode = LAYER_SORTED; mode <= LAYER_SOFT; mode++) {
        cross_puffs(state, mode, reds[mode]);
        for (int step = 0; step < 30; step++)
            jumps[mode] = fmax(jumps[mode], fabs(reds[mode][step + 1] - reds[mode][step]));
    }
    assert_near(jumps[LAYER_SORTED], 255 * (0.8 - 0.1) * 0.95 * 0.95, 1);
    assert_near(jumps[LAYER_TWO_PASS], 0, 0);
    assert_true(jumps[LAYER_SOFT] <= 12);
    // Once they are apart, the near one hides the far one.
    assert_near(reds[LAYER_SOFT][0], reds[LAYER_SORTED][0], 5);
    assert_near(reds[LAYER_SOFT][30], reds[LAYER_SORTED][30], 5);
}

static void many_soft_puffs_keep_their_color_and_let_fire_through(void **state) {
    enum { COUNT = 2000 };
    test_frame_t test = frame_over(state, black);
    const uint32_t smoke = add_white_texture(&test, BLEND_ALPHA), fire = add_white_texture(&test, BLEND_ADD);
    sprite_t *sprites = ARENA_NEW(test.fixture->arena, sprite_t, COUNT);
    for (uint32_t i = 0; i < COUNT; i++)
        sprites[i] = square(smoke, 9, (rgba_t){0.4F, 0.3F, 0.2F, 1});
    add_layer(&test, LAYER_SOFT, sprites, COUNT);
    image_t image = draw(&test);
    assert_pixel(&image, 64, 32, (double[]){0.4, 0.3, 0.2});
    sprites[0] = square(fire, 9, (rgba_t){0.5F, 0, 0, 1});
    sprites[0].depth += 1;
    test.layers.items[0].count = 100;
    image = draw(&test);
    assert_pixel(&image, 64, 32, (double[]){0.4 + 0.5 / M_E, 0.3, 0.2});
}

static void transparent_frames_match_opaque_ones(void **state) {
    test_frame_t test = frame_over(state, nothing);
    fill_at_random(&test, 5, BLEND_SUBTRACT);
    const image_t premultiplied = draw(&test);
    test.frame.premultiplied = false;
    const image_t straight = draw(&test);
    test.format = PIXELS_RGB;
    test.frame.background = black;
    const image_t over_black = draw(&test);
    test.frame.background = (rgba_t){0.2F, 1, 0.6F, 1};
    const image_t over_green = draw(&test);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        const uint8_t *light = &premultiplied.pixels[4 * i], *color = &straight.pixels[4 * i];
        assert_int_equal(color[3], MAX(MAX(light[0], light[1]), MAX(light[2], light[3])));
        for (size_t c = 0; c < 3; c++) {
            assert_near(color[c] * color[3] / 255.0, over_black.pixels[3 * i + c], 1.5);
            const double over = light[c] + (double[]){0.2, 1, 0.6}[c] * (255 - light[3]);
            assert_near(fmin(over, 255), over_green.pixels[3 * i + c], 1.5);
        }
    }
}

static void clear_pixels_take_the_nearest_color(void **state) {
    test_frame_t test = frame_over(state, nothing);
    test.frame.premultiplied = false;
    image_t image = draw(&test);
    assert_pixel(&image, 70, 30, (double[]){0, 0, 0, 0});

    const uint32_t texture = add_white_texture(&test, BLEND_ALPHA);
    sprite_t sprites[] = {square(texture, 4, (rgba_t){1, 0.6F, 0, 0.2F}),
                          square(texture, 4, (rgba_t){0, 0, 1, 1})};
    sprites[1].x = 120;
    sprites[1].y = 28;
    add_layer(&test, LAYER_SORTED, sprites, 2);
    image = draw(&test);
    assert_pixel(&image, 64, 32, (double[]){1, 0.6, 0, 0.2});
    assert_pixel(&image, 64, 29, (double[]){1, 0.6, 0, 0});
    assert_pixel(&image, 0, 0, (double[]){1, 0.6, 0, 0});
    assert_pixel(&image, 110, 32, (double[]){0, 0, 1, 0});
    assert_pixel(&image, WIDTH - 1, HEIGHT - 1, (double[]){0, 0, 1, 0});
}

static uint32_t checksum(const image_t *image) {
    uint64_t sum = 0;
    for (size_t i = 0; i < image_row_bytes(image) * image->height; i++)
        sum = random_mix(sum, image->pixels[i]);
    return (uint32_t)sum;
}

// Every kernel on every processor must give these pixels, on any number of threads. The frames have every
// blend and layer mode, with and without solids, as RGB, premultiplied RGBA and straight RGBA.
static void check_pinned_frames(void **state, const char *kernel_name) {
    static const struct {
        uint32_t blends;
        float background_alpha, solid_opacity;
        bool straight;
        uint32_t checksum;
        void (*fill)(test_frame_t *test, uint64_t key, uint32_t blends);
    } frames[] = {
        {1, 1, 0, false, 0xB3953E1E, fill_at_random},
        {BLEND_SUBTRACT, 0, 0, true, 0xBEA80EBB, fill_at_random},
        {BLEND_COUNT, 0.25F, 0, false, 0x1A0192F8, fill_at_random},
        {BLEND_COUNT, 1, 1, false, 0x3516AF48, fill_at_random},
        {2, 0, 0.5F, true, 0x969A51E2, fill_at_random},
        {BLEND_SUBTRACT, 1, 0.5F, false, 0x431A94FA, fill_at_random},
        {2, 1, 0, false, 0x69867D3B, fill_with_smoke},
        {2, 0, 1, true, 0x1C82F6A1, fill_with_smoke},
        {1, 1, 0, false, 0x3BC0F29C, fill_with_smoke},
        {BLEND_SUBTRACT, 0, 1, true, 0xCB55F33B, fill_with_specks},
        {2, 1, 0, false, 0x0FAD1322, fill_with_fog},
        {BLEND_SUBTRACT, 1, 0, false, 0x298D9892, fill_with_dots},
    };
    for (uint32_t i = 0; i < COUNT_OF(frames); i++) {
        test_frame_t test = frame_over(state, (rgba_t){0.3F, 0.5F, 0.7F, frames[i].background_alpha});
        const raster_kernel_t *kernel = kernel_named(&test, kernel_name);
        if (!kernel) {
            print_message("this processor cannot run the %s kernel\n", kernel_name);
            skip();
        }
        test.frame.premultiplied = !frames[i].straight;
        frames[i].fill(&test, 40 + i, frames[i].blends);
        if (frames[i].solid_opacity > 0)
            add_solids(&test, frames[i].solid_opacity);
        for (uint32_t threads = 1; threads <= 3; threads += 2) {
            const image_t image = draw_with(&test, kernel, threads);
            assert_int_equal(checksum(&image), frames[i].checksum);
        }
    }
}

// SSE2 on x86-64, and NEON on arm64.
static void the_baseline_kernel_draws_the_pinned_pixels(void **state) {
    check_pinned_frames(state, "baseline");
}

static void the_avx2_kernel_draws_the_pinned_pixels(void **state) {
    check_pinned_frames(state, "avx2");
}

static void the_avx512_kernel_draws_the_pinned_pixels(void **state) {
    check_pinned_frames(state, "avx512");
}

static void a_kernel_is_chosen_by_name(void **state) {
    fixture_t *fixture = *state;
    const raster_kernel_t *kernel = NULL;
    assert_ok(fixture, raster_kernel_choose("", &kernel, &fixture->diag));
    assert_non_null(kernel);
    for (size_t i = 0; i < COUNT_OF(kernel_names); i++)
        if (raster_kernel_choose(kernel_names[i], &kernel, &fixture->diag) == STATUS_OK)
            assert_string_equal(kernel->name, kernel_names[i]);
    assert_ok(fixture, raster_kernel_choose("Baseline", &kernel, &fixture->diag));
    assert_string_equal(kernel->name, "baseline");
    assert_int_equal(raster_kernel_choose("mmx", &kernel, &fixture->diag), STATUS_BAD_USAGE);
    assert_message(fixture, "FIREGEN_KERNEL: \"mmx\" is not baseline, avx2 or avx512");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(blends_follow_their_formulas),
        TEST(opaque_sprites_hide_everything),
        TEST(light_is_clamped_only_at_the_end),
        TEST(a_cell_rotates_counter_clockwise_and_keeps_to_itself),
        TEST(small_sprites_keep_their_light_as_they_move_and_grow),
        TEST(random_frames_match_the_reference),
        TEST(frames_with_solids_match_the_reference),
        TEST(smoke_with_sharp_sprites_in_it_matches_the_reference),
        TEST(fog_round_the_camera_matches_the_reference),
        TEST(bright_runs_show_through_a_sharp_veil),
        TEST(stacks_of_faint_sharp_sprites_stay_sharp),
        TEST(faint_sprites_keep_their_hard_edges),
        TEST(crowds_of_specks_match_the_reference),
        TEST(crowds_of_dots_match_the_reference),
        TEST(an_outline_stays_smooth_against_thick_smoke),
        TEST(the_densest_levels_are_sampled_right),
        TEST(the_longest_textures_are_sampled_right),
        TEST(thousands_of_sprites_keep_their_order),
        TEST(a_crowded_band_looks_like_any_other),
        TEST(bins_hold_the_same_items_with_or_without_lists),
        TEST(a_frame_keeps_its_levels_to_a_budget),
        TEST(odd_sprites_do_no_harm),
        TEST(crossing_puffs_pop_only_when_sorted),
        TEST(many_soft_puffs_keep_their_color_and_let_fire_through),
        TEST(transparent_frames_match_opaque_ones),
        TEST(clear_pixels_take_the_nearest_color),
        TEST(the_baseline_kernel_draws_the_pinned_pixels),
        TEST(the_avx2_kernel_draws_the_pinned_pixels),
        TEST(the_avx512_kernel_draws_the_pinned_pixels),
        TEST(a_kernel_is_chosen_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
