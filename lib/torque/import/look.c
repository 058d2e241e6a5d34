#include "torque/import/look.h"

#include "torque/engine/engine.h"
#include "torque/import/light.h"
#include "torque/import/node.h"
#include "torque/import/round.h"
#include "torque/import/sprite.h"

#include <stdlib.h>

enum { PARTICLE_WORK = 16384, MAX_GLOW_KEYS = 256, MAX_BRIGHTNESS = 4 };

range_t particle_life(datablock_t particle) {
    const double mean = datablock_integer(particle, "lifetimeMS");
    const double variance = fmin(datablock_integer(particle, "lifetimeVarianceMS"), mean - 1);
    const range_t life = engine_range((varied_t){mean / 1000, variance / 1000});
    return round_range(life.low, life.high);
}

// AFX's list ends at the first time that is not set; other engines have a default for each, and end at the
// first that is 1. Keys that the engine never reaches are left out.
static size_t read_times(datablock_t particle, double times[ENGINE_MAX_KEYS]) {
    const dialect_t *dialect = script_dialect(particle.script);
    size_t count = 1;
    times[0] = 0;
    for (uint32_t i = 1; i < (dialect->has_afx ? ENGINE_MAX_KEYS : DIALECT_STOCK_KEYS) && times[i - 1] < 1;
         i++) {
        const char *field = datablock_item(particle, "times", i);
        const bool set = *datablock_text(particle, field) != 0;
        if (!set && i > 1 && dialect->has_afx)
            break;
        const double unset = dialect->has_afx ? 1 : dialect->unset_times[i];
        times[i] = fmax(set ? round_number(datablock_number(particle, field), 6) : unset, times[i - 1]);
        count = times[i] > times[i - 1] ? i + 1 : count;
    }
    return count;
}

static bool same_color(color_t a, color_t b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

static void read_curves(importer_t *importer, datablock_t particle, look_settings_t *look) {
    double times[ENGINE_MAX_KEYS];
    const size_t count = read_times(particle, times);
    number_key_t *sizes = ARENA_NEW(importer->arena, number_key_t, count);
    color_key_t *colors = ARENA_NEW(importer->arena, color_key_t, count);
    look->size = (number_curve_t){sizes, 1};
    look->color = (color_curve_t){colors, 1};
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = (number_key_t){
            times[i],
            .value = round_number(datablock_number(particle, datablock_item(particle, "sizes", i)), 4)};
        colors[i] = (color_key_t){times[i],
                                  .value = datablock_color(particle, datablock_item(particle, "colors", i))};
        if (sizes[i].value != sizes[0].value)
            look->size.count = count;
        if (!same_color(colors[i].value, colors[0].value))
            look->color.count = count;
    }
}

static range_t read_spin(datablock_t particle) {
    const double speed = datablock_number(particle, "spinSpeed"),
                 bias = datablock_number(particle, "spinBias");
    const double low = datablock_number(particle, "spinRandomMin"),
                 high = datablock_number(particle, "spinRandomMax");
    return script_dialect(particle.script)->is_classic
               ? round_range(bias * (speed + low), bias * (speed + high))
               : round_range(bias * speed * low, bias * speed * high);
}

static void brighten(importer_t *importer, color_t gain, look_settings_t *look) {
    color_key_t *keys = ARENA_NEW(importer->arena, color_key_t, look->color.count);
    look->brightness = round_number(CLAMP(fmax(gain.r, fmax(gain.g, gain.b)), 1, MAX_BRIGHTNESS), 2);
    for (size_t i = 0; i < look->color.count; i++) {
        const color_t color = look->color.items[i].value;
        keys[i] = (color_key_t){look->color.items[i].at,
                                .value = {fmin(color.r * gain.r / look->brightness, 1),
                                          fmin(color.g * gain.g / look->brightness, 1),
                                          fmin(color.b * gain.b / look->brightness, 1), color.a}};
    }
    look->color.items = keys;
}

static void read_look(importer_t *importer, datablock_t particle, particle_use_t use,
                      particle_settings_t *settings) {
    look_settings_t *look = &settings->look;
    const double angle = sprite_read_particle(importer, particle, use, look);
    const double scale = datablock_number(particle, "sizeBias");
    read_curves(importer, particle, look);
    look->color = light_curve(importer, look->color, (light_use_t){use.blend, use.layers, use.two_pass});
    if (use.cover.texture.name)
        brighten(importer, use.cover.gain, look);
    look->scale = round_range(scale, scale);
    look->facing = use.flat ? FACING_GROUND : FACING_CAMERA;
    settings->align = use.oriented;
    if (use.oriented) {
        settings->align_angle = angle;
        settings->align_to =
            datablock_flag(use.emitter, "orientOnVelocity") ? ALIGN_TO_VELOCITY : ALIGN_TO_LAUNCH;
        return;
    }
    look->angle = round_range(angle, angle);
    look->spin = read_spin(particle);
    look->spin_either_way = datablock_flag(particle, "randomizeSpinDir");
}

