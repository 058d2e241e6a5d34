// A ramp colours a texture after it has been filtered. In a sprite of few pixels the hottest texels are
// averaged with cold ones, so a spark would turn dull red and go out. This table holds the light that is lost
// that way, to be given back over the whole sprite.
#pragma once

#include "graphics/color.h"
#include "graphics/heat_ramp.h"
#include "image/image.h"

typedef struct lost_light lost_light_t;

// The sheets are some of a texture's cells, with their heat in the first plane and their cover in the second.
const lost_light_t *lost_light_create(arena_t *arena, const image_t *const *sheets, size_t count,
                                      const heat_ramp_t *ramp);

// For a sprite with this side in pixels, as a multiple of the mean of its heat and its cover.
rgba_t lost_light_at(const lost_light_t *lost, float side, float heat);
