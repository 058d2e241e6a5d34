// Writes single pixels of a tile.
#pragma once

#include "graphics/shader_math.h"
#include "raster/solid/solid.h"

#include <string.h>

// Lays a colour, whose alpha is its cover, over a pixel of the tile's back layer or into its edge layer.
void tile_blend(solid_tile_t *tile, size_t pixel, rgba_t color);
void tile_add_edge(solid_tile_t *tile, size_t pixel, rgba_t color, float depth);

// An opaque pixel.
static inline void set_pixel(uint8_t pixel[4], float r, float g, float b) {
    const uint32_t packed = unit_byte(r) | unit_byte(g) << 8 | unit_byte(b) << 16 | 0xFFU << 24;
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is packed as the low byte");
    memcpy(pixel, &packed, sizeof packed);
}
