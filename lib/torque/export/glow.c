#include "torque/export/glow.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"
#include "torque/export/sheet.h"

enum { GLOW_SAMPLES = 16 };

static double strength(const look_settings_t *look, double at) {
    const color_t color = curve_color(look->color, at);
    return color.a * (look->blend == BLEND_ADD ? fmax(color.r, fmax(color.g, color.b)) : 1);
}

// A billboard has one colour, but its wrapper can dim it over time. Returns when the glow is strongest.
static double add_visibility(const look_settings_t *look, double life, block_builder_t *wrapper) {
    double peak_at = 0;
    for (size_t i = 0; i < look->color.count; i++)
        if (strength(look, look->color.items[i].at) > strength(look, peak_at))
            peak_at = look->color.items[i].at;
    if (look->color.count == 1 || strength(look, peak_at) == 0)
        return 0.5;
    buffer_t keys = {.arena = wrapper->fields.arena};
    for (int i = 0; i <= GLOW_SAMPLES; i++) {
        const double at = (double)i / GLOW_SAMPLES;
        buffer_puts(&keys, i > 0 ? " " : "");
        buffer_number(&keys, at * life, 4);
        buffer_byte(&keys, ':');
        buffer_number(&keys, strength(look, at) / strength(look, peak_at), 2);
    }
    block_text(wrapper, "visibilityKeys", buffer_text(&keys));
    return peak_at;
}

static void note_limitations(exporter_t *exporter, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const look_settings_t *look = &effect->glow;
    const origin_t *origin = &effect->origin;
    limitation_note(exporter, effect->pool.name != NULL, origin, "pool",
                    "a glow is a billboard in Torque3D, which is sorted by itself and not within a pool");
    limitation_note(exporter, look->size.count > 1, origin, "size", "a billboard in Torque3D has one size");
    limitation_note(exporter, look->color.count > 1, origin, "color",
                    "a billboard in Torque3D has one color, of which only the opacity can follow a curve");
    limitation_note(exporter, look->brightness > 1, origin, "brightness",
                    "Torque3D's colours end at white, so the brightest are clipped");
    limitation_note(exporter, effect->flicker > 0, origin, "flicker",
                    "a billboard in Torque3D does not flicker");
    limitation_note(exporter, look->animation != ANIMATION_NONE, origin, "animation",
                    "a billboard in Torque3D keeps one cell");
    limitation_note(exporter, look->angle.low != 0 || look->angle.high != 0, origin, "angle",
                    "a billboard in Torque3D stays upright");
    limitation_note(exporter, look->spin.low != 0 || look->spin.high != 0, origin, "spin",
                    "a billboard in Torque3D stays upright");
    limitation_note(exporter, instance->fades && blend_ignores_alpha(look->blend), origin, "blend",
                    "Torque3D fades only a billboard's alpha, which does not dim this blend");
}

status_t export_glow(exporter_t *exporter, const instance_t *instance, const char *stem,
                     block_builder_t *wrapper) {
    const look_t *look = &instance->effect->look;
    const look_settings_t *settings = look->settings;
    texture_sheet_t *sheet;
    TRY(export_sheet(exporter, (look_list_t){.items = &look, .count = 1},
                     instance->effect->settings->origin.place, &sheet));
    note_limitations(exporter, instance);

    const double at = add_visibility(settings, instance->end - instance->start, wrapper);
    const double size =
        curve_number(settings->size, at) * draw_range(instance->key, DRAW_SCALE, settings->scale);
    const double gain = settings->brightness * (1 - instance->effect->settings->flicker / 2);
    const color_t color = curve_color(settings->color, at);
    block_builder_t block = writer_begin(&exporter->writer, "afxBillboardData");
    block_code(&block, "texture", sheet_file(exporter, sheet));
    sheet_add_corners(&block, sheet, sheet_grid(exporter, sheet, look), (int32_t)look_cell(settings, 0),
                      false);
    block_numbers(&block, "dimensions", (double[]){size, size * settings->aspect}, 2);
    block_numbers(
        &block, "color",
        (double[]){fmin(color.r * gain, 1), fmin(color.g * gain, 1), fmin(color.b * gain, 1), color.a}, 4);
    block_text(&block, "blendStyle", engine_blend_styles[settings->blend]);
    block_code(wrapper, "effect", writer_end(&exporter->writer, &block, stem, "Glow"));
    return STATUS_OK;
}
