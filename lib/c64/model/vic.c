#include "c64/model/vic.h"

#include <stddef.h>

const char *const vic_color_names[VIC_COLORS + 1] = {
    "black", "white",     "red",       "cyan", "purple",      "green",      "blue",       "yellow", "orange",
    "brown", "light-red", "dark-grey", "grey", "light-green", "light-blue", "light-grey", NULL,
};

// Both are Philip "Pepto" Timmermann's: https://www.pepto.de/projects/colorvic/
const uint32_t vic_palettes[VIC_PALETTES][VIC_COLORS] = {
    {0x000000, 0xFFFFFF, 0x813338, 0x75CEC8, 0x8E3C97, 0x56AC4D, 0x2E2C9B, 0xEDF171, 0x8E5029, 0x553800,
     0xC46C71, 0x4A4A4A, 0x7B7B7B, 0xA9FF9F, 0x706DEB, 0xB2B2B2},
    {0x000000, 0xFFFFFF, 0x68372B, 0x70A4B2, 0x6F3D86, 0x588D43, 0x352879, 0xB8C76F, 0x6F4F25, 0x433900,
     0x9A6759, 0x444444, 0x6C6C6C, 0x9AD284, 0x6C5EB5, 0x959595},
};
