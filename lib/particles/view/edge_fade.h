// Fades a transparent frame out towards its edges, so that what leaves it shows no cut.
#pragma once

#include "image/image.h"
#include "particles/view/camera.h"

// The share of the frame's shorter side over which it fades, or 0.
double edge_fade_share(const scene_t *scene, const camera_t *camera, bool in_sheet);

// Leaves the outermost pixels of an RGBA image clear. `share` is above 0.
void edge_fade_apply(const image_t *image, double share, bool premultiplied);
