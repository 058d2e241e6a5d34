// Builds small frames for test_raster.c, draws them with every kernel and checks their pixels.
#pragma once

#include "support/support.h"

#include "base/random.h"
#include "support/raster_reference.h"

#include <string.h>

// Not a whole number of tiles or blocks.
enum { WIDTH = 139, HEIGHT = 70, MAX_TEXTURES = 24 };

static const char *const kernel_names[] = {"baseline", "avx2", "avx512"};

typedef struct {
    fixture_t *fixture;
    reference_texture_t textures[MAX_TEXTURES];
    uint32_t texture_count;
    ARRAY_OF(layer_t) layers;
    raster_frame_t frame;
    pixel_format_t format;
} stage_t;

static stage_t stage_over(void **state, rgba_t background) {
    return (stage_t){.fixture = *state,
                     .frame = {.background = background, .premultiplied = true},
                     .format = background.a < 1 ? PIXELS_RGBA : PIXELS_RGB};
}

static const rgba_t black = {0, 0, 0, 1}, white = {1, 1, 1, 1}, nothing = {0};

static image_t blank(stage_t *stage, uint32_t width, uint32_t height, pixel_format_t format) {
    return image_create(stage->fixture->arena, (image_t){.width = width, .height = height, .format = format});
}

static uint32_t add_texture(stage_t *stage, image_t image, blend_t blend) {
    stage->textures[stage->texture_count] =
        (reference_texture_t){image, {0, 0, image.width, image.height}, blend};
    return stage->texture_count++;
}

static uint32_t add_flat_texture(stage_t *stage, const uint8_t rgba[4], blend_t blend) {
    const image_t image = blank(stage, 1, 1, PIXELS_RGBA);
    memcpy(image.pixels, rgba, 4);
    return add_texture(stage, image, blend);
}

static uint32_t add_white_texture(stage_t *stage, blend_t blend) {
    return add_flat_texture(stage, (uint8_t[]){255, 255, 255, 255}, blend);
}

typedef enum { LOOK_WHITE, LOOK_GREY, LOOK_COLORED, LOOK_COUNT } look_t;

// Noise, which hides no error in sampling. A round one fades to nothing, as a puff does.
static image_t noise(stage_t *stage, uint64_t key, uint32_t width, uint32_t height, look_t look, bool round) {
    const image_t image = blank(stage, width, height, PIXELS_RGBA);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            const double body =
                round ? fmax(1 - hypot((2 * x + 1.0) / width - 1, (2 * y + 1.0) / height - 1), 0) : 1;
            uint8_t *texel = image_pixel(&image, x, y);
            for (uint32_t c = 0; c < 4; c++) {
                const uint32_t draw = 4 * (y * width + x) + (c < 3 && look == LOOK_GREY ? 0 : c);
                texel[c] = c < 3 && look == LOOK_WHITE ? 255 : (uint8_t)(random_below(key, draw, 256) * body);
            }
        }
    return image;
}

static layer_t *add_layer(stage_t *stage, layer_mode_t mode, const sprite_t *sprites, uint32_t count) {
    ARRAY_PUSH(
        stage->fixture->arena, &stage->layers,
        (layer_t){
            .mode = mode, .sprites = sprites, .count = count, .base = {0.1F, 0.08F, 0.07F, 0.9F}, .blur = 1});
    stage->frame.layers.items = stage->layers.items;
    stage->frame.layers.count = stage->layers.count;
    return &stage->layers.items[stage->layers.count - 1];
}

static image_t draw_with(stage_t *stage, const raster_kernel_t *kernel, uint32_t threads) {
    arena_t *arena = stage->fixture->arena;
    const raster_texture_t *textures[MAX_TEXTURES];
    for (uint32_t i = 0; i < stage->texture_count; i++) {
        const reference_texture_t *texture = &stage->textures[i];
        textures[i] = raster_texture_create(arena, kernel, &texture->image, texture->cell, texture->blend);
    }
    raster_frame_t frame = stage->frame;
    frame.textures = textures;
    const image_t image = blank(stage, WIDTH, HEIGHT, stage->format);
    memset(image.pixels, 0x5A, image_row_bytes(&image) * HEIGHT);
    raster_draw(raster_create(arena, kernel, threads), &frame, &image);
    return image;
}

// Draws with every kernel that this processor has, each on another number of threads, and insists that they
// agree.
static image_t draw(stage_t *stage) {
    image_t first = {0};
    for (uint32_t i = 0; i < COUNT_OF(kernel_names); i++) {
        const raster_kernel_t *kernel;
        if (raster_kernel_choose(kernel_names[i], &kernel, &stage->fixture->diag) != STATUS_OK)
            continue;
        const image_t image = draw_with(stage, kernel, 1 + i);
        if (i == 0)
            first = image;
        assert_true(memcmp(image.pixels, first.pixels, image_row_bytes(&image) * HEIGHT) == 0);
    }
    return first;
}

