#include "torque/export/wrapper.h"

#include "particles/scene/instance.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"

enum {
    MAX_LEGS = 20,         // each takes one of a wrapper's modifiers
    MAX_PARTICLE_LEGS = 4, // particles are many, so a course of more is sampled
    VISIBILITY_SAMPLES = 256,
    VISIBILITY_KEYS = 52, // more could overflow the packet that carries the wrapper
};

// A follower stops with its mooring, so a mooring stays this long after its end, for a burst there.
#define MOORING_TAIL 0.3

// A part of a carrier's motion: along paths, or else lying at one place. It lasts until the next starts.
typedef struct {
    double start;
    block_names_t paths;
    vec3_t place;
} motion_leg_t;

// What is kept of a carrier that moves.
typedef struct carrier_motion {
    const char *source; // the name of its mooring, if it has one
    ARRAY_OF(motion_leg_t) legs;
    double error;
} carrier_motion_t;

static carrier_motion_t *anchor_of(const exporter_t *exporter, const instance_t *instance) {
    return &exporter->anchors[instance - exporter->scene->instances.items];
}

void wrappers_start(exporter_t *exporter) {
    exporter->anchors = ARENA_NEW(exporter->arena, carrier_motion_t, exporter->scene->instances.count);
}

double wrapper_earliest(const exported_copy_t *copy) {
    const instance_t *carrier = copy->instance->carrier;
    return carrier && anchor_of(copy->exporter, carrier)->source ? carrier->start : 0;
}

static void add_modifier(wrapper_t *wrapper, block_builder_t *block, const char *suffix) {
    script_writer_t *writer = &wrapper->copy->exporter->writer;
    ARRAY_PUSH(writer->arena, &wrapper->modifiers,
               writer_end(writer, block, wrapper->copy->copy_stem, suffix));
}

static void add_spin(wrapper_t *wrapper, double angle, double rate) {
    if (angle == 0 && rate == 0)
        return;
    block_builder_t block = writer_begin(&wrapper->copy->exporter->writer, "afxXM_SpinData");
    block_text(&block, "spinAxis", "0 0 1");
    block_optional(&block, "spinAngle", fmod(angle, 360));
    block_optional(&block, "spinRate", rate);
    add_modifier(wrapper, &block, "Spin_XM");
}

// The metres by which a flat sprite is raised, so that it does not fight with the ground.
#define FLAT_LIFT 0.02

static void add_offset(wrapper_t *wrapper, vec3_t offset) {
    motion_write_offset(&wrapper->copy->exporter->writer, wrapper->copy->stem, offset, 0,
                        &wrapper->modifiers);
}

// A modifier acts from its delay, for its lifetime.
static void add_window(block_builder_t *block, const wrapper_t *wrapper, double start, double end) {
    if (start > wrapper->start)
        block_exact(block, "delay", start - wrapper->start);
    if (end < wrapper->end)
        block_exact(block, "lifetime", end - fmax(start, wrapper->start));
}

static void add_legs(wrapper_t *wrapper, const carrier_motion_t *anchor) {
    script_writer_t *writer = &wrapper->copy->exporter->writer;
    for (size_t i = 0; i < anchor->legs.count; i++) {
        const motion_leg_t *leg = &anchor->legs.items[i];
        const double start = i > 0 ? leg->start : -INFINITY,
                     end = i + 1 < anchor->legs.count ? leg[1].start : INFINITY;
        if (end <= wrapper->start || start >= wrapper->end || end - start < TIME_SLACK)
            continue;
        for (size_t next = 0; next < leg->paths.count;) {
            block_builder_t conform = writer_begin(writer, "afxXM_PathConformData");
            block_text(&conform, "paths", writer_name_list(writer, leg->paths, &next));
            if (wrapper->start != leg->start)
                block_exact(&conform, "pathTimeOffset", wrapper->start - leg->start);
            add_window(&conform, wrapper, start, end);
            add_modifier(wrapper, &conform, "XM");
        }
        if (leg->paths.count == 0 && vec3_length(fit_round(leg->place)) > 0) {
            block_builder_t offset = writer_begin(writer, "afxXM_LocalOffsetData");
            block_points(&offset, "localOffset", &leg->place, 1);
            add_window(&offset, wrapper, start, end);
            add_modifier(wrapper, &offset, "Offset_XM");
        }
    }
}

static void add_own_motion(wrapper_t *wrapper, const instance_t *instance) {
    add_spin(wrapper, instance->heading + instance->spin * (wrapper->start - instance->start),
             instance->spin);
    add_legs(wrapper, anchor_of(wrapper->copy->exporter, instance));
}

