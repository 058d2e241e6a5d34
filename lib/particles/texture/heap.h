// A heap of spheres, seen from the front as a height map.
#pragma once

#include "base/vec3.h"
#include "graphics/heightmap.h"

typedef struct {
    heightmap_t height, thickness; // in halves of the texture's side
} heap_t;

// The texture runs from -1 to 1.
typedef struct {
    vec3_t centre;
    double radius;
} billow_sphere_t;

void heap_add(heap_t heap, billow_sphere_t sphere);
