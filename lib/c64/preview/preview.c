#include "c64/preview/preview.h"

#include "c64/model/burn.h"

#include <string.h>

enum {
    DISPLAY_WIDTH = SCREEN_COLUMNS * GLYPH_SIDE,
    DISPLAY_HEIGHT = SCREEN_ROWS * GLYPH_SIDE,
    BORDERED_WIDTH = 384,
    BORDERED_HEIGHT = 272,
    BORDER_LEFT = 32,
    BORDER_TOP = 35,
};

// Eight pixels of an indexed image.
typedef uint64_t octet_t;
#define OCTET_OF(color) ((color) * (UINT64_MAX / UINT8_MAX))

typedef struct {
    const preview_t *preview;
    burn_t burn;
    uint32_t steps, cues; // that are past
    octet_t *set_pixels;  // `scale` of them for each byte of the charset
} viewer_t;

static void *open_viewer(const void *model, arena_t *arena, uint32_t threads) {
    (void)threads;
    const preview_t *preview = model;
    viewer_t *viewer = ARENA_NEW(arena, viewer_t, 1);
    viewer->preview = preview;
    burn_init(&viewer->burn, preview->fire);
    viewer->set_pixels = ARENA_NEW(arena, octet_t, CHARSET_BYTES * preview->scale);
    uint8_t *pixel = (uint8_t *)viewer->set_pixels;
    for (uint32_t bit = 0; bit < CHARSET_BYTES * GLYPH_SIDE; bit++, pixel += preview->scale)
        if (preview->fire->charset[bit / GLYPH_SIDE] & 0x80 >> bit % GLYPH_SIDE)
            memset(pixel, UINT8_MAX, preview->scale);
    return viewer;
}

static inline void draw_cell(const octet_t *restrict set_pixels, octet_t foreground, octet_t background,
                             size_t scale, uint8_t *restrict pixels, size_t line_bytes) {
    for (size_t line = 0; line < GLYPH_SIDE; line++, pixels += line_bytes) {
        for (size_t i = 0; i < scale; i++) {
            const octet_t octet = background ^ ((foreground ^ background) & *set_pixels++);
            memcpy(pixels + i * sizeof octet, &octet, sizeof octet);
        }
    }
}

static void draw_text_row(const viewer_t *viewer, const vic_screen_t *screen, uint32_t row, uint8_t *pixels,
                          size_t stride) {
    const size_t scale = viewer->preview->scale;
    for (uint32_t column = 0; column < SCREEN_COLUMNS; column++) {
        const uint8_t code = screen->codes[row * SCREEN_COLUMNS + column];
        const octet_t *glyph = viewer->set_pixels + code % ECM_GLYPHS * GLYPH_SIDE * scale;
        const octet_t foreground = OCTET_OF(screen->colors[row * SCREEN_COLUMNS + column]);
        const octet_t background = OCTET_OF(screen->backgrounds[code >> ECM_GLYPH_BITS]);
        // With a constant scale the compiler drops the inner loop.
        if (scale == 1)
            draw_cell(glyph, foreground, background, 1, pixels + column * GLYPH_SIDE, stride);
        else
            draw_cell(glyph, foreground, background, scale, pixels + column * GLYPH_SIDE * scale,
                      stride * scale);
    }
    for (size_t line = 0; line < GLYPH_SIDE; line++, pixels += stride * scale)
        for (size_t copy = 1; copy < scale; copy++)
            memcpy(pixels + copy * stride, pixels, DISPLAY_WIDTH * scale);
}

static void draw_frame(void *worker, uint32_t n, const image_t *image) {
    viewer_t *viewer = worker;
    const preview_t *preview = viewer->preview;
    for (; viewer->steps <= n; viewer->steps++) {
        if (viewer->cues < preview->cues.count && preview->cues.items[viewer->cues] == viewer->steps) {
            viewer->burn.cued = true;
            viewer->cues++;
        }
        burn_step(&viewer->burn);
    }
    vic_screen_t screen;
    burn_screen(&viewer->burn, &screen);

    uint8_t *display = image->pixels;
    if (preview->border) {
        memset(image->pixels, screen.border, image_row_bytes(image) * image->height);
        display = image_pixel(image, BORDER_LEFT * preview->scale, BORDER_TOP * preview->scale);
    }
    const size_t stride = image_row_bytes(image);
    for (uint32_t row = 0; row < SCREEN_ROWS; row++)
        draw_text_row(viewer, &screen, row, display + stride * row * GLYPH_SIDE * preview->scale, stride);
}

// A cue waits for its burn, but any more that come before that scene ends are lost.
static uint32_t count_frames(const preview_t *preview) {
    const integer_list_t *cues = &preview->cues;
    uint32_t steps = 0;
    size_t next = 0;
    for (size_t i = 0; i < preview->fire->scenes.count; i++) {
        const fire_scene_t *scene = &preview->fire->scenes.items[i];
        steps += scene->ignite + scene->burn;
        if (scene->until_cue) {
            if (next == cues->count)
                return steps + PREVIEW_UNCUED_STEPS;
            steps = MAX(steps, cues->items[next]);
            next++;
        }
        steps += scene->burnout;
        while (scene->until_cue && next < cues->count && cues->items[next] < steps)
            next++;
    }
    return MAX(steps, 1);
}

frame_source_t preview_frames(const preview_t *preview) {
    return (frame_source_t){
        .count = count_frames(preview),
        .shape = {.width = (preview->border ? BORDERED_WIDTH : DISPLAY_WIDTH) * preview->scale,
                  .height = (preview->border ? BORDERED_HEIGHT : DISPLAY_HEIGHT) * preview->scale,
                  .format = PIXELS_INDEXED,
                  .palette = preview->palette},
        .rate = preview->rate,
        .model = preview,
        .open = open_viewer,
        .draw = draw_frame,
    };
}
