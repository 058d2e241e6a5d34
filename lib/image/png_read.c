// Uses libpng's classic API: the simplified one applies gamma, and misreads 16-bit interlaced files
// in some distributions' builds.
#include "image/png_read.h"

#include <png.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const buffer_t *file;
    size_t position;
    const char *fault;
} decoding_t;

static void on_error(png_structp png, png_const_charp message) {
    decoding_t *decoding = png_get_error_ptr(png);
    decoding->fault = arena_printf(decoding->arena, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep data, size_t size) {
    decoding_t *decoding = png_get_io_ptr(png);
    if (size > decoding->file->size - decoding->position)
        png_error(png, DECODER_CUT_SHORT);
    memcpy(data, decoding->file->data + decoding->position, size);
    decoding->position += size;
}

static void read_pixels(png_structp png, png_infop info, arena_t *arena, image_t *image) {
    png_read_info(png, info);
    const char *refusal =
        decoder_start(arena, png_get_image_width(png, info), png_get_image_height(png, info), image);
    if (refusal)
        png_error(png, refusal);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (uint32_t y = 0; y < image->height; y++)
            png_read_row(png, image_pixel(image, 0, y), NULL);
    png_read_end(png, NULL);
}

static void decode(decoding_t *decoding, image_t *image) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, decoding, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!info) {
        decoding->fault = "libpng cannot start";
    } else if (setjmp(png_jmpbuf(png)) == 0) {
        png_set_read_fn(png, decoding, on_read);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         // ours has a better message
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // skips text and profiles
        read_pixels(png, info, decoding->arena, image);
    }
    png_destroy_read_struct(&png, &info, NULL);
}

const char *png_read(arena_t *arena, const buffer_t *file, image_t *image) {
    decoding_t decoding = {.arena = arena, .file = file};
    decode(&decoding, image);
    return decoding.fault;
}
