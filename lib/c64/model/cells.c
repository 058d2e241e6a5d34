#include "c64/model/cells.h"

#include "base/random.h"
#include "base/smoothstep.h"
#include "c64/model/grey.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

typedef uint8_t grid_row_t[SCREEN_COLUMNS];

// The characters that a row of text may have, in the order of their values, and their name in a message.
typedef struct {
    const char *symbols, *in_words;
} alphabet_t;

status_t cells_check_width(size_t cells, uint32_t width, place_t place, diag_t *diag) {
    if (cells == width)
        return STATUS_OK;
    return diag_error(diag, place, "this row has %zu cell%s, but the area is %u wide", cells,
                      cells == 1 ? "" : "s", width);
}

static status_t read_row(const char *text, alphabet_t alphabet, uint32_t width, place_t place, uint8_t *row,
                         diag_t *diag) {
    size_t length = 0;
    for (; text[length]; length++) {
        const char *symbol = strchr(alphabet.symbols, tolower((uint8_t)text[length]));
        if (!symbol)
            return diag_error(diag, place, "character %zu is not %s", length + 1, alphabet.in_words);
        if (length < width)
            row[length] = (uint8_t)(symbol - alphabet.symbols);
    }
    return cells_check_width(length, width, place, diag);
}

static status_t read_rows(const text_rows_t *rows, alphabet_t alphabet, area_t area, place_t place,
                          grid_row_t *grid, diag_t *diag) {
    if (rows->count != area.height)
        return diag_error(diag, place, "this has %zu row%s, but the area is %u high", rows->count,
                          rows->count == 1 ? "" : "s", area.height);
    for (uint32_t y = 0; y < area.height; y++)
        TRY(read_row(rows->items[y], alphabet, area.width, place_item(diag->arena, place, y), grid[y], diag));
    return STATUS_OK;
}

static status_t read_image(preset_t *preset, const char *name, uint32_t white, area_t area, place_t place,
                           grid_row_t *grid, diag_t *diag) {
    image_t image;
    TRY(grey_load(preset, name, place, &image, diag));
    for (uint32_t y = 0; y < area.height; y++)
        for (uint32_t x = 0; x < area.width; x++)
            grid[y][x] = (uint8_t)lround(white * grey_of_cell(&image, x, y, area.width, area.height));
    return STATUS_OK;
}

// The weight of a lattice point at a distance of at most 1.
static double falloff(double distance) {
    return 1 - smoothstep(distance);
}

// Value noise, 0-1.
static double blob_noise(uint64_t key, double x, double y) {
    double total = 0;
    for (uint32_t row = (uint32_t)y; row <= (uint32_t)y + 1; row++)
        for (uint32_t column = (uint32_t)x; column <= (uint32_t)x + 1; column++)
            total += falloff(fabs(x - column)) * falloff(fabs(y - row)) *
                     random_unit(random_mix(key, row), column);
    return total;
}

static void generate_blobs(fire_t *fire) {
    const cooling_settings_t *cooling = &fire->settings->cooling;
    const uint64_t key = random_mix_text(fire->settings->seed, "cooling");
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            const double noise = blob_noise(key, x / cooling->blob, y / cooling->blob);
            fire->cooling[y][x] = (uint8_t)MIN((uint32_t)(noise * (cooling->max + 1)), cooling->max);
        }
    }
}

status_t cells_build_cooling(preset_t *preset, fire_t *fire, diag_t *diag) {
    const cooling_settings_t *cooling = &fire->settings->cooling;
    const place_t place = cooling->origin.place;
    fire->cooling_max = (uint8_t)cooling->max;
    if (cooling->image && cooling->map.count > 0)
        return diag_error(diag, place, "give a map or an image, not both");
    if (cooling->image)
        return read_image(preset, cooling->image, cooling->max, fire->area,
                          place_key(diag->arena, place, "image"), fire->cooling, diag);
    if (cooling->map.count == 0) {
        generate_blobs(fire);
        return STATUS_OK;
    }
    TRY(read_rows(&cooling->map, (alphabet_t){"0123456789abcdef", "a digit (0-9, a-f)"}, fire->area,
                  place_key(diag->arena, place, "map"), fire->cooling, diag));
    for (uint32_t y = 0; y < fire->area.height; y++)
        for (uint32_t x = 0; x < fire->area.width; x++)
            fire->cooling_max = MAX(fire->cooling_max, fire->cooling[y][x]);
    return STATUS_OK;
}

status_t cells_build_mask(preset_t *preset, fire_t *fire, diag_t *diag) {
    const c64_settings_t *settings = fire->settings;
    const place_t place = place_key(diag->arena, settings->origin.place, "mask");
    grid_row_t grid[SCREEN_ROWS] = {0};
    if (settings->mask.image)
        TRY(read_image(preset, settings->mask.image, 1, fire->area, place, grid, diag));
    else if (settings->mask_rows.count > 0)
        TRY(read_rows(&settings->mask_rows, (alphabet_t){".#", "\".\" or \"#\""}, fire->area, place, grid,
                      diag));
    for (uint32_t y = 0; y < fire->area.height; y++)
        for (uint32_t x = 0; x < fire->area.width; x++)
            fire->masked[y][x] = grid[y][x];
    return STATUS_OK;
}
