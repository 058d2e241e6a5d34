// What the readers of each format share. Each decodes a whole file to RGBA, and returns NULL or else what is
// wrong with it.
#pragma once

#include "base/buffer.h"
#include "image/image.h"

enum { DECODER_MAX_SIDE = 4096 };

#define DECODER_CUT_SHORT "the file is cut short"

// Makes the blank image, or returns why its size is refused.
static inline const char *decoder_start(arena_t *arena, uint32_t width, uint32_t height, image_t *image) {
    if (width == 0 || height == 0)
        return "it has no pixels";
    if (MAX(width, height) > DECODER_MAX_SIDE)
        return arena_printf(arena, "it is %ux%u, and the limit is %d pixels a side", width, height,
                            DECODER_MAX_SIDE);
    *image = image_create(arena, (image_t){.width = width, .height = height, .format = PIXELS_RGBA});
    return NULL;
}
