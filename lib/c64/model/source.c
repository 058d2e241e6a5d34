#include "c64/model/source.h"

#include "base/random.h"
#include "c64/model/cells.h"

#include <math.h>
#include <string.h>

// Shuffled runs of every level, so that no window is much hotter than another and the fire does not pulse.
static void fill_noise(uint8_t *noise, uint32_t seed) {
    const uint64_t key = random_mix_text(seed, "source");
    for (uint32_t i = 0; i < SOURCE_NOISE_SIZE; i++) {
        const uint32_t level = i % SOURCE_LEVELS;
        const uint32_t other = i - random_below(key, i, level + 1);
        noise[i] = noise[other];
        noise[other] = (uint8_t)level;
    }
}

// The share of the heat that the sides and the notch leave to a column.
static double column_share(const source_settings_t *settings, uint32_t x, uint32_t width) {
    const double from_middle = width > 1 ? (2.0 * x + 1 - width) / (width - 1) : 0;
    const double share = 1 - (1 - settings->sides) * from_middle * from_middle;
    const uint32_t notch_width = settings->has_notch ? MIN(settings->notch.width, width) : 0;
    const uint32_t notch_left = (width - notch_width) / 2;
    return x >= notch_left && x < notch_left + notch_width ? share * settings->notch.factor : share;
}

static void generate(const source_settings_t *settings, uint32_t seed, fire_source_t *source) {
    const integer_range_t heat = settings->heat;
    fill_noise(source->noise, seed);
    for (uint32_t x = 0; x < source->width; x++) {
        const double share = column_share(settings, x, source->width);
        source->grain_of[x] = (uint8_t)(x / settings->grain);
        for (uint32_t level = 0; level < SOURCE_LEVELS; level++) {
            const double full = heat.low + (double)(heat.high - heat.low) * level / (SOURCE_LEVELS - 1);
            source->levels[x][level] = (uint8_t)lround(full * share);
        }
        source->peak = MAX(source->peak, source->levels[x][SOURCE_LEVELS - 1]);
    }
}

static status_t copy_rows(arena_t *arena, const source_settings_t *settings, fire_source_t *source,
                          diag_t *diag) {
    const place_t place = place_key(arena, settings->origin.place, "rows");
    if (settings->external)
        return diag_error(diag, place, "an external source cannot also have rows");
    if (settings->shaped || settings->has_notch)
        diag_warn(diag, settings->origin.place, "heat, sides, notch and grain have no effect beside rows");
    uint8_t *cells = ARENA_NEW(arena, uint8_t, settings->rows.count * source->width);
    source->rows = cells;
    source->row_count = (uint32_t)settings->rows.count;
    for (size_t i = 0; i < settings->rows.count; i++) {
        const integer_list_t *row = &settings->rows.items[i];
        TRY(cells_check_width(row->count, source->width, place_item(arena, place, i), diag));
        for (size_t x = 0; x < row->count; x++, cells++) {
            *cells = (uint8_t)row->items[x];
            source->peak = MAX(source->peak, *cells);
        }
    }
    return STATUS_OK;
}

status_t source_build(arena_t *arena, const source_settings_t *settings, uint32_t width, uint32_t seed,
                      fire_source_t *source, diag_t *diag) {
    *source = (fire_source_t){.kind = SOURCE_GENERATED,
                              .width = width,
                              .hold = settings->hold,
                              .hidden_rows = settings->hidden_rows};
    if (settings->rows.count > 0) {
        source->kind = SOURCE_ROWS;
        return copy_rows(arena, settings, source, diag);
    }
    generate(settings, seed, source);
    if (settings->external) {
        source->kind = SOURCE_EXTERNAL;
        source->peak = HEAT_MAX;
    }
    return STATUS_OK;
}

void source_row(const fire_source_t *source, uint32_t number, uint16_t random, uint8_t *row) {
    if (source->kind == SOURCE_ROWS) {
        memcpy(row, source->rows + number % source->row_count * source->width, source->width);
        return;
    }
    const uint8_t *window = source->noise + (uint8_t)random;
    for (uint32_t x = 0; x < source->width; x++)
        row[x] = source->levels[x][window[source->grain_of[x]]];
}

void source_hide(const fire_source_t *source, bool starts, hidden_rows_t hidden, uint8_t *row) {
    const stencil_offsets_t offsets = stencil_offsets(&stencil_straight, 0);
    for (uint32_t y = starts ? 0 : source->hidden_rows; y <= source->hidden_rows; y++)
        memcpy(&hidden[y][1], row, source->width);
    for (size_t y = 0; y < source->hidden_rows; y++) {
        uint8_t *heat = (uint8_t *)hidden + y * HEAT_ROW_BYTES + 1;
        for (uint32_t x = 0; x < source->width; x++)
            heat[x] = stencil_cool(stencil_sum(offsets, heat + x), 0);
    }
    memcpy(row, &hidden[0][1], source->width);
}

static uint8_t max_in_column(const fire_source_t *source, uint32_t x) {
    if (source->kind == SOURCE_EXTERNAL)
        return HEAT_MAX;
    if (source->kind == SOURCE_GENERATED)
        return source->levels[x][SOURCE_LEVELS - 1];
    uint8_t max = 0;
    for (uint32_t row = 0; row < source->row_count; row++)
        max = MAX(max, source->rows[row * source->width + x]);
    return max;
}

uint8_t source_max_heat(const fire_source_t *source, uint32_t x) {
    const uint32_t reach = source->hidden_rows * STENCIL_REACH;
    uint8_t max = 0;
    for (uint32_t from = MAX(x, reach) - reach; from <= x + reach && from < source->width; from++) {
        const uint8_t heat = max_in_column(source, from);
        max = MAX(max, heat);
    }
    return max;
}

uint32_t source_period(const fire_source_t *source) {
    return (source->kind == SOURCE_ROWS ? source->row_count : SOURCE_PERIOD) * source->hold;
}
