#include "raster/card.h"

#include <string.h>

// A band reads the sprites out of order, so it asks for them this far ahead.
enum { PREFETCH_DISTANCE = 16 };

// What small_shape_t can hold, and a kernel look up at once.
enum { SMALL_MOST_HALF = 10, SMALL_MOST_COLUMNS = 16, SMALL_MOST_ROWS = 8 };

typedef float float4_t __attribute__((vector_size(16)));
typedef int32_t int4_t __attribute__((vector_size(16)));
typedef uint16_t short4_t __attribute__((vector_size(8)));

// Unlike fminf and fmaxf, each of these is one instruction.
static float lesser_float(float a, float b) {
    return a < b ? a : b;
}

static float greater_float(float a, float b) {
    return a > b ? a : b;
}

// Sprites thinner than a pixel are drawn a pixel wide and fainter, so that they neither flicker nor vanish.
// The upper limit keeps the kernels' fixed point in range.
static float half_side(float side) {
    return lesser_float(greater_float(side, 1), 1e8F) / 2;
}

// The first pixel whose centre lies past `at`, in an image `side` pixels long.
static int32_t pixel_after(float at, uint32_t side) {
    return (int32_t)lesser_float(greater_float(at + 0.5F, 0), (float)side);
}

static span_t span_of(int32_t first, int32_t end, uint32_t size) {
    return first < end
               ? (span_t){(uint16_t)((uint32_t)first / size), (uint16_t)DIVIDE_UP((uint32_t)end, size)}
               : (span_t){0};
}

void cards_find_bands(const sprite_run_t *run, span_t *bands) {
    const sprite_t *sprites = run->frame->layers.items[run->layer].sprites;
    const uint32_t height = run->image->height;
    for (uint32_t i = 0; i < run->count; i++) {
        const sprite_t *sprite = &sprites[run->indices[i]];
        const float along = half_side(sprite->width) + 0.5F, across = half_side(sprite->height) + 0.5F;
        const float reach = sprite->angle == 0 ? across : sqrtf(along * along + across * across);
        const bool has_area = sprite->width > 0 && sprite->height > 0;
        bands[i] = span_of(pixel_after(sprite->y - reach, height),
                           has_area ? pixel_after(sprite->y + reach, height) : 0, TILE_HEIGHT);
    }
}

static large_shape_t shape_of(const sprite_t *sprite) {
    large_shape_t shape = {sprite->x, sprite->y, 1, 0, half_side(sprite->width), half_side(sprite->height)};
    if (sprite->angle != 0) {
        const float angle = (float)radians(sprite->angle);
        shape.cosine = cosf(angle);
        shape.sine = sinf(angle);
    }
    return shape;
}

// Rounds to the nearest, and keeps the low 16 bits. Adding 2^23 x 1.5 leaves the integer in the mantissa.
static short4_t wrapped(float4_t values) {
    return __builtin_convertvector((int4_t)(values + 0x1.8p23F), short4_t);
}

// The ramps are exact at pixel (x, y), which lies near the card, so the rounding of their steps does little.
static small_shape_t small_shape(const large_shape_t *shape, const mip_level_t *level, int32_t x, int32_t y) {
    const float4_t halves = {shape->half_width, shape->half_height, shape->half_width, shape->half_height};
    const float4_t lengths = {(float)level->width * TEXEL_ONE, (float)level->height * TEXEL_ONE,
                              shape->half_width * (2 * EDGE_ONE), shape->half_height * (2 * EDGE_ONE)};
    const float4_t scales = lengths / (2 * halves);
    const float4_t across = (float4_t){shape->cosine, shape->sine, shape->cosine, shape->sine} * scales;
    const float4_t down = (float4_t){-shape->sine, shape->cosine, -shape->sine, shape->cosine} * scales;
    const float4_t centres = (lengths / 2 + TEXEL_OFFSET * TEXEL_ONE) * (float4_t){1, 1, 0, 0};
    const float4_t values =
        centres + ((float)x + 0.5F - shape->x) * across + ((float)y + 0.5F - shape->y) * down;
    const float4_t limits =
        lengths * (float4_t){1, 1, 0.5F, 0.5F} + (float4_t){-TEXEL_ONE, -TEXEL_ONE, EDGE_MARGIN, EDGE_MARGIN};
    const short4_t ramps[] = {wrapped(values) - (uint16_t)x * wrapped(across) -
                                  (uint16_t)(y % TILE_HEIGHT) * wrapped(down),
                              wrapped(across), wrapped(down), wrapped(limits)};
    small_shape_t small;
    memcpy(&small, ramps, sizeof small);
    return small;
}

