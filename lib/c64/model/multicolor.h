// Shares a ramp's colours out among the VIC's three multicolour backgrounds and colour RAM.
#pragma once

#include "c64/model/ramp.h"

// Leaves the screen codes to be trained. Colour RAM gets a colour that all the preset's scenes have if it
// can, so that no change of ramp has to write it.
status_t multicolor_solve(const c64_settings_t *settings, const stop_list_t *stops, ramp_t *ramp,
                          diag_t *diag);

// The pair of bits that shows one of the ramp's colours.
uint8_t multicolor_bits(const ramp_t *ramp, uint8_t color);

// The four pairs, in the order in which the stops come to them.
void multicolor_order(const stop_list_t *stops, const ramp_t *ramp, uint8_t order[MULTICOLOR_VALUES]);
