// Area averaging of four-channel images.
#pragma once

#include "image/image.h"

// Fills the top left `width` x `height` pixels of the target from the whole source, and repeats their last
// column and row over the rest.
void shrink_image(arena_t *scratch, const image_t *source, uint32_t width, uint32_t height,
                  const image_t *target);
