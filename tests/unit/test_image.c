// Our PNG writer against libpng's reader, and our reader against libpng's writer.
#include "support/support.h"

#include "base/random.h"
#include "image/adler.h"
#include "image/decoder.h"
#include "image/faint.h"
#include "image/huffman.h"
#include "image/image_read.h"
#include "image/png_write.h"
#include "image/y4m.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static image_t random_image(arena_t *arena, uint64_t key, uint32_t width, uint32_t height) {
    static const pixel_format_t formats[] = {PIXELS_INDEXED, PIXELS_RGB, PIXELS_RGBA};
    palette_t *palette = ARENA_NEW(arena, palette_t, 1);
    palette->count = random_below(key, 0, 2) ? 16 : 200;
    palette->first_is_clear = random_below(~key, 0, 2);
    for (uint32_t i = 0; i < palette->count * 3; i++)
        palette->rgb[i / 3][i % 3] = (uint8_t)random_mix(~key, i);
    const image_t image =
        image_create(arena, (image_t){width, height, formats[random_below(key, 1, 3)], palette, NULL});
    const uint32_t noise = 1U << random_below(key, 2, 9),
                   levels = image.format == PIXELS_INDEXED ? palette->count : 256;
    for (size_t i = 0; i < image_row_bytes(&image) * height; i++)
        image.pixels[i] = (uint8_t)((i / 7 + random_below(key, 3 + i, noise)) % levels);
    return image;
}

static buffer_t encoded(arena_t *arena, const image_t *image, compression_t compression, uint32_t threads) {
    buffer_t file = {.arena = arena};
    png_write(png_writer_create(arena, compression, threads), image, &file);
    return file;
}

static void assert_decodes_to(fixture_t *fixture, const buffer_t *file, const image_t *image) {
    image_t read;
    assert_ok(fixture, image_decode(fixture->arena, file, "test.png", NOWHERE, &read, &fixture->diag));
    assert_true(read.width == image->width && read.height == image->height);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint8_t *pixel = image->pixels + i * image->format;
        const uint8_t *color = image->format == PIXELS_INDEXED ? image->palette->rgb[*pixel] : pixel;
        const bool clear = image->format == PIXELS_INDEXED && image->palette->first_is_clear && *pixel == 0;
        const uint8_t expected[4] = {color[0], color[1], color[2],
                                     image->format == PIXELS_RGBA ? pixel[3]
                                     : clear                      ? 0
                                                                  : 255};
        if (memcmp(read.pixels + i * 4, expected, 4) != 0)
            fail_msg("pixel %zu of %ux%u, format %d", i, image->width, image->height, image->format);
    }
}

static void what_is_written_reads_back(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t trial = 0; trial < 120; trial++) {
        const image_t image = random_image(fixture->arena, trial, 1 + random_below(trial, 7, 70),
                                           1 + random_below(trial, 8, 20));
        const buffer_t file =
            encoded(fixture->arena, &image, trial % 2 ? COMPRESSION_SMALL : COMPRESSION_FAST, 1);
        assert_decodes_to(fixture, &file, &image);
    }
}

// Flat stretches and copies of what came before, of any length and from any distance.
static void add_repeats(const image_t *image, uint64_t key) {
    const uint32_t size = (uint32_t)image_row_bytes(image) * image->height;
    for (uint32_t at = 1, draw = 0; at < size; draw += 4) {
        const uint32_t length = random_below(key, draw, 2U << random_below(key, draw + 1, 13));
        const uint32_t distance = 1 + random_below(key, draw + 2, MIN(at, 1U << draw / 4 % 17));
        for (const uint32_t end = MIN(at + length, size); at < end; at++)
            image->pixels[at] = image->pixels[at - distance];
        at += random_below(key, draw + 3, 40);
    }
}

// Some rows become the one above, but for a stretch.
static void repeat_rows(const image_t *image, uint64_t key) {
    const uint32_t size = (uint32_t)image_row_bytes(image);
    for (uint32_t y = 1; y < image->height; y += 1 + random_below(key, 3 * y, 2)) {
        const uint32_t first = random_below(key, 3 * y + 1, size),
                       end = first + random_below(key, 3 * y + 2, size - first);
        memcpy(image_pixel(image, 0, y), image_pixel(image, 0, y - 1), first);
        memcpy(image_pixel(image, 0, y) + end, image_pixel(image, 0, y - 1) + end, size - end);
    }
}

static void repeats_read_back(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t trial = 0; trial < 60; trial++) {
        const image_t image = random_image(fixture->arena, trial, 1 + random_below(trial, 7, 600),
                                           1 + random_below(trial, 8, 120));
        add_repeats(&image, ~(uint64_t)trial);
        repeat_rows(&image, trial);
        const buffer_t file =
            encoded(fixture->arena, &image, trial % 2 ? COMPRESSION_SMALL : COMPRESSION_FAST, 1);
        assert_decodes_to(fixture, &file, &image);
    }
}

