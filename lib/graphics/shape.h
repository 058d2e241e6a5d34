// The shapes and surfaces of solids: the ground, boxes, cylinders and rocks.
#pragma once

#include "base/vec3.h"
#include "graphics/color.h"

#include <stdint.h>

enum { SOLID_MAX_SIDES = 48 };

typedef enum { SOLID_GROUND, SOLID_BOX, SOLID_CYLINDER, SOLID_ROCK } solid_shape_t;

typedef enum { SURFACE_EARTH, SURFACE_ROCK, SURFACE_MASONRY, SURFACE_COUNT } solid_surface_t;

typedef struct {
    solid_shape_t shape;
    vec3_t position; // the centre of the base; of a rock, its centre
    vec3_t size;     // of a box
    double radius; // of a cylinder's base; a rock fits inside it; the ground glows this far, or all over at 0
    double top_radius, height; // of a cylinder
    uint32_t sides;            // of a cylinder, up to SOLID_MAX_SIDES; it is round with fewer than 3
    vec3_t axis;               // all but the ground are rotated about this unit vector through `position`...
    double angle;              // ...by these radians, counter-clockwise as seen from its tip
    rgba_t color;              // alpha is opacity, for fades
    rgba_t emissive;           // added to the lit colour; it gathers in the cracks of a rough surface
    solid_surface_t surface;
    double roughness; // how strongly the surface shows: 0 is plain paint, 1 is in full
    double grain;     // metres across one of its stones; above 0
    uint64_t seed;    // picks a rock's shape and the place in the surface pattern
    bool backdrop;    // not drawn on a transparent background; a ground keeps its depth
} solid_t;
