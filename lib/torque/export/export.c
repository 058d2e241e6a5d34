// Every copy of an effect becomes a wrapper, with the delay, life and flight that were drawn for the preview.
#include "particles/scene/instance.h"
#include "torque/engine/engine.h"
#include "torque/export/exporter.h"

// What the copies of one effect share. The plans form a tree like that of the effects.
typedef struct plan {
    const char *stem;
    uint32_t copies_written;
    jet_list_t jets;
    double worst_error;
    struct plan *carried;
} plan_t;

typedef struct {
    exporter_t exporter;
    plan_t *top;
    plan_t **plans;       // by instance
    const char **sources; // by instance: the name that its followers use
    const char *mooring;
    name_list_t wrappers;
} script_t;

// A wrapper that is being written.
typedef struct {
    const instance_t *instance;
    plan_t *plan;
    const char *stem;
    block_t block;
    name_list_t modifiers;
} wrapper_t;

static const char *subject_of(const effect_settings_t *effect) {
    if (effect->name)
        return effect->name;
    if (effect->type == EFFECT_EMITTER)
        return effect->emitter.particles.items[0].name;
    return effect->path.name ? effect->path.name : effect_kind_names[effect->type];
}

static size_t index_of(const script_t *script, const instance_t *instance) {
    return (size_t)(instance - script->exporter.scene->instances.items);
}

static void make_plan(script_t *script, const instance_t *instance) {
    exporter_t *exporter = &script->exporter;
    const instance_t *carrier = instance->carrier;
    const effect_t *effect = instance->effect;
    plan_t *plan =
        carrier ? &script->plans[index_of(script, carrier)]->carried[effect - carrier->effect->carried.items]
                : &script->top[effect - exporter->scene->effects.items];
    script->plans[index_of(script, instance)] = plan;
    if (plan->stem)
        return;
    const effect_settings_t *settings = effect->settings;
    plan->stem = writer_claim(&exporter->writer, writer_stem(&exporter->writer, subject_of(settings)));
    plan->carried = ARENA_NEW(exporter->arena, plan_t, effect->carried.count);
    if (settings->type == EFFECT_EMITTER && !writer_is_full(&exporter->writer))
        plan->jets = export_emitter(exporter, effect, plan->stem);
    export_caveat(exporter, settings->type == EFFECT_SOLID, &settings->origin, NULL,
                  "solids are left out: in Torque3D they are models and terrain");
    export_caveat(exporter, settings->type == EFFECT_LIGHT, &settings->origin, NULL,
                  "lights are left out, since they light only the preview's solids");
}

// Ties the wrapper to its carrier, or else, and always when it is `loose`, to where the carrier then is.
// Returns the heading that it still has to be turned by.
static double add_anchor(script_t *script, wrapper_t *wrapper, bool loose) {
    exporter_t *exporter = &script->exporter;
    const instance_t *instance = wrapper->instance, *carrier = instance->carrier;
    if (loose || !carrier || carrier->still) {
        const pose_t mount = instance_mount(instance, instance->start);
        block_text(&wrapper->block, "constraint", MOTION_ORIGIN);
        motion_write_offset(&exporter->writer, wrapper->plan->stem, mount.position, 0, &wrapper->modifiers);
        return degrees(mount.heading);
    }
    const char *source =
        arena_printf(exporter->arena, "#effect.%s", script->sources[index_of(script, carrier)]);
    block_text(&wrapper->block, carrier->rock ? "posConstraint" : "constraint", source);
    if (carrier->rock) // which tumbles
        block_text(&wrapper->block, "orientConstraint", MOTION_ORIGIN);
    motion_write_offset(&exporter->writer, wrapper->plan->stem, instance->effect->settings->position, 0,
                        &wrapper->modifiers);
    return 0;
}

static void add_spin(exporter_t *exporter, wrapper_t *wrapper, double angle, double rate) {
    if (angle == 0 && rate == 0)
        return;
    block_t block = writer_begin(&exporter->writer, "afxXM_SpinData");
    block_text(&block, "spinAxis", "0 0 1");
    block_optional(&block, "spinAngle", angle);
    block_optional(&block, "spinRate", rate);
    ARRAY_PUSH(exporter->arena, &wrapper->modifiers,
               writer_end(&exporter->writer, &block, wrapper->stem, "Spin_XM"));
}

typedef struct {
    double start, life, fade_in, fade_out;
} span_t;

