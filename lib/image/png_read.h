// Reads PNG files, with libpng.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "image/image.h"

enum { PNG_READ_MAX_SIDE = 4096 };

// Decodes any PNG to straight RGBA with its stored values: no gamma is applied. Messages call the
// file `name` and point to `blame`.
status_t png_decode(arena_t *arena, const buffer_t *file, const char *name, place_t blame, image_t *image,
                    diag_t *diag);