// Takes the wrapper to where the instance's carrier holds it: by following the carrier's mooring, or else by
// moving as the carrier does. A rock is free of what threw it.
static void add_mount(wrapper_t *wrapper, const instance_t *instance) {
    const exporter_t *exporter = wrapper->copy->exporter;
    const instance_t *carrier = instance->carrier;
    if (instance->rock || !carrier || carrier->still) {
        const pose_t unmoved = {0};
        const pose_t mount = instance->rock ? unmoved : instance_mount(instance, instance->start);
        block_text(&wrapper->block, "constraint", MOTION_ORIGIN);
        add_offset(wrapper, mount.position);
        add_spin(wrapper, degrees(mount.heading), 0);
        return;
    }
    const char *source = anchor_of(exporter, carrier)->source;
    if (source) {
        block_text(&wrapper->block, "constraint", arena_printf(exporter->arena, "#effect.%s", source));
    } else {
        add_mount(wrapper, carrier);
        add_own_motion(wrapper, carrier);
    }
    add_offset(wrapper, instance->effect->settings->position);
}

wrapper_t wrapper_begin(const exported_copy_t *copy, const char *effect, double start, double end) {
    wrapper_t wrapper = {copy, start, end,
                         .block = writer_begin(&copy->exporter->writer, "afxEffectWrapperData")};
    block_code(&wrapper.block, "effect", effect);
    add_mount(&wrapper, copy->instance);
    if (copy->instance->effect->has_patches && copy->instance->effect->settings->type != EFFECT_RIBBON)
        add_offset(&wrapper, (vec3_t){0, 0, FLAT_LIFT});
    block_optional(&wrapper.block, "delay", start);
    block_number(&wrapper.block, "lifetime", fmax(end - start, 0));
    return wrapper;
}

void wrapper_add_visibility(wrapper_t *wrapper, visibility_fn value, const void *context) {
    const double span = wrapper->end - wrapper->start;
    const size_t last = (size_t)CLAMP(ceil(span * 32), 8, VISIBILITY_SAMPLES);
    double values[VISIBILITY_SAMPLES + 1];
    size_t kept[VISIBILITY_SAMPLES + 1], count = 0;
    for (size_t i = 0; i <= last; i++)
        values[i] = round(value(context, wrapper->start + span * (double)i / (double)last) * 1000) / 1000;
    for (size_t i = 0; i <= last; i++)
        if (i == 0 || i == last || values[i] != values[i - 1] || values[i] != values[i + 1])
            kept[count++] = i;
    if (count == 2 && values[0] == 1)
        return;
    buffer_t keys = {.arena = wrapper->copy->exporter->arena};
    const size_t written = MIN(count, VISIBILITY_KEYS);
    for (size_t i = 0; i < written; i++) {
        const size_t sample = kept[i * (count - 1) / MAX(written - 1, 1)];
        buffer_puts(&keys, i > 0 ? " " : "");
        buffer_number(&keys, span * (double)sample / (double)last, span < 1 ? 4 : 2);
        buffer_byte(&keys, ':');
        buffer_number(&keys, values[sample], 3);
    }
    block_text(&wrapper->block, "visibilityKeys", buffer_text(&keys));
}

void wrapper_end(wrapper_t *wrapper, uint32_t count) {
    exporter_t *exporter = wrapper->copy->exporter;
    script_writer_t *writer = &exporter->writer;
    const origin_t *origin = &wrapper->copy->instance->effect->settings->origin;
    limitation_note(
        exporter, wrapper->modifiers.count > ENGINE_MAX_MODIFIERS, origin, NULL,
        "Torque3D takes 32 modifiers on a wrapper, so the last of this effect's motions are left out");
    limitation_note(exporter,
                    exporter->scene->settings.loop &&
                        wrapper->copy->instance->end > 2 * exporter->scene->duration + TIME_SLACK,
                    origin, "life",
                    "Torque3D ends what a round of a loop has started at the end of the next round");
    wrapper->modifiers.count = MIN(wrapper->modifiers.count, ENGINE_MAX_MODIFIERS);
    motion_add_modifiers(&wrapper->block, wrapper->modifiers);
    const char *name = writer_end(writer, &wrapper->block, wrapper->copy->copy_stem, "EW");
    if (count > 1) {
        block_builder_t group = writer_begin(writer, "afxEffectGroupData");
        block_number(&group, "count", count);
        block_code(&group, "addEffect", name);
        name = writer_end(writer, &group, wrapper->copy->copy_stem, "EG");
    }
    ARRAY_PUSH(writer->arena, &exporter->wrappers, name);
}

// Adds a leg along the first `seconds` of the route. Returns how long it lasts.
static double add_route(const exported_copy_t *copy, const route_t *route, double start, double seconds) {
    exporter_t *exporter = copy->exporter;
    carrier_motion_t *anchor = anchor_of(exporter, copy->instance);
    const route_fit_t fit = fit_route(exporter->arena, route, seconds);
    motion_leg_t leg = {.start = start};
    for (uint32_t i = 0; i < fit.count; i++)
        ARRAY_PUSH(exporter->arena, &leg.paths,
                   motion_write_path(&exporter->writer, copy->copy_stem, &fit.paths[i]));
    ARRAY_PUSH(exporter->arena, &anchor->legs, leg);
    anchor->error = fmax(anchor->error, fit.error);
    return fit.seconds;
}

