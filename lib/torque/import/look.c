#include "torque/import/look.h"

#include "torque/engine/engine.h"
#include "torque/import/node.h"
#include "torque/import/round.h"
#include "torque/import/texture.h"

#include <stdlib.h>
#include <string.h>

enum { PARTICLE_WORK = 16384, MAX_GLOW_KEYS = 256 };

range_t particle_life(datablock_t particle) {
    const double mean = datablock_integer(particle, "lifetimeMS");
    const double variance = fmin(datablock_integer(particle, "lifetimeVarianceMS"), mean - 1);
    const range_t life = engine_range((varied_t){mean / 1000, variance / 1000});
    return round_range(life.low, life.high);
}

// The list ends at the first time that is not set. Keys that the engine never reaches are left out.
static size_t read_times(datablock_t particle, double times[ENGINE_MAX_KEYS]) {
    size_t count = 1;
    times[0] = 0;
    for (uint32_t i = 1; i < ENGINE_MAX_KEYS; i++) {
        const char *field = datablock_item(particle, "times", i);
        const bool set = *datablock_text(particle, field) != 0;
        if (!set && i > 1)
            break;
        times[i] = fmax(set ? round_number(datablock_number(particle, field), 6) : 1, times[i - 1]);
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
            times[i], round_number(datablock_number(particle, datablock_item(particle, "sizes", i)), 4)};
        colors[i] = (color_key_t){times[i],
                                  .value = datablock_color(particle, datablock_item(particle, "colors", i))};
        if (sizes[i].value != sizes[0].value)
            look->size.count = count;
        if (!same_color(colors[i].value, colors[0].value))
            look->color.count = count;
    }
}

// Sets the region to the box around the corners, and returns the degrees by which their order turns it.
static double read_corners(datablock_t block, found_texture_t texture, look_settings_t *look) {
    vec3_t corners[] = {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}}; // counter-clockwise from the top left
    double box[] = {1, 1, 0, 0};
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        const char *field = datablock_item(block, "textureCoords", i);
        if (*datablock_text(block, field))
            corners[i] = datablock_vector(block, field);
        corners[i] = round_vector((vec3_t){CLAMP(corners[i].x, 0, 1), CLAMP(corners[i].y, 0, 1), 0}, 6);
        box[0] = MIN(box[0], corners[i].x);
        box[1] = MIN(box[1], corners[i].y);
        box[2] = MAX(box[2], corners[i].x);
        box[3] = MAX(box[3], corners[i].y);
    }
    if ((box[2] - box[0]) * texture.width >= 1 && (box[3] - box[1]) * texture.height >= 1)
        memcpy(look->region, box, sizeof box);
    // A preset cannot mirror a texture, so a mirrored one keeps only which edge is on top.
    const vec3_t top = vec3_sub(vec3_add(corners[0], corners[3]), vec3_add(corners[1], corners[2]));
    return 90 * round(degrees(atan2(top.x, 0 - top.y)) / 90);
}

