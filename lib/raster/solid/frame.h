// A frame's solids, set up in view space by setup.c for the modules that draw them. View space has the eye at
// 0, X to the right, Y up and Z ahead.
#pragma once

#include "graphics/shader_math.h"
#include "raster/solid/pattern.h"
#include "raster/solid/sieve.h"

#include <math.h>
#include <string.h>

// Nothing nearer than this is drawn.
#define SOLID_NEAR 0.01

typedef struct {
    float x, y, z;
} float3_t;

// The pixels that a shape may cover, and its least depth.
typedef struct {
    pixel_rect_t rect;
    float nearest;
} extent_t;

typedef struct {
    pixel_rect_t rect;
    float3_t position; // in view space
    float radius;
    rgba_t color;
} point_light_t;

// A solid other than the ground, in view space.
typedef struct {
    extent_t extent;
    const solid_t *solid;
    vec3_t origin, axes[3];
    uint64_t key; // in the memo
} body_t;

// A soft dark shape on the ground: a rounded rectangle swept away from the sun. Its coordinates are metres
// from the eye, `along` the way that shadows fall and `across` it.
typedef struct {
    float along, across, length;
    float half_width, half_depth, cosine, sine;
    float radius, end_radius, blur, end_blur;
    float reach; // from the swept line to the farthest place that it darkens
    float darkness;
    uint64_t key; // in the memo
} shadow_t;

// A tile's rows on the ground, in the world, in metres from the eye.
typedef struct {
    int32_t first, end;                                // the rows that see it
    double x[SOLID_TILE_HEIGHT], y[SOLID_TILE_HEIGHT]; // of the centre of the row's first pixel
    float step[SOLID_TILE_HEIGHT];                     // from one pixel to the next, to the view's right
    float stride[SOLID_TILE_HEIGHT];                   // from one row to the next
    float depth[SOLID_TILE_HEIGHT], cover[SOLID_TILE_HEIGHT];
} ground_rows_t;

typedef struct sky sky_t;

struct solid_frame {
    solid_scene_t scene;
    const solid_patterns_t *patterns;
    const solid_t *ground;            // NULL if none is in sight
    const ground_rows_t *ground_rows; // of the first tile in each row
    solid_memo_t *memo;
    uint64_t ground_key;
    vec3_t zenith, sun; // in view space
    vec3_t shadow_way;  // level, in the world
    rgba_t air;         // the colour of the haze
    float thickness;    // of the haze: 1 over the depth that hides half
    const sky_t *sky;
    ARRAY_OF(point_light_t) lights; // those that darken come first
    ARRAY_OF(body_t) bodies;        // far to near
    ARRAY_OF(shadow_t) shadows;
    tile_sieve_t light_sieve, body_sieve;
};

static inline float3_t to_float3(vec3_t v) {
    return (float3_t){(float)v.x, (float)v.y, (float)v.z};
}

static inline bool rect_is_empty(pixel_rect_t rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

typedef struct {
    float low, high;
} float_range_t;

static inline float_range_t range_of(const float *values, size_t count) {
    float low = values[0], high = values[0];
    for (size_t i = 0; i < count; i++) {
        low = fminf(low, values[i]);
        high = fmaxf(high, values[i]);
    }
    return (float_range_t){low, high};
}

static inline bool solid_shows(const solid_frame_t *frame, const solid_t *solid) {
    return solid->color.a > 0 && !(solid->backdrop && frame->scene.background.a == 0);
}

// The metres that a pixel spans at a depth.
static inline double pixel_span(const camera_view_t *view, double depth) {
    return (view->orthographic ? 1 : depth) / view->scale;
}

// The share of a surface's own colour that comes through the haze.
static inline float clearness(float thickness, float depth) {
    const float halves = MAX(depth, 0) * thickness;
    return 2 / (2 + halves + halves * halves);
}

// What a sample of a surface multiplies its colour by.
static inline float surface_tone(float sample, float roughness) {
    return 1 + roughness * (2 * sample - 1);
}

// What a sample of the veins multiplies the emissive colour by.
static inline float vein_glow(float sample, float roughness) {
    return 1 + roughness * (5 * sample - 1);
}

// Anything finer would overflow a float when it is counted in texels.
static inline double solid_grain(const solid_t *solid) {
    return MAX(solid->grain, 1e-6);
}

static inline bool solid_glows(const solid_t *solid) {
    return solid->emissive.r + solid->emissive.g + solid->emissive.b > 0;
}