static void read_particle(importer_t *importer, datablock_t particle, particle_use_t use,
                          particle_settings_t *settings) {
    read_look(importer, particle, use, settings);
    settings->life = particle_life(particle);
    settings->gravity = datablock_number(particle, "gravityCoefficient");
    settings->drag.low = settings->drag.high = datablock_number(particle, "dragCoefficient");
    settings->acceleration = datablock_number(particle, "constantAcceleration");
    settings->inherit = use.is_trail ? datablock_number(particle, "inheritedVelFactor") : 0;
    settings->attached =
        datablock_flag(particle, "constrainPos") || datablock_flag(use.emitter, "useEmitterTransform");
    // A script has no wind of its own, so a coefficient of 0 is not worth a key.
    const double wind = datablock_number(particle, "windCoefficient");
    if (wind != 0)
        settings->wind = wind;
}

// Returns the new type's settings, or NULL if `reference` has been made before.
static particle_settings_t *add_particle(importer_t *importer, reference_t *reference, const char *name) {
    if (reference->name)
        return NULL;
    script_spend(importer->script, PARTICLE_WORK);
    particle_settings_t settings;
    preset_defaults(importer->arena, &particle_type, 0, &settings);
    settings.origin.name = import_name(importer, "particle", name);
    *reference = (reference_t){settings.origin.name, (uint32_t)importer->particles.count};
    ARRAY_PUSH(importer->arena, &importer->particles, settings);
    return &importer->particles.items[reference->index];
}

// What the engine sets on the emitter, a preset sets on the particle, so one datablock may make several.
reference_t import_particle(importer_t *importer, datablock_t particle, particle_use_t use) {
    const bool inherits = use.is_trail && datablock_number(particle, "inheritedVelFactor") != 0;
    reference_t *reference = import_reference(
        importer, script_printf(importer->script, "particle %g %d %d %d %d %d %d %d %d %s\n%s",
                                use.blend == BLEND_ALPHA && !use.two_pass ? 1 : use.layers, use.two_pass,
                                use.blend, use.pooled, inherits, use.oriented, use.flat,
                                use.oriented && datablock_flag(use.emitter, "orientOnVelocity"),
                                datablock_flag(use.emitter, "useEmitterTransform"),
                                datablock_text(use.emitter, "textureName"), datablock_fingerprint(particle)));
    if (!script_spend(importer->script, 0))
        return *reference;
    particle_settings_t *settings =
        add_particle(importer, reference, particle.object ? particle.object->name : "");
    if (settings)
        settings->look.blend = use.blend;
    if (settings && particle.object)
        read_particle(importer, particle, use, settings);
    return *reference;
}

reference_t import_marker_particle(importer_t *importer) {
    static const color_key_t colors[] = {{0, .value = {1, 0.8, 0.4, 1}}, {1, .value = {1, 0.2, 0, 0}}};
    reference_t *reference = import_reference(importer, "marker");
    particle_settings_t *settings = add_particle(importer, reference, "marker");
    if (settings) {
        settings->look.texture = "glow";
        settings->look.blend = BLEND_ADD;
        settings->look.color = (color_curve_t){colors, COUNT_OF(colors)};
    }
    return *reference;
}

// The wrapper's visibilityKeys, "seconds:opacity ...", make a curve of the billboard's one colour.
static color_curve_t read_glow_color(importer_t *importer, const cue_t *cue) {
    const color_t color = datablock_color(cue->effect, "color");
    ARRAY_OF(color_key_t) keys = {0};
    char *end = NULL;
    for (const char *text = datablock_text(cue->wrapper, "visibilityKeys"); keys.count < MAX_GLOW_KEYS;
         text = end) {
        const double at =
            round_number((cue->clock_start + strtod(text, &end) - cue->start) / (cue->end - cue->start), 4);
        if (*end != ':')
            break;
        const double opacity = round_number(strtod(end + 1, &end), 4),
                     earliest = keys.count ? keys.items[keys.count - 1].at : 0;
        ARRAY_PUSH(importer->arena, &keys,
                   (color_key_t){CLAMP(at, earliest, 1),
                                 .value = {color.r, color.g, color.b, color.a * CLAMP(opacity, 0, 1)}});
    }
    script_spend(importer->script, 256 * keys.count);
    if (keys.count == 0)
        ARRAY_PUSH(importer->arena, &keys, (color_key_t){0, .value = color});
    return (color_curve_t){keys.items, keys.count};
}

color_curve_t import_glow_color(importer_t *importer, const cue_t *cue, blend_t blend) {
    return light_curve(importer, read_glow_color(importer, cue), (light_use_t){blend, .layers = 1});
}

void import_glow(importer_t *importer, const cue_t *cue, look_settings_t *look) {
    const datablock_t billboard = cue->effect;
    const double scale = cue->wrapper.object ? datablock_number(cue->wrapper, "scaleFactor") : 1;
    look->blend = (blend_t)datablock_choice(billboard, "blendStyle", engine_blend_styles, BLEND_ALPHA);
    const double angle = sprite_read_billboard(importer, billboard, look);
    const vec3_t sides = datablock_vector(billboard, "dimensions");
    number_key_t *size = ARENA_NEW(importer->arena, number_key_t, 1);

    size->value = round_number(fabs(sides.x) * scale, 4);

    look->angle = round_range(angle, angle);
    look->size = (number_curve_t){size, 1};
    look->color = import_glow_color(importer, cue, look->blend);
    look->aspect = sides.x != 0 ? round_number(CLAMP(fabs(sides.y / sides.x), 0.01, 100), 4) : 1;
    look->has_aspect |= look->aspect != 1;
}
