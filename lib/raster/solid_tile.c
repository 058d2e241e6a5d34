// A tile from back to front: the sky, the ground, and then the other solids.
#include "raster/solid_frame.h"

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

// How much of the horizon's colour a row has. An orthographic view has no horizon, and takes the bottom
// of the frame for one.
static float horizon_share(const solid_scene_t *scene, int32_t row) {
    const solid_view_t *view = &scene->view;
    if (!scene->has_horizon)
        return 0;
    const double up = (view->height / 2.0 - (row + 0.5)) / view->scale;
    const double rise = view->orthographic ? 0.6 * (1 - (row + 0.5) / view->height)
                                           : (view->forward.z + up * view->up.z) / sqrt(1 + up * up);
    const float low = saturate(1 - (float)rise), squared = low * low;
    return squared * squared * low;
}

// An ordered dither keeps the slow change from showing as bands, and leaves whole values as they are.
static void draw_sky_row(const solid_scene_t *scene, int32_t row, uint8_t (*pixels)[4]) {
    static const uint8_t thresholds[2][2] = {{1, 5}, {7, 3}};
    const solid_color_t high = scene->background, low = scene->horizon;
    const float share = horizon_share(scene, row);
    const float color[4] = {mix(high.r * high.a, low.r * low.a, share),
                            mix(high.g * high.a, low.g * low.a, share),
                            mix(high.b * high.a, low.b * low.a, share), mix(high.a, low.a, share)};
    uint8_t pair[2][4];
    for (size_t x = 0; x < 2; x++) {
        const float threshold = scene->has_horizon ? (float)thresholds[row % 2][x] / 8 : 0.5F;
        for (size_t i = 0; i < COUNT_OF(color); i++)
            pair[x][i] = (uint8_t)(saturate_byte(color[i]) + threshold);
    }
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x += 2)
        memcpy(pixels[x], pair, sizeof pair);
}

static void start_depth(solid_tile_t *tile) {
    if (!tile->has_depth)
        for (size_t i = 0; i < SOLID_TILE_PIXELS; i++)
            tile->depth[i] = SOLID_NO_DEPTH;
    tile->has_depth = true;
}

static bool ground_fills_row(const solid_frame_t *frame, const ground_rows_t *rows, int32_t y) {
    return frame->ground && rows->cover[y] * frame->ground->color.a >= 1;
}

void solid_draw_tile(const solid_frame_t *frame, uint32_t x, uint32_t y, solid_tile_t *tile) {
    const pixel_rect_t rect = {(int32_t)x, (int32_t)y, (int32_t)x + SOLID_TILE_WIDTH,
                               (int32_t)y + SOLID_TILE_HEIGHT};
    tile->has_depth = tile->has_edges = false;
    const ground_rows_t rows = ground_find(frame, rect);
    for (int32_t row = 0; row < SOLID_TILE_HEIGHT; row++)
        if (!ground_fills_row(frame, &rows, row))
            draw_sky_row(&frame->scene, rect.top + row, tile->color + row * SOLID_TILE_WIDTH);
    if (rows.first < rows.end) {
        start_depth(tile);
        ground_draw(frame, rect, &rows, tile);
    }

    for (size_t i = 0; i < frame->bodies.count; i++)
        if (!rect_is_empty(rect_overlap(frame->bodies.items[i].extent.rect, rect))) {
            start_depth(tile);
            body_draw(frame, &frame->bodies.items[i], rect, tile);
        }

    // Bodies are cut off at the ground, which is exact where a test against its depth would be jagged. So
    // its depth goes in last.
    for (int32_t row = rows.first; row < rows.end; row++) {
        float *depth = tile->depth + row * SOLID_TILE_WIDTH;
        if (ground_fills_row(frame, &rows, row))
            for (size_t i = 0; i < SOLID_TILE_WIDTH; i++)
                depth[i] = depth[i] < SOLID_NO_DEPTH ? depth[i] : rows.depth[row];
    }
}
