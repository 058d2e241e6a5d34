// Steps a fire through its show, as the generated module's fire_init, fire_step and fire_cue do.
#pragma once

#include "c64/model/fire.h"

// Rows are padded to whole vectors, with cells that stay cold.
enum { BURN_COLUMNS = 48 };

typedef enum { PHASE_IGNITE, PHASE_BURN, PHASE_BURNOUT, PHASE_DONE } phase_t;

typedef struct {
    const fire_t *fire;

    // Where the next step stands, unless a cue moves it on.
    uint32_t scene;
    phase_t phase; // PHASE_DONE is fire_done: the source stays 0, and the rest goes on as in the last scene
    uint32_t phase_step, scene_step;
    uint32_t show_step; // t
    uint16_t random;

    // Set this to cue. An until-cue burn takes no step while it is set, and the end of that scene clears
    // it: an early cue waits, and a repeated one does no harm.
    bool cued;

    // An external source's row of heats, read on every step, and lessened by ignition and burn-out as any
    // other. When NULL, the generated stand-in burns.
    const uint8_t *external;

    // What the last step left. Cell x, y is heat[y][1 + x], and the source is the row below the area.
    const ramp_t *ramp;
    uint8_t heat[SCREEN_ROWS + 1][1 + BURN_COLUMNS + 1];
    uint8_t sums[SCREEN_ROWS][BURN_COLUMNS];

    uint8_t cooling[SCREEN_ROWS][BURN_COLUMNS];
} burn_t;

void burn_init(burn_t *burn, const fire_t *fire);
void burn_step(burn_t *burn);

// The screen after the last step. Masked cells, those outside the area and the border show the first
// colour of the scene's ramp.
void burn_screen(const burn_t *burn, vic_screen_t *screen);
