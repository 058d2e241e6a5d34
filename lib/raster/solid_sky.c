#include "raster/solid_frame.h"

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
static sky_row_t color_row(const solid_scene_t *scene, int32_t row) {
    static const uint8_t thresholds[2][2] = {{1, 5}, {7, 3}};
    const solid_color_t high = scene->background, low = scene->horizon;
    const float share = horizon_share(scene, row);
    const float color[4] = {mix(high.r * high.a, low.r * low.a, share),
                            mix(high.g * high.a, low.g * low.a, share),
                            mix(high.b * high.a, low.b * low.a, share), mix(high.a, low.a, share)};
    sky_row_t sky;
    for (size_t x = 0; x < 2; x++) {
        const float threshold = scene->has_horizon ? (float)thresholds[row % 2][x] / 8 : 0.5F;
        for (size_t i = 0; i < COUNT_OF(color); i++)
            sky.pixels[x][i] = (uint8_t)(saturate(color[i]) * 255 + threshold);
    }
    return sky;
}

const sky_row_t *sky_create(arena_t *arena, const solid_scene_t *scene) {
    const uint32_t count = DIVIDE_UP(scene->view.height, SOLID_TILE_HEIGHT) * SOLID_TILE_HEIGHT;
    sky_row_t *rows = ARENA_NEW(arena, sky_row_t, count);
    for (uint32_t row = 0; row < count; row++)
        rows[row] = color_row(scene, (int32_t)row);
    return rows;
}
