// The compression step of the PNG writer.
// An image's scanlines as a zlib stream. It is cut into strips that depend only on the image's size and
// are compressed apart, so threads can share an image without changing its bytes.
#pragma once

#include "image/png_write.h"

void png_compress(png_writer_t *writer, const image_t *image, buffer_t *out);
