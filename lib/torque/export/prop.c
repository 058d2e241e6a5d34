// Glows and debris.
#include "torque/engine/engine.h"
#include "torque/export/exporter.h"

enum { GLOW_SAMPLES = 16, DEBRIS_MAX_SECONDS = 1000, DEBRIS_MAX_SPIN = 10000 };

// A mesh that every project made from the engine's template has.
#define STAND_IN_ROCK "Core_GameObjects:octahedron"

static double strength(const look_settings_t *look, double at) {
    const color_t color = curve_color(look->color, at);
    return color.a * (look->blend == BLEND_ADD ? fmax(color.r, fmax(color.g, color.b)) : 1);
}

// A billboard has one colour, but its wrapper can dim it over time. Returns when the glow is strongest.
static double add_visibility(const look_settings_t *look, double life, block_t *wrapper) {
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

static void note_glow_caveats(exporter_t *exporter, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const look_settings_t *look = &effect->glow;
    const origin_t *origin = &effect->origin;
    export_caveat(exporter, effect->pool.name != NULL, origin, "pool",
                  "a glow is a billboard in Torque3D, which is sorted by itself and not within a pool");
    export_caveat(exporter, look->size.count > 1, origin, "size", "a billboard in Torque3D has one size");
    export_caveat(exporter, look->color.count > 1, origin, "color",
                  "a billboard in Torque3D has one color, of which only the opacity can follow a curve");
    export_caveat(exporter, look->brightness > 1, origin, "brightness",
                  "Torque3D's colours end at white, so the brightest are clipped");
    export_caveat(exporter, effect->flicker > 0, origin, "flicker",
                  "a billboard in Torque3D does not flicker");
    export_caveat(exporter, look->animation != ANIMATION_NONE, origin, "animation",
                  "a billboard in Torque3D keeps one cell");
    export_caveat(exporter, look->angle.low != 0 || look->angle.high != 0, origin, "angle",
                  "a billboard in Torque3D stays upright");
    export_caveat(exporter, look->spin.low != 0 || look->spin.high != 0, origin, "spin",
                  "a billboard in Torque3D stays upright");
    export_caveat(exporter, instance->fades && blend_ignores_alpha(look->blend), origin, "blend",
                  "Torque3D fades only a billboard's alpha, which does not dim this blend");
}

status_t export_glow(exporter_t *exporter, const instance_t *instance, const char *stem, block_t *wrapper) {
    const look_t *look = &instance->effect->look;
    const look_settings_t *settings = look->settings;
    sheet_t *sheet;
    TRY(export_sheet(exporter, (look_list_t){.items = &look, .count = 1},
                     instance->effect->settings->origin.place, &sheet));
    note_glow_caveats(exporter, instance);

    const double at = add_visibility(settings, instance->end - instance->start, wrapper);
    const double size =
        curve_number(settings->size, at) * draw_range(instance->key, DRAW_SCALE, settings->scale);
    const double gain = settings->brightness * (1 - instance->effect->settings->flicker / 2);
    const color_t color = curve_color(settings->color, at);
    block_t block = writer_begin(&exporter->writer, "afxBillboardData");
    block_code(&block, "texture", sheet_file(exporter, sheet));
    sheet_add_corners(&block, sheet, sheet_patch(exporter, sheet, look), (int32_t)look_cell(settings, 0),
                      false);
    block_numbers(&block, "dimensions", (double[]){size, size * settings->aspect}, 2);
    block_numbers(
        &block, "color",
        (double[]){fmin(color.r * gain, 1), fmin(color.g * gain, 1), fmin(color.b * gain, 1), color.a}, 4);
    block_text(&block, "blendStyle", engine_blend_styles[settings->blend]);
    block_code(wrapper, "effect", writer_end(&exporter->writer, &block, stem, "Glow"));
    return STATUS_OK;
}

static const char *write_debris(exporter_t *exporter, const effect_settings_t *effect, range_t life,
                                const char *stem) {
    const debris_settings_t *debris = &effect->debris;
    export_caveat(exporter, debris->radius.high > 0, &effect->origin, NULL,
                  "debris in Torque3D is a mesh; set shapeAsset to a rock of your own, in place of the stock "
                  "octahedron");
    export_caveat(exporter, life.high > DEBRIS_MAX_SECONDS, &effect->origin, "life",
                  "debris in Torque3D lasts at most 1000 s");
    export_caveat(exporter, effect->fade_in > 0, &effect->origin, "fade_in",
                  "debris in Torque3D does not fade in");
    export_caveat(exporter, effect->fade_out > 0 && effect->fade_out != 1, &effect->origin, "fade_out",
                  "debris in Torque3D fades over its last second");
    export_caveat(exporter, fmax(-debris->spin.low, debris->spin.high) > DEBRIS_MAX_SPIN, &effect->origin,
                  "spin", "debris in Torque3D spins at most 10000 degrees a second");

    block_t block = writer_begin(&exporter->writer, "DebrisData");
    if (debris->radius.high > 0)
        block_text(&block, "shapeAsset", STAND_IN_ROCK);
    block_number(&block, "baseRadius", engine_varied(debris->radius).mean);
    const varied_t speed = engine_varied(debris->speed);
    block_number(&block, "velocity", fmax(speed.mean, 0.001)); // 0 would mean 1 m/s
    block_optional(&block, "velocityVariance", speed.variance);
    const varied_t lifetime = engine_debris_lifetime(
        (range_t){fmin(life.low, DEBRIS_MAX_SECONDS), fmin(life.high, DEBRIS_MAX_SECONDS)});
    block_number(&block, "lifetime", lifetime.mean);
    block_optional(&block, "lifetimeVariance", lifetime.variance);
    block_code(&block, "fade", effect->fade_out > 0 || debris_fades_by_default(effect) ? "true" : "false");
    block_optional(&block, "minSpinSpeed", CLAMP(debris->spin.low, -DEBRIS_MAX_SPIN, DEBRIS_MAX_SPIN));
    block_optional(&block, "maxSpinSpeed", CLAMP(debris->spin.high, -DEBRIS_MAX_SPIN, DEBRIS_MAX_SPIN));
    block_number(&block, "gravModifier", debris->gravity);
    block_number(&block, "elasticity", debris->elasticity);
    block_number(&block, "friction", debris->friction);
    // The engine counts the hit that stops it as a bounce.
    const varied_t hits = engine_varied((range_t){debris->bounces.low + 1, debris->bounces.high + 1});
    block_number(&block, "numBounces", floor(hits.mean));
    block_optional(&block, "bounceVariance", floor(hits.variance));
    block_code(&block, "staticOnMaxBounce", "true");
    return writer_end(&exporter->writer, &block, stem, "Debris");
}

void export_debris(exporter_t *exporter, const instance_t *instance, const char *stem, double heading,
                   block_t *wrapper, name_list_t *modifiers) {
    const effect_settings_t *effect = instance->effect->settings;
    // What it carries is timed by the life that was drawn, so the engine must not draw another.
    const double drawn = instance->end - instance->start;
    const range_t life =
        effect->has_life && effect->effects.count == 0 ? effect->life : (range_t){drawn, drawn};
    block_code(wrapper, "effect", write_debris(exporter, effect, life, stem));

    const debris_settings_t *debris = &effect->debris;
    block_t aim = writer_begin(&exporter->writer, "afxXM_RandomRotData");
    block_text(&aim, "axis", "0 0 1");
    block_number(&aim, "thetaMin", 90 - debris->elevation.high);
    block_number(&aim, "thetaMax", 90 - debris->elevation.low);
    block_number(&aim, "phiMin", heading + debris->heading.low - ENGINE_HEADING_OF_PHI_0);
    block_number(&aim, "phiMax", heading + debris->heading.high - ENGINE_HEADING_OF_PHI_0);
    ARRAY_PUSH(exporter->arena, modifiers, writer_end(&exporter->writer, &aim, stem, "Aim_XM"));
}