// From a list such as "0-7 9 12-10".
static void read_frames(importer_t *importer, const char *text, uint32_t tiles, look_settings_t *look) {
    ARRAY_OF(uint32_t) cells = {0};
    bool in_order = true;
    for (char *end = NULL; *(text += strspn(text, " \t")); text = end + strcspn(end, " \t")) {
        const long first = strtol(text, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        const long from = CLAMP(first, 0, tiles - 1), to = CLAMP(last, 0, tiles - 1);
        for (long step = 0; step <= labs(to - from) && cells.count < LOOK_MAX_CELLS; step++) {
            const uint32_t cell = (uint32_t)(to > from ? from + step : from - step);
            in_order &= cell == cells.count;
            ARRAY_PUSH(importer->arena, &cells, cell);
        }
    }
    script_spend(importer->script, 128 * cells.count);
    look->cells.items = cells.items;
    look->cells.count = in_order && cells.count == tiles ? 0 : cells.count;
}

static void read_animation(importer_t *importer, datablock_t particle, found_texture_t texture,
                           look_settings_t *look) {
    const vec3_t tiling = datablock_vector(particle, "animTexTiling");
    const double columns = trunc(tiling.x), rows = trunc(tiling.y);
    const double width = (look->region[2] - look->region[0]) * texture.width;
    const double height = (look->region[3] - look->region[1]) * texture.height;
    if (columns < 1 || rows < 1 || columns > MIN(width, LOOK_MAX_ATLAS_SIDE) ||
        rows > MIN(height, LOOK_MAX_ATLAS_SIDE) || columns * rows > ENGINE_MAX_TILES) {
        script_warn(importer->script, datablock_place(particle, "animTexTiling"),
                    "the texture cannot be cut into %g by %g tiles, so it is not animated", columns, rows);
        return;
    }
    look->atlas[0] = (uint32_t)columns;
    look->atlas[1] = (uint32_t)rows;
    look->animation = ANIMATION_LOOP;
    look->frame_rate = datablock_integer(particle, "framesPerSec");
    read_frames(importer, datablock_text(particle, "animTexFrames"), look->atlas[0] * look->atlas[1], look);
}

// Takes the first of the fields that is set.
static found_texture_t read_texture(importer_t *importer, datablock_t block, blend_t blend) {
    static const char *const fields[] = {"textureAsset", "textureName", "texture", "animTexName"};
    size_t i = 0;
    while (i + 1 < COUNT_OF(fields) && !*datablock_text(block, fields[i]))
        i++;
    return texture_find(importer, block, fields[i], blend);
}

static void read_look(importer_t *importer, datablock_t particle, particle_use_t use,
                      particle_settings_t *settings) {
    look_settings_t *look = &settings->look;
    const found_texture_t texture = *datablock_text(use.emitter, "textureName")
                                        ? texture_find(importer, use.emitter, "textureName", use.blend)
                                        : read_texture(importer, particle, use.blend);
    look->texture = texture.name;
    // A pool draws its quads rotated by 90 degrees.
    const double angle = remainder(read_corners(particle, texture, look) + (use.pooled ? 90 : 0), 360);
    if (texture.width > 0 && datablock_flag(particle, "animateTexture"))
        read_animation(importer, particle, texture, look);
    read_curves(importer, particle, look);
    const double scale = datablock_number(particle, "sizeBias");
    look->scale = round_range(scale, scale);
    settings->align = datablock_flag(use.emitter, "orientParticles");
    if (settings->align)
        return;
    const double spin = datablock_number(particle, "spinSpeed") * datablock_number(particle, "spinBias");
    if (texture.width > 0)
        look->angle = round_range(angle, angle);
    look->spin = round_range(spin * datablock_number(particle, "spinRandomMin"),
                             spin * datablock_number(particle, "spinRandomMax"));
    look->spin_either_way = datablock_flag(particle, "randomizeSpinDir");
}

static void read_particle(importer_t *importer, datablock_t particle, particle_use_t use,
                          particle_settings_t *settings) {
    read_look(importer, particle, use, settings);
    settings->life = particle_life(particle);
    settings->gravity = datablock_number(particle, "gravityCoefficient");
    settings->drag = datablock_number(particle, "dragCoefficient");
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
        importer, script_printf(importer->script, "particle %d %d %d %d %d %s\n%s", use.blend, use.pooled,
                                inherits, datablock_flag(use.emitter, "orientParticles"),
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

void import_glow(importer_t *importer, const cue_t *cue, look_settings_t *look) {
    const datablock_t billboard = cue->effect;
    const double scale = cue->wrapper.object ? datablock_number(cue->wrapper, "scaleFactor") : 1;
    look->blend = (blend_t)datablock_choice(billboard, "blendStyle", engine_blend_styles, BLEND_ALPHA);
    const found_texture_t texture = read_texture(importer, billboard, look->blend);
    const double angle = read_corners(billboard, texture, look);
    const vec3_t sides = datablock_vector(billboard, "dimensions");
    number_key_t *size = ARENA_NEW(importer->arena, number_key_t, 1);

    size->value = round_number(fabs(sides.x) * scale, 4);

    look->texture = texture.name;
    look->angle = round_range(angle, angle);
    look->size = (number_curve_t){size, 1};
    look->color = read_glow_color(importer, cue);
    look->aspect = sides.x != 0 ? round_number(CLAMP(fabs(sides.y / sides.x), 0.01, 100), 4) : 1;
    look->has_aspect = look->aspect != 1;
}
