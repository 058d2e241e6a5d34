// Reads the first, largest picture of a DDS file: uncompressed, or BC1 to BC3 (DXT1 to DXT5).
#pragma once

#include "image/decoder.h"

const char *dds_read(arena_t *arena, const buffer_t *file, image_t *image);
