// The view is level, so a row of pixels sees a straight line on the ground at one depth. The ground may fill
// the frame, so its surface is sampled at every second pixel, its light and broad patches only at knots,
// SOLID_RUN pixels apart with straight lines between, and the pixels themselves are worked out in 16 bits.
#include "raster/solid/ground.h"

#include "base/clones.h"
#include "base/prefetch.h"
#include "raster/solid/light.h"
#include "raster/solid/memo.h"
#include "raster/solid/pixel.h"
#include "raster/solid/shadow.h"

enum { RUNS = SOLID_TILE_WIDTH / SOLID_RUN, KNOTS = RUNS + 1, ROW_RUNS = SOLID_TILE_HEIGHT / SOLID_RUN };
_Static_assert(SOLID_TILE_HEIGHT <= SOLID_TILE_WIDTH, "a column of knots is lit in one call");

// Patches are this many times the size of the surface's pattern, whose repeats they hide.
#define PATCH_SCALE 23.0
#define FARTHEST 1e7

// A row's colours are in quarters of a byte's step. A tone of 1 is a quarter of 65536.
enum { ROW_WHITE = 255 * 4, TONE_ONE = 1 << 14, KNOT_WHITE = 4 * ROW_WHITE, KNOT_MAX = INT16_MAX };

// By knot, and then by row.
typedef struct {
    int16_t color[3][KNOTS][SOLID_TILE_HEIGHT];
    int16_t slope[3][RUNS][SOLID_TILE_HEIGHT]; // from pixel to pixel
    int16_t air[3][SOLID_TILE_HEIGHT];         // what the haze adds, and half a step to round
    float clear[SOLID_TILE_HEIGHT];
} knots_t;

// The ground in a tile, before it is lit.
typedef struct {
    float pale[KNOTS][SOLID_TILE_HEIGHT], heat[KNOTS][SOLID_TILE_HEIGHT];
    uint32_t hot_rows; // a bit for each that glows
    uint16_t tone[SOLID_TILE_HEIGHT][SOLID_TILE_WIDTH];
    uint16_t veins[SOLID_TILE_HEIGHT][SOLID_TILE_WIDTH]; // of the hot rows
} ground_survey_t;

// Where a row meets the ground. `cover` is the share of the row below the horizon.
typedef struct {
    double depth, stride, cover;
} sighting_t;

static sighting_t sight_ground(const camera_view_t *view, double height, double up) {
    const double rise = view->up.z / view->scale; // from one row to the one above
    if (!view->orthographic) {
        const double fall = -view->forward.z - up * view->up.z;
        const double cover = CLAMP(0.5 + fall / MAX(rise, 1e-12), 0, 1);
        const double seen_fall = MAX(fall, rise * cover / 2) + 1e-12;
        const double depth = CLAMP(height / seen_fall, SOLID_NEAR, FARTHEST);
        return (sighting_t){depth, depth / view->scale / seen_fall, cover};
    }
    const double start = height + up * view->up.z;
    if (view->forward.z > -1e-3) // edge on, the ground is cut open
        return (sighting_t){0, FARTHEST, CLAMP(0.5 - start / rise, 0, 1)};
    return (sighting_t){start / -view->forward.z, 1 / view->scale / -view->forward.z, 1};
}

static ground_rows_t sight_rows(const solid_frame_t *frame, int32_t top) {
    const camera_view_t *view = &frame->scene.view;
    ground_rows_t rows = {.end = SOLID_TILE_HEIGHT};
    for (int32_t y = SOLID_TILE_HEIGHT - 1; y >= 0; y--) {
        const double up = view->height / 2.0 - (top + y + 0.5);
        const sighting_t seen = sight_ground(view, view->eye.z - frame->ground->position.z, up / view->scale);
        if (seen.cover <= 0) {
            rows.first = y + 1;
            break;
        }
        const double step = pixel_span(view, seen.depth);
        vec3_t place = vec3_add_scaled(vec3_scale(view->forward, seen.depth), view->up, up * step);
        place = vec3_add_scaled(place, view->right, (0.5 - view->width / 2.0) * step);
        rows.x[y] = place.x;
        rows.y[y] = place.y;
        rows.step[y] = (float)step;
        rows.stride[y] = (float)MIN(seen.stride, FARTHEST);
        rows.depth[y] = (float)seen.depth;
        rows.cover[y] = (float)seen.cover * frame->ground->color.a;
    }
    return rows;
}

