// The options of `paths`.
#pragma once

#include "options/option.h"
#include "path/listing.h"
#include "torque/export/paths_script.h"

typedef struct {
    uint32_t count, points, sets;
    bool live;
    up_t up;
} paths_options_t;

// clang-format off
static const option_t paths_option_rows[] = {
    {"count", 0, OPTION_NUMBER, INTO(paths_options_t, count), "N", IN(PATHS),
     .help = "Draw N flights of each ballistic path, in place of its own count.",
     .min = 1, .max = 100000},
    {"points", 0, OPTION_NUMBER, INTO(paths_options_t, points), "N", IN(PATHS),
     .help = "The points on each arc, in the formats that list them.",
     .min = 2, .max = 100000},
    {"sets", 0, OPTION_NUMBER, INTO(paths_options_t, sets), "N", IN(PATHS),
     .help = "Write N sets of flights, of which the engine picks one on each cast.",
     .min = 1, .max = PATHS_MAX_SETS},
    {"live", 0, OPTION_FLAG, INTO(paths_options_t, live), NULL, IN(PATHS),
     .help = "Write a script that draws new flights each time it is loaded."},
    {"up", 0, OPTION_CHOICE, INTO(paths_options_t, up), NULL, IN(PATHS),
     .help = "The axis that points up.",
     .fallback = "z", CHOICES([UP_Z] = "z", [UP_Y] = "y")},
};
// clang-format on
