#include "torque/import/effect.h"

#include "torque/engine/engine.h"
#include "torque/import/cue.h"
#include "torque/import/debris.h"
#include "torque/import/light.h"
#include "torque/import/look.h"
#include "torque/import/mooring.h"
#include "torque/import/motion.h"
#include "torque/import/node.h"
#include "torque/import/round.h"
#include "torque/import/track.h"
#include "torque/import/zodiac.h"

#define SHORTEST_LIFE 1e-4 // seconds
enum { MAX_PARTICLE_NAMES = 256, MARKERS_A_SECOND = 120 };

double cue_particle_life(const cue_t *cue) {
    if (!cue->is_marker && !class_is_emitter(datablock_kind(cue->effect)))
        return 0;
    const datablock_list_t particles = datablock_links(cue->effect, "particles", CLASS_PARTICLE);
    double longest = particles.count ? 0 : 1;
    for (size_t i = 0; i < particles.count; i++)
        longest = fmax(longest, particle_life(particles.items[i]).high);
    return longest;
}

static void read_cone(datablock_t block, emitter_settings_t *emitter) {
    range_t spread = {0, 0};
    if (datablock_kind(block) == CLASS_EMITTER) {
        spread =
            round_range(2 * datablock_number(block, "thetaMin"), 2 * datablock_number(block, "thetaMax"));
        emitter->distribution = DISTRIBUTION_ANGLE;
        emitter->offset.high =
            round_number(emitter->offset.low + datablock_number(block, "ejectionOffsetVariance"), 4);
        if (spread.high > 0 && datablock_number(block, "phiVariance") < 360)
            script_warn(block.script, datablock_place(block, "phiVariance"),
                        "a preset's cone goes all the way round, so phiVariance is left out");
    } else {
        spread = round_range(fmin(datablock_number(block, "spreadMin"), ENGINE_MAX_SPREAD),
                             fmin(datablock_number(block, "spreadMax"), ENGINE_MAX_SPREAD));
        emitter->distribution = DISTRIBUTION_TANGENT;
    }
    emitter->spread = spread;
    emitter->has_spread = true;
}

static void read_shape(datablock_t block, emitter_settings_t *emitter) {
    static const char *const origins[] = {"origin", "point", "vector", "tangent", NULL};
    static const aim_t aims[] = {AIM_OUTWARD, AIM_OUTWARD, AIM_DIRECTION, AIM_TANGENT};
    const class_kind_t kind = datablock_kind(block);
    const double sign = kind != CLASS_VECTOR_EMITTER && datablock_flag(block, "ejectionInvert") ? -1 : 1;
    const range_t speed = engine_range(
        (varied_t){datablock_number(block, "ejectionVelocity"), datablock_number(block, "velocityVariance")});
    const double offset = datablock_number(block, "ejectionOffset");
    emitter->speed = round_range(sign * speed.low, sign * speed.high);
    emitter->offset = round_range(offset, offset);
    if (kind == CLASS_DISC_EMITTER) {
        emitter->shape = EMITTER_DISC;
        emitter->radius =
            round_range(datablock_number(block, "radiusMin"), datablock_number(block, "radiusMax"));
        emitter->distribution = DISTRIBUTION_ANGLE;
    } else if (kind == CLASS_PATH_EMITTER) {
        emitter->shape = EMITTER_PATH;
        emitter->aim = aims[datablock_choice(block, "pathOrigin", origins, 0)];
    } else if (kind == CLASS_VECTOR_EMITTER) {
        emitter->shape = EMITTER_VECTOR;
    } else {
        read_cone(block, emitter);
    }
}

static void set_rate(const importer_t *importer, emitter_settings_t *emitter, double rate) {
    number_key_t *key = ARENA_NEW(importer->arena, number_key_t, 1);
    key->value = rate;
    emitter->rate = (number_curve_t){key, 1};
    emitter->has_rate = true;
}

// An explosion scatters its particles through a box above it, each heading outward.
static void make_burst(datablock_t explosion, emitter_settings_t *emitter) {
    const double radius = datablock_number(explosion, "particleRadius");
    emitter->shape = EMITTER_CONE;
    emitter->aim = AIM_DIRECTION;
    emitter->distribution = DISTRIBUTION_EVEN;
    emitter->spread = (range_t){0, 180};
    emitter->offset = round_range(emitter->offset.low + 0.5 * radius, emitter->offset.high + 1.4 * radius);
    emitter->burst.low = emitter->burst.high = (int32_t)datablock_integer(explosion, "particleDensity");
    emitter->has_burst = emitter->has_spread = true;
    emitter->has_rate = false;
}

