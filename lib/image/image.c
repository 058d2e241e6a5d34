#include "image/image.h"

#include <string.h>

image_t image_create(arena_t *arena, image_t shape) {
    shape.pixels = arena_alloc_aligned(arena, shape.height, image_row_bytes(&shape));
    return shape;
}

void image_enlarge(const image_t *source, const image_t *target) {
    const uint32_t scale = target->width / source->width;
    const size_t size = source->format;
    for (uint32_t y = 0; y < source->height; y++) {
        const uint8_t *from = image_pixel(source, 0, y);
        uint8_t *row = image_pixel(target, 0, y * scale);
        for (uint32_t copy = 0; copy < scale; copy++)
            for (size_t byte = 0; byte < size; byte++)
                for (size_t x = 0; x < source->width; x++)
                    row[(x * scale + copy) * size + byte] = from[x * size + byte];
        for (uint32_t copy = 1; copy < scale; copy++)
            memcpy(image_pixel(target, 0, y * scale + copy), row, image_row_bytes(target));
    }
}
