// Area averaging of four-channel images.
#pragma once

#include "image/image.h"

// Fills the top left `widths[i]` x `height` pixels of each target from the whole source, and repeats their
// last column and row over the rest. Targets of one height share most of the work.
void shrink_image(arena_t *scratch, const image_t *source, uint32_t height, const uint32_t *widths,
                  const image_t *targets, size_t count);
