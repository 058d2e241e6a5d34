#include "c64/model/vic.h"

#include <stddef.h>

const char *const vic_color_names[VIC_COLORS + 1] = {
    "black", "white",     "red",       "cyan", "purple",      "green",      "blue",       "yellow", "orange",
    "brown", "light-red", "dark-grey", "grey", "light-green", "light-blue", "light-grey", NULL,
};