// The engine's fades do not pass from a mooring to its followers, so each takes those that overlap its life.
static span_t span_of(const instance_t *instance) {
    span_t span = {.start = instance->start, .life = instance->end - instance->start};
    for (const instance_t *fader = instance; fader; fader = fader->rock ? NULL : fader->carrier) {
        const effect_settings_t *effect = fader->effect->settings;
        span.fade_in = fmax(span.fade_in, fader->start + effect->fade_in - instance->start);
        span.fade_out = fmax(span.fade_out, instance->end - (fader->end - effect->fade_out));
    }
    const double fades = span.fade_in + span.fade_out, squeeze = fades > span.life ? span.life / fades : 1;
    span.fade_in *= squeeze;
    span.fade_out *= squeeze;
    return span;
}

// The engine's fade-out comes after its lifetime.
static void add_span(block_t *block, span_t span) {
    block_optional(block, "delay", span.start);
    block_number(block, "lifetime", fmax(span.life - span.fade_out, 0));
    block_optional(block, "fadeInTime", span.fade_in);
    block_optional(block, "fadeOutTime", span.fade_out);
}

static wrapper_t begin_wrapper(const script_t *script, const instance_t *instance, const char *stem) {
    return (wrapper_t){instance, script->plans[index_of(script, instance)], stem,
                       .block = writer_begin(&script->exporter.writer, "afxEffectWrapperData")};
}

static void end_wrapper(script_t *script, wrapper_t *wrapper, uint32_t copies) {
    writer_t *writer = &script->exporter.writer;
    motion_add_modifiers(&wrapper->block, wrapper->modifiers);
    const char *name = writer_end(writer, &wrapper->block, wrapper->stem, "EW");
    if (copies > 1) {
        block_t group = writer_begin(writer, "afxEffectGroupData");
        block_number(&group, "count", copies);
        block_code(&group, "addEffect", name);
        name = writer_end(writer, &group, wrapper->stem, "EG");
    }
    ARRAY_PUSH(writer->arena, &script->wrappers, name);
}

static span_t jet_span(exporter_t *exporter, const instance_t *instance, const jet_t *jet) {
    const effect_settings_t *effect = instance->effect->settings;
    const span_t span = span_of(instance);
    const bool fades = span.fade_in + span.fade_out > TIME_SLACK;
    if (jet->burst_seconds > 0) {
        export_caveat(exporter, fades, &effect->origin, "burst",
                      "the particles of a burst do not fade with their emitter in Torque3D");
        return (span_t){.start = span.start, .life = jet->burst_seconds};
    }
    if (effect->emitter.fades.count > 0)
        return span;
    export_caveat(exporter, fades, &effect->origin, NULL,
                  "Torque3D fades all of an emitter's particles at once, which \"fades\" asks for; without "
                  "it, the emitter runs from halfway through its fade-in to halfway through its fade-out");
    return (span_t){.start = span.start + span.fade_in / 2,
                    .life = span.life - (span.fade_in + span.fade_out) / 2};
}

static void write_jet(script_t *script, const instance_t *instance, const jet_t *jet, const char *stem) {
    exporter_t *exporter = &script->exporter;
    const span_t span = jet_span(exporter, instance, jet);
    if (span.life <= 0)
        return;
    wrapper_t wrapper = begin_wrapper(script, instance, stem);
    block_code(&wrapper.block, "effect", jet->block);
    // A follower stops with its source, which would cut off a burst at the end of a flight.
    const bool loose = instance->carrier && span.start + span.life > instance->carrier->end + TIME_SLACK;
    add_spin(exporter, &wrapper, add_anchor(script, &wrapper, loose), 0);
    if (jet->tilt)
        ARRAY_PUSH(exporter->arena, &wrapper.modifiers, jet->tilt);
    add_span(&wrapper.block, span);
    const pool_settings_t *pool = &jet->group->pool->settings;
    if (jet->group->pooled)
        block_number(&wrapper.block, "sortPriority", jet->group->sort_priority);
    if (pool->has_bounds) {
        const vec3_t first = instance_pose(instance, span.start).position;
        block_points(&wrapper.block, "forcedBBox",
                     (vec3_t[]){vec3_sub(pool->bounds.low, first), vec3_sub(pool->bounds.high, first)}, 2);
    }
    end_wrapper(script, &wrapper, jet->copies);
}

static void add_mooring(script_t *script, wrapper_t *wrapper) {
    exporter_t *exporter = &script->exporter;
    const instance_t *instance = wrapper->instance;
    if (!script->mooring)
        script->mooring = motion_write_mooring(&exporter->writer);
    block_code(&wrapper->block, "effect", script->mooring);
    add_spin(exporter, wrapper, add_anchor(script, wrapper, false) + instance->heading, instance->spin);
    const double life = instance->end - instance->start;
    if (instance->route && life > 0) {
        const route_fit_t fit = fit_route(exporter->arena, instance->route, life);
        motion_write_fit(&exporter->writer, wrapper->stem, &fit, route_position(instance->route, life), life,
                         &wrapper->modifiers);
        wrapper->plan->worst_error = fmax(wrapper->plan->worst_error, fit.error);
    }
}

