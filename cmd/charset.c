#include "c64/preview/pictures.h"
#include "target/c64_data.h"

static status_t run_charset(run_t *run) {
    return c64_data_write(run, tables_of_charset(run->arena, run->model.fire), picture_of_charset);
}

static const example_t examples[] = {
    {"firegen charset gumbo -o charset.bin", "512 raw bytes."},
    {"firegen charset gumbo -f kickass --literals binary", "Source that shows the pixels."},
    {"firegen charset gumbo --set charset.dither=blue-noise -o glyphs.png", "A picture of another dither."},
    {0},
};

const command_t charset_command = {
    .id = COMMAND_CHARSET,
    .name = "charset",
    .summary = "write a C64 fire's glyphs as source, data or a picture",
    .operands = TAKES_C64_PRESET,
    .formats = c64_data_formats,
    .examples = examples,
    .run = run_charset,
};
