// Reads JPEG files, with libjpeg-turbo. As in game engines, an Exif orientation is not applied.
#pragma once

#include "image/decoder.h"

const char *jpeg_read(arena_t *arena, const buffer_t *file, image_t *image);
