#include "raster/solid/sky.h"

#include "base/clones.h"
#include "base/random.h"
#include "raster/solid/memo.h"
#include "raster/solid/pixel.h"

enum { RIDGES = 3, RIDGE_OCTAVES = 6 };

// A row of the sky is two dithered pixels, repeated.
typedef struct {
    uint8_t pixels[2][4];
} sky_row_t;

typedef struct {
    const float *crest; // for each column, in rows from the top
    float height;       // of its highest peaks, in rows
} ridge_t;

struct sky {
    sky_row_t *rows;
    bool has_hills;
    size_t ridge_count;     // 0 when they are out of sight
    ridge_t ridges[RIDGES]; // far to near
    float top, horizon;     // the highest crest and the ridges' foot, in rows from the top
    rgba_t air, land;
};

// How much of the horizon's colour a row has. An orthographic view has no horizon, and takes the bottom
// of the frame for one.
static float horizon_share(const solid_scene_t *scene, int32_t row) {
    const camera_view_t *view = &scene->view;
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
    const rgba_t high = scene->background, low = scene->horizon;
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

// The straight slope of one octave that the last column was on.
typedef struct {
    int64_t next_knot; // 0 at first
    double from, to;
} hillside_t;

// From 0 to about 1, at a bearing that is given in turns. Straight slopes between random heights make peaks.
static double skyline(uint64_t ridge, double bearing, hillside_t sides[RIDGE_OCTAVES]) {
    double height = 0, strength = 0.6;
    for (int64_t octave = 0, knots = 23 + 6 * (int64_t)ridge; octave < RIDGE_OCTAVES;
         octave++, knots = 2 * knots + 7) {
        const int64_t knot = (int64_t)(bearing * (double)knots);
        hillside_t *side = &sides[octave];
        if (side->next_knot != knot + 1) {
            const uint64_t key = random_mix(ridge, octave);
            *side =
                (hillside_t){knot + 1, random_unit(key, knot % knots), random_unit(key, (knot + 1) % knots)};
        }
        height +=
            strength * (side->from + (side->to - side->from) * (bearing * (double)knots - (double)knot));
        strength *= 0.45;
    }
    return height;
}

static void trace_crests(const camera_view_t *view, const sky_t *sky, uint32_t columns, float *crests) {
    const double level = view->up.z, heading = atan2(view->forward.x, view->forward.y);
    hillside_t sides[RIDGES][RIDGE_OCTAVES] = {0};
    for (uint32_t x = 0; x < columns; x++) {
        const double side = (x + 0.5 - view->width / 2.0) / view->scale;
        const double bearing = (heading + atan(side * level)) / (2 * M_PI) + 1;
        const double stretch = sqrt(1 / (level * level) + side * side);
        for (size_t i = 0; i < RIDGES; i++)
            crests[i * columns + x] =
                (float)(sky->horizon - stretch * sky->ridges[i].height * skyline(i, bearing, sides[i]));
    }
}

// One ridge's after another. The memo has them under the first tile.
static const float *find_crests(arena_t *arena, const solid_frame_t *frame, const sky_t *sky,
                                uint32_t columns) {
    const uint64_t key =
        memo_if_still(frame->memo, memo_hash(0, &frame->scene.hills, sizeof frame->scene.hills));
    const float *kept = memo_find(frame->memo, key, (pixel_rect_t){0});
    if (kept)
        return kept;
    float *crests = ARENA_NEW(arena, float, (size_t)RIDGES *columns);
    trace_crests(&frame->scene.view, sky, columns, crests);
    memo_keep(frame->memo, key, (pixel_rect_t){0}, crests, sizeof *crests * RIDGES * columns);
    return crests;
}

static void raise_hills(arena_t *arena, const solid_frame_t *frame, sky_t *sky) {
    const solid_scene_t *scene = &frame->scene;
    const camera_view_t *view = &scene->view;
    if (view->up.z < 0.01)
        return;
    const double level = view->up.z, rows_high = view->scale * tan(radians(scene->hills)) / level;
    const double widest = hypot(1 / level, view->width / 2.0 / view->scale);
    sky->horizon = (float)(view->height / 2.0 + view->scale * view->forward.z / level);
    if (sky->horizon < 0 || sky->horizon - 2 * rows_high * widest > view->height)
        return;
    const uint32_t columns = DIVIDE_UP(view->width, SOLID_TILE_WIDTH) * SOLID_TILE_WIDTH;
    sky->ridge_count = RIDGES;
    for (size_t i = 0; i < RIDGES; i++)
        sky->ridges[i].height = (float)(rows_high * (1 - 0.34 * (double)i));
    const float *crests = find_crests(arena, frame, sky, columns);
    for (size_t i = 0; i < RIDGES; i++)
        sky->ridges[i].crest = crests + i * columns;
    sky->top = range_of(crests, (size_t)RIDGES * columns).low;
}

// Mist lies in the valleys, so a ridge is darkest at the top. `height` is a share of the ridge's.
static rgba_t ridge_color(const sky_t *sky, size_t ridge, float height) {
    const float dark = (0.3F + 0.2F * (float)ridge) * mix(0.6F, 1, smoothstepf(0, 0.7F, height));
    return (rgba_t){mix(sky->air.r, sky->land.r, dark), mix(sky->air.g, sky->land.g, dark),
                    mix(sky->air.b, sky->land.b, dark), 1};
}

rgba_t sky_haze(const sky_t *sky) {
    return sky->has_hills ? ridge_color(sky, RIDGES - 1, 0) : sky->air;
}

const sky_t *sky_create(arena_t *arena, const solid_frame_t *frame) {
    const solid_scene_t *scene = &frame->scene;
    const uint32_t count = DIVIDE_UP(scene->view.height, SOLID_TILE_HEIGHT) * SOLID_TILE_HEIGHT;
    sky_t *sky = ARENA_NEW(arena, sky_t, 1);
    sky->rows = ARENA_NEW(arena, sky_row_t, count);
    for (uint32_t row = 0; row < count; row++)
        sky->rows[row] = color_row(scene, (int32_t)row);
    sky->air = scene->has_horizon ? scene->horizon : scene->background;
    sky->has_hills = scene->hills > 0 && frame->ground && !scene->view.orthographic;
    if (sky->has_hills) {
        const rgba_t ground = frame->ground->color, ambient = scene->ambient, high = scene->background;
        sky->land = (rgba_t){(ground.r * ambient.r + high.r) / 2, (ground.g * ambient.g + high.g) / 2,
                             (ground.b * ambient.b + high.b) / 2, ground.a};
        raise_hills(arena, frame, sky);
    }
    return sky;
}

static rgba_t ridge_row_color(const sky_t *sky, size_t ridge, float bottom) {
    rgba_t color = ridge_color(sky, ridge, (sky->horizon - bottom) / (sky->ridges[ridge].height + 1));
    color.a = sky->land.a;
    return color;
}

static void draw_ridge_row(rgba_t color, const float *crest, float bottom, uint8_t (*restrict row)[4]) {
    const float over[4] = {saturate(color.r) * 255, saturate(color.g) * 255, saturate(color.b) * 255, 255};
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x++) {
        const float cover = fminf(fmaxf(bottom - crest[x], 0), 1) * color.a;
        uint32_t old, blended = 0;
        memcpy(&old, row[x], sizeof old);
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(over); i++)
            blended |= (uint32_t)(int32_t)(mix((float)(int32_t)(old >> 8 * i & 255), over[i], cover) + 0.5F)
                       << 8 * i;
        memcpy(row[x], &blended, sizeof blended);
    }
}

