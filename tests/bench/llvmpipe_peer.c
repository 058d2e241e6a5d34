// usage: firegen render PRESET -f csv | llvmpipe_peer PRESET FIRST_FRAME.png
//
// Prints llvmpipe's CPU ms a frame, the shape with which it was fastest, and the PSNR of FIRST_FRAME.png
// against three of its images: in floating point with the same filter, in floating point with trilinear
// filtering, and the 8-bit one that was timed.
#include "llvmpipe.h"

#include "base/file.h"
#include "image/image_read.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const char *preset, *texture;
    char line[1024];
    bool has_line;
    gl_frame_t frame;
} listing_reader_t;

static image_t read_png(arena_t *arena, const char *path) {
    diag_t diag = {.arena = arena};
    buffer_t file = {.arena = arena};
    image_t image;
    if (file_read(path, SIZE_MAX / 2, NOWHERE, &file, &diag) ||
        image_decode(arena, &file, path, NOWHERE, &image, &diag))
        errx(1, "%s", diag.messages.items[0].text);
    return image;
}

static void read_sprite(listing_reader_t *reader) {
    char *rest = reader->line;
    strsep(&rest, ",");
    strsep(&rest, ",");
    const char *texture = strsep(&rest, ","), *blend = strsep(&rest, ",");
    if (!rest)
        errx(1, "a row is too short");
    if (!reader->texture) {
        reader->texture = arena_printf(reader->arena, "%s", texture);
        reader->frame.texture = read_png(reader->arena, file_beside(reader->arena, reader->preset, texture));
    }
    const bool adds = strcmp(blend, "add") == 0;
    if (strcmp(texture, reader->texture) != 0 || (!adds && strcmp(blend, "alpha") != 0))
        errx(1, "the peer draws one texture, with the alpha and add blends");
    sprite_t sprite = {.texture = adds ? BLEND_ADD : BLEND_ALPHA};
    float *fields[] = {&sprite.x, &sprite.y, &sprite.depth, &sprite.width, &sprite.angle,
                       &sprite.r, &sprite.g, &sprite.b,     &sprite.a};
    for (size_t i = 0; i < COUNT_OF(fields) && rest; i++)
        *fields[i] = strtof(strsep(&rest, ","), NULL);
    ARRAY_PUSH(reader->arena, &reader->frame.sprites, sprite);
}

static void read_line(listing_reader_t *reader) {
    reader->has_line = fgets(reader->line, sizeof reader->line, stdin) != NULL;
}

static bool read_frame(listing_reader_t *reader) {
    const long number = strtol(reader->line, NULL, 10);
    reader->frame.sprites.count = 0;
    for (; reader->has_line && strtol(reader->line, NULL, 10) == number; read_line(reader))
        read_sprite(reader);
    return reader->frame.sprites.count > 0;
}

static gl_shape_t fastest_shape(arena_t *arena, const gl_frame_t *frame) {
    gl_shape_t shapes = SHAPE_COUNT, fastest = SHAPE_QUADS;
    for (size_t i = 0; i < frame->sprites.count; i++)
        if (frame->sprites.items[i].angle != 0)
            shapes = SHAPE_POINTS; // which cannot rotate
    double least = INFINITY;
    for (gl_shape_t shape = SHAPE_QUADS; shape < shapes; shape++) {
        const double seconds = gl_time_frame(arena, frame, shape);
        fastest = seconds < least ? shape : fastest;
        least = fmin(seconds, least);
        arena_reset(arena);
    }
    return fastest;
}

static double psnr_of(arena_t *arena, const image_t *rgba) {
    const image_t rgb =
        image_create(arena, (image_t){.width = rgba->width, .height = rgba->height, .format = PIXELS_RGB});
    for (size_t i = 0; i < (size_t)rgb.width * rgb.height; i++)
        memcpy(&rgb.pixels[3 * i], &rgba->pixels[4 * i], 3);
    const float_image_t drawn = gl_read(arena);
    return float_image_psnr(&drawn, &rgb);
}

int main(int count, char **arguments) {
    if (count != 3)
        errx(2, "usage: llvmpipe_peer PRESET FIRST_FRAME.png <SPRITES.csv");
    arena_t *arena = arena_create(abort), *scratch = arena_child(arena);
    const image_t ours = read_png(arena, arguments[2]);
    listing_reader_t reader = {.arena = arena, .preset = arguments[1]};
    read_line(&reader); // the header
    read_line(&reader);
    if (!read_frame(&reader))
        errx(1, "there are no sprites");

    gl_open(arena, ours.width, ours.height);
    gl_draw_like_firegen(scratch, &reader.frame);
    const double same_filter = psnr_of(scratch, &ours);
    gl_draw_trilinear(scratch, &reader.frame);
    const double trilinear = psnr_of(scratch, &ours);
    const gl_shape_t shape = fastest_shape(scratch, &reader.frame);
    double seconds = gl_time_frame(scratch, &reader.frame, shape);
    uint32_t frames = 1;
    const double timed = psnr_of(scratch, &ours);
    for (; read_frame(&reader); frames++) {
        arena_reset(scratch);
        seconds += gl_time_frame(scratch, &reader.frame, shape);
    }
    printf("%.1f %s %.1f %.1f %.1f\n", 1000 * seconds / frames,
           (const char *[]){"quads", "octagons", "points"}[shape], same_filter, trilinear, timed);
    arena_destroy(arena);
    return 0;
}
