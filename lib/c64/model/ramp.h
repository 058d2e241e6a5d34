// Turns colour stops into the screen code and colour that show each sum of four heats.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"

enum { RAMP_SUMS = 256 };

// What a sum looks like: `pixels` of the upper stop's colour on the lower stop's. The colours are equal
// when it is solid, and otherwise it is a blend.
typedef struct {
    uint8_t lower, upper, pixels;
    uint32_t stop; // the index of the lower stop
} ramp_shade_t;

typedef struct {
    uint8_t codes[RAMP_SUMS];
} ramp_page_t;

typedef struct {
    uint8_t charcodes[RAMP_SUMS]; // of a flat cell
    uint8_t colcodes[RAMP_SUMS];
    uint8_t backgrounds[ECM_BACKGROUNDS];
    uint8_t first_color;
    uint8_t blank_code; // with the first colour in colour RAM, it shows only that

    // The codes of a sloped cell for each level above it, or NULL. Ramps that differ only in colour share
    // them.
    const ramp_page_t *slope_pages;
} ramp_t;

// Checks the stops, and sets what is the same in every display.
status_t ramp_start(const stop_list_t *stops, ramp_t *ramp, diag_t *diag);

void ramp_find_shades(const stop_list_t *stops, ramp_shade_t shades[RAMP_SUMS]);

// Writes to colour RAM cost cycles, so of the ways to show the ramp this takes one with the fewest
// foreground colours, then the fewest and latest changes between them. If there are two foregrounds with at
// most two backgrounds each, bit 7 of the screen code is clear for the sum 0's foreground and set for the
// other.
status_t ramp_solve(const stop_list_t *stops, ramp_t *ramp, diag_t *diag);

// For a display that shows heat: the last stop is the foreground, and the first is the background.
status_t ramp_solve_plain(const stop_list_t *stops, ramp_t *ramp, diag_t *diag);

// The foreground of the lowest sum that has the ECM code's background, or else of the highest sum.
uint8_t ramp_color_of_code(const ramp_t *ramp, uint8_t code);

// Whether two ramps give the same screen codes, colours and backgrounds.
bool ramps_equal(const ramp_t *a, const ramp_t *b);

bool ramps_share_codes(const ramp_t *a, const ramp_t *b);
