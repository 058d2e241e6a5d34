// A part of a texture, such as one cell of an atlas.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t x, y, width, height;
} texel_rect_t;