const ground_rows_t *ground_sight(arena_t *arena, const solid_frame_t *frame) {
    const uint32_t count = DIVIDE_UP(frame->scene.view.height, SOLID_TILE_HEIGHT);
    ground_rows_t *rows = ARENA_NEW(arena, ground_rows_t, count);
    for (uint32_t i = 0; frame->ground && i < count; i++)
        rows[i] = sight_rows(frame, (int32_t)i * SOLID_TILE_HEIGHT);
    return rows;
}

static void find_rows(const solid_frame_t *frame, pixel_rect_t rect, ground_rows_t *rows) {
    *rows = frame->ground_rows[rect.top / SOLID_TILE_HEIGHT];
    const vec3_t shift = vec3_scale(frame->scene.view.right, rect.left);
    for (size_t y = 0; y < SOLID_TILE_HEIGHT; y++) {
        rows->x[y] += shift.x * rows->step[y];
        rows->y[y] += shift.y * rows->step[y];
    }
}

// Seen at a slant a pixel is longer than it is wide. Filtering by its length alone would smear the ground.
static float filter_span(const ground_rows_t *rows, int32_t y, float width) {
    return MAX(rows->stride[y] * 0.55F, width);
}

static inline uint16_t multiply_high(uint16_t a, uint16_t b) {
    return (uint16_t)((uint32_t)a * b >> 16);
}

static void survey_knots(const solid_frame_t *frame, const ground_rows_t *rows, ground_survey_t *survey) {
    const camera_view_t *view = &frame->scene.view;
    const solid_t *ground = frame->ground;
    const vec3_t offset = vec3_sub(view->eye, ground->position);
    const float3_t right = to_float3(view->right);
    const float texels = (float)(PATTERN_TEXELS_A_STONE / (solid_grain(ground) * PATCH_SCALE));
    const float mottle = (float)ground->roughness,
                per_radius = ground->radius > 0 ? (float)(1 / MAX(ground->radius, SOLID_NEAR)) : 0;
    pattern_places_t places;
    float x[SOLID_TILE_HEIGHT], y[SOLID_TILE_HEIGHT], patch[SOLID_TILE_HEIGHT];
    for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++)
        places.footprint[i] = filter_span(rows, i, rows->step[i] * SOLID_RUN) * texels;
    for (int32_t knot = 0; knot < KNOTS; knot++) {
        const float pixels = (float)(knot * SOLID_RUN);
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            x[i] = (float)(rows->x[i] + offset.x) + pixels * rows->step[i] * right.x;
            y[i] = (float)(rows->y[i] + offset.y) + pixels * rows->step[i] * right.y;
            places.u[i] = (0.8F * x[i] + 0.6F * y[i]) * texels;
            places.v[i] = (0.8F * y[i] - 0.6F * x[i]) * texels;
        }
        pattern_sample(frame->patterns, PATTERN_PATCHES, &places, ROW_RUNS, patch, NULL);
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            const float pale = survey->pale[knot][i] = (patch[i] - 0.5F) * mottle;
            const float out = sqrtf(x[i] * x[i] + y[i] * y[i]) * per_radius;
            survey->heat[knot][i] = smoothstepf(1, 0.15F, out * (1 + MAX(pale, 0)));
        }
    }
}

