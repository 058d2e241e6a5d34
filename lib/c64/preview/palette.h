// RGB values for the VIC's sixteen colours: built in, or read from a file.
#pragma once

#include "base/diag.h"
#include "image/image.h"

// The first is the default. Ends with NULL.
extern const char *const palette_names[];

void palette_built_in(uint32_t index, palette_t *palette);

// Reads the text of a VICE palette (.vpl), with or without the dither column of old versions.
status_t palette_parse(const char *file, const char *text, size_t size, palette_t *palette, diag_t *diag);