// A wrapper's fade does nothing to an emitter that has none of these flags.
static void read_fades(importer_t *importer, const cue_t *cue, effect_settings_t *effect) {
    fades_t *fades = ARENA_NEW(importer->arena, fades_t, COUNT_OF(engine_fade_fields));
    size_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(engine_fade_fields); i++)
        if (datablock_flag(cue->effect, engine_fade_fields[i]))
            fades[count++] = (fades_t)i;
    if (count > 0 && *datablock_text(cue->wrapper, "visibilityKeys"))
        script_warn(importer->script, datablock_place(cue->wrapper, "visibilityKeys"),
                    "a preset's emitter only fades in and out, so visibilityKeys is left out");
    if (count == 0 || cue->fade_in + cue->fade_out == 0)
        return;
    effect->emitter.fades.items = fades;
    effect->emitter.fades.count = count;
    effect->fade_in = round_number(cue->fade_in, 4);
    effect->fade_out = round_number(cue->fade_out, 4);
    effect->has_fade_out = effect->fade_out > 0;
}

static bounds_t bounds_around(bounds_t a, bounds_t b) {
    return (bounds_t){{MIN(a.low.x, b.low.x), MIN(a.low.y, b.low.y), MIN(a.low.z, b.low.z)},
                      {MAX(a.high.x, b.high.x), MAX(a.high.y, b.high.y), MAX(a.high.z, b.high.z)}};
}

// The box is relative to where the emitter starts.
static bool read_bounds(importer_t *importer, const cue_t *cue, bounds_t *bounds) {
    const number_list_t box = datablock_numbers(cue->wrapper, "forcedBBox");
    if (box.count < 6)
        return false;
    const vec3_t start = cue_transform(importer, cue, cue->start, SIZE_MAX).position;
    const vec3_t a = round_vector(vec3_add(start, (vec3_t){box.items[0], box.items[1], box.items[2]}), 3);
    const vec3_t b = round_vector(vec3_add(start, (vec3_t){box.items[3], box.items[4], box.items[5]}), 3);
    *bounds = bounds_around((bounds_t){a, a}, (bounds_t){b, b});
    return true;
}

static reference_t pool_for(importer_t *importer, datablock_t block, int32_t index, blend_t blend) {
    static const char *const types[] = {"normal", "two-pass", NULL};
    reference_t *reference =
        import_reference(importer, script_printf(importer->script, "pool %u %d", block.object->id, index));
    if (!reference->name) {
        pool_settings_t pool;
        preset_defaults(importer->arena, &pool_type, 0, &pool);
        pool.origin.name = import_name(importer, "pool", block.object->name);
        if (datablock_choice(block, "poolType", types, 0) == 1) {
            blend = BLEND_ALPHA; // a preset gives the base pass only to this blend mode
            pool.mode = POOL_TWO_PASS;
            pool.base = light_shown(importer, datablock_color(block, "baseColor"));
            pool.weight = datablock_number(block, "blendWeight");
        }
        *reference = (reference_t){pool.origin.name, (uint32_t)importer->pools.count};
        ARRAY_PUSH(importer->arena, &importer->pools, pool);
        ARRAY_PUSH(importer->arena, &importer->pool_blends, blend);
    }
    return *reference;
}

// Reads the emitter's pool, bounds and priority. Returns the blend mode to use, which in a pool is that of
// its first emitter. The engine pools only emitters that have a wrapper.
static blend_t read_order(importer_t *importer, const cue_t *cue, blend_t blend, effect_settings_t *effect) {
    emitter_settings_t *emitter = &effect->emitter;
    const datablock_t block = cue->effect, data = datablock_link(block, "poolData", CLASS_POOL, CLASS_POOL);
    const uint32_t priority = engine_priority(datablock_integer(cue->wrapper, "sortPriority"));
    bounds_t bounds = {0};
    const bool bounded = read_bounds(importer, cue, &bounds);
    if (!data.object || !cue->wrapper.object) {
        emitter->bounds = bounds;
        emitter->priority = priority;
        emitter->has_bounds = emitter->has_priority = bounded;
        return blend;
    }
    effect->pool = pool_for(importer, data, datablock_integer(block, "poolIndex"), blend);
    pool_settings_t *pool = &importer->pools.items[effect->pool.index];
    if (bounded)
        pool->bounds = pool->has_bounds ? bounds_around(pool->bounds, bounds) : bounds;
    pool->has_bounds |= bounded;
    pool->priority = MAX(pool->priority, priority);
    if (pool->mode == POOL_TWO_PASS) {
        emitter->depth_fade = datablock_flag(block, "poolDepthFade");
        emitter->radial_fade = datablock_flag(block, "poolRadialFade");
    }
    return importer->pool_blends.items[effect->pool.index];
}

