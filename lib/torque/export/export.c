// Writes the effectron, which is AFX's container for a whole effect. Every copy of a preset's effect becomes
// a wrapper, which says when and where to play it, with the same random delay, life and flight as in the
// preview.
#include "torque/export/export.h"

#include "particles/scene/instance.h"
#include "torque/engine/engine.h"
#include "torque/export/debris.h"
#include "torque/export/emitter.h"
#include "torque/export/glow.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"
#include "torque/export/pool.h"

// What the copies of one effect share. The plans form a tree like that of the effects.
typedef struct plan {
    const char *stem;
    uint32_t copies_written;
    engine_emitter_list_t emitters;
    double worst_error;
    struct plan *carried;
} effect_plan_t;

// The effectron that is being written.
typedef struct {
    exporter_t exporter;
    effect_plan_t *top;
    effect_plan_t **plans; // by instance
    const char **sources;  // by instance: the name that its followers use
    const char *mooring;
    block_names_t wrappers;
} effectron_t;

// A wrapper that is being written.
typedef struct {
    const instance_t *instance;
    effect_plan_t *plan;
    const char *stem;
    block_builder_t block;
    block_names_t modifiers;
} wrapper_t;

static const char *subject_of(const effect_settings_t *effect) {
    if (effect->name)
        return effect->name;
    if (effect->type == EFFECT_EMITTER)
        return effect->emitter.particles.items[0].name;
    return effect->path.name ? effect->path.name : effect_kind_names[effect->type];
}

static size_t index_of(const effectron_t *effectron, const instance_t *instance) {
    return (size_t)(instance - effectron->exporter.scene->instances.items);
}

static void make_plan(effectron_t *effectron, const instance_t *instance) {
    exporter_t *exporter = &effectron->exporter;
    const instance_t *carrier = instance->carrier;
    const effect_t *effect = instance->effect;
    effect_plan_t *plan = carrier ? &effectron->plans[index_of(effectron, carrier)]
                                         ->carried[effect - carrier->effect->carried.items]
                                  : &effectron->top[effect - exporter->scene->effects.items];
    effectron->plans[index_of(effectron, instance)] = plan;
    if (plan->stem)
        return;
    const effect_settings_t *settings = effect->settings;
    plan->stem = writer_unique_name(&exporter->writer, writer_stem(&exporter->writer, subject_of(settings)));
    plan->carried = ARENA_NEW(exporter->arena, effect_plan_t, effect->carried.count);
    if (settings->type == EFFECT_EMITTER && !writer_is_full(&exporter->writer))
        plan->emitters = export_emitter(exporter, effect, plan->stem);
    limitation_note(exporter, settings->type == EFFECT_SOLID, &settings->origin, NULL,
                    "solids are left out: in Torque3D they are models and terrain");
    limitation_note(exporter, settings->type == EFFECT_LIGHT, &settings->origin, NULL,
                    "lights are left out, since they light only the preview's solids");
}

// Constrains the wrapper to follow its carrier. If there is no moving carrier, or it is to be `detached`, it
// is fixed where it starts. Returns the heading, in degrees, that the wrapper must still be rotated by.
static double add_anchor(effectron_t *effectron, wrapper_t *wrapper, bool detached) {
    exporter_t *exporter = &effectron->exporter;
    const instance_t *instance = wrapper->instance, *carrier = instance->carrier;
    if (detached || !carrier || carrier->still) {
        const pose_t mount = instance_mount(instance, instance->start);
        block_text(&wrapper->block, "constraint", MOTION_ORIGIN);
        motion_write_offset(&exporter->writer, wrapper->plan->stem, mount.position, 0, &wrapper->modifiers);
        return degrees(mount.heading);
    }
    const char *source =
        arena_printf(exporter->arena, "#effect.%s", effectron->sources[index_of(effectron, carrier)]);
    block_text(&wrapper->block, carrier->rock ? "posConstraint" : "constraint", source);
    if (carrier->rock) // a rock tumbles, and what it carries must not
        block_text(&wrapper->block, "orientConstraint", MOTION_ORIGIN);
    motion_write_offset(&exporter->writer, wrapper->plan->stem, instance->effect->settings->position, 0,
                        &wrapper->modifiers);
    return 0;
}

static void add_spin(exporter_t *exporter, wrapper_t *wrapper, double angle, double rate) {
    if (angle == 0 && rate == 0)
        return;
    block_builder_t block = writer_begin(&exporter->writer, "afxXM_SpinData");
    block_text(&block, "spinAxis", "0 0 1");
    block_optional(&block, "spinAngle", angle);
    block_optional(&block, "spinRate", rate);
    ARRAY_PUSH(exporter->arena, &wrapper->modifiers,
               writer_end(&exporter->writer, &block, wrapper->stem, "Spin_XM"));
}

typedef struct {
    double start, life, fade_in, fade_out;
} wrapper_timing_t;

