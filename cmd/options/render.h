// The options of `render` that serve both targets.
#pragma once

#include "base/parallel.h"
#include "image/png_write.h"
#include "options/option.h"

enum { OPTION_MAX_FRAME = INT32_MAX };

typedef enum { GODOT_OPTION_NONE, GODOT_OPTION_2D, GODOT_OPTION_3D } godot_option_t;

typedef struct {
    pair_t frames, shard, grid;
    uint32_t every;
    bool clean;
    uint32_t threads; // one for each processor, unless given
    compression_t compression;
    uint32_t padding;
    const char *sheet_json;
    godot_option_t godot;
} render_options_t;

// clang-format off
static const option_t render_option_rows[] = {
    {"frames", 0, OPTION_PAIR, INTO(render_options_t, frames), "A[-B]", IN_PICTURE_MAKERS,
     .help = "Render one frame, or A to B inclusive. Frames count from 0.",
     .max = OPTION_MAX_FRAME, .separators = "-"},
    {"every", 0, OPTION_NUMBER, INTO(render_options_t, every), "N", IN_PICTURE_MAKERS,
     .help = "Render every Nth frame.",
     .fallback = "1", .min = 1, .max = OPTION_MAX_FRAME},
    {"shard", 0, OPTION_PAIR, INTO(render_options_t, shard), "I/N", IN(RENDER),
     .help = "Render part I of N of the frames. Parts count from 1.",
     .min = 1, .max = 1000000, .separators = "/"},
    {"clean", 0, OPTION_FLAG, INTO(render_options_t, clean), NULL, IN(RENDER),
     .help = "Remove the numbered files that a longer render left after the preset's last frame."},
    {"jobs", 'j', OPTION_NUMBER, INTO(render_options_t, threads), "N", IN_PICTURE_MAKERS | IN(CHECK) | IN(EXPORT),
     .help = "Use N threads. The default is one for each processor, within a container's quota.",
     .min = 1, .max = PARALLEL_MAX_THREADS},
    {"compression", 0, OPTION_CHOICE, INTO(render_options_t, compression), NULL, IN(RENDER) | IN(GALLERY),
     .help = "Write PNG data quickly, or take longer to make it smaller.",
     .fallback = "fast", CHOICES([COMPRESSION_FAST] = "fast", [COMPRESSION_SMALL] = "small")},
    {"grid", 0, OPTION_PAIR, INTO(render_options_t, grid), "CxR", IN(RENDER),
     .help = "Make a sheet of C columns and R rows, spread evenly over the frames, or at the rate of --fps.",
     .min = 1, .max = 1024, .separators = "xX"},
    {"padding", 0, OPTION_NUMBER, INTO(render_options_t, padding), "N", IN(RENDER),
     .help = "Repeat the edge of each cell of a sheet N pixels outwards.",
     .max = 256},
    {"sheet-json", 0, OPTION_FILE, INTO(render_options_t, sheet_json), "FILE", IN(RENDER),
     .help = "Also write the sheet's frames as JSON for PixiJS, Phaser and Aseprite importers."},
    {"godot", 0, OPTION_CHOICE, INTO(render_options_t, godot), NULL, IN(RENDER),
     .help = "Also write a Godot 4 scene that plays the sheet. It makes the background transparent, and "
             "chooses --alpha.",
     .fallback = "none", CHOICES([GODOT_OPTION_NONE] = "none", [GODOT_OPTION_2D] = "2d", [GODOT_OPTION_3D] = "3d")},
};
// clang-format on