static status_t write_instance(script_t *script, const instance_t *instance) {
    exporter_t *exporter = &script->exporter;
    const effect_kind_t type = instance->effect->settings->type;
    plan_t *plan = script->plans[index_of(script, instance)];
    const char *stem = arena_printf(exporter->arena, "%s_%u", plan->stem, plan->copies_written++);
    for (size_t i = 0; i < plan->jets.count; i++)
        write_jet(script, instance, &plan->jets.items[i], stem);
    // A mooring that stands still is only an offset for what it carries.
    if (type != EFFECT_GLOW && type != EFFECT_DEBRIS && (type != EFFECT_MOORING || instance->still))
        return STATUS_OK;

    wrapper_t wrapper = begin_wrapper(script, instance, stem);
    span_t span = {.start = instance->start, .life = instance->end - instance->start};
    if (type == EFFECT_GLOW) {
        TRY(export_glow(exporter, instance, plan->stem, &wrapper.block));
        add_anchor(script, &wrapper, false);
        span = span_of(instance);
    } else if (type == EFFECT_DEBRIS) {
        export_debris(exporter, instance, plan->stem, add_anchor(script, &wrapper, true), &wrapper.block,
                      &wrapper.modifiers);
    } else {
        add_mooring(script, &wrapper);
    }
    if (type == EFFECT_MOORING || instance->effect->carried.count > 0) {
        script->sources[index_of(script, instance)] = writer_claim(&exporter->writer, stem);
        motion_name_source(&wrapper.block, script->sources[index_of(script, instance)]);
    }
    // Debris ends by itself, and its wrapper is needed after the throw only as a source.
    if (type == EFFECT_DEBRIS && instance->effect->carried.count == 0)
        block_optional(&wrapper.block, "delay", span.start);
    else
        add_span(&wrapper.block, span);
    end_wrapper(script, &wrapper, 1);
    return STATUS_OK;
}

static void check_errors(const exporter_t *exporter, const plan_t *plans, const effect_t *effects,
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

static void write_effectron(script_t *script) {
    const scene_t *scene = script->exporter.scene;
    writer_t *writer = &script->exporter.writer;
    block_t block = writer_begin(writer, "afxEffectronData");
    block_number(&block, "duration", scene->duration);
    if (scene->settings.loop)
        block_number(&block, "numLoops", -1);
    writer_add_effects(writer, &block, writer->prefix, script->wrappers);
    writer_end(writer, &block, writer->prefix, "Effectron");
}

status_t export_scene(arena_t *arena, const scene_t *scene, const char *name, export_t *result,
                      diag_t *diag) {
    const size_t count = scene->instances.count;
    *result = (export_t){.script.arena = arena};
    script_t script = {.exporter = {arena, scene, writer_create(arena, name, true), result, .diag = diag},
                       .top = ARENA_NEW(arena, plan_t, scene->effects.count),
                       .plans = ARENA_NEW(arena, plan_t *, count),
                       .sources = ARENA_NEW(arena, const char *, count)};
    writer_t *writer = &script.exporter.writer;
    buffer_printf(
        &writer->text,
        "// A particle effect for Torque3D's AFX, generated by firegen. Keep its textures beside it.\n"
        "// Run it with the other datablocks, and cast it on the server:\n"
        "//\n"
        "//    startEffectron(%s_Effectron, \"x y z\", \"" MOTION_ORIGIN "\");\n",
        writer->prefix);
    TRY(export_groups(&script.exporter));
    for (size_t i = 0; i < count; i++)
        make_plan(&script, &scene->instances.items[i]);
    for (size_t i = 0; i < count && !writer_is_full(writer); i++)
        TRY(write_instance(&script, &scene->instances.items[i]));
    write_effectron(&script);
    TRY(writer_check(writer, place_key(arena, scene->settings.origin.place, "effects"), diag));

    export_caveat(&script.exporter, script.wrappers.count == 0, &scene->settings.origin, "effects",
                  "there is no emitter, glow or debris, so the effect is empty");
    export_warn_of_caveats(&script.exporter);
    check_errors(&script.exporter, script.top, scene->effects.items, scene->effects.count);
    result->script = writer->text;
    return STATUS_OK;
}