static void assert_like_reference(stage_t *stage, double decibels) {
    const image_t image = draw(stage);
    const float_image_t exact =
        reference_draw(stage->fixture->arena, &stage->frame, stage->textures, WIDTH, HEIGHT);
    const double psnr = float_image_psnr(&exact, &image);
    if (psnr < decibels)
        fail_msg("%.1f dB from the reference", psnr);
    // A wrong block or edge is too small to show in the mean.
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * image.format; i++)
        assert_near(image.pixels[i], 255 * exact.pixels[i / image.format][i % image.format], 6);
}

static void assert_pixel(const image_t *image, uint32_t x, uint32_t y, const double *expected) {
    for (size_t c = 0; c < image->format; c++)
        assert_near(image_pixel(image, x, y)[c], 255 * expected[c], 0.75);
}

static double red_sum(const image_t *image) {
    double sum = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        sum += image->pixels[i * image->format] / 255.0;
    return sum;
}

static sprite_t square(uint32_t texture, float side, rgba_t color) {
    return (sprite_t){.x = 64,
                      .y = 32,
                      .width = side,
                      .height = side,
                      .depth = 10,
                      .texture = texture,
                      .r = color.r,
                      .g = color.g,
                      .b = color.b,
                      .a = color.a};
}

static sprite_t random_sprite(uint64_t key, uint32_t textures, double depth) {
    const double side = exp(random_between(key, 0, -1, 5.2));
    const double stretch = random_below(key, 1, 4) ? 1 : exp(random_between(key, 2, -2.5, 2.5));
    return (sprite_t){.x = (float)random_between(key, 3, -20, WIDTH + 20),
                      .y = (float)random_between(key, 4, -20, HEIGHT + 20),
                      .width = (float)side,
                      .height = (float)(side * stretch),
                      .angle = random_below(key, 5, 4) ? (float)random_between(key, 6, -720, 720) : 0,
                      .depth = (float)depth,
                      .softness = (float)random_below(key, 7, 3),
                      .r = (float)random_unit(key, 8),
                      .g = (float)random_unit(key, 9),
                      .b = (float)random_unit(key, 10),
                      .a = (float)random_unit(key, 11),
                      .texture = random_below(key, 12, textures)};
}

// Every look in the first `blends` blends, in three layers from 16 to 4 m away.
static void fill_at_random(stage_t *stage, uint64_t key, uint32_t blends) {
    for (uint32_t i = 0; i < blends * LOOK_COUNT; i++) {
        const uint32_t width = 1 + random_below(key, 2 * i, 70);
        const uint32_t height = i % 2 ? width : 1 + random_below(key, 2 * i + 1, 70);
        add_texture(stage, noise(stage, key + i, width, height, i % LOOK_COUNT, random_below(key, 99 + i, 3)),
                    i / LOOK_COUNT);
    }
    for (uint32_t layer = 0; layer < 3; layer++) {
        enum { COUNT = 30 };
        sprite_t *sprites = ARENA_NEW(stage->fixture->arena, sprite_t, COUNT);
        uint32_t *order = ARENA_NEW(stage->fixture->arena, uint32_t, COUNT);
        for (uint32_t i = 0; i < COUNT; i++) {
            order[i] = i * 7 % COUNT;
            sprite_t *sprite = &sprites[order[i]];
            *sprite = random_sprite(random_mix(key, layer * COUNT + i), stage->texture_count, 16 - 0.4 * i);
            if (i % 10 == 0 && stage->textures[sprite->texture].blend != BLEND_SUBTRACT)
                sprite->r *= 3;
        }
        add_layer(stage, (layer_mode_t)((key + layer) % 3), sprites, COUNT)->order = order;
    }
}

// Flat colours, seen along +Y at 10 pixels a metre: a slab that leans through the sprites' depths, and in
// front of it a tilted box whose outline crosses the pixels.
static void add_solids(stage_t *stage, float opacity) {
    arena_t *arena = stage->fixture->arena;
    const solid_t solids[] = {{.shape = SOLID_BOX,
                               .position = {4, 12, -2},
                               .size = {9, 1, 9},
                               .axis = {0, 0, 1},
                               .angle = 0.9,
                               .color = {0, 1, 0, 1},
                               .grain = 1},
                              {.shape = SOLID_BOX,
                               .position = {-2, 7, -2},
                               .size = {3, 1, 4},
                               .axis = {0, 1, 0},
                               .angle = 0.3,
                               .color = {1, 0, 0, opacity},
                               .grain = 1}};
    const solid_t *kept = memcpy(arena_alloc(arena, 1, sizeof solids), solids, sizeof solids);
    const solid_scene_t scene = {.view = {WIDTH, HEIGHT, .right = {1, 0, 0}, .up = {0, 0, 1},
                                          .forward = {0, 1, 0}, .scale = 10, .orthographic = true},
                                 .background = stage->frame.background,
                                 .sun = {0, 0, 1},
                                 .ambient = white,
                                 .solids = {kept, COUNT_OF(solids)}};
    stage->frame.solids = solid_frame_create(arena, &scene, solid_patterns_create(arena));
}
