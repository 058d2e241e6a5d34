// The colours are split into boxes, always cutting the box with the largest squared error at its mean.
#include "palette/quantize.h"

#include "base/array.h"
#include "palette/oklab.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Counts are kept by red and green, then by blue. A row that is never used is never read, and so takes no
// memory.
enum { HISTOGRAM_ROWS = 1 << 16, HISTOGRAM_ROW = 1 << 8 };

// A small palette is fitted in so many rounds to the colours, gathered in cubes of this side.
enum { FIT_ROUNDS = 12, GATHER_SIDE = 8, CUBES_A_SIDE = 256 / GATHER_SIDE };

enum { MIN_COLORS_WITH_HIGHLIGHT = 4 };
#define DULL_WEIGHT 0.1

struct histogram {
    atomic_bool used[HISTOGRAM_ROWS];
    _Atomic uint32_t counts[HISTOGRAM_ROWS * HISTOGRAM_ROW];
};

typedef struct {
    uint8_t rgb[3];
    uint32_t count;
} counted_color_t;

typedef ARRAY_OF(counted_color_t) counted_list_t;

typedef struct {
    counted_color_t *colors;
    size_t count;
    double error;
    uint32_t channel; // with the largest share of the error
    double mean;      // of that channel
} color_box_t;

histogram_t *histogram_create(arena_t *arena) {
    return ARENA_NEW(arena, histogram_t, 1);
}

void histogram_add(histogram_t *histogram, const uint8_t rgb[3]) {
    const uint32_t color = rgb_pack(rgb);
    if (atomic_fetch_add_explicit(&histogram->counts[color], 1, memory_order_relaxed) == 0)
        histogram->used[color / HISTOGRAM_ROW] = true;
}

// Common colours count for a little less than their share, so that a large sky leaves some for a small flame.
static color_box_t measure_box(counted_color_t *colors, size_t count) {
    double total = 0, sums[3] = {0}, squares[3] = {0};
    for (size_t i = 0; i < count; i++) {
        const double weight = pow(colors[i].count, 0.8);
        total += weight;
        for (size_t channel = 0; channel < 3; channel++) {
            sums[channel] += weight * colors[i].rgb[channel];
            squares[channel] += weight * colors[i].rgb[channel] * colors[i].rgb[channel];
        }
    }
    color_box_t box = {.colors = colors, .count = count};
    double largest = 0;
    for (uint32_t channel = 0; channel < 3 && count > 1; channel++) {
        const double mean = sums[channel] / total;
        const double error = CHANNEL_WEIGHTS[channel] * (squares[channel] - sums[channel] * mean);
        box.error += error;
        if (error > largest) {
            largest = error;
            box.channel = channel;
            box.mean = mean;
        }
    }
    return box;
}

// Leaves the lower part in `box`, and returns the upper.
static color_box_t split_box(color_box_t *box) {
    counted_color_t *colors = box->colors;
    size_t lower = 0;
    for (size_t i = 0; i < box->count; i++)
        if (colors[i].rgb[box->channel] <= box->mean) {
            const counted_color_t moved = colors[i];
            colors[i] = colors[lower];
            colors[lower++] = moved;
        }
    const color_box_t upper = measure_box(colors + lower, box->count - lower);
    *box = measure_box(colors, lower);
    return upper;
}

// A colour that is most of its box stands for it, so that a flat background stays exact and is not dithered.
static void box_color(const color_box_t *box, uint8_t rgb[3]) {
    uint64_t total = 0, sums[3] = {0};
    const counted_color_t *commonest = box->colors;
    for (const counted_color_t *color = box->colors; color < box->colors + box->count; color++) {
        total += color->count;
        commonest = color->count > commonest->count ? color : commonest;
        for (size_t channel = 0; channel < 3; channel++)
            sums[channel] += (uint64_t)color->count * color->rgb[channel];
    }
    for (size_t channel = 0; channel < 3 && total > 0; channel++)
        rgb[channel] = commonest->count > total / 2 ? commonest->rgb[channel]
                                                    : (uint8_t)((sums[channel] + total / 2) / total);
}

static counted_list_t list_colors(arena_t *scratch, const histogram_t *histogram) {
    counted_list_t colors = {0};
    for (uint32_t row = 0; row < HISTOGRAM_ROWS; row++)
        for (uint32_t blue = 0; blue < HISTOGRAM_ROW && histogram->used[row]; blue++) {
            const uint32_t count = histogram->counts[row * HISTOGRAM_ROW + blue];
            if (count > 0)
                ARRAY_PUSH(scratch, &colors,
                           (counted_color_t){{(uint8_t)(row >> 8), (uint8_t)row, (uint8_t)blue}, count});
        }
    return colors;
}

static palette_t cut_boxes(counted_list_t colors, uint32_t max_colors) {
    palette_t palette = {.count = 1};
    if (colors.count == 0)
        return palette;
    color_box_t boxes[PALETTE_MAX_COLORS] = {measure_box(colors.items, colors.count)};
    while (palette.count < MIN(max_colors, colors.count)) {
        color_box_t *worst = boxes;
        for (color_box_t *box = boxes; box < boxes + palette.count; box++)
            worst = box->error > worst->error ? box : worst;
        boxes[palette.count++] = split_box(worst);
    }
    for (uint32_t i = 0; i < palette.count; i++)
        box_color(&boxes[i], palette.rgb[i]);
    return palette;
}