// A dither's two pixels, from anywhere to anywhere, over a few rows.
static void add_plain_stretches(const image_t *image, uint64_t key) {
    const uint32_t size = (uint32_t)image_row_bytes(image), period = 2 * image->format;
    for (uint32_t i = 0; i < 4 * image->height; i += 4) {
        const uint32_t from = random_below(key, i, size + 200), to = from + random_below(key, i + 1, 900);
        const uint32_t top = random_below(key, i + 2, image->height), end = top + random_below(key, i + 3, 6);
        for (uint32_t y = top; y < MIN(end, image->height); y++)
            for (uint32_t at = MAX(from, period + 200) - 200; at < MIN(to, size); at++)
                image_pixel(image, 0, y)[at] = image_pixel(image, 0, y)[at - period];
    }
}

static void plain_stretches_read_back(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const image_t image = random_image(fixture->arena, trial, 40 + 2 * trial, 12);
        add_plain_stretches(&image, ~(uint64_t)trial);
        const buffer_t file = encoded(fixture->arena, &image, COMPRESSION_FAST, 1);
        assert_decodes_to(fixture, &file, &image);
    }
}

// Counts that grow as Fibonacci's numbers do give the deepest tree.
static void huffman_codes_are_complete_and_limited(void **state) {
    (void)state;
    uint32_t counts[HUFFMAN_MAX_SYMBOLS] = {1, 1};
    for (size_t used = 2; used < 33; used++) {
        counts[used] = counts[used - 1] + counts[used - 2];
        for (uint32_t limit = 9; limit <= HUFFMAN_MAX_BITS; limit++) {
            const huffman_code_t code = huffman_build(counts, HUFFMAN_MAX_SYMBOLS, limit);
            uint32_t space = 0;
            for (size_t i = 0; i < HUFFMAN_MAX_SYMBOLS; i++) {
                assert_in_range(code.lengths[i], counts[i] > 0, counts[i] > 0 ? limit : 0);
                space += counts[i] > 0 ? 1U << (limit - code.lengths[i]) : 0;
            }
            assert_int_equal(space, 1U << limit);
        }
    }
}

static void the_checksum_holds_the_largest_sums(void **state) {
    const fixture_t *fixture = *state;
    enum { SIZE = 400003 };
    uint8_t *bytes = memset(arena_alloc(fixture->arena, SIZE, 1), UINT8_MAX, SIZE);
    uint32_t sum = 1, sum_of_sums = 0;
    for (size_t i = 0; i < SIZE; i++) {
        sum = (sum + bytes[i]) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    adler_t whole = {0}, copied = {0};
    adler_add(&whole, bytes, SIZE);
    assert_int_equal(adler_value(whole), sum_of_sums << 16 | sum);
    adler_add(&copied, bytes, SIZE % 16);
    adler_add_copies(&copied, bytes, 16, SIZE / 16);
    assert_int_equal(adler_value(copied), sum_of_sums << 16 | sum);
}

static void threads_do_not_change_the_bytes(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t trial = 0; trial < 8; trial++) {
        const compression_t compression = trial < 3 ? COMPRESSION_SMALL : COMPRESSION_FAST;
        const image_t image = random_image(fixture->arena, trial, 801, 700);
        const buffer_t alone = encoded(fixture->arena, &image, compression, 1);
        const buffer_t shared = encoded(fixture->arena, &image, compression, 3);
        assert_int_equal(alone.size, shared.size);
        assert_true(memcmp(alone.data, shared.data, alone.size) == 0);
        assert_decodes_to(fixture, &shared, &image);
    }
}

static void the_smallest_images_read_back(void **state) {
    fixture_t *fixture = *state;
    for (uint32_t trial = 0; trial < 60; trial++) {
        const image_t image = random_image(fixture->arena, trial, 1 + trial % 5, 1 + trial % 2);
        const buffer_t file = encoded(fixture->arena, &image, COMPRESSION_FAST, 1);
        assert_decodes_to(fixture, &file, &image);
    }
}

