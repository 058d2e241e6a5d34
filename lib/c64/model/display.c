#include "c64/model/display.h"

#include <string.h>

void display_draw(const fire_t *fire, const ramp_t *ramp, const cell_grid_t sums, const heat_grid_t heat,
                  vic_screen_t *screen) {
    const bool plain = fire->settings->display == DISPLAY_PLAIN;
    memset(screen->codes, GLYPH_SOLID, sizeof screen->codes);
    memset(screen->colors, ramp->first_color, sizeof screen->colors);
    memcpy(screen->backgrounds, ramp->backgrounds, sizeof screen->backgrounds);
    screen->border = ramp->first_color;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            if (fire->masked[y][x])
                continue;
            const uint32_t cell = fire_screen_offset(fire, x, y);
            const uint8_t sum = sums[y][x];
            screen->codes[cell] = plain ? heat[y][1 + x] : ramp->charcodes[sum];
            screen->colors[cell] = ramp->colcodes[sum];
        }
    }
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
    memset(dark, last_dark_sum(fire), sizeof(cell_grid_t));
    if (fire->settings->display == DISPLAY_PLAIN)
        for (uint32_t y = 0; y < fire->area.height; y++)
            for (uint32_t x = 0; x < fire->area.width; x++)
                dark[y][x] = stencil_max_sum(0, fire->cooling[y][x]);
}
