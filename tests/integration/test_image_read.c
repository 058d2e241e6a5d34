// The DDS and JPEG readers, beside ffmpeg's.
#include "support/support.h"

#include "base/file.h"
#include "base/process.h"
#include "base/random.h"
#include "image/image_read.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 37,
    HEIGHT = 22,
    FOUR_CC = 0x4,
    RGB = 0x40,
    RGBA = 0x41,
    GREY = 0x20000,
    GREY_ALPHA = 0x20001
};

typedef struct {
    const char *code;
    uint32_t flags, bits, masks[4], dxgi;
    int32_t tolerance; // decoders may round a mix either way, and widen a short channel by a shift
} layout_t;

static const layout_t layouts[] = {
    {"DXT1", FOUR_CC, .tolerance = 1},
    {"DXT3", FOUR_CC, .tolerance = 1},
    {"DXT5", FOUR_CC, .tolerance = 1},
    {"DX10", FOUR_CC, .dxgi = 71, .tolerance = 1},
    {"DX10", FOUR_CC, .dxgi = 74, .tolerance = 1},
    {"DX10", FOUR_CC, .dxgi = 77, .tolerance = 1},
    {.flags = RGBA, 32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}},
    {.flags = RGBA, 32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}},
    {.flags = RGB, 32, {0xFF0000, 0xFF00, 0xFF}},
    {.flags = RGB, 24, {0xFF0000, 0xFF00, 0xFF}},
    {.flags = RGB, 16, {0xF800, 0x7E0, 0x1F}, .tolerance = 7},
    {.flags = GREY, 8, {0xFF}},
    {.flags = GREY_ALPHA, 16, {0xFF, 0, 0, 0xFF00}},
};

// A header, and random bytes enough for any layout. Every pattern of bits is a valid picture.
static buffer_t random_dds(arena_t *arena, const layout_t *layout, uint64_t seed) {
    const uint32_t *masks = layout->masks;
    const uint32_t words[] = {
        [1] = 124, 0x1007,   HEIGHT,   WIDTH,    [19] = 32, layout->flags,       0, layout->bits,
        masks[0],  masks[1], masks[2], masks[3], 0x1000,    [32] = layout->dxgi, 3, 0,
        1,         0};
    buffer_t file = {.arena = arena};
    for (size_t i = 0; i < (layout->dxgi ? sizeof words : 128); i++)
        buffer_byte(&file, (uint8_t)(words[i / 4] >> (i % 4 * 8)));
    memcpy(file.data, "DDS ", 4);
    if (layout->code)
        memcpy(file.data + 84, layout->code, 4);
    for (uint32_t i = 0; i < 4 * WIDTH * HEIGHT; i++)
        buffer_byte(&file, (uint8_t)random_mix(seed, i));
    return file;
}

// What ffmpeg writes for the file, in this format.
static buffer_t through_ffmpeg(fixture_t *fixture, const buffer_t *file, const char *codec,
                               const char *pixels) {
    const char *folder = NULL;
    assert_ok(fixture, process_temporary_folder(fixture->arena, &folder, &fixture->diag));
    const char *in = arena_printf(fixture->arena, "%s/in", folder),
               *out = arena_printf(fixture->arena, "%s/out", folder);
    assert_ok(fixture, file_write(fixture->arena, in, file->data, file->size, &fixture->diag));
    buffer_t said = {.arena = fixture->arena}, result = {.arena = fixture->arena};
    const char *const command[] = {"ffmpeg", "-nostdin", "-v",   "error", "-i",       in,  "-c:v",
                                   codec,    "-pix_fmt", pixels, "-f",    "rawvideo", out, NULL};
    if (process_run(command, &said) != 0)
        fail_msg("ffmpeg: %s", buffer_text(&said));
    assert_ok(fixture, file_read(out, 1 << 20, NOWHERE, &result, &fixture->diag));
    return result;
}

static status_t decode(fixture_t *fixture, const buffer_t *file, image_t *image) {
    return image_decode(fixture->arena, file, "a", NOWHERE, image, &fixture->diag);
}

static void assert_like_ffmpeg(fixture_t *fixture, const char *name, const buffer_t *file,
                               int32_t tolerance) {
    const buffer_t expected = through_ffmpeg(fixture, file, "rawvideo", "rgba");
    image_t image;
    assert_ok(fixture, decode(fixture, file, &image));
    assert_true(image.width == WIDTH && image.height == HEIGHT &&
                expected.size == (size_t)4 * WIDTH * HEIGHT);
    for (size_t i = 0; i < expected.size; i++)
        if (abs(image.pixels[i] - expected.data[i]) > tolerance)
            fail_msg("%s: byte %zu is %d, and ffmpeg has %d", name, i, image.pixels[i], expected.data[i]);
}