static blend_t usual_blend(datablock_t particle) {
    return datablock_flag(particle, "useInvAlpha") ? BLEND_ALPHA : BLEND_ADD;
}

static cover_t read_cover(importer_t *importer, datablock_t emitter, datablock_t particle,
                          pool_settings_t *pool) {
    const cover_t cover = sprite_cover(importer, particle);
    const color_t base = light_shown(
        importer, datablock_color(datablock_link(emitter, "poolData", CLASS_POOL, CLASS_POOL), "baseColor"));
    if (cover.texture.name)
        pool->base = (color_t){base.r * cover.base.r, base.g * cover.base.g, base.b * cover.base.b, base.a};
    return cover;
}

static bool lies_flat(importer_t *importer, datablock_t emitter) {
    if (!datablock_flag(emitter, "alignParticles"))
        return false;
    if (vec3_unit(datablock_vector(emitter, "alignDirection")).z > 0.99)
        return true;
    script_warn(importer->script, datablock_place(emitter, "alignParticles"),
                "alignParticles is left out, unless alignDirection is straight up");
    return false;
}

static void read_particles(importer_t *importer, const cue_t *cue, effect_settings_t *effect) {
    const datablock_t block = cue->effect;
    datablock_list_t particles = datablock_links(block, "particles", CLASS_PARTICLE);
    if (particles.count == 0) {
        script_warn(importer->script, datablock_place(block, "particles"),
                    "\"%.60s\" has no particles, so plain ones stand in", block.object->name);
        ARRAY_PUSH(importer->arena, &particles, (datablock_t){.script = importer->script});
    }
    const blend_t own =
        (blend_t)datablock_choice(block, "blendStyle", engine_blend_styles, usual_blend(particles.items[0]));
    const blend_t blend = read_order(importer, cue, own, effect);
    pool_settings_t *pool = effect->pool.name ? &importer->pools.items[effect->pool.index] : NULL;
    particle_use_t use = {block, .blend = blend, .pooled = pool != NULL, .is_trail = cue->is_trail};
    use.layers = light_layers(importer, cue, &effect->emitter, particles.items[0]);
    use.two_pass = pool && pool->mode == POOL_TWO_PASS;
    if (use.two_pass)
        use.cover = read_cover(importer, block, particles.items[0], pool);
    use.oriented = datablock_flag(block, "orientParticles") && !use.two_pass;
    use.flat = !use.oriented && !use.pooled && lies_flat(importer, block);
    const dialect_t *dialect = script_dialect(importer->script);
    const bool blends_each =
        dialect->is_classic && !dialect->has_afx && !*datablock_text(block, "blendStyle");
    const size_t count = MIN(particles.count, MAX_PARTICLE_NAMES);
    reference_t *references = ARENA_NEW(importer->arena, reference_t, count);
    for (size_t i = 0; i < count; i++) {
        use.blend = blends_each ? usual_blend(particles.items[i]) : blend;
        references[i] = import_particle(importer, particles.items[i], use);
    }
    effect->emitter.particles.items = references;
    effect->emitter.particles.count = count;
}

// Each path gets the whole rate, so each is an emitter.
static void add_path_emitters(importer_t *importer, node_t *model, mount_t mount) {
    bool any = false;
    const datablock_list_t paths = datablock_links(model->cue->effect, "paths", CLASS_PATH);
    track_t track;
    for (size_t i = 0; i < paths.count && script_spend(importer->script, 4 * sizeof *model); i++) {
        if (!track_read(importer, paths.items[i], (track_use_t){.scale = 1, .span = 1}, &track))
            continue;
        path_settings_t path = track_rotated(importer, &track, mount.transform.rotation);
        path.duration = 1;
        path.has_duration = true;
        path.times.count = 0;
        path.time_offset = 0;
        path.loop = LOOP_CONSTANT;
        node_t *node = ARENA_NEW(importer->arena, node_t, 1);
        *node = *model;
        node->settings.path = import_path(importer, path.origin.name, path);
        node_adopt(importer, mount.parent, node);
        any = true;
    }
    if (any || !importer->allow_pathless)
        return;
    script_warn(importer->script, datablock_place(model->cue->effect, "paths"),
                "\"%.60s\" has no path to follow, so it emits from one point",
                model->cue->effect.object->name);
    model->settings.emitter.shape = EMITTER_VECTOR;
    model->settings.emitter.aim = AIM_DIRECTION;
    node_adopt(importer, mount.parent, model);
}

