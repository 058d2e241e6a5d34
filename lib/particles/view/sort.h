// The depth sort of a pool's sprites.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The depth of sprite 0, and the bytes from each sprite's depth to the next.
typedef struct {
    const void *first;
    size_t stride;
} depths_t;

// Orders `count` indices of sprites from far to near. Sprites at one depth keep their order. Depths must
// be positive. `scratch` has room for twice `count`.
void sort_far_to_near(depths_t depths, uint32_t *order, uint32_t count, uint64_t *scratch);
