#include "c64/model/burn.h"

#include <string.h>

static const fire_scene_t *current_scene(const burn_t *burn) {
    return &burn->fire->scenes.items[burn->scene];
}

static void start_scene(burn_t *burn, uint32_t scene) {
    burn->scene = scene;
    burn->phase = PHASE_IGNITE;
    burn->scene_step = 0;
    burn->random = current_scene(burn)->first_random;
    if (scene == 0)
        burn->show_step = 0;
}

static void end_scene(burn_t *burn) {
    const uint32_t count = (uint32_t)burn->fire->scenes.count;
    if (current_scene(burn)->until_cue)
        burn->cued = false;
    if (burn->scene + 1 == count && !burn->fire->settings->repeat)
        burn->phase = PHASE_DONE;
    else
        start_scene(burn, (burn->scene + 1) % count);
}

static bool phase_is_over(const burn_t *burn) {
    const fire_scene_t *scene = current_scene(burn);
    switch (burn->phase) {
    case PHASE_IGNITE: return burn->phase_step == scene->ignite;
    case PHASE_BURN: return scene->until_cue ? burn->cued : burn->phase_step == scene->burn;
    case PHASE_BURNOUT: return burn->phase_step == scene->burnout;
    default: return false;
    }
}

static void skip_ended_phases(burn_t *burn) {
    while (phase_is_over(burn)) {
        burn->phase_step = 0;
        if (burn->phase == PHASE_BURNOUT)
            end_scene(burn);
        else
            burn->phase++;
    }
}

void burn_init(burn_t *burn, const fire_t *fire) {
    *burn = (burn_t){.fire = fire, .ramp = fire->scenes.items[0].ramp};
    memset(burn->cooling, UINT8_MAX, sizeof burn->cooling);
    for (uint32_t y = 0; y < fire->area.height; y++)
        memcpy(burn->cooling[y], fire->cooling[y], fire->area.width);
    start_scene(burn, 0);
    skip_ended_phases(burn);
}

static void set_source(burn_t *burn) {
    const fire_scene_t *scene = current_scene(burn);
    const fire_source_t *source = scene->source;
    uint8_t *row = &burn->heat[burn->fire->area.height][1];
    if (burn->phase >= PHASE_BURNOUT) {
        memset(row, 0, source->width);
        return;
    }
    if (source->kind == SOURCE_EXTERNAL && burn->external)
        memcpy(row, burn->external, source->width);
    else
        source_row(source, burn->scene_step / source->hold, burn->random, row);
    if (burn->phase == PHASE_IGNITE) {
        const uint8_t lack = fire_ignite_lack((scene->ignite - burn->phase_step) * scene->ignite_rate >> 16);
        for (uint32_t x = 0; x < source->width; x++)
            row[x] = (uint8_t)(row[x] > lack ? row[x] - lack : 0);
    }
}

// Each rule is a cell, the one below it, and two more of the row below.
static void spread_row(uint8_t *restrict heat, uint8_t *restrict sums, const uint8_t *restrict below,
                       const uint8_t *restrict left, const uint8_t *restrict right,
                       const uint8_t *restrict cooling) {
    for (size_t x = 0; x < BURN_COLUMNS; x++) {
        sums[x] = (uint8_t)(heat[x] + left[x] + below[x] + right[x]);
        heat[x] = fire_cool(sums[x], cooling[x]);
    }
}

static void spread_heat(burn_t *burn) {
    const fire_t *fire = burn->fire;
    const bool waves = fire->wave_length > 0;
    const uint8_t *leans = fire_leans(fire, burn->show_step);
    for (uint32_t y = 0; y < fire->area.height; y++) {
        const uint8_t *below = &burn->heat[y + 1][1];
        const uint8_t *left = below - 1 + leans[y];
        spread_row(&burn->heat[y][1], burn->sums[y], below, left, left + (waves ? 1 : 2), burn->cooling[y]);
    }
}

void burn_step(burn_t *burn) {
    skip_ended_phases(burn);
    const fire_scene_t *scene = current_scene(burn);
    burn->ramp = scene->ramp;
    set_source(burn);
    spread_heat(burn);

    burn->phase_step++;
    burn->show_step++;
    burn->scene_step++;
    if (burn->scene_step % (scene->source->hold * SOURCE_PERIOD) == 0)
        burn->random = scene->first_random;
    else if (burn->scene_step % scene->source->hold == 0)
        burn->random = source_next_random(burn->random);
    skip_ended_phases(burn);
}

void burn_screen(const burn_t *burn, vic_screen_t *screen) {
    const fire_t *fire = burn->fire;
    const ramp_t *ramp = burn->ramp;
    const bool plain = fire->settings->display == DISPLAY_PLAIN;
    memset(screen->codes, GLYPH_SOLID, sizeof screen->codes);
    memset(screen->colors, ramp->first_color, sizeof screen->colors);
    memcpy(screen->backgrounds, ramp->backgrounds, sizeof screen->backgrounds);
    screen->border = ramp->first_color;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            if (fire->masked[y][x])
                continue;
            const uint32_t cell = fire_place(fire, x, y);
            const uint8_t sum = burn->sums[y][x];
            screen->codes[cell] = plain ? burn->heat[y][1 + x] : ramp->charcodes[sum];
            screen->colors[cell] = ramp->colcodes[sum];
        }
    }
}