// The engine's fades do not pass from a mooring to its followers, so each takes those that overlap its life.
static wrapper_timing_t timing_of(const instance_t *instance) {
    wrapper_timing_t timing = {.start = instance->start, .life = instance->end - instance->start};
    for (const instance_t *fader = instance; fader; fader = fader->rock ? NULL : fader->carrier) {
        const effect_settings_t *effect = fader->effect->settings;
        timing.fade_in = fmax(timing.fade_in, fader->start + effect->fade_in - instance->start);
        timing.fade_out = fmax(timing.fade_out, instance->end - (fader->end - effect->fade_out));
    }
    const double fades = timing.fade_in + timing.fade_out,
                 squeeze = fades > timing.life ? timing.life / fades : 1;
    timing.fade_in *= squeeze;
    timing.fade_out *= squeeze;
    return timing;
}

// The engine's fade-out comes after its lifetime.
static void add_timing(block_builder_t *block, wrapper_timing_t timing) {
    block_optional(block, "delay", timing.start);
    block_number(block, "lifetime", fmax(timing.life - timing.fade_out, 0));
    block_optional(block, "fadeInTime", timing.fade_in);
    block_optional(block, "fadeOutTime", timing.fade_out);
}

static wrapper_t begin_wrapper(const effectron_t *effectron, const instance_t *instance, const char *stem) {
    return (wrapper_t){instance, effectron->plans[index_of(effectron, instance)], stem,
                       .block = writer_begin(&effectron->exporter.writer, "afxEffectWrapperData")};
}

static void end_wrapper(effectron_t *effectron, wrapper_t *wrapper, uint32_t copies) {
    script_writer_t *writer = &effectron->exporter.writer;
    motion_add_modifiers(&wrapper->block, wrapper->modifiers);
    const char *name = writer_end(writer, &wrapper->block, wrapper->stem, "EW");
    if (copies > 1) {
        block_builder_t group = writer_begin(writer, "afxEffectGroupData");
        block_number(&group, "count", copies);
        block_code(&group, "addEffect", name);
        name = writer_end(writer, &group, wrapper->stem, "EG");
    }
    ARRAY_PUSH(writer->arena, &effectron->wrappers, name);
}

static wrapper_timing_t emitter_timing(exporter_t *exporter, const instance_t *instance,
                                       const engine_emitter_t *emitter) {
    const effect_settings_t *effect = instance->effect->settings;
    const wrapper_timing_t timing = timing_of(instance);
    const bool fades = timing.fade_in + timing.fade_out > TIME_SLACK;
    if (emitter->burst_seconds > 0) {
        limitation_note(exporter, fades, &effect->origin, "burst",
                        "the particles of a burst do not fade with their emitter in Torque3D");
        return (wrapper_timing_t){.start = timing.start, .life = emitter->burst_seconds};
    }
    if (effect->emitter.fades.count > 0)
        return timing;
    limitation_note(exporter, fades, &effect->origin, NULL,
                    "Torque3D fades all of an emitter's particles at once, which \"fades\" asks for; without "
                    "it, the emitter runs from halfway through its fade-in to halfway through its fade-out");
    return (wrapper_timing_t){.start = timing.start + timing.fade_in / 2,
                              .life = timing.life - (timing.fade_in + timing.fade_out) / 2};
}

static void write_emitter(effectron_t *effectron, const instance_t *instance, const engine_emitter_t *emitter,
                          const char *stem) {
    exporter_t *exporter = &effectron->exporter;
    const wrapper_timing_t timing = emitter_timing(exporter, instance, emitter);
    if (timing.life <= 0)
        return;
    wrapper_t wrapper = begin_wrapper(effectron, instance, stem);
    block_code(&wrapper.block, "effect", emitter->block);
    // A follower stops with its source, which would cut off a burst at the end of a flight.
    const bool detached =
        instance->carrier && timing.start + timing.life > instance->carrier->end + TIME_SLACK;
    add_spin(exporter, &wrapper, add_anchor(effectron, &wrapper, detached), 0);
    if (emitter->tilt)
        ARRAY_PUSH(exporter->arena, &wrapper.modifiers, emitter->tilt);
    add_timing(&wrapper.block, timing);
    const pool_settings_t *pool = &emitter->group->pool->settings;
    if (emitter->group->pooled)
        block_number(&wrapper.block, "sortPriority", emitter->group->sort_priority);
    if (pool->has_bounds) {
        const vec3_t first = instance_pose(instance, timing.start).position;
        block_points(&wrapper.block, "forcedBBox",
                     (vec3_t[]){vec3_sub(pool->bounds.low, first), vec3_sub(pool->bounds.high, first)}, 2);
    }
    end_wrapper(effectron, &wrapper, emitter->copies);
}

static void add_mooring(effectron_t *effectron, wrapper_t *wrapper) {
    exporter_t *exporter = &effectron->exporter;
    const instance_t *instance = wrapper->instance;
    if (!effectron->mooring)
        effectron->mooring = motion_write_mooring(&exporter->writer);
    block_code(&wrapper->block, "effect", effectron->mooring);
    add_spin(exporter, wrapper, add_anchor(effectron, wrapper, false) + instance->heading, instance->spin);
    const double life = instance->end - instance->start;
    if (instance->route && life > 0) {
        const route_fit_t fit = fit_route(exporter->arena, instance->route, life);
        motion_write_fit(&exporter->writer, wrapper->stem, &fit, route_position(instance->route, life), life,
                         &wrapper->modifiers);
        wrapper->plan->worst_error = fmax(wrapper->plan->worst_error, fit.error);
    }
}

