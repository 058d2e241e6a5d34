// The fire that a preset describes, with everything checked and worked out. Rows and columns count from
// the top left of the area.
#pragma once

#include "c64/model/ramp.h"
#include "c64/model/source.h"
#include "preset/preset.h"

typedef struct {
    uint32_t x, y, width, height;
} area_t;

// Scenes whose ramps or sources are alike because they use the outer ones share the pointer.
typedef struct {
    uint32_t ignite, burn, burnout; // steps; `burn` is 0 when until_cue
    bool until_cue;
    const ramp_t *ramp;
    const fire_source_t *source;
    uint16_t first_random; // of the scene's first row; never 0

    // With n steps of ignition left, this one included, every cell of the source is cooler by
    // fire_ignite_lack((n * ignite_rate) >> 16), down to 0. That leaves nothing on the first step.
    uint32_t ignite_rate;
} fire_scene_t;

typedef struct {
    const c64_settings_t *settings;
    area_t area;
    bool masked[SCREEN_ROWS][SCREEN_COLUMNS];
    uint8_t cooling[SCREEN_ROWS][SCREEN_COLUMNS];
    uint8_t cooling_max; // no cell cools by more

    // The pattern, repeated so that row y leans by addpatt[y + t / wave_every % wave_length].
    uint8_t addpatt[WAVE_MAX_LENGTH + SCREEN_ROWS - 1];
    uint32_t wave_length; // 0 for no wave
    uint32_t wave_every;  // 1-255

    uint8_t charset[CHARSET_BYTES];
    LIST_OF(fire_scene_t) scenes;
} fire_t;

// Reads and checks the preset, and the images that it names. The fire lives in the preset's arena.
status_t fire_build(preset_t *preset, const fire_t **fire, diag_t *diag);

// The screen offset of a cell of the area.
static inline uint32_t fire_place(const fire_t *fire, uint32_t x, uint32_t y) {
    return (fire->area.y + y) * SCREEN_COLUMNS + fire->area.x + x;
}

// The lean of each row on step t of the show.
static inline const uint8_t *fire_leans(const fire_t *fire, size_t t) {
    return fire->addpatt + (fire->wave_length ? t / fire->wave_every % fire->wave_length : 0);
}

// Whether a cell of the screen, counted row by row, is in the area and not masked.
static inline bool fire_shows_at(const fire_t *fire, uint32_t cell) {
    const uint32_t x = cell % SCREEN_COLUMNS - fire->area.x, y = cell / SCREEN_COLUMNS - fire->area.y;
    return x < fire->area.width && y < fire->area.height && !fire->masked[y][x];
}

bool fire_has_external_source(const fire_t *fire);
bool fire_has_cue(const fire_t *fire);

// Maps 0-63 onto itself. Cool heat does not show, so a straight line would leave the screen black for the
// first half of an ignition.
static inline uint8_t fire_ignite_lack(uint32_t countdown) {
    return (uint8_t)(countdown * countdown / HEAT_MAX);
}

static inline uint8_t fire_cool(uint8_t sum, uint8_t cooling) {
    return (uint8_t)(sum > cooling ? (sum - cooling) / 4 : 0);
}
