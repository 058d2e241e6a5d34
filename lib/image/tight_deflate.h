// Deflate for small files of shaded pictures: the tokens of tight_parse, in blocks that end where their
// statistics change.
#pragma once

#include "image/tight_parse.h"

typedef struct tight_deflater tight_deflater_t;

tight_deflater_t *tight_deflater_create(arena_t *arena);

// Appends a strip of a stream, which fills its last byte. The bytes have TIGHT_SPARE_BYTES on each side.
void tight_deflate(tight_deflater_t *deflater, const uint8_t *bytes, uint32_t size, bool last, buffer_t *out);