static void y4m_has_each_pixel_in_bt601(void **state) {
    const fixture_t *fixture = *state;
    static const double matrix[3][4] = {
        {16, 65.481, 128.553, 24.966}, {128, -37.797, -74.203, 112}, {128, 112, -93.786, -18.214}};
    for (uint32_t trial = 0; trial < 60; trial++) {
        const image_t image = random_image(fixture->arena, trial, 1 + 7 * trial, 1 + trial % 4);
        if (image.format == PIXELS_INDEXED)
            continue;
        add_plain_stretches(&image, trial);
        buffer_t frame = {.arena = fixture->arena};
        y4m_write_frame(&image, &frame);
        const size_t count = (size_t)image.width * image.height, header = strlen("FRAME\n");
        assert_int_equal(frame.size, header + count * image.format);
        for (size_t i = 0; i < count * image.format; i++) {
            const uint8_t *pixel = image.pixels + i % count * image.format;
            const double *row = matrix[MIN(i / count, 2)];
            const double expected =
                i / count == 3 ? pixel[3]
                               : row[0] + (row[1] * pixel[0] + row[2] * pixel[1] + row[3] * pixel[2]) / 255;
            assert_float_equal(frame.data[header + i], expected, 0.52);
        }
    }
}

static void only_faint_colors_are_rounded(void **state) {
    const fixture_t *fixture = *state;
    const image_t image = image_create(fixture->arena, (image_t){257, 255, .format = PIXELS_RGBA});
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++)
            memcpy(image_pixel(&image, x, y), (uint8_t[]){(uint8_t)x, 0, 255, (uint8_t)(255 - y)},
                   PIXELS_RGBA);
    round_faint_colors(&image);
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++) {
            const uint8_t *pixel = image_pixel(&image, x, y);
            const int32_t alpha = 255 - (int32_t)y, step = alpha == 1   ? 8
                                                           : alpha == 2 ? 4
                                                           : alpha <= 4 ? 2
                                                                        : 1;
            assert_true(pixel[1] == 0 && pixel[2] == 255 && pixel[3] == alpha);
            assert_true(pixel[0] % step == 0 || pixel[0] == 255);
            assert_true(abs(pixel[0] - (uint8_t)x) <= step / 2);
        }
}

static void append_bytes(png_structp png, png_bytep data, size_t size) {
    buffer_append(png_get_io_ptr(png), data, size);
}

// Each 16-bit sample is a byte of the image twice over.
static buffer_t deep_interlaced_file(arena_t *arena, const image_t *image) {
    buffer_t file = {.arena = arena};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append_bytes, NULL);
    png_set_IHDR(png, info, image->width, image->height, 16, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_ADAM7, 0, 0);
    png_set_gAMA(png, info, 1.0);
    png_bytep *rows = ARENA_NEW(arena, png_bytep, image->height);
    for (uint32_t y = 0; y < image->height; y++) {
        rows[y] = arena_alloc(arena, image_row_bytes(image), 2);
        for (size_t i = 0; i < 2 * image_row_bytes(image); i++)
            rows[y][i] = image_pixel(image, 0, y)[i / 2];
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    return file;
}

static void deep_interlaced_linear_files_keep_their_values(void **state) {
    fixture_t *fixture = *state;
    const image_t image =
        image_create(fixture->arena, (image_t){.width = 17, .height = 13, .format = PIXELS_RGB});
    for (size_t i = 0; i < image_row_bytes(&image) * image.height; i++)
        image.pixels[i] = (uint8_t)random_mix(5, i);
    const buffer_t file = deep_interlaced_file(fixture->arena, &image);
    assert_decodes_to(fixture, &file, &image);
}

static void assert_refused(fixture_t *fixture, const buffer_t *file, const char *cause) {
    image_t image;
    assert_int_equal(image_decode(fixture->arena, file, "a.png", NOWHERE, &image, &fixture->diag),
                     STATUS_BAD_INPUT);
    assert_message(fixture, cause);
}

static void bad_files_are_refused_by_cause(void **state) {
    fixture_t *fixture = *state;
    image_t image = random_image(fixture->arena, 1, DECODER_MAX_SIDE + 1, 1);
    buffer_t file = encoded(fixture->arena, &image, COMPRESSION_FAST, 1);
    assert_refused(fixture, &file, "4097x1, and the limit is 4096");
    image.width = 100;
    file = encoded(fixture->arena, &image, COMPRESSION_FAST, 1);
    file.size -= 20;
    assert_refused(fixture, &file, "cut short");
    file.data[1] = 'J';
    assert_refused(fixture, &file, "a.png is not a PNG, JPEG or DDS file");
    file.size = 0;
    assert_refused(fixture, &file, "a.png is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_is_written_reads_back),
        TEST(the_smallest_images_read_back),
        TEST(threads_do_not_change_the_bytes),
        TEST(deep_interlaced_linear_files_keep_their_values),
        TEST(repeats_read_back),
        TEST(plain_stretches_read_back),
        TEST(y4m_has_each_pixel_in_bt601),
        TEST(only_faint_colors_are_rounded),
        TEST(huffman_codes_are_complete_and_limited),
        TEST(the_checksum_holds_the_largest_sums),
        TEST(bad_files_are_refused_by_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
