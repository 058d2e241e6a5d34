// A sprite made ready for the kernels: a card that faces the camera.
#pragma once

#include "raster/mipmap.h"

// Every kernel works on the same grid of blocks, and skips the same ones. A bit of a uint64_t stands for
// each block of a tile, row by row.
enum {
    TILE_WIDTH = SOLID_TILE_WIDTH,
    TILE_HEIGHT = SOLID_TILE_HEIGHT,
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    BLOCK_WIDTH = 8,
    BLOCK_HEIGHT = 4,
    BLOCK_PIXELS = BLOCK_WIDTH * BLOCK_HEIGHT,
    BLOCKS_ACROSS = TILE_WIDTH / BLOCK_WIDTH,
    BLOCKS_DOWN = TILE_HEIGHT / BLOCK_HEIGHT,
    TILE_BLOCKS = BLOCKS_ACROSS * BLOCKS_DOWN,
};
_Static_assert(BLOCKS_ACROSS == 8 && BLOCKS_DOWN == 8, "a byte of a block mask is a row");

// Shares, such as a tint or a transmittance, run from 0 to SHARE_ONE. Light runs to 255 with 7 more bits.
enum { SHARE_ONE = INT16_MAX, LIGHT_SHIFT = 7, LIGHT_ONE = 255 << LIGHT_SHIFT };

// Pixels, inclusive; empty if left > right or top > bottom.
typedef struct {
    int32_t left, top, right, bottom;
} bounds_t;

typedef struct {
    const mip_level_t *level;
    float x, y, cosine, sine, half_width, half_height;
    float depth;
    float fade_rate;      // shares for each unit of depth in front of a solid
    float glow;           // no less than the light that it adds beyond what it covers
    uint32_t layer;       // an index into the frame's
    int16_t tint[4];      // of the light and of the cover
    uint16_t left, right; // columns of blocks in the image, inclusive
    uint8_t top, bottom;  // rows of blocks in the band of tiles, inclusive
    uint8_t doublings;    // of the tinted light, for colours above 1
    bool subtracts;
} card_t;

// Sprites thinner than a pixel are drawn a pixel wide and fainter, so that they neither flicker nor vanish.
// The upper limit keeps the kernels' fixed point in range.
static inline float drawn_side(float side) {
    return CLAMP(side, 1, 1e8F);
}

// Sets the card's centre, axes and sides. Returns the pixels of the image that it may touch.
static inline bounds_t card_place(card_t *card, const sprite_t *sprite, const image_t *image) {
    card->x = sprite->x;
    card->y = sprite->y;
    card->cosine = 1;
    card->sine = 0;
    if (sprite->angle != 0) {
        const float angle = (float)radians(sprite->angle);
        card->cosine = cosf(angle);
        card->sine = sinf(angle);
    }
    card->half_width = drawn_side(sprite->width) / 2;
    card->half_height = drawn_side(sprite->height) / 2;

    // Anti-aliasing reaches half a pixel past each edge.
    const float along = card->half_width + 0.5F, across = card->half_height + 0.5F;
    const float reach_x = fabsf(card->cosine) * along + fabsf(card->sine) * across;
    const float reach_y = fabsf(card->sine) * along + fabsf(card->cosine) * across;
    const float width = (float)image->width, height = (float)image->height;
    return (bounds_t){(int32_t)CLAMP(card->x - reach_x + 0.5F, 0, width),
                      (int32_t)CLAMP(card->y - reach_y + 0.5F, 0, height),
                      (int32_t)CLAMP(card->x + reach_x + 0.5F, 0, width) - 1,
                      (int32_t)CLAMP(card->y + reach_y + 0.5F, 0, height) - 1};
}

static inline int16_t to_share(float value) {
    return (int16_t)(CLAMP(value, 0, 1) * SHARE_ONE + 0.5F);
}

// Sets what a placed card draws.
static inline void card_paint(card_t *card, const sprite_t *sprite, const raster_texture_t *texture,
                              const layer_t *layer) {
    const blend_t blend = texture->blend;
    const float presence = MIN(sprite->width, 1) * MIN(sprite->height, 1);
    float light = blend == BLEND_ALPHA || blend == BLEND_ADD ? presence * sprite->a : presence;
    const float cover = presence * sprite->a * (layer->mode == LAYER_TWO_PASS ? layer->base.a : 1);
    const float brightest = MAX(MAX(sprite->r, sprite->g), sprite->b);
    const bool matte = blend == BLEND_ALPHA && layer->mode != LAYER_TWO_PASS && brightest <= 1;

    card->level = mip_level(texture, 2 * card->half_width, 2 * card->half_height);
    card->depth = sprite->depth;
    card->fade_rate = SHARE_ONE / MAX(sprite->softness, 1e-6F);
    card->subtracts = blend == BLEND_SUBTRACT;
    card->glow = matte || card->subtracts ? 0 : MIN(brightest * light, SPRITE_MOST_BRIGHTNESS);
    for (card->doublings = 0; card->glow > (float)(1 << card->doublings); card->doublings++)
        light /= 2;
    card->tint[0] = to_share(sprite->r * light);
    card->tint[1] = to_share(sprite->g * light);
    card->tint[2] = to_share(sprite->b * light);
    card->tint[3] = blend == BLEND_ADD ? 0 : to_share(cover);
}