static void add_rest(const exported_copy_t *copy, double start, vec3_t place) {
    ARRAY_PUSH(copy->exporter->arena, &anchor_of(copy->exporter, copy->instance)->legs,
               (motion_leg_t){start, .place = place});
}

// For what outlasts its round of a loop.
static void repeat_legs(const exported_copy_t *copy, double later) {
    carrier_motion_t *anchor = anchor_of(copy->exporter, copy->instance);
    for (size_t i = 0, count = anchor->legs.count; i < count; i++) {
        motion_leg_t leg = anchor->legs.items[i];
        leg.start += later;
        ARRAY_PUSH(copy->exporter->arena, &anchor->legs, leg);
    }
}

// The time after which nothing that the instance carries needs it.
static double last_needed(const scene_t *scene, const instance_t *instance) {
    double last = instance->start;
    for (const instance_t *other = instance + 1;
         other < scene->instances.items + scene->instances.count && other->carrier >= instance; other++)
        last = fmax(last, other->end);
    return fmin(last, instance->end);
}

static void add_bounces(const exported_copy_t *copy, double until) {
    const rock_t *rock = copy->instance->rock;
    double time = copy->instance->start;
    for (size_t i = 0; i < MIN(rock->segments.count, MAX_LEGS) && time < until; i++) {
        const flight_t *flight = &rock->segments.items[i].flight;
        const double end =
            i + 1 < rock->segments.count ? fmin(rock->segments.items[i + 1].start, until) : until;
        if (vec3_length(flight->velocity) + vec3_length(flight->acceleration) == 0)
            add_rest(copy, time, flight->start);
        else if (end - time > 1e-3)
            add_route(copy, &(route_t){end - time, .flight = *flight}, time, end - time);
        time = end;
    }
    add_rest(copy, time, rock_pose(rock, time).position);
}

static void add_sampled_course(const exported_copy_t *copy, double until) {
    const instance_t *instance = copy->instance;
    const double seconds = until - instance->start;
    vec3_t samples[MOTION_SAMPLES];
    for (size_t i = 0; i < MOTION_SAMPLES; i++)
        samples[i] =
            rock_pose(instance->rock, instance->start + seconds * (double)i / (MOTION_SAMPLES - 1)).position;
    motion_leg_t leg = {.start = instance->start};
    motion_write_samples(&copy->exporter->writer, copy->copy_stem, samples, seconds, &leg.paths);
    ARRAY_PUSH(copy->exporter->arena, &anchor_of(copy->exporter, instance)->legs, leg);
}

void wrapper_write_carrier(const exported_copy_t *copy) {
    exporter_t *exporter = copy->exporter;
    const instance_t *instance = copy->instance;
    const double life = instance->end - instance->start, until = last_needed(exporter->scene, instance);
    if (instance->still || (instance->rock && instance->effect->carried.count == 0))
        return;
    if (instance->rock && instance_is_on_particle(exporter->scene, instance) &&
        instance->rock->segments.count > MAX_PARTICLE_LEGS && until - instance->start > 1e-3) {
        add_sampled_course(copy, until);
    } else if (instance->rock) {
        add_bounces(copy, until);
    } else if (instance->route) {
        // Fitted paths run on past their end, so there an offset takes over.
        const double seconds = life > 0 ? add_route(copy, instance->route, instance->start, life) : 0;
        add_rest(copy, instance->start + seconds, route_position(instance->route, life));
        if (instance_goes_round(exporter->scene, instance))
            repeat_legs(copy, life);
    }
    // In a loop, a mooring that ended would take its name from the one of the next round.
    if (exporter->scene->settings.loop)
        return;
    wrapper_t wrapper = wrapper_begin(copy, motion_write_mooring(&exporter->writer), instance->start,
                                      (instance->rock ? until : instance->end) + MOORING_TAIL);
    add_own_motion(&wrapper, instance);
    anchor_of(exporter, instance)->source = writer_unique_name(&exporter->writer, copy->copy_stem);
    motion_name_source(&wrapper.block, anchor_of(exporter, instance)->source);
    wrapper_end(&wrapper, 1);
}

void wrappers_check_paths(const exporter_t *exporter) {
    const scene_t *scene = exporter->scene;
    double *worst = ARENA_NEW(exporter->arena, double, scene->settings.paths.count);
    for (size_t i = 0; i < scene->instances.count; i++)
        if (scene->instances.items[i].route) {
            double *error = &worst[scene->instances.items[i].effect->settings->path.index];
            *error = fmax(*error, exporter->anchors[i].error);
        }
    for (size_t i = 0; i < scene->settings.paths.count; i++)
        if (worst[i] > 0)
            motion_check_error(worst[i], scene->routes[i].items, scene->settings.paths.items[i].origin.place,
                               exporter->diag);
}
