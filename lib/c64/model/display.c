#include "c64/model/display.h"

#include <string.h>

const display_rules_t *display_rules(const fire_t *fire) {
    static const display_rules_t rules[] = {
        [DISPLAY_ECM] = {.extended_color = true,
                         .glyphs = ECM_GLYPHS,
                         .backgrounds = ECM_BACKGROUNDS,
                         .writes_colors = true},
        [DISPLAY_PLAIN] = {.glyphs = HEAT_MAX + 1, .backgrounds = 1, .shows_heat = true},
        [DISPLAY_SMOOTH] = {.extended_color = true,
                            .glyphs = ECM_GLYPHS,
                            .backgrounds = ECM_BACKGROUNDS,
                            .writes_colors = true,
                            .trained = true},
        [DISPLAY_MULTICOLOR] = {.multicolor = true,
                                .glyphs = MULTICOLOR_GLYPHS,
                                .backgrounds = MULTICOLOR_VALUES - 1,
                                .trained = true},
    };
    return &rules[fire->settings->display];
}

void display_draw(const fire_t *fire, const ramp_t *ramp, const cell_grid_t sums, const heat_grid_t heat,
                  vic_screen_t *screen) {
    const bool shows_heat = display_rules(fire)->shows_heat;
    const slopes_t *slopes = &fire->slopes;
    memset(screen->codes, ramp->blank_code, sizeof screen->codes);
    memset(screen->colors, ramp->first_color, sizeof screen->colors);
    memcpy(screen->backgrounds, ramp->backgrounds, sizeof screen->backgrounds);
    screen->border = ramp->first_color;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            if (fire->masked[y][x])
                continue;
            const uint32_t cell = fire_screen_offset(fire, x, y);
            const uint8_t sum = sums[y][x];
            const uint8_t *codes = slopes->cells[y][x]
                                       ? ramp->slope_pages[slopes->levels[sums[y - 1][x]]].codes
                                       : ramp->charcodes;
            screen->codes[cell] = shows_heat ? heat[y][1 + x] : codes[sum];
            screen->colors[cell] = ramp->colcodes[display_color_sum(fire, (const uint8_t *)sums, x, y)];
        }
    }
}

uint8_t display_pixel(const fire_t *fire, const uint8_t *backgrounds, uint8_t code, uint8_t color, uint32_t x,
                      uint32_t y) {
    const display_rules_t *rules = display_rules(fire);
    const uint8_t bits = fire->charset[code % rules->glyphs * GLYPH_SIDE + y];
    if (rules->multicolor && color & MULTICOLOR_FLAG)
        return multicolor_pixel(bits >> (6 - x / 2 * 2) & 3, color, backgrounds);
    return bits & 0x80 >> x ? color : backgrounds[code / rules->glyphs];
}

const uint8_t *display_color_sums(const fire_t *fire, const uint8_t *sums, cell_grid_t room) {
    if (!fire->slopes.colors_by_code)
        return sums;
    for (uint32_t y = 0; y < SCREEN_ROWS; y++)
        for (uint32_t x = 0; x < GRID_COLUMNS; x++)
            room[y][x] = display_color_sum(fire, sums, x, y);
    return (const uint8_t *)room;
}

// The highest sum up to which every scene's ramp shows what it does for the sum 0.
static uint8_t last_dark_sum(const fire_t *fire) {
    uint32_t last = RAMP_SUMS - 1;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_t *ramp = fire->scenes.items[i].ramp;
        for (uint32_t sum = 1; sum <= last; sum++)
            if (ramp->charcodes[sum] != ramp->charcodes[0] || ramp->colcodes[sum] != ramp->colcodes[0])
                last = sum - 1;
    }
    return (uint8_t)last;
}

void display_dark_sums(const fire_t *fire, cell_grid_t dark) {
    memset(dark, fire->slopes.level_count > 0 ? fire->slopes.middles[0] : last_dark_sum(fire),
           sizeof(cell_grid_t));
    if (display_rules(fire)->shows_heat)
        for (uint32_t y = 0; y < fire->area.height; y++)
            for (uint32_t x = 0; x < fire->area.width; x++)
                dark[y][x] = stencil_max_sum(0, fire->cooling[y][x]);
}

void display_lowest_sums(const fire_t *fire, const ramp_t *ramp, uint8_t lowest[UINT8_MAX + 1]) {
    const slopes_t *slopes = &fire->slopes;
    memset(lowest, UINT8_MAX, UINT8_MAX + 1);
    for (uint32_t own = 0; own < RAMP_SUMS; own++) {
        lowest[ramp->charcodes[own]] = (uint8_t)MIN(lowest[ramp->charcodes[own]], own);
        for (uint32_t above = 0; ramp->slope_pages && above < RAMP_SUMS; above++) {
            const uint8_t code = ramp->slope_pages[slopes->levels[above]].codes[own];
            lowest[code] = MIN(lowest[code], slopes_color_sum(slopes, (uint8_t)above, (uint8_t)own));
        }
    }
}
