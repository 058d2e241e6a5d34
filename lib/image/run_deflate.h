// Deflate for the filtered rows of shaded pictures, in which a search for matches finds little but runs. This
// looks only for runs, and takes its Huffman code from a sample, so it writes each row in a single pass.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

typedef struct run_deflater run_deflater_t;

run_deflater_t *run_deflater_create(arena_t *arena);

// Some of a row's bytes, and the length of a run that follows them, which need not be in memory. Parts come
// in order, and the period before each must be set.
typedef struct {
    const uint8_t *row;
    size_t first, end, run;
} row_part_t;

// A strip of a stream, which fills its last byte, is appended by these five in order. A run is bytes that
// equal those `period` before them. Rows that were not sampled may hold anything, but can grow by three
// quarters. Coding leaves the memory idle, so it prefetches the same part of the row `coming`.
void run_deflate_begin(run_deflater_t *deflater, uint32_t period, buffer_t *out);
void run_deflate_sample(run_deflater_t *deflater, const row_part_t *part);
void run_deflate_header(run_deflater_t *deflater, bool last);
void run_deflate_part(run_deflater_t *deflater, const row_part_t *part, const uint8_t *coming);
void run_deflate_end(run_deflater_t *deflater, bool last);
