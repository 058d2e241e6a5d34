#include "c64/model/ramp.h"

#include "base/buffer.h"

#include <string.h>

// A bit for each of the VIC's colours.
typedef uint32_t color_set_t;
#define ONLY(color) (1U << (color))

// One way to show the ramp: a foreground and a background colour for each sum.
typedef struct {
    uint8_t foreground[RAMP_SUMS], background[RAMP_SUMS];
    uint32_t foreground_count, changes, first_change;
    bool bit_7_picks_foreground; // see ramp.h
    bool cold_is_background;     // the coldest colour is a background
} ramp_coloring_t;

static uint32_t set_size(color_set_t set) {
    return (uint32_t)__builtin_popcount(set);
}

static status_t check_order(const stop_list_t *stops, diag_t *diag) {
    status_t status = STATUS_OK;
    for (size_t i = 1; i < stops->count; i++) {
        const stop_t *stop = &stops->items[i];
        if (stop->at < stop[-1].at)
            status = diag_error(diag, place_key(diag->arena, stop->origin.place, "at"),
                                "$%02X is below the stop before it, $%02X; stops must be in rising order",
                                stop->at, stop[-1].at);
    }
    return status;
}

void ramp_find_shades(const stop_list_t *stops, ramp_shade_t shades[RAMP_SUMS]) {
    uint32_t index = 0;
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
        while (index + 1 < stops->count && stops->items[index + 1].at <= sum)
            index++;
        const stop_t *from = &stops->items[index];
        ramp_shade_t *shade = &shades[sum];
        *shade = (ramp_shade_t){(uint8_t)from->color, (uint8_t)from->color, .stop = index};
        if (sum > from->at && index + 1 < stops->count)
            shade->pixels = (uint8_t)((sum - from->at) * GLYPH_PIXELS / (from[1].at - from->at));
        if (shade->pixels > 0)
            shade->upper = (uint8_t)from[1].color;
    }
}

// The foregrounds with which a cell can show the shade.
static color_set_t usable_foregrounds(ramp_shade_t shade, color_set_t backgrounds) {
    if (shade.lower == shade.upper)
        return backgrounds & ONLY(shade.lower) ? ~0U : ONLY(shade.lower);
    return (backgrounds & ONLY(shade.lower) ? ONLY(shade.upper) : 0) |
           (backgrounds & ONLY(shade.upper) ? ONLY(shade.lower) : 0);
}

// The next set of backgrounds after `set` that shows every shade, or 0 if there is none. Start with 0.
static color_set_t next_backgrounds(const ramp_shade_t *shades, color_set_t set) {
    color_set_t colors = 0;
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++)
        colors |= ONLY(shades[sum].lower) | ONLY(shades[sum].upper);
    while ((set = (set - colors) & colors) != 0) {
        uint32_t sum = 0;
        while (sum < RAMP_SUMS && set_size(set) <= ECM_BACKGROUNDS && usable_foregrounds(shades[sum], set))
            sum++;
        if (sum == RAMP_SUMS)
            break;
    }
    return set;
}

// Each foreground is kept for as long as it can show the shades, which gives the fewest and the latest
// changes.
static void choose_foregrounds(const ramp_shade_t *shades, color_set_t backgrounds,
                               ramp_coloring_t *coloring) {
    color_set_t used = 0;
    for (uint32_t start = 0, end = 0; start < RAMP_SUMS; start = end) {
        color_set_t usable = ~0U;
        for (; end < RAMP_SUMS && (usable & usable_foregrounds(shades[end], backgrounds)); end++)
            usable &= usable_foregrounds(shades[end], backgrounds);
        const int32_t color = __builtin_ctz(usable & used ? usable & used : usable);
        memset(coloring->foreground + start, color, end - start);
        used |= ONLY(color);
        if (start == 0)
            coloring->first_change = end;
        else
            coloring->changes++;
    }
    coloring->foreground_count = set_size(used);
}

static void choose_backgrounds(const ramp_shade_t *shades, ramp_coloring_t *coloring) {
    // A solid glyph needs no background, so it keeps its neighbour's.
    uint8_t last = shades[0].lower;
    for (uint32_t sum = RAMP_SUMS; sum-- > 0;)
        if (shades[sum].lower != coloring->foreground[sum] || shades[sum].upper != coloring->foreground[sum])
            last = shades[sum].lower != coloring->foreground[sum] ? shades[sum].lower : shades[sum].upper;

    color_set_t used[2] = {0};
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
        const uint8_t foreground = coloring->foreground[sum];
        if (shades[sum].lower != foreground)
            last = shades[sum].lower;
        else if (shades[sum].upper != foreground)
            last = shades[sum].upper;
        coloring->background[sum] = last;
        used[foreground != coloring->foreground[0]] |= ONLY(last);
    }
    coloring->bit_7_picks_foreground =
        coloring->foreground_count == 2 && set_size(used[0]) <= 2 && set_size(used[1]) <= 2;
    coloring->cold_is_background = coloring->background[0] == shades[0].lower;
}

static bool is_cheaper(const ramp_coloring_t *coloring, const ramp_coloring_t *other) {
    if (coloring->foreground_count != other->foreground_count)
        return coloring->foreground_count < other->foreground_count;
    if (coloring->changes != other->changes)
        return coloring->changes < other->changes;
    if (coloring->bit_7_picks_foreground != other->bit_7_picks_foreground)
        return coloring->bit_7_picks_foreground;
    if (coloring->cold_is_background != other->cold_is_background)
        return coloring->cold_is_background;
    return coloring->first_change > other->first_change;
}

