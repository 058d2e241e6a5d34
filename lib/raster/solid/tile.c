// A tile from back to front: the sky, the ground, and then the other solids.
#include "raster/solid/frame.h"

static float saturate_byte(float value) {
    return saturate(value) * 255;
}

void tile_blend(solid_tile_t *tile, size_t pixel, solid_color_t color) {
    const float over[4] = {saturate_byte(color.r), saturate_byte(color.g), saturate_byte(color.b), 255};
    for (size_t i = 0; i < COUNT_OF(over); i++)
        tile->color[pixel][i] = (uint8_t)(mix(tile->color[pixel][i], over[i], color.a) + 0.5F);
}

void tile_add_edge(solid_tile_t *tile, size_t pixel, solid_color_t color, float depth) {
    if (!tile->has_edges)
        memset(tile->edge_cover, 0, sizeof tile->edge_cover);
    tile->has_edges = true;
    if (tile->edge_cover[pixel] > 0) {
        const uint8_t *old = tile->edge_color[pixel];
        const float old_cover = (float)tile->edge_cover[pixel] / 255, cover = mix(old_cover, 1, color.a);
        const float share = (depth <= tile->edge_depth[pixel] ? color.a : cover - old_cover) / cover;
        color = (solid_color_t){mix((float)old[0] / 255, saturate(color.r), share),
                                mix((float)old[1] / 255, saturate(color.g), share),
                                mix((float)old[2] / 255, saturate(color.b), share), cover};
        depth = share > 0.5F ? depth : tile->edge_depth[pixel];
    }
    set_pixel(tile->edge_color[pixel], color.r, color.g, color.b);
    tile->edge_cover[pixel] = (uint8_t)unit_byte(color.a);
    tile->edge_depth[pixel] = depth;
}

static void fill_depth(float *depths, size_t count, float depth) {
    for (size_t i = 0; i < count; i++)
        depths[i] = depth;
}

// Returns whether any body may show. If so, the tile's depth is that of the bodies alone.
static bool draw_bodies(const solid_frame_t *frame, pixel_rect_t rect, solid_tile_t *tile) {
    bool any = false;
    for (size_t i = 0; i < frame->bodies.count; i++) {
        if (rect_is_empty(rect_overlap(frame->bodies.items[i].extent.rect, rect)))
            continue;
        if (!any)
            fill_depth(tile->depth, SOLID_TILE_PIXELS, SOLID_NO_DEPTH);
        any = true;
        body_draw(frame, &frame->bodies.items[i], rect, tile);
    }
    return any;
}

void solid_draw_tile(const solid_frame_t *frame, uint32_t x, uint32_t y, solid_tile_t *tile) {
    const pixel_rect_t rect = {(int32_t)x, (int32_t)y, (int32_t)x + SOLID_TILE_WIDTH,
                               (int32_t)y + SOLID_TILE_HEIGHT};
    tile->has_edges = false;
    const ground_rows_t rows = ground_find(frame, rect);
    const bool has_ground = rows.first < rows.end,
               ground_shows = has_ground && solid_shows(frame, frame->ground);
    sky_draw(frame->sky, rect, ground_shows ? &rows : NULL, tile);
    if (ground_shows)
        ground_draw(frame, rect, &rows, tile);
    const bool has_bodies = draw_bodies(frame, rect, tile);
    tile->has_depth = has_ground || has_bodies;

    // Bodies are cut off at the ground, which is exact where a test against its depth would be jagged. So
    // its depth goes in last.
    for (size_t row = 0; has_ground && row < SOLID_TILE_HEIGHT; row++) {
        float *depths = tile->depth + row * SOLID_TILE_WIDTH;
        const float depth = rows.cover[row] < 1 ? SOLID_NO_DEPTH : rows.depth[row];
        if (!has_bodies)
            fill_depth(depths, SOLID_TILE_WIDTH, depth);
        for (size_t i = 0; has_bodies && i < SOLID_TILE_WIDTH; i++)
            depths[i] = depths[i] < SOLID_NO_DEPTH ? depths[i] : depth;
    }
}