// Samples the rows that have a bit in `wanted`.
static inline __attribute__((always_inline)) void
sample_rows(const solid_frame_t *frame, uint32_t pattern, const ground_rows_t *rows, uint32_t wanted,
            uint16_t (*restrict samples)[SOLID_TILE_WIDTH]) {
    const vec3_t offset = vec3_sub(frame->scene.view.eye, frame->ground->position),
                 right = frame->scene.view.right;
    const double texels = PATTERN_TEXELS_A_STONE / solid_grain(frame->ground);
    while (wanted) {
        pattern_line_t lines[MAX_LINES];
        int32_t chosen[MAX_LINES];
        size_t count = 0;
        for (; wanted && count < MAX_LINES; wanted &= wanted - 1) {
            const int32_t y = chosen[count] = __builtin_ctz(wanted);
            const double step = 2 * rows->step[y] * texels;
            lines[count++] = (pattern_line_t){
                (rows->x[y] + offset.x) * texels, (rows->y[y] + offset.y) * texels, step * right.x,
                step * right.y, filter_span(rows, y, 1.4F * rows->step[y]) * (float)texels};
        }
        uint16_t sparse[MAX_PATTERN_SAMPLES];
        pattern_sample_lines(frame->patterns, pattern, lines, count, sparse);
        for (size_t line = 0; line < count; line++) {
            const uint16_t *from = sparse + line * LINE_SAMPLES;
            uint16_t *to = samples[chosen[line]];
            for (size_t i = 0; i < SOLID_TILE_WIDTH / 2; i++) {
                to[2 * i] = from[i];
                to[2 * i + 1] = (uint16_t)((from[i] + from[i + 1] + 1) >> 1);
            }
        }
    }
}

static uint32_t find_hot_rows(const ground_survey_t *survey) {
    float heat[SOLID_TILE_HEIGHT] = {0};
    for (size_t knot = 0; knot < KNOTS; knot++)
        for (size_t y = 0; y < SOLID_TILE_HEIGHT; y++)
            heat[y] += survey->heat[knot][y];
    uint32_t hot = 0;
    for (uint32_t y = 0; y < SOLID_TILE_HEIGHT; y++)
        hot |= (uint32_t)(heat[y] != 0) << y;
    return hot;
}

// Returns how many of the survey's bytes are in use.
static size_t survey_ground(const solid_frame_t *frame, const ground_rows_t *rows, ground_survey_t *survey) {
    survey_knots(frame, rows, survey);
    const float darkest = surface_tone(0, (float)frame->ground->roughness);
    const uint16_t base = (uint16_t)(darkest * TONE_ONE), gain = (uint16_t)((1 - darkest) * 2 * TONE_ONE);
    const uint32_t seen = UINT32_MAX << rows->first;
    sample_rows(frame, frame->ground->surface, rows, seen, survey->tone);
    for (int32_t y = rows->first; y < rows->end; y++)
        for (size_t x = 0; x < SOLID_TILE_WIDTH; x++)
            survey->tone[y][x] = base + multiply_high(survey->tone[y][x], gain);
    survey->hot_rows = solid_glows(frame->ground) ? find_hot_rows(survey) & seen : 0;
    sample_rows(frame, PATTERN_VEINS, rows, survey->hot_rows, survey->veins);
    return survey->hot_rows ? sizeof *survey : offsetof(ground_survey_t, veins);
}

static inline int16_t knot_value(float value) {
    return (int16_t)fminf(value * KNOT_WHITE, KNOT_MAX);
}

// Every second run starts where the rounded slope of the one before has led.
static void find_slopes(int16_t (*restrict knots)[SOLID_TILE_HEIGHT],
                        int16_t (*restrict slopes)[SOLID_TILE_HEIGHT]) {
    for (size_t run = 0; run < RUNS; run += 2)
        for (size_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            slopes[run][i] = (int16_t)(knots[run + 1][i] - knots[run][i]) / SOLID_RUN;
            slopes[run + 1][i] =
                (int16_t)(knots[run + 2][i] - knots[run][i] - slopes[run][i] * SOLID_RUN) / SOLID_RUN;
        }
}

