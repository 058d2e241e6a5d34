// Draws the sprites of `firegen render -f csv` with Mesa's llvmpipe, over black.
#pragma once

#include "support/raster_reference.h"

// Square sprites of one texture, far to near. A sprite's `texture` is its blend: alpha or add.
typedef struct {
    image_t texture;
    ARRAY_OF(sprite_t) sprites;
} gl_frame_t;

typedef enum { SHAPE_QUADS, SHAPE_OCTAGONS, SHAPE_POINTS, SHAPE_COUNT } gl_shape_t;

// Makes the context, with an 8-bit target. Everything after it works on that context.
void gl_open(arena_t *arena, uint32_t width, uint32_t height);

// Sets up the fastest way found to draw, and returns the CPU seconds that clearing and drawing take: the
// less of two tries, since the first also compiles the shaders.
double gl_time_frame(arena_t *arena, const gl_frame_t *frame, gl_shape_t shape);

// These two draw to a floating-point target: with firegen's mip levels and anti-aliased edges, and with
// OpenGL's own trilinear filter and hard edges.
void gl_draw_like_firegen(arena_t *arena, const gl_frame_t *frame);
void gl_draw_trilinear(arena_t *arena, const gl_frame_t *frame);

// What was drawn last.
float_image_t gl_read(arena_t *arena);
