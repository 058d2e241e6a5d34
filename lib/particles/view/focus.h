// Where a camera should look when it cannot show all of an effect.
#pragma once

#include "particles/view/extent.h"

// The diameter of the sprites that make up most of what is drawn, or 0 if there are none.
double focus_sprite_size(sphere_list_t spheres);

// The middle of the ball of this radius that holds the most sprite area.
vec3_t focus_busiest(sphere_list_t spheres, double radius);
