// Covers a picture with as few hardware sprites as it can find.
#pragma once

#include "image/image.h"

#include <stdbool.h>

enum {
    VIC_SPRITES = 8,
    VIC_SPRITE_WIDTH = 24,
    VIC_SPRITE_HEIGHT = 21,
    VIC_SPRITE_BYTES = 64,
    COVER_CLEAR = 0xFF, // a pixel that shows what is behind it
};

typedef struct {
    uint32_t x, y; // of its top left corner in the picture
    uint8_t color;
    uint8_t bytes[VIC_SPRITE_BYTES];
} vic_sprite_t;

typedef struct {
    uint32_t count; // if it is above VIC_SPRITES, the picture does not fit
    vic_sprite_t sprites[VIC_SPRITES];
    bool wide, tall, multicolor; // for all of them
    uint8_t shared[2];           // the colours of $D025 and $D026
} sprite_cover_t;

// The pixels are C64 colours or COVER_CLEAR, and the picture has no clear margin at its left or top.
sprite_cover_t cover_picture(arena_t *arena, const image_t *picture);

// A bit for each colour that the picture has.
uint32_t cover_colors(const image_t *picture);