static void light_knots(const solid_frame_t *frame, pixel_rect_t rect, const ground_rows_t *rows,
                        const ground_survey_t *survey, knots_t *restrict knots) {
    const camera_view_t *view = &frame->scene.view;
    const float3_t zenith = to_float3(frame->zenith);
    lit_points_t points;
    // cppcheck-suppress ctuuninitvar ; it is filled in here
    float *clear = knots->clear;
    for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
        points.y[i] = ((float)view->height / 2 - (float)(rect.top + i) - 0.5F) * rows->step[i];
        points.z[i] = rows->depth[i];
        points.normal_x[i] = zenith.x;
        points.normal_y[i] = zenith.y;
        points.normal_z[i] = zenith.z;
        clear[i] = clearness(frame->thickness, rows->depth[i]);
    }
    for (int32_t knot = 0; knot < KNOTS; knot++) {
        const float right = (float)(rect.left + knot * SOLID_RUN) + 0.5F - (float)view->width / 2;
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++)
            points.x[i] = right * rows->step[i];
        light_points(frame, frame->ground->color, rect, ROW_RUNS, &points);
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            // Pale patches are dry, and a little warmer.
            const float pale = survey->pale[knot][i];
            knots->color[0][knot][i] = knot_value(points.r[i] * clear[i] * (1 + 0.76F * pale));
            knots->color[1][knot][i] = knot_value(points.g[i] * clear[i] * (1 + 0.69F * pale));
            knots->color[2][knot][i] = knot_value(points.b[i] * clear[i] * (1 + 0.62F * pale));
        }
    }
    const float air[] = {frame->air.r, frame->air.g, frame->air.b};
    for (size_t channel = 0; channel < 3; channel++) {
        for (size_t i = 0; i < SOLID_TILE_HEIGHT; i++)
            knots->air[channel][i] = (int16_t)(air[channel] * (1 - clear[i]) * ROW_WHITE + 2.5F);
        find_slopes(knots->color[channel], knots->slope[channel]);
    }
}

// A row's pixels, a channel at a time.
typedef struct {
    int16_t channels[3][SOLID_TILE_WIDTH];
} row_colors_t;

static void roll_off_row(row_colors_t *row) {
    const float step = 1.0F / ROW_WHITE;
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x++) {
        const rgba_t color = roll_off((float)row->channels[0][x] * step, (float)row->channels[1][x] * step,
                                      (float)row->channels[2][x] * step);
        row->channels[0][x] = (int16_t)(color.r * ROW_WHITE + 0.5F);
        row->channels[1][x] = (int16_t)(color.g * ROW_WHITE + 0.5F);
        row->channels[2][x] = (int16_t)(color.b * ROW_WHITE + 0.5F);
    }
}

static void add_heat(const solid_frame_t *frame, const ground_survey_t *survey, int32_t y, float clear,
                     row_colors_t *row) {
    float glow[SOLID_TILE_WIDTH];
    for (int32_t run = 0; run < RUNS; run++)
        for (int32_t i = 0; i < SOLID_RUN; i++)
            glow[run * SOLID_RUN + i] =
                clear * mix(survey->heat[run][y], survey->heat[run + 1][y], (float)i / SOLID_RUN) *
                vein_glow((float)survey->veins[y][run * SOLID_RUN + i] * (1.0F / PATTERN_WHITE),
                          (float)frame->ground->roughness);
    const float emissive[] = {frame->ground->emissive.r, frame->ground->emissive.g,
                              frame->ground->emissive.b};
    int16_t brightest = 0;
    for (size_t channel = 0; channel < 3; channel++)
        for (size_t x = 0; x < SOLID_TILE_WIDTH; x++) {
            row->channels[channel][x] += (int16_t)(emissive[channel] * glow[x] * ROW_WHITE);
            brightest = MAX(brightest, row->channels[channel][x]);
        }
    if (brightest > ROW_WHITE)
        roll_off_row(row);
}

// Replaces each pixel's darkness with what that leaves of its tone.
static void shade_row(const uint16_t *restrict tone, uint16_t *restrict darkness) {
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x++)
        darkness[x] = multiply_high(tone[x], (uint16_t)~darkness[x]);
}

