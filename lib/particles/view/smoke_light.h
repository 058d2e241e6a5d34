// The light that reaches each lit sprite of a frame, through the others: the sun's, the sky's and the
// lights'.
#pragma once

#include "particles/scene/scene.h"
#include "raster/sprite/sprite.h"

// Of a frame's lights, only the strongest fall on sprites.
enum { SMOKE_MAX_LIGHTS = 64 };

enum { LAMP_SUN, LAMP_SKY, LAMP_LIGHTS };

typedef struct smoke_light smoke_light_t;

const smoke_light_t *smoke_light_create(arena_t *arena, const scene_t *scene, const solid_scene_t *props,
                                        const raster_frame_t *frame);

// Any thread may call this. The lamps' colours are multiplied by `color`, whose alpha is how much of the
// sprite is there.
void smoke_light_lamps(const smoke_light_t *light, const sprite_t *sprite, rgba_t color,
                       sprite_lamp_t lamps[SHADING_LAMPS]);
