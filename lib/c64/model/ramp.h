// Turns colour stops into the screen code and colour that show each sum of four heats.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"

enum { RAMP_SUMS = 256 };

typedef struct {
    uint8_t charcodes[RAMP_SUMS];
    uint8_t colcodes[RAMP_SUMS];
    uint8_t backgrounds[ECM_BACKGROUNDS];
    uint8_t first_color;
} ramp_t;

// Writes to colour RAM cost cycles, so of the ways to show the ramp this takes one with the fewest
// foreground colours, then the fewest and latest changes between them. If there are two foregrounds with at
// most two backgrounds each, bit 7 of the screen code is clear for the sum 0's foreground and set for the
// other. With DISPLAY_PLAIN, the last stop is the foreground and the first is the background.
status_t ramp_solve(const stop_list_t *stops, display_t display, ramp_t *ramp, diag_t *diag);

// Whether two ramps give the same screen codes, colours and backgrounds.
bool ramps_equal(const ramp_t *a, const ramp_t *b);
