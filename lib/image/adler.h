// Adler-32, the checksum of a zlib stream. zlib's and ISA-L's own take longer than filtering a frame does.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Of the stream so far, or of a piece of one. Start with `{0}`.
typedef struct {
    uint64_t sum, sum_of_sums, size; // each modulo 65521
} adler_t;

// Each adds to the end: bytes, `times` copies of a few bytes, or another piece.
void adler_add(adler_t *adler, const uint8_t *bytes, size_t size);
void adler_add_copies(adler_t *adler, const uint8_t *bytes, size_t size, size_t times);
void adler_join(adler_t *adler, adler_t next);

// For a whole stream.
uint32_t adler_value(adler_t adler);
