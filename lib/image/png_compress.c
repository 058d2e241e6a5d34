// Indexed pictures repeat whole cells, which ISA-L and zlib are good at finding. Shaded ones are filtered
// down to noise and runs, for which run_deflate and tight_deflate are several times faster.
#include "image/png_compress.h"

#include "base/array.h"
#include "base/parallel.h"
#include "image/adler.h"
#include "image/isal.h"
#include "image/png_filter.h"
#include "image/run_deflate.h"
#include "image/tight_deflate.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zlib.h>

enum { STRIP_BYTES = 1 << 20, PRIMER_BYTES = 8 };

// zlib is quick enough for fewer bytes than this, and has a shorter header for the very fewest.
enum { MIN_TIGHT_BYTES = 32 << 10 };

// One row in so many makes a strip's Huffman code. It is odd, so that a dither's rows all count.
enum { SAMPLE_ROWS = 15, MIN_SAMPLES = 6 };

// The strips are compressed this many at a time, so that a large image's are not all held twice.
enum { ROUND_STRIPS = 64 };

typedef struct {
    buffer_t scanlines;
    buffer_t compressed; // its strips, one after another
    struct isal_zstream *fast;
    uint8_t *fast_memory;
    run_deflater_t *runs;
    tight_deflater_t *tight;
    arena_t *scratch; // for zlib
} compressor_t;

typedef struct {
    uint32_t compressor;
    size_t start, size;
    adler_t checksum;
} strip_t;

struct png_writer {
    compression_t compression;
    uint32_t threads;
    compressor_t *compressors;
    const image_t *image;
    uint32_t strip_rows, first_strip; // of this round
    strip_t strips[ROUND_STRIPS];
};

static voidpf allocate_for_zlib(voidpf arena, uInt count, uInt size) {
    return arena_alloc(arena, count, size);
}

png_writer_t *png_writer_create(arena_t *arena, compression_t compression, uint32_t threads) {
    png_writer_t *writer = ARENA_NEW(arena, png_writer_t, 1);
    *writer = (png_writer_t){.compression = compression,
                             .threads = threads,
                             .compressors = ARENA_NEW(arena, compressor_t, threads)};
    for (compressor_t *compressor = writer->compressors; compressor < writer->compressors + threads;
         compressor++) {
        compressor->scanlines.arena = compressor->compressed.arena = arena_child(arena);
        if (compression == COMPRESSION_FAST) {
            compressor->fast = arena_alloc_aligned(arena, 1, sizeof *compressor->fast);
            compressor->fast_memory = arena_alloc_aligned(arena, 1, ISAL_DEF_LVL1_DEFAULT);
            compressor->runs = run_deflater_create(arena);
        } else {
            compressor->scratch = arena_child(arena);
            compressor->tight = tight_deflater_create(arena);
        }
    }
    return writer;
}

// More than either library needs for data that does not compress.
static uint32_t deflated_bound(uint32_t size) {
    return size + size / 8 + 1024;
}

static void deflate_with_isal(compressor_t *compressor, uint8_t *raw, uint32_t size, bool last) {
    struct isal_zstream *stream = compressor->fast;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = compressor->fast_memory;
    stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream->next_in = raw;
    stream->next_out = buffer_reserve(&compressor->compressed, deflated_bound(size));
    stream->avail_out = deflated_bound(size);
    // ISA-L 2.30's assembly hashes the stream's own address at the first byte, which changes the output
    // now and then. A first piece that is too short for that assembly keeps runs identical.
    stream->avail_in = MIN(size, PRIMER_BYTES);
    stream->flush = SYNC_FLUSH;
    isal_deflate(stream);
    stream->avail_in = size - MIN(size, PRIMER_BYTES);
    stream->end_of_stream = last;
    isal_deflate(stream);
    assert(stream->avail_in == 0);
    compressor->compressed.size += stream->total_out;
    isal_release_registers();
}