// Two runs at once, which fill a wide vector.
static void color_row(const knots_t *restrict knots, int32_t y, const uint16_t *restrict tone,
                      row_colors_t *restrict row) {
    static const int16_t in_first[2 * SOLID_RUN] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 8, 8, 8, 8},
                                      in_second[2 * SOLID_RUN] = {[SOLID_RUN] = 0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 3
    for (size_t channel = 0; channel < 3; channel++) {
        const int16_t air = knots->air[channel][y];
#pragma GCC unroll 4
        for (size_t run = 0; run < RUNS; run += 2) {
            const int16_t start = knots->color[channel][run][y], first = knots->slope[channel][run][y],
                          second = knots->slope[channel][run + 1][y];
            for (size_t i = 0; i < COUNT_OF(in_first); i++)
                row->channels[channel][run * SOLID_RUN + i] =
                    (int16_t)(multiply_high((uint16_t)(start + first * in_first[i] + second * in_second[i]),
                                            tone[run * SOLID_RUN + i]) +
                              air);
        }
    }
}

static void store_row(const row_colors_t *restrict row, uint8_t (*restrict pixels)[4]) {
    for (size_t x = 0; x < SOLID_TILE_WIDTH; x++) {
        const int16_t r = MIN(row->channels[0][x], ROW_WHITE), g = MIN(row->channels[1][x], ROW_WHITE),
                      b = MIN(row->channels[2][x], ROW_WHITE);
        const uint16_t red_green = (uint16_t)((uint16_t)r >> 2 | (g << 6 & 0xFF00)),
                       blue_alpha = (uint16_t)((uint16_t)b >> 2 | 0xFF00);
        memcpy(pixels[x], &red_green, sizeof red_green);
        memcpy(pixels[x] + 2, &blue_alpha, sizeof blue_alpha);
    }
}

CLONED void ground_draw(const solid_frame_t *frame, pixel_rect_t rect, solid_tile_t *tile) {
    ground_rows_t found, *rows = &found;
    find_rows(frame, rect, rows);
    ground_survey_t fresh;
    const ground_survey_t *survey = memo_find(frame->memo, frame->ground_key, rect);
    if (!survey) {
        memo_keep(frame->memo, frame->ground_key, rect, &fresh, survey_ground(frame, rows, &fresh));
        survey = &fresh;
    }
    prefetch(survey, offsetof(ground_survey_t, veins));
    knots_t knots;
    light_knots(frame, rect, rows, survey, &knots);
    uint16_t shaded[SOLID_TILE_PIXELS];
    const bool shadowed = shadows_draw(frame, rect, rows, shaded);
    for (int32_t y = rows->first; shadowed && y < rows->end; y++)
        shade_row(survey->tone[y], shaded + y * SOLID_TILE_WIDTH);
    for (int32_t y = rows->first; y < rows->end; y++) {
        const size_t start = (size_t)y * SOLID_TILE_WIDTH;
        row_colors_t row;
        color_row(&knots, y, shadowed ? shaded + start : survey->tone[y], &row);
        if (survey->hot_rows >> y & 1)
            add_heat(frame, survey, y, knots.clear[y], &row);
        if (rows->cover[y] >= 1) {
            store_row(&row, tile->color + start);
            continue;
        }
        for (size_t x = 0; x < SOLID_TILE_WIDTH; x++) {
            const rgba_t color = {(float)row.channels[0][x] / ROW_WHITE,
                                  (float)row.channels[1][x] / ROW_WHITE,
                                  (float)row.channels[2][x] / ROW_WHITE, rows->cover[y]};
            // The horizon has nothing behind it, so it needs no edge.
            if (frame->ground->color.a >= 1 && !frame->scene.view.orthographic)
                tile_blend(tile, start + x, color);
            else
                tile_add_edge(tile, start + x, color, rows->depth[y]);
        }
    }
}
