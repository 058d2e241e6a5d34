// The options for pictures of a particle effect.
#pragma once

#include "image/alpha.h"
#include "options/option.h"

typedef enum { BITS_8, BITS_16 } bits_option_t;

static const char *const pass_option_names[] = {"color", "emissive", "motion", "normal",
                                                "depth", "six-way",  NULL};

typedef struct {
    const char *camera;
    bool fit;
    pair_t seeds;
    uint32_t directions; // 0 unless given
    alpha_form_t alpha;
    text_list_t passes;
    bits_option_t bits;
} particle_view_options_t;

// clang-format off
static const option_t particle_view_option_rows[] = {
    {"camera", 0, OPTION_TEXT, INTO(particle_view_options_t, camera), "NAME", IN(RENDER),
     .help = "Use this camera, not the first. With \"all\", put {camera} in the output's name.",
     .target = FOR_PARTICLES},
    {"fit", 0, OPTION_FLAG, INTO(particle_view_options_t, fit), NULL, IN(RENDER),
     .help = "Fill the frame with the pixels that show, and a sheet with the time in which they do.",
     .target = FOR_PARTICLES},
    {"seeds", 0, OPTION_PAIR, INTO(particle_view_options_t, seeds), "A[-B]", IN(RENDER) | IN(GALLERY),
     .help = "Render each seed from A to B. In render they share one camera, and {seed} goes in the output's name. "
             "A gallery does so for the C64 too.",
     .max = UINT32_MAX, .separators = "-", .target = FOR_PARTICLES},
    {"directions", 0, OPTION_NUMBER, INTO(particle_view_options_t, directions), "N", IN(RENDER),
     .help = "Turn the effect to N headings, clockwise from above. A sheet repeats its grid downwards for each, "
             "unless {direction} is in its name.",
     .min = 1, .max = 64, .target = FOR_PARTICLES},
    {"size", 0, OPTION_PAIR, NOT_STORED, "WxH", IN_PICTURE_MAKERS,
     .help = "The size of a frame, or of a sheet's cell, in pixels.",
     .min = 1, .max = IMAGE_MAX_SIDE, .separators = "xX", .preset_key = "size", .target = FOR_PARTICLES},
    {"fps", 0, OPTION_DECIMAL, NOT_STORED, "N", IN_PICTURE_MAKERS,
     .help = "Frames a second, as 24, 29.97 or 30000/1001.",
     .preset_key = "fps", .target = FOR_PARTICLES},
    {"alpha", 0, OPTION_CHOICE, INTO(particle_view_options_t, alpha), "FORM", IN(RENDER),
     .help = "How colour is stored when the background is transparent: straight, premultiplied, or for a 3D "
             "engine linear or linear-premultiplied.",
     .fallback = "straight", .choices = alpha_form_names,
     .target = FOR_PARTICLES},
    {"pass", 0, OPTION_NAMES, INTO(particle_view_options_t, passes), "NAMES", IN(RENDER),
     .help = "Write these passes for an engine's shader: color, emissive, motion, normal, depth or six-way, with "
             "commas between. Put {pass} in the output's name.",
     .choices = pass_option_names, .target = FOR_PARTICLES},
    {"bits", 0, OPTION_CHOICE, INTO(particle_view_options_t, bits), NULL, IN(RENDER),
     .help = "Bits for each channel of a PNG.",
     .fallback = "8", CHOICES([BITS_8] = "8", [BITS_16] = "16"), .target = FOR_PARTICLES},
};
// clang-format on
