// A tile from back to front: the sky, the ground, and then the other solids.
#include "base/clones.h"
#include "raster/solid/body.h"
#include "raster/solid/ground.h"
#include "raster/solid/sky.h"

static void fill_depth(float *depths, size_t count, float depth) {
    for (size_t i = 0; i < count; i++)
        depths[i] = depth;
}

// By arithmetic, since compilers make a branch of the choice.
static void put_behind(float depths[SOLID_TILE_WIDTH], float depth) {
    for (size_t i = 0; i < SOLID_TILE_WIDTH; i++) {
        const float empty = (float)(depths[i] >= SOLID_NO_DEPTH);
        depths[i] = depths[i] * (1 - empty) + depth * empty;
    }
}

// Returns whether any body may show. If so, the tile's depth is that of the bodies alone.
static bool draw_bodies(const solid_frame_t *frame, pixel_rect_t rect, solid_tile_t *tile) {
    bool any = false;
    for (size_t word = 0; word < frame->body_sieve.words; word++)
        for (uint64_t bits = sieve_word(&frame->body_sieve, rect, word); bits; bits &= bits - 1) {
            if (!any)
                fill_depth(tile->depth, SOLID_TILE_PIXELS, SOLID_NO_DEPTH);
            any = true;
            body_draw(frame, &frame->bodies.items[64 * word + (size_t)__builtin_ctzll(bits)], rect, tile);
        }
    return any;
}

CLONED void solid_draw_tile(const solid_frame_t *frame, uint32_t x, uint32_t y, solid_tile_t *tile) {
    const pixel_rect_t rect = {(int32_t)x, (int32_t)y, (int32_t)x + SOLID_TILE_WIDTH,
                               (int32_t)y + SOLID_TILE_HEIGHT};
    tile->has_edges = false;
    const ground_rows_t *rows = &frame->ground_rows[y / SOLID_TILE_HEIGHT];
    const bool has_ground = rows->first < rows->end,
               ground_shows = has_ground && solid_shows(frame, frame->ground);
    sky_draw(frame->sky, rect, ground_shows ? rows : NULL, tile);
    if (ground_shows)
        ground_draw(frame, rect, tile);
    const bool has_bodies = draw_bodies(frame, rect, tile);
    tile->has_depth = has_ground || has_bodies;

    // Bodies are cut off at the ground, which is exact where a test against its depth would be jagged. So
    // its depth goes in last.
    for (size_t row = 0; has_ground && row < SOLID_TILE_HEIGHT; row++) {
        float *depths = tile->depth + row * SOLID_TILE_WIDTH;
        const float depth = rows->cover[row] < 1 ? SOLID_NO_DEPTH : rows->depth[row];
        if (has_bodies)
            put_behind(depths, depth);
        else
            fill_depth(depths, SOLID_TILE_WIDTH, depth);
    }
}
