// The keys that shade a particle or a glow, and those of the film, with their rows for the field tables.
#pragma once

#include "graphics/heat_ramp.h"
#include "particles/scene/curve.h"

typedef struct {
    uint32_t ramp_name; // in ramp_names
    LIST_OF(color_t) ramp_colors;
    number_curve_t heat, erosion;
    double erosion_edge, churn, shadow;
    double glow; // look_resolve moves the brightness here, if it is only the ramp's
    bool erodes; // over all its life
    bool blend_cells, lit;
    bool is_baked_fire; // export has drawn its ramp into its cells
    bool has_ramp_name, has_erosion;
} material_settings_t;

typedef struct {
    double exposure, bloom, bloom_radius, bloom_threshold;
    bool has_exposure;
} film_settings_t;

enum { BLOOM_MAX_PIXELS = 1 << 25 };

extern const char *const ramp_names[];

static inline bool material_has_ramp(const material_settings_t *material) {
    return material->has_ramp_name || material->ramp_colors.count > 0;
}

static inline bool material_erodes(const material_settings_t *material) {
    return material->erodes || material->has_erosion;
}

// The share of a sprite that is gone, at a share of its life.
static inline double material_erosion(const material_settings_t *material, double age) {
    if (material->has_erosion)
        return curve_number(material->erosion, age);
    return material->erodes ? age * age : 0;
}

static inline bool material_is_plain(const material_settings_t *material) {
    return !material_has_ramp(material) && !material_erodes(material) && material->churn == 0 &&
           !material->blend_cells && !material->lit;
}

// clang-format off
#define MATERIAL_FIELDS                                                                                      \
    {"ramp", IN_LOOK(material.ramp_name), CHOICE(ramp_names), GIVEN_LOOK(material.has_ramp_name),            \
     .doc = "Colours each texel by its heat, which is its brightness times its alpha."},          \
    {"ramp", IN_LOOK(material.ramp_colors), LIST(COLOR, 2, HEAT_STEPS),                                      \
     .doc = "A ramp of your own: evenly spaced colours, from cold to hot."},                                 \
    {"heat", IN_LOOK(material.heat), CURVE(NUMBER(0, HEAT_MAX_GAIN)), .fallback = "[[0, 1], [1, 0]]",             \
     .doc = "With a ramp, how hot the sprite is over its life. Below 1 its texels cool alike, so that the "  \
            "hottest glow longest; above 1 it multiplies their heat."},                           \
    {"erosion", IN_LOOK(material.erodes), BOOLEAN, .fallback = "false",                                      \
     .doc = "Burns the sprite away over its life, in holes and shreds."},                                    \
    {"erosion", IN_LOOK(material.erosion), CURVE(NUMBER(0, 1)), GIVEN_LOOK(material.has_erosion),            \
     .doc = "The share of it that is gone, over its life."},                                                 \
    {"erosion_edge", IN_LOOK(material.erosion_edge), NUMBER(0, 1), .fallback = "0.8",                        \
     .doc = "How soft the eroded edge is: 0 is burnt paper, and 1 mist."},                                   \
    {"churn", IN_LOOK(material.churn), NUMBER(0, 1000), .fallback = "0",                                     \
     .doc = "How many times the texture puff, flame, wisp or tongue rolls over in the sprite's life."},      \
    {"blend_cells", IN_LOOK(material.blend_cells), BOOLEAN, .fallback = "false",                             \
     .doc = "Fades each cell of an animation into the next."},                                               \
    {"lit", IN_LOOK(material.lit), BOOLEAN, .fallback = "false",                                             \
     .doc = "The sprite takes the sun, the sky and the lights, and the shadows of other lit sprites."},      \
    {"shadow", IN_LOOK(material.shadow), NUMBER(0, 100), .fallback = "1",                                    \
     .doc = "Multiplies the shadow that a lit sprite casts on other lit sprites."}

// IN(member) places a member of a scene_settings_t.
#define FILM_FIELDS                                                                                          \
    {"exposure", IN(film.exposure), NUMBER(0.125, 16), GIVEN(scene_settings_t, film.has_exposure),           \
     .doc = "Multiplies all light, and rolls what is hot off to white. Without it or bloom, red, green and " \
            "blue each clip."},                                                                              \
    {"bloom", IN(film.bloom), NUMBER(0, 8), .fallback = "0",                                                 \
     .doc = "How strongly hot light glows; 1 suits most fires. With it, exposure is 1 by default."},       \
    {"bloom_radius", IN(film.bloom_radius), NUMBER(0.001, 1), .fallback = "0.15",                             \
     .doc = "The reach of the glow, as a share of the frame's height."},                                     \
    {"bloom_threshold", IN(film.bloom_threshold), NUMBER(0, 8), .fallback = "0.75",                           \
     .doc = "The exposed light above which a pixel glows, where 1 is white."}
// clang-format on