palette_t histogram_palette(arena_t *scratch, const histogram_t *histogram, uint32_t max_colors) {
    return cut_boxes(list_colors(scratch, histogram), max_colors);
}

// One colour for each cube that has any: its commonest, so that a flat background stays exact.
static counted_list_t gather_colors(arena_t *scratch, counted_list_t colors) {
    enum { CUBES = CUBES_A_SIDE * CUBES_A_SIDE * CUBES_A_SIDE };
    typedef struct {
        counted_color_t commonest;
        uint32_t total;
    } cube_tally_t;
    cube_tally_t *cubes = ARENA_NEW(scratch, cube_tally_t, CUBES);
    for (size_t i = 0; i < colors.count; i++) {
        const counted_color_t *color = &colors.items[i];
        size_t cube = 0;
        for (size_t channel = 0; channel < 3; channel++)
            cube = cube * CUBES_A_SIDE + color->rgb[channel] / GATHER_SIDE;
        cubes[cube].total += color->count;
        if (color->count > cubes[cube].commonest.count)
            cubes[cube].commonest = *color;
    }
    counted_list_t gathered = {0};
    for (size_t cube = 0; cube < CUBES; cube++) {
        cubes[cube].commonest.count = cubes[cube].total;
        if (cubes[cube].total > 0)
            ARRAY_PUSH(scratch, &gathered, cubes[cube].commonest);
    }
    return gathered;
}

// Lloyd's method. A colour counts by the cube root of its pixels, and more if it is vivid, or smoke would
// leave nothing for sparks. The first `pinned` centres stay.
static void move_centres(counted_list_t colors, const vec3_t *places, vec3_t *centres, uint32_t pinned,
                         uint32_t count) {
    vec3_t sums[PALETTE_MAX_COLORS] = {{0}};
    double weights[PALETTE_MAX_COLORS] = {0};
    for (size_t i = 0; i < colors.count; i++) {
        const uint32_t nearest = oklab_nearest(centres, count, places[i]);
        const double weight = cbrt(colors.items[i].count) * (DULL_WEIGHT + hypot(places[i].y, places[i].z));
        sums[nearest] = vec3_add_scaled(sums[nearest], places[i], weight);
        weights[nearest] += weight;
    }
    for (uint32_t i = pinned; i < count; i++)
        if (weights[i] > 0)
            centres[i] = vec3_scale(sums[i], 1 / weights[i]);
}

// The colour nearest to white, of those that are more than a stray pixel.
static vec3_t find_highlight(counted_list_t colors, const vec3_t *places) {
    uint32_t most = 0;
    for (size_t i = 0; i < colors.count; i++)
        most = MAX(most, colors.items[i].count);
    vec3_t highlight = {-1, 0, 0};
    for (size_t i = 0; i < colors.count; i++)
        if (colors.items[i].count >= sqrt(most) &&
            oklab_squared_distance(places[i], OKLAB_WHITE) < oklab_squared_distance(highlight, OKLAB_WHITE))
            highlight = places[i];
    return highlight;
}

static int dark_to_light(const void *first, const void *second) {
    const double a = oklab_of(first).x, b = oklab_of(second).x;
    return a != b ? (a > b) - (a < b) : memcmp(first, second, 3);
}

// Each colour is one that was counted, since a mean of two hues is duller than either.
palette_t histogram_small_palette(arena_t *scratch, const histogram_t *histogram, uint32_t max_colors) {
    const counted_list_t colors = gather_colors(scratch, list_colors(scratch, histogram));
    palette_t palette = cut_boxes(colors, max_colors);
    vec3_t centres[PALETTE_MAX_COLORS], *places = ARENA_NEW(scratch, vec3_t, colors.count);
    for (size_t i = 0; i < colors.count; i++)
        places[i] = oklab_of(colors.items[i].rgb);
    for (uint32_t i = 0; i < palette.count; i++)
        centres[i] = oklab_of(palette.rgb[i]);
    // A mean would dull the highlight.
    const uint32_t pinned = palette.count >= MIN_COLORS_WITH_HIGHLIGHT;
    if (pinned) {
        const uint32_t lightest = oklab_nearest(centres, palette.count, OKLAB_WHITE);
        centres[lightest] = centres[0];
        centres[0] = find_highlight(colors, places);
    }
    for (uint32_t round = 0; round < FIT_ROUNDS; round++)
        move_centres(colors, places, centres, pinned, palette.count);
    for (uint32_t i = 0; i < palette.count && colors.count > 0; i++) {
        const uint32_t nearest = oklab_nearest(places, (uint32_t)colors.count, centres[i]);
        memcpy(palette.rgb[i], colors.items[nearest].rgb, 3);
        places[nearest].x = INFINITY; // so that none is taken twice
    }
    qsort(palette.rgb, palette.count, sizeof palette.rgb[0], dark_to_light);
    return palette;
}