static bool find_coloring(const ramp_shade_t *shades, ramp_coloring_t *best) {
    *best = (ramp_coloring_t){.foreground_count = UINT32_MAX};
    for (color_set_t set = next_backgrounds(shades, 0); set; set = next_backgrounds(shades, set)) {
        ramp_coloring_t coloring = {0};
        choose_foregrounds(shades, set, &coloring);
        choose_backgrounds(shades, &coloring);
        if (is_cheaper(&coloring, best))
            *best = coloring;
    }
    return best->foreground_count <= VIC_COLORS;
}

// Leaves a smallest set of blends that need too many backgrounds, by making the others solid.
static void isolate_conflict(ramp_shade_t *shades) {
    for (uint32_t end = RAMP_SUMS, start; end > 0; end = start) {
        ramp_shade_t without[RAMP_SUMS];
        memcpy(without, shades, sizeof without);
        for (start = end; start > 0 && shades[start - 1].stop == shades[end - 1].stop; start--)
            without[start - 1].upper = without[start - 1].lower;
        if (!next_backgrounds(without, 0))
            memcpy(shades, without, sizeof without);
    }
}

static status_t refuse(const stop_list_t *stops, ramp_shade_t *shades, diag_t *diag) {
    isolate_conflict(shades);
    buffer_t blends = {.arena = diag->arena};
    uint32_t listed = UINT32_MAX;
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++) {
        if (shades[sum].lower == shades[sum].upper || shades[sum].stop == listed)
            continue;
        listed = shades[sum].stop;
        const stop_t *from = &stops->items[listed];
        buffer_printf(&blends, "\n  stops %u and %u: $%02X %s to $%02X %s", listed, listed + 1, from->at,
                      vic_color_names[from->color], from[1].at, vic_color_names[from[1].color]);
    }
    return diag_error(
        diag, stops->items[listed + 1].origin.place,
        "ECM has four backgrounds, and one colour of every blend must be among them; these "
        "blends need five:%s\ndrop a stop, use a colour again, or make a blend a hard edge with "
        "two stops at one sum",
        buffer_text(&blends));
}

static uint8_t glyph_of(ramp_shade_t shade, uint8_t foreground) {
    if (shade.lower == shade.upper)
        return foreground == shade.lower ? GLYPH_SOLID : 0;
    // No glyph has 63 pixels set, so the result can be a pixel short.
    if (foreground == shade.upper)
        return shade.pixels;
    return (uint8_t)MIN(GLYPH_PIXELS - shade.pixels, GLYPH_SOLID - 1);
}

// Background registers are assigned from the cold end when the coldest colour is a background, so that it is
// $D021 and screen code 0. Otherwise they run from the hot end, as in Gumbo.
static void encode(const ramp_shade_t *shades, const ramp_coloring_t *coloring, ramp_t *ramp) {
    const bool from_cold = coloring->bit_7_picks_foreground || coloring->cold_is_background;
    uint8_t next[2] = {0, ECM_BACKGROUNDS / 2};
    for (uint32_t i = 0; i < RAMP_SUMS; i++) {
        const uint32_t sum = from_cold ? i : RAMP_SUMS - 1 - i;
        const bool half =
            coloring->bit_7_picks_foreground && coloring->foreground[sum] != coloring->foreground[0];
        uint8_t slot = half ? ECM_BACKGROUNDS / 2 : 0;
        while (slot < next[half] && ramp->backgrounds[slot] != coloring->background[sum])
            slot++;
        if (slot == next[half])
            ramp->backgrounds[next[half]++] = coloring->background[sum];
        ramp->charcodes[sum] =
            (uint8_t)(slot << ECM_GLYPH_BITS | glyph_of(shades[sum], coloring->foreground[sum]));
        ramp->colcodes[sum] = coloring->foreground[sum];
    }
}

status_t ramp_start(const stop_list_t *stops, ramp_t *ramp, diag_t *diag) {
    memset(ramp, 0, sizeof *ramp);
    ramp->first_color = (uint8_t)stops->items[0].color;
    ramp->blank_code = GLYPH_SOLID;
    memset(ramp->backgrounds, ramp->first_color, sizeof ramp->backgrounds);
    return check_order(stops, diag);
}

status_t ramp_solve_plain(const stop_list_t *stops, ramp_t *ramp, diag_t *diag) {
    TRY(ramp_start(stops, ramp, diag));
    for (uint32_t sum = 0; sum < RAMP_SUMS; sum++)
        ramp->charcodes[sum] = (uint8_t)(sum / 4);
    memset(ramp->colcodes, (uint8_t)stops->items[stops->count - 1].color, sizeof ramp->colcodes);
    return STATUS_OK;
}

status_t ramp_solve(const stop_list_t *stops, ramp_t *ramp, diag_t *diag) {
    TRY(ramp_start(stops, ramp, diag));
    ramp_shade_t shades[RAMP_SUMS];
    ramp_coloring_t coloring;
    ramp_find_shades(stops, shades);
    if (!find_coloring(shades, &coloring))
        return refuse(stops, shades, diag);
    encode(shades, &coloring, ramp);
    return STATUS_OK;
}

uint8_t ramp_color_of_code(const ramp_t *ramp, uint8_t code) {
    uint32_t sum = 0;
    while (sum < RAMP_SUMS - 1 && (ramp->charcodes[sum] ^ code) >> ECM_GLYPH_BITS)
        sum++;
    return ramp->colcodes[sum];
}

bool ramps_equal(const ramp_t *a, const ramp_t *b) {
    return a == b || (a->slope_pages == b->slope_pages &&
                      memcmp(a, b, offsetof(ramp_t, blank_code) + sizeof a->blank_code) == 0);
}

bool ramps_share_codes(const ramp_t *a, const ramp_t *b) {
    return a->slope_pages == b->slope_pages && memcmp(a->charcodes, b->charcodes, sizeof a->charcodes) == 0;
}