static void deflate_with_zlib(compressor_t *compressor, bool filtered, uint8_t *raw, uint32_t size,
                              bool last) {
    z_stream *stream = &(z_stream){.zalloc = allocate_for_zlib, .opaque = compressor->scratch};
    deflateInit2(stream, Z_BEST_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL,
                 filtered ? Z_FILTERED : Z_DEFAULT_STRATEGY);
    stream->next_in = raw;
    stream->avail_in = size;
    stream->next_out = buffer_reserve(&compressor->compressed, deflated_bound(size));
    stream->avail_out = deflated_bound(size);
    deflate(stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    assert(stream->avail_in == 0);
    arena_reset(compressor->scratch);
    compressor->compressed.size += stream->total_out;
}

typedef struct {
    const image_t *image;
    uint32_t top, end;
} row_range_t;

// Gives a row to the deflater, and to the checksum unless that is NULL. Plain stretches are only compared.
static void feed_row(run_deflater_t *deflater, const image_t *image, uint32_t y, uint8_t *scanline,
                     adler_t *checksum) {
    const size_t size = png_scanline_bytes(image), period = png_run_period(image);
    for (size_t start = 0; start < size;) {
        const byte_span_t run = png_filter_to_run(image, y, start, scanline);
        const row_part_t part = {scanline, start, run.first, run.end - run.first};
        if (checksum) {
            adler_add(checksum, scanline + start, run.first - start);
            if (part.run > 0)
                adler_add_copies(checksum, scanline + run.first - period, period, part.run / period);
            run_deflate_part(deflater, &part, image_pixel(image, 0, MIN(y + 1, image->height - 1)));
        } else {
            run_deflate_sample(deflater, &part);
        }
        start = run.end;
    }
}

// A row at a time, so that it stays in the first-level cache.
static adler_t deflate_runs(compressor_t *compressor, row_range_t rows) {
    uint8_t *scanline = buffer_reserve(&compressor->scanlines, png_scanline_bytes(rows.image));
    run_deflate_begin(compressor->runs, png_run_period(rows.image), &compressor->compressed);
    const uint32_t step = MIN((rows.end - rows.top) / MIN_SAMPLES | 1, SAMPLE_ROWS);
    for (uint32_t y = rows.top + step / 2; y < rows.end; y += step)
        feed_row(compressor->runs, rows.image, y, scanline, NULL);
    const bool last = rows.end == rows.image->height;
    run_deflate_header(compressor->runs, last);
    adler_t checksum = {0};
    for (uint32_t y = rows.top; y < rows.end; y++)
        feed_row(compressor->runs, rows.image, y, scanline, &checksum);
    run_deflate_end(compressor->runs, last);
    return checksum;
}

static adler_t deflate_matches(compressor_t *compressor, row_range_t rows, bool small) {
    const uint32_t scanline_size = (uint32_t)png_scanline_bytes(rows.image),
                   raw_size = (rows.end - rows.top) * scanline_size;
    uint8_t *raw = buffer_reserve(&compressor->scanlines, raw_size + scanline_size + 2 * TIGHT_SPARE_BYTES);
    memset(raw, 0, TIGHT_SPARE_BYTES);
    raw += TIGHT_SPARE_BYTES;
    for (uint32_t y = rows.top; y < rows.end; y++)
        png_filter_row(rows.image, y, small, raw + (y - rows.top) * scanline_size);
    memset(raw + raw_size, 0, TIGHT_SPARE_BYTES);
    const bool last = rows.end == rows.image->height, shaded = rows.image->format != PIXELS_INDEXED;
    if (!small)
        deflate_with_isal(compressor, raw, raw_size, last);
    else if (!shaded || raw_size < MIN_TIGHT_BYTES)
        deflate_with_zlib(compressor, shaded, raw, raw_size, last);
    else
        tight_deflate(compressor->tight, raw, raw_size, last, &compressor->compressed);
    adler_t checksum = {0};
    adler_add(&checksum, raw, raw_size);
    return checksum;
}

static void compress_strip(void *context, uint32_t worker, uint32_t index) {
    png_writer_t *writer = context;
    compressor_t *compressor = &writer->compressors[worker];
    const uint32_t top = (writer->first_strip + index) * writer->strip_rows;
    const row_range_t rows = {writer->image, top, MIN(top + writer->strip_rows, writer->image->height)};
    const bool small = writer->compression == COMPRESSION_SMALL;
    const size_t start = compressor->compressed.size;
    const adler_t checksum = small || rows.image->format == PIXELS_INDEXED
                                 ? deflate_matches(compressor, rows, small)
                                 : deflate_runs(compressor, rows);
    writer->strips[index] = (strip_t){worker, start, compressor->compressed.size - start, checksum};
}

void png_compress(png_writer_t *writer, const image_t *image, buffer_t *out) {
    writer->image = image;
    writer->strip_rows = (uint32_t)DIVIDE_UP(STRIP_BYTES, png_scanline_bytes(image));
    const uint32_t strips = DIVIDE_UP(image->height, writer->strip_rows);
    buffer_append(out, "\x78\x01", 2); // deflate with a 32 KiB window
    adler_t checksum = {0};
    for (writer->first_strip = 0; writer->first_strip < strips; writer->first_strip += ROUND_STRIPS) {
        const uint32_t count = MIN(strips - writer->first_strip, ROUND_STRIPS);
        for (uint32_t i = 0; i < writer->threads; i++)
            writer->compressors[i].compressed.size = 0;
        parallel_for(writer->threads, count, compress_strip, writer);
        for (const strip_t *strip = writer->strips; strip < writer->strips + count; strip++) {
            buffer_append(out, writer->compressors[strip->compressor].compressed.data + strip->start,
                          strip->size);
            adler_join(&checksum, strip->checksum);
        }
    }
    buffer_big_endian(out, adler_value(checksum), 4);
}
