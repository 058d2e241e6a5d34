// The planes of a texture for shaded sprites.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SHEET_PLANES = 4, MAX_SHEETS = 2 };

// A texture's planes are, in this order: its light times its cover (grey, or red, green and blue), its
// cover, the x and y of its normals if it has them, and the noise that erodes it if it has that. Normals run
// from -1 at 0 to 1 at 255, x to the right and y down. The planes fill RGBA images, called sheets, in turn.
typedef struct {
    bool colored, has_normals, has_noise;
} plane_set_t;

static inline uint32_t planes_cover(plane_set_t set) {
    return set.colored ? 3 : 1;
}

static inline uint32_t planes_count(plane_set_t set) {
    return planes_cover(set) + 1 + 2U * set.has_normals + set.has_noise;
}

static inline uint32_t planes_sheets(plane_set_t set) {
    return planes_count(set) > SHEET_PLANES ? 2 : 1;
}
