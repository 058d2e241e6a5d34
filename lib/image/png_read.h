// Reads PNG files, with libpng.
#pragma once

#include "image/decoder.h"

const char *png_read(arena_t *arena, const buffer_t *file, image_t *image);
