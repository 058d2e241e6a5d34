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

// One thread's copy of the fire.
typedef struct {
    const preview_t *preview;
    burn_t burn;
    uint32_t steps, cues; // how many have been taken and given
    octet_t *set_pixels;  // masks of the charset's set pixels, `scale` for each of its bytes
} preview_worker_t;

static void *open_worker(const void *model, arena_t *arena, uint32_t threads) {
    (void)threads;
    const preview_t *preview = model;
    preview_worker_t *worker = ARENA_NEW(arena, preview_worker_t, 1);
    worker->preview = preview;
    burn_init(&worker->burn, preview->fire);
    worker->set_pixels = ARENA_NEW(arena, octet_t, CHARSET_BYTES * preview->scale);
    uint8_t *pixel = (uint8_t *)worker->set_pixels;
    for (uint32_t bit = 0; bit < CHARSET_BYTES * GLYPH_SIDE; bit++, pixel += preview->scale)
        if (preview->fire->charset[bit / GLYPH_SIDE] & 0x80 >> bit % GLYPH_SIDE)
            memset(pixel, UINT8_MAX, preview->scale);
    return worker;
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

static void draw_text_row(const preview_worker_t *worker, const vic_screen_t *screen, uint32_t row,
                          uint8_t *pixels, size_t stride) {
    const size_t scale = worker->preview->scale;
    for (uint32_t column = 0; column < SCREEN_COLUMNS; column++) {
        const uint8_t code = screen->codes[row * SCREEN_COLUMNS + column];
        const octet_t *glyph = worker->set_pixels + code % ECM_GLYPHS * GLYPH_SIDE * scale;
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

static void draw_frame(void *state, uint32_t n, const image_t *image) {
    preview_worker_t *worker = state;
    const preview_t *preview = worker->preview;
    for (; worker->steps <= n; worker->steps++) {
        if (worker->cues < preview->cues.count && preview->cues.items[worker->cues] == worker->steps) {
            worker->burn.playhead.cued = true;
            worker->cues++;
        }
        burn_step(&worker->burn);
    }
    vic_screen_t screen;
    burn_screen(&worker->burn, &screen);

    uint8_t *display = image->pixels;
    if (preview->border) {
        memset(image->pixels, screen.border, image_row_bytes(image) * image->height);
        display = image_pixel(image, BORDER_LEFT * preview->scale, BORDER_TOP * preview->scale);
    }
    const size_t stride = image_row_bytes(image);
    for (uint32_t row = 0; row < SCREEN_ROWS; row++)
        draw_text_row(worker, &screen, row, display + stride * row * GLYPH_SIDE * preview->scale, stride);
}

frame_source_t preview_frames(const preview_t *preview) {
    const uint32_t steps = timeline_cued_length(preview->fire->timeline, preview->cues, PREVIEW_UNCUED_STEPS);
    return (frame_source_t){
        .count = MAX(steps, 1),
        .shape = {.width = (preview->border ? BORDERED_WIDTH : DISPLAY_WIDTH) * preview->scale,
                  .height = (preview->border ? BORDERED_HEIGHT : DISPLAY_HEIGHT) * preview->scale,
                  .format = PIXELS_INDEXED,
                  .palette = preview->palette},
        .rate = preview->rate,
        .model = preview,
        .open = open_worker,
        .draw = draw_frame,
    };
}