static void fill_row(uint64_t pair, uint8_t (*row)[4]) {
#pragma GCC unroll 32
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x += 2)
        memcpy(row[x], &pair, sizeof pair);
}

CLONED void sky_draw(const sky_t *sky, pixel_rect_t rect, const ground_rows_t *ground, solid_tile_t *tile) {
    float_range_t crests[RIDGES];
    const size_t ridges =
        (float)rect.top < sky->horizon && (float)rect.bottom > sky->top ? sky->ridge_count : 0;
    for (size_t i = 0; i < ridges; i++)
        crests[i] = range_of(sky->ridges[i].crest + rect.left, SOLID_TILE_WIDTH);
    for (int32_t y = 0; y < SOLID_TILE_HEIGHT; y++) {
        if (ground && ground->cover[y] >= 1)
            continue;
        const float bottom = (float)(rect.top + y + 1);
        const size_t end = bottom - 1 < sky->horizon ? ridges : 0;
        // Nothing shows behind the nearest ridge that fills the row.
        size_t next = sky->land.a >= 1 ? end : 0;
        while (next > 0 && bottom - crests[next - 1].high < 1)
            next--;
        uint64_t pair;
        memcpy(&pair, &sky->rows[rect.top + y], sizeof pair);
        if (next > 0) {
            const rgba_t color = ridge_row_color(sky, next - 1, bottom);
            pair = pack_pixel(color.r, color.g, color.b) * UINT64_C(0x100000001);
        }
        fill_row(pair, tile->color + y * SOLID_TILE_WIDTH);
        for (; next < end; next++)
            if (bottom > crests[next].low)
                draw_ridge_row(ridge_row_color(sky, next, bottom), sky->ridges[next].crest + rect.left,
                               bottom, tile->color + y * SOLID_TILE_WIDTH);
    }
}