// The first birth comes one period after the start. Returns whether the emitter lasts that long.
static bool wait_for_first_birth(importer_t *importer, node_t *node) {
    const datablock_t block = node->cue->effect;
    const double period = emitter_period(block);
    node->start += period;
    node->settings.fade_in = round_number(fmax(node->settings.fade_in - period, 0), 4);
    node->settings.fade_out = round_number(fmin(node->settings.fade_out, node->end - node->start), 4);
    if (node->end - node->start > SHORTEST_LIFE)
        return true;
    script_warn(importer->script, datablock_place(block, "ejectionPeriodMS"),
                "\"%.60s\" shows nothing, as in the engine: it ends before its first period does",
                block.object->name);
    return false;
}

static void convert_emitter(importer_t *importer, const cue_t *cue) {
    const datablock_t block = cue->effect;
    node_t *node = node_create(importer, EFFECT_EMITTER, cue);
    emitter_settings_t *emitter = &node->settings.emitter;
    datablock_warn_of_unsupported(block);
    set_rate(importer, emitter, round_number(1 / emitter_period(block), 4));
    read_shape(block, emitter);
    if (cue->explosion.object)
        make_burst(cue->explosion, emitter);
    read_fades(importer, cue, &node->settings);
    if (emitter->has_rate && !wait_for_first_birth(importer, node))
        return;
    read_particles(importer, cue, &node->settings);

    const bool stock = datablock_kind(block) == CLASS_EMITTER || cue->explosion.object;
    const vec3_t axis = stock ? UP : vec3_unit(datablock_vector(block, "vector"));
    const bool fixed = !stock && datablock_flag(block, "vectorIsWorld");
    const bool has_reach = emitter->speed.low != 0 || emitter->speed.high != 0 || emitter->offset.high != 0 ||
                           emitter->shape == EMITTER_DISC;
    const vec3_t facing = emitter->shape == EMITTER_PATH ? MAT3_IDENTITY.y
                          : has_reach && !fixed          ? axis
                                                         : (vec3_t){0};
    const mount_t mount = cue_mount(importer, cue, facing);
    node->settings.position = round_vector(mount.transform.position, 4);
    if (has_reach)
        emitter->direction =
            round_vector(vec3_unit(fixed ? axis : mat3_apply(mount.transform.rotation, axis)), 4);
    else
        emitter->has_spread = false;
    if (emitter->shape == EMITTER_CONE && (!has_reach || emitter->spread.low == emitter->spread.high))
        emitter->distribution = DISTRIBUTION_EVEN; // there is nothing to distribute
    if (emitter->shape == EMITTER_PATH)
        add_path_emitters(importer, node, mount);
    else
        node_adopt(importer, mount.parent, node);
}

static void place_unrotated(importer_t *importer, node_t *node) {
    const mount_t mount = cue_mount(importer, node->cue, (vec3_t){0});
    node->settings.position = round_vector(mount.transform.position, 4);
    node_adopt(importer, mount.parent, node);
}

static void convert_billboard(importer_t *importer, const cue_t *cue) {
    node_t *node = node_create(importer, EFFECT_GLOW, cue);

    datablock_warn_of_unsupported(cue->effect);
    import_glow(importer, cue, &node->settings.glow);
    node->settings.fade_in = round_number(cue->fade_in, 4);
    node->settings.fade_out = round_number(cue->fade_out, 4);
    node->settings.has_fade_out = node->settings.fade_out > 0;
    place_unrotated(importer, node);
}

static void convert_marker(importer_t *importer, const cue_t *cue) {
    node_t *node = node_create(importer, EFFECT_EMITTER, cue);
    emitter_settings_t *emitter = &node->settings.emitter;
    reference_t *particle = ARENA_NEW(importer->arena, reference_t, 1);
    *particle = import_marker_particle(importer);
    emitter->particles.items = particle;
    emitter->particles.count = 1;
    emitter->speed = (range_t){0, 0};
    set_rate(importer, emitter, MARKERS_A_SECOND);
    place_unrotated(importer, node);
}

void cue_convert(importer_t *importer, cue_t *cue) {
    const class_kind_t kind = datablock_kind(cue->effect);
    if (!cue_is_visible(cue) || (kind == CLASS_DEBRIS && cue->carrier) || !script_spend(importer->script, 0))
        return;
    if (cue->is_marker)
        convert_marker(importer, cue);
    else if (kind == CLASS_DEBRIS)
        convert_debris(importer, cue);
    else if (kind == CLASS_BILLBOARD)
        convert_billboard(importer, cue);
    else if (class_is_glow(kind))
        convert_zodiac(importer, cue);
    else
        convert_emitter(importer, cue);
}
