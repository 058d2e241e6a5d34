#include "c64/sprites/cover.h"

#include <string.h>

enum { COLORS = 16, ROW_BYTES = VIC_SPRITE_WIDTH / 8 };
enum { FIRST_SHARED_BITS = 1, OWN_BITS = 2, SECOND_SHARED_BITS = 3 };

uint32_t cover_colors(const image_t *picture) {
    uint32_t colors = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        colors |= picture->pixels[i] == COVER_CLEAR ? 0 : 1U << picture->pixels[i];
    return colors;
}

static bool is_made_of_blocks(const image_t *picture, uint32_t width, uint32_t height) {
    if (picture->width % width || picture->height % height)
        return false;
    for (uint32_t y = 0; y < picture->height; y++)
        for (uint32_t x = 0; x < picture->width; x++)
            if (*image_pixel(picture, x, y) != *image_pixel(picture, x - x % width, y - y % height))
                return false;
    return true;
}

// The size on the screen of one of a sprite's pixels.
static uint32_t dot_width(const sprite_cover_t *cover) {
    return 1U << (cover->wide + cover->multicolor);
}

static uint32_t dot_height(const sprite_cover_t *cover) {
    return 1U << cover->tall;
}

// The bits by which the sprite can show a colour, or 0. The first that is not shared becomes its own.
static uint32_t bits_for(const sprite_cover_t *cover, vic_sprite_t *sprite, uint8_t color) {
    if (color == COVER_CLEAR)
        return 0;
    if (cover->multicolor && (color == cover->shared[0] || color == cover->shared[1]))
        return color == cover->shared[0] ? FIRST_SHARED_BITS : SECOND_SHARED_BITS;
    if (sprite->color == COVER_CLEAR)
        sprite->color = color;
    return color != sprite->color ? 0 : cover->multicolor ? OWN_BITS : 1;
}

// Adds a sprite, and clears from `rest` the pixels that it shows. Only the first of each dot is looked at.
static void add_sprite(sprite_cover_t *cover, const image_t *rest, uint32_t left, uint32_t top) {
    vic_sprite_t sprite = {.x = left, .y = top, .color = COVER_CLEAR};
    const uint32_t depth = 1U + cover->multicolor;
    for (uint32_t bit = 0, x = left; bit < VIC_SPRITE_WIDTH && x < rest->width;
         bit += depth, x += dot_width(cover)) {
        for (uint32_t row = 0, y = top; row < VIC_SPRITE_HEIGHT && y < rest->height;
             row++, y += dot_height(cover)) {
            const uint32_t bits = bits_for(cover, &sprite, *image_pixel(rest, x, y));
            sprite.bytes[row * ROW_BYTES + bit / 8] |= (uint8_t)(bits << (8 - depth - bit % 8));
            if (bits)
                *image_pixel(rest, x, y) = COVER_CLEAR;
        }
    }
    sprite.color %= COLORS;
    if (cover->count < VIC_SPRITES)
        cover->sprites[cover->count] = sprite;
    cover->count++;
}

static bool row_is_clear(const sprite_cover_t *cover, const image_t *rest, uint32_t y) {
    for (uint32_t x = 0; x < rest->width; x += dot_width(cover))
        if (*image_pixel(rest, x, y) != COVER_CLEAR)
            return false;
    return true;
}

// Each band is a sprite high, and is covered from the left.
static void cover_in_bands(sprite_cover_t *cover, const image_t *rest) {
    for (uint32_t top = 0; top < rest->height; top += dot_height(cover)) {
        if (row_is_clear(cover, rest, top))
            continue;
        const uint32_t bottom = MIN(top + VIC_SPRITE_HEIGHT * dot_height(cover), rest->height);
        for (uint32_t x = 0; x < rest->width; x += dot_width(cover))
            for (uint32_t y = top; y < bottom; y += dot_height(cover))
                while (*image_pixel(rest, x, y) != COVER_CLEAR)
                    add_sprite(cover, rest, x, top);
    }
}

static sprite_cover_t try_mode(sprite_cover_t mode, const image_t *picture, const image_t *scratch) {
    memcpy(scratch->pixels, picture->pixels, (size_t)picture->width * picture->height);
    cover_in_bands(&mode, scratch);
    return mode;
}

sprite_cover_t cover_picture(arena_t *arena, const image_t *picture) {
    const image_t scratch = image_create(arena, *picture);
    const uint32_t colors = cover_colors(picture);
    sprite_cover_t mode = {.wide = is_made_of_blocks(picture, 2, 1),
                           .tall = is_made_of_blocks(picture, 1, 2)};
    sprite_cover_t best = try_mode(mode, picture, &scratch);
    if (!mode.wide)
        return best;
    mode.multicolor = true;
    mode.wide = is_made_of_blocks(picture, 4, 1);
    for (mode.shared[0] = 0; mode.shared[0] < COLORS; mode.shared[0]++) {
        for (mode.shared[1] = 0; mode.shared[1] < mode.shared[0]; mode.shared[1]++) {
            if (!(colors >> mode.shared[0] & colors >> mode.shared[1] & 1))
                continue;
            const sprite_cover_t cover = try_mode(mode, picture, &scratch);
            if (cover.count < best.count)
                best = cover;
        }
    }
    return best;
}