static status_t write_instance(effectron_t *effectron, const instance_t *instance) {
    exporter_t *exporter = &effectron->exporter;
    const effect_kind_t type = instance->effect->settings->type;
    effect_plan_t *plan = effectron->plans[index_of(effectron, instance)];
    const char *stem = arena_printf(exporter->arena, "%s_%u", plan->stem, plan->copies_written++);
    for (size_t i = 0; i < plan->emitters.count; i++)
        write_emitter(effectron, instance, &plan->emitters.items[i], stem);
    // Emitters are written above. A mooring that stands still needs no wrapper: it becomes an offset in what
    // it carries.
    if (type != EFFECT_GLOW && type != EFFECT_DEBRIS && (type != EFFECT_MOORING || instance->still))
        return STATUS_OK;

    wrapper_t wrapper = begin_wrapper(effectron, instance, stem);
    wrapper_timing_t timing = {.start = instance->start, .life = instance->end - instance->start};
    if (type == EFFECT_GLOW) {
        TRY(export_glow(exporter, instance, plan->stem, &wrapper.block));
        add_anchor(effectron, &wrapper, false);
        timing = timing_of(instance);
    } else if (type == EFFECT_DEBRIS) {
        export_debris(exporter, instance, plan->stem, add_anchor(effectron, &wrapper, true), &wrapper.block,
                      &wrapper.modifiers);
    } else {
        add_mooring(effectron, &wrapper);
    }
    if (type == EFFECT_MOORING || instance->effect->carried.count > 0) {
        effectron->sources[index_of(effectron, instance)] = writer_unique_name(&exporter->writer, stem);
        motion_name_source(&wrapper.block, effectron->sources[index_of(effectron, instance)]);
    }
    // Debris ends by itself, and its wrapper is needed after the throw only as a source.
    if (type == EFFECT_DEBRIS && instance->effect->carried.count == 0)
        block_optional(&wrapper.block, "delay", timing.start);
    else
        add_timing(&wrapper.block, timing);
    end_wrapper(effectron, &wrapper, 1);
    return STATUS_OK;
}

static void check_errors(const exporter_t *exporter, const effect_plan_t *plans, const effect_t *effects,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const reference_t path = effects[i].settings->path;
        if (plans[i].worst_error > 0)
            motion_check_error(plans[i].worst_error, exporter->scene->routes[path.index].items,
                               exporter->scene->settings.paths.items[path.index].origin.place,
                               exporter->diag);
        if (plans[i].carried)
            check_errors(exporter, plans[i].carried, effects[i].carried.items, effects[i].carried.count);
    }
}

static void write_effectron(effectron_t *effectron) {
    const scene_t *scene = effectron->exporter.scene;
    script_writer_t *writer = &effectron->exporter.writer;
    block_builder_t block = writer_begin(writer, "afxEffectronData");
    block_number(&block, "duration", scene->duration);
    if (scene->settings.loop)
        block_number(&block, "numLoops", -1);
    writer_add_effects(writer, &block, writer->prefix, effectron->wrappers);
    writer_end(writer, &block, writer->prefix, "Effectron");
}

status_t export_scene(arena_t *arena, const scene_t *scene, const char *name, export_t *result,
                      diag_t *diag) {
    const size_t count = scene->instances.count;
    *result = (export_t){.script.arena = arena};
    effectron_t effectron = {
        .exporter = {arena, scene, writer_create(arena, name, true), result, .diag = diag},
        .top = ARENA_NEW(arena, effect_plan_t, scene->effects.count),
        .plans = ARENA_NEW(arena, effect_plan_t *, count),
        .sources = ARENA_NEW(arena, const char *, count)};
    script_writer_t *writer = &effectron.exporter.writer;
    buffer_printf(
        &writer->text,
        "// A particle effect for Torque3D's AFX, generated by firegen. Keep its textures beside it.\n"
        "// Run it with the other datablocks, and cast it on the server:\n"
        "//\n"
        "//    startEffectron(%s_Effectron, \"x y z\", \"" MOTION_ORIGIN "\");\n",
        writer->prefix);
    TRY(export_groups(&effectron.exporter));
    for (size_t i = 0; i < count; i++)
        make_plan(&effectron, &scene->instances.items[i]);
    for (size_t i = 0; i < count && !writer_is_full(writer); i++)
        TRY(write_instance(&effectron, &scene->instances.items[i]));
    write_effectron(&effectron);
    TRY(writer_check(writer, place_key(arena, scene->settings.origin.place, "effects"), diag));

    limitation_note(&effectron.exporter, effectron.wrappers.count == 0, &scene->settings.origin, "effects",
                    "there is no emitter, glow or debris, so the effect is empty");
    limitations_warn(&effectron.exporter);
    check_errors(&effectron.exporter, effectron.top, scene->effects.items, scene->effects.count);
    result->script = writer->text;
    return STATUS_OK;
}
