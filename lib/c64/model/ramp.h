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

// Colour RAM writes cost cycles, so of the ways to show the ramp this takes one with the fewest
// foregrounds, then the fewest and latest changes of foreground. Where two foregrounds have at most two
// backgrounds each, bit 7 of the screen code tells them apart, and is clear for the sum 0.
// A plain ramp is its last colour on its first.
status_t ramp_solve(const stop_list_t *stops, display_t display, ramp_t *ramp, diag_t *diag);
