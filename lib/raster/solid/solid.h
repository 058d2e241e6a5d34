// What lies behind and among the sprites: the sky and lit solids, as colour and depth, a tile at a time.
#pragma once

#include "base/array.h"
#include "base/vec3.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SOLID_TILE_WIDTH = 64,
    SOLID_TILE_HEIGHT = 32,
    SOLID_TILE_PIXELS = SOLID_TILE_WIDTH * SOLID_TILE_HEIGHT
};

enum { SOLID_MAX_SIDES = 48 };

// The depth of a pixel that no solid covers.
#define SOLID_NO_DEPTH 1e30F

typedef struct {
    float r, g, b, a;
} solid_color_t;

// A point p has the depth d = (p - eye) . forward and lands at x = width / 2 + (p - eye) . right * scale / d,
// y = height / 2 - (p - eye) . up * scale / d. An orthographic view does not divide by d. Pixel centres
// lie at halves. The axes are unit vectors, and `right` is level.
typedef struct {
    uint32_t width, height;
    vec3_t eye, right, up, forward;
    double scale;
    bool orthographic;
} solid_view_t;

// Across, up and forward from the eye.
static inline vec3_t view_rotate(const solid_view_t *view, vec3_t v) {
    return (vec3_t){vec3_dot(v, view->right), vec3_dot(v, view->up), vec3_dot(v, view->forward)};
}

static inline vec3_t view_point(const solid_view_t *view, vec3_t point) {
    return view_rotate(view, vec3_sub(point, view->eye));
}

typedef enum { SOLID_GROUND, SOLID_BOX, SOLID_CYLINDER, SOLID_ROCK } solid_shape_t;

typedef enum { SURFACE_EARTH, SURFACE_ROCK, SURFACE_MASONRY, SURFACE_COUNT } solid_surface_t;

typedef struct {
    solid_shape_t shape;
    vec3_t position; // the centre of the base; of a rock, its centre
    vec3_t size;     // of a box
    double radius; // of a cylinder's base; a rock fits inside it; the ground glows this far, or all over at 0
    double top_radius, height; // of a cylinder
    uint32_t sides;            // of a cylinder, up to SOLID_MAX_SIDES; it is round with fewer than 3
    vec3_t axis;               // all but the ground are turned about this unit vector through `position`...
    double angle;              // ...by these radians, counter-clockwise as seen from its tip
    solid_color_t color;       // alpha is opacity, for fades
    solid_color_t emissive;    // added to the lit colour; it gathers in the cracks of a rough surface
    solid_surface_t surface;
    double roughness; // how strongly the surface shows: 0 is plain paint, 1 is in full
    double grain;     // metres across one of its stones; above 0
    uint64_t seed;    // picks a rock's shape and the place in the surface pattern
    bool backdrop;    // not drawn on a transparent background; a ground keeps its depth
} solid_t;

// Falls smoothly to nothing at `radius`. A negative colour shades.
typedef struct {
    vec3_t position;
    double radius;
    solid_color_t color; // alpha is not used
} solid_light_t;

typedef struct {
    solid_view_t view;
    solid_color_t background; // straight; a transparent one has no horizon, hills or haze
    bool has_horizon;         // the sky turns to `horizon` low down, and so do solids far away
    solid_color_t horizon;
    double hills; // degrees above the horizon that distant ridges reach, in a perspective view with a ground
    double haze;  // metres at which the air hides half of a solid; 0 for clear air
    vec3_t sun;   // the unit vector towards it
    solid_color_t sunlight, ambient;
    LIST_OF(solid_t) solids;
    LIST_OF(solid_light_t) lights;
} solid_scene_t;

// Rows are SOLID_TILE_WIDTH apart. A pixel has two layers, so that an outline stays smooth against fire
// behind it and a solid can fade: an edge, which covers edge_cover / 255 of it, and what lies behind that.
typedef struct {
    _Alignas(64) uint8_t color[SOLID_TILE_PIXELS][4]; // premultiplied RGBA, the sky included
    float depth[SOLID_TILE_PIXELS];
    uint8_t edge_color[SOLID_TILE_PIXELS][4]; // opaque; like edge_depth, not set where edge_cover is 0
    float edge_depth[SOLID_TILE_PIXELS];
    uint8_t edge_cover[SOLID_TILE_PIXELS];
    bool has_depth; // without it only `color` is set
    bool has_edges; // without it no edge_ member is set
} solid_tile_t;

// The surface patterns. They are made once, and any thread may read them.
typedef struct solid_patterns solid_patterns_t;
const solid_patterns_t *solid_patterns_create(arena_t *arena);

// A scene set up for drawing. Any thread may draw from it. `patterns` may be NULL if there are no solids.
typedef struct solid_frame solid_frame_t;
const solid_frame_t *solid_frame_create(arena_t *arena, const solid_scene_t *scene,
                                        const solid_patterns_t *patterns);

// Fills the whole tile whose top left pixel is (x, y), multiples of the tile's size, even where it
// overhangs the image.
void solid_draw_tile(const solid_frame_t *frame, uint32_t x, uint32_t y, solid_tile_t *tile);
