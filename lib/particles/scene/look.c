#include "particles/scene/look.h"

#include "particles/scene/curve.h"
#include "particles/texture/rolling.h"

#include <string.h>

// A cell whose sides differ by less than this share passes for square.
#define NEARLY_SQUARE 0.02

// Of a cell, in texels, across (axis 0) or down (axis 1). Cutting rounds it differently from cell to cell.
static double cell_side(const look_t *look, uint32_t axis) {
    const look_settings_t *settings = look->settings;
    const image_t *image = &look->texture->variants[0];
    return (axis == 0 ? image->width : image->height) *
           (settings->region[axis + 2] - settings->region[axis]) / settings->atlas[axis];
}

static void fold_size_into_scale(arena_t *arena, look_settings_t *settings) {
    const range_t size = settings->size_range;
    number_key_t *largest = ARENA_NEW(arena, number_key_t, 1);
    largest->value = size.high;
    settings->size = (number_curve_t){largest, 1};
    settings->scale.low *= size.high > 0 ? size.low / size.high : 1;
}

void look_resolve(arena_t *arena, look_t *look, place_t place, diag_t *diag) {
    look_settings_t *settings = ARENA_NEW(arena, look_settings_t, 1);
    *settings = *look->settings;
    look->settings = settings;
    // Only a ribbon has no aspect. Its texture is meant to be stretched.
    if (settings->aspect == 0 && !settings->has_aspect_source) {
        settings->aspect = 1;
        settings->has_aspect = true;
    }
    if (settings->has_size_range)
        fold_size_into_scale(arena, settings);
    // The colour of lit fire is that of its smoke, and its brightness that of its ramp.
    if (settings->material.lit && material_has_ramp(&settings->material)) {
        settings->material.glow = settings->brightness;
        settings->brightness = 1;
    }
    // The other blends fade out by turning black.
    if (!blend_ignores_alpha(settings->blend))
        settings->color = curve_resolve_transparent(arena, settings->color);
    const double width = cell_side(look, 0), height = cell_side(look, 1);
    if (settings->has_aspect_source)
        settings->aspect = height / width;
    else if (!settings->has_aspect && fabs(height / width - 1) > NEARLY_SQUARE)
        diag_note(diag, place_key(arena, place, "texture"),
                  "%s\"%s\" is %.4gx%.4g, and is drawn square; \"aspect\": \"texture\" keeps its shape, and "
                  "\"aspect\": 1 keeps it square",
                  width == look->texture->variants[0].width && height == look->texture->variants[0].height
                      ? ""
                      : "a cell of ",
                  settings->texture, width, height);
}

static double whole_cycles(double cycles) {
    return cycles > 0 ? MAX(round(cycles), 1) : 0;
}

void look_fit_loop(arena_t *arena, look_t *look, double duration) {
    look_settings_t fitted = *look->settings;
    const double steps = look_steps(&fitted, look->cell_count);
    if (fitted.animation == ANIMATION_LOOP)
        fitted.frame_rate = whole_cycles(fitted.frame_rate * duration / steps) * steps / duration;
    fitted.material.churn = whole_cycles(fitted.material.churn * ROLLING_LOOPS) / ROLLING_LOOPS;
    if (fitted.frame_rate != look->settings->frame_rate ||
        fitted.material.churn != look->settings->material.churn)
        look->settings = memcpy(ARENA_NEW(arena, look_settings_t, 1), &fitted, sizeof fitted);
}

color_t look_tint(const look_settings_t *look, double share) {
    const size_t last = look->tint.count - 1, index = (size_t)(share * (double)last);
    const color_key_t keys[] = {{.at = 0, .value = look->tint.items[index]},
                                {.at = 1, .value = look->tint.items[MIN(index + 1, last)]}};
    const color_t tint = curve_color((color_curve_t){keys, 2}, share * (double)last - (double)index);
    return color_faded((color_t){tint.r, tint.g, tint.b, 1}, look->blend, tint.a);
}

color_t look_mean_color(const look_settings_t *look, double at) {
    const color_t color = color_faded(curve_color(look->color, at), look->blend,
                                      look->alpha.count > 0 ? curve_number(look->alpha, at) : 1);
    if (look->tint.count == 0)
        return color;
    const size_t spans = MAX(look->tint.count - 1, 1);
    color_t mean = {0};
    for (size_t i = 0; i < spans; i++) {
        const double share = 1 / (double)spans;
        const color_t tint = look_tint(look, ((double)i + 0.5) * share);
        mean = (color_t){mean.r + tint.r * share, mean.g + tint.g * share, mean.b + tint.b * share,
                         mean.a + tint.a * share};
    }
    return (color_t){color.r * mean.r, color.g * mean.g, color.b * mean.b, color.a * mean.a};
}
