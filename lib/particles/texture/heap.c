#include "particles/texture/heap.h"

#include "base/clones.h"

CLONED void heap_add(heap_t heap, billow_sphere_t sphere) {
    const float half = (float)heap.height.side / 2;
    const float x = ((float)sphere.centre.x + 1) * half, y = ((float)sphere.centre.y + 1) * half;
    const float z = (float)sphere.centre.z, radius = (float)sphere.radius * half;
    const int32_t last = (int32_t)heap.height.side - 1;
    const int32_t left = MAX((int32_t)(x - radius), 0), right = MIN((int32_t)(x + radius), last);
    for (int32_t row = MAX((int32_t)(y - radius), 0); row <= MIN((int32_t)(y + radius), last); row++) {
        float *restrict heights = heightmap_at(heap.height, 0, row);
        float *restrict thicknesses = heightmap_at(heap.thickness, 0, row);
        const float chord = radius * radius - ((float)row - y) * ((float)row - y);
        for (int32_t column = left; column <= right; column++) {
            const float inside = MAX(chord - ((float)column - x) * ((float)column - x), 0);
            const float top = inside > 0 ? z + sqrtf(inside) / half : 0;
            heights[column] = MAX(heights[column], top);
            thicknesses[column] += inside / (radius * half);
        }
    }
}
