// Keeps noise out of the faintest pixels of a straight-alpha image.
#pragma once

#include "image/image.h"

// An alpha of 1 to 4 leaves little but rounding errors in a colour's low bits, which do not compress. This
// rounds them away in an RGBA image, which changes what shows by at most a 60th of a level.
void round_faint_colors(const image_t *image);