static void paint(card_t *card, const sprite_t *sprite, blend_t blend, const layer_t *layer) {
    const bool two_pass = layer->mode == LAYER_TWO_PASS, subtracts = blend == BLEND_SUBTRACT;
    const float presence = lesser_float(sprite->width, 1) * lesser_float(sprite->height, 1);
    const float alpha = presence * sprite->a,
                brightest = greater_float(greater_float(sprite->r, sprite->g), sprite->b);
    const float cover = blend_covers(blend) ? alpha * (two_pass ? layer->base.a : 1) : 0;
    const bool matte = blend == BLEND_ALPHA && !two_pass && brightest <= 1;
    float light = blend_weighs(blend) ? alpha : presence;

    card->depth = sprite->depth;
    card->fade_rate = SHARE_ONE / greater_float(sprite->softness, 1e-6F);
    card->subtracts = subtracts;
    card->glow = matte || subtracts ? 0 : lesser_float(brightest * light, SPRITE_MOST_BRIGHTNESS);
    for (card->doublings = 0; card->glow > (float)(1 << card->doublings); card->doublings++)
        light /= 2;
    float4_t tint = (float4_t){sprite->r, sprite->g, sprite->b, cover} * (float4_t){light, light, light, 1};
    tint =
        (float4_t)(((int4_t)tint & (tint > 0) & (tint < 1)) | ((int4_t)(float4_t){1, 1, 1, 1} & (tint >= 1)));
    const short4_t shares = wrapped(tint * SHARE_ONE);
    memcpy(card->tint, &shares, sizeof shares);
}

void cards_make(const sprite_run_t *run, uint32_t band, card_t *cards, span_t *tiles) {
    const layer_t *layer = &run->frame->layers.items[run->layer];
    const int32_t band_top = (int32_t)band * TILE_HEIGHT;
    for (uint32_t i = 0; i < run->count; i++) {
        const sprite_t *ahead = &layer->sprites[run->indices[MIN(i + PREFETCH_DISTANCE, run->count - 1)]];
        __builtin_prefetch(&ahead->x);
        __builtin_prefetch(&ahead->texture);
        const sprite_t *sprite = &layer->sprites[run->indices[i]];
        const large_shape_t shape = shape_of(sprite);
        const float along = shape.half_width + 0.5F, across = shape.half_height + 0.5F;
        const float reach_x = fabsf(shape.cosine) * along + fabsf(shape.sine) * across;
        const float reach_y = fabsf(shape.sine) * along + fabsf(shape.cosine) * across;
        const int32_t left = pixel_after(shape.x - reach_x, run->image->width),
                      right = pixel_after(shape.x + reach_x, run->image->width);
        int32_t top = pixel_after(shape.y - reach_y, run->image->height),
                bottom = pixel_after(shape.y + reach_y, run->image->height);
        top = MAX(top, band_top);
        bottom = MIN(bottom, band_top + TILE_HEIGHT);
        tiles[i] = span_of(left, top < bottom ? right : 0, TILE_WIDTH);
        if (tiles[i].end == 0)
            continue;

        const raster_texture_t *texture = run->frame->textures[sprite->texture];
        const mip_level_t *level = mip_level(texture, 2 * shape.half_width, 2 * shape.half_height);
        card_t *card = &cards[i];
        card->level = level;
        card->layer = run->layer;
        card->left = (uint16_t)((uint32_t)left / BLOCK_WIDTH);
        card->right = (uint16_t)((uint32_t)(right - 1) / BLOCK_WIDTH);
        card->top = (uint8_t)((uint32_t)(top - band_top) / BLOCK_HEIGHT);
        card->bottom = (uint8_t)((uint32_t)(bottom - 1 - band_top) / BLOCK_HEIGHT);
        card->is_small = greater_float(shape.half_width, shape.half_height) <= SMALL_MOST_HALF &&
                         level->width <= SMALL_MOST_COLUMNS && level->height <= SMALL_MOST_ROWS;
        if (card->is_small)
            card->small = small_shape(&shape, level, (left + right) / 2, (top + bottom - 1) / 2);
        else
            card->large = shape;
        paint(card, sprite, texture->blend, layer);
    }
}