static buffer_t random_jpeg(fixture_t *fixture) {
    const buffer_t source = random_dds(fixture->arena, layouts, 1);
    return through_ffmpeg(fixture, &source, "mjpeg", "yuvj444p");
}

static void every_layout_decodes_as_in_ffmpeg(void **state) {
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const buffer_t file = random_dds(fixture->arena, &layouts[i], i);
        assert_like_ffmpeg(fixture, arena_printf(fixture->arena, "layout %zu", i), &file,
                           layouts[i].tolerance);
    }
    const buffer_t jpeg = random_jpeg(fixture);
    assert_like_ffmpeg(fixture, "JPEG", &jpeg, 3);
}

// ffmpeg 5 does not decode these.
static void uncompressed_dx10_files_keep_their_bytes(void **state) {
    fixture_t *fixture = *state;
    const buffer_t rgba = random_dds(fixture->arena, &(layout_t){"DX10", FOUR_CC, .dxgi = 28}, 1),
                   bgra = random_dds(fixture->arena, &(layout_t){"DX10", FOUR_CC, .dxgi = 87}, 1);
    const uint8_t *bytes = rgba.data + 148;
    image_t image;
    assert_ok(fixture, decode(fixture, &rgba, &image));
    assert_memory_equal(image.pixels, bytes, rgba.size - 148);
    assert_ok(fixture, decode(fixture, &bgra, &image));
    assert_memory_equal(image.pixels, ((const uint8_t[]){bytes[2], bytes[1], bytes[0], bytes[3]}), 4);
}

static void premultiplied_colours_are_made_straight(void **state) {
    fixture_t *fixture = *state;
    const buffer_t file = random_dds(fixture->arena, &(layout_t){.code = "DXT4", FOUR_CC}, 1);
    // Alpha 102 throughout, and red 6/31, which is 49.
    memcpy(file.data + 128, (const uint8_t[16]){102, 102, [9] = 6 << 3}, 16);
    image_t image;
    assert_ok(fixture, decode(fixture, &file, &image));
    assert_memory_equal(image.pixels, ((const uint8_t[]){123, 0, 0, 102}), 4);
}

static void assert_refused(fixture_t *fixture, buffer_t file, size_t size, const char *cause) {
    file.size = size;
    fixture->diag.messages.count = 0;
    assert_int_equal(decode(fixture, &file, &(image_t){0}), STATUS_BAD_INPUT);
    assert_message(fixture, cause);
}

static void bad_files_are_refused_by_cause(void **state) {
    fixture_t *fixture = *state;
    const buffer_t jpeg = random_jpeg(fixture), dds = random_dds(fixture->arena, layouts, 1);
    assert_refused(fixture, jpeg, jpeg.size / 2, "cut short");
    assert_refused(fixture, dds, 128 + 10 * 6 * 8 - 1, "cut short");
    assert_refused(fixture, dds, 100, "cut short");
    dds.data[17] = 16;
    assert_refused(fixture, dds, dds.size, "4133x22, and the limit is 4096");
    const buffer_t bc7 = random_dds(fixture->arena, &(layout_t){"DX10", FOUR_CC, .dxgi = 98}, 1);
    assert_refused(fixture, bc7, bc7.size, "save it as BC1 to BC3");
}

// Each copy has its exact size, so that the sanitizers see any read past its end.
static void damaged_files_give_a_picture_or_an_error(void **state) {
    fixture_t *fixture = *state;
    const buffer_t jpeg = random_jpeg(fixture);
    uint32_t read = 0;
    enum { TRIES = 3000 };
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        arena_t *arena = arena_create(abort);
        const size_t kind = seed % (COUNT_OF(layouts) + 1);
        const buffer_t whole = kind < COUNT_OF(layouts) ? random_dds(arena, &layouts[kind], seed) : jpeg;
        buffer_t file = {.size = random_below(seed, 0, 2) ? whole.size
                                                          : random_below(seed, 1, (uint32_t)whole.size)};
        file.data = memcpy(ARENA_NEW(arena, uint8_t, file.size), whole.data, file.size);
        for (uint64_t i = 2; i < 8 && file.size > 0; i += 2)
            file.data[random_below(seed, i, (uint32_t)MIN(file.size, 200))] =
                (uint8_t)random_mix(seed, i + 1);
        diag_t diag = {.arena = arena};
        const bool decoded = image_decode(arena, &file, "a", NOWHERE, &(image_t){0}, &diag) == STATUS_OK;
        assert_int_equal(diag.messages.count, !decoded);
        read += decoded;
        arena_destroy(arena);
    }
    assert_in_range(read, TRIES / 4, TRIES * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_layout_decodes_as_in_ffmpeg),        TEST(uncompressed_dx10_files_keep_their_bytes),
        TEST(premultiplied_colours_are_made_straight),  TEST(bad_files_are_refused_by_cause),
        TEST(damaged_files_give_a_picture_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
