// Reads the image files that a preset names, as shades of grey.
#pragma once

#include "image/image.h"
#include "preset/preset.h"

// `place` is the preset's key that names the file, for messages.
status_t grey_load(preset_t *preset, const char *name, place_t place, image_t *image, diag_t *diag);

// The mean brightness, 0-1, of one cell of a grid that is stretched over the image. Transparent is black.
double grey_of_cell(const image_t *image, uint32_t x, uint32_t y, uint32_t columns, uint32_t rows);
