// Reads image files: PNG, JPEG and DDS.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "image/image.h"

// Decodes to straight RGBA with the stored values: no gamma or colour profile is applied. The contents tell
// the format, whatever the file is called. Messages call it `name` and point to `blame`.
status_t image_decode(arena_t *arena, const buffer_t *file, const char *name, place_t blame, image_t *image,
                      diag_t *diag);
