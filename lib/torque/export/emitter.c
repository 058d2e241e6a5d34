// An engine emitter gives birth a whole number of milliseconds apart, at most 2047, and has no burst. So each
// particle type's births are dealt out in turn to its lanes, and one that no lane can give gets an emitter of
// its own.
#include "torque/export/emitter.h"

#include "particles/scene/instance.h"
#include "particles/sim/carrier.h"
#include "particles/sim/emitter.h"
#include "torque/export/birth_path.h"
#include "torque/export/drift.h"
#include "torque/export/limitation.h"
#include "torque/export/particle.h"
#include "torque/export/pool.h"
#include "torque/export/shape.h"
#include "torque/export/wrapper.h"

enum {
    FADE_LEVELS = 4,
    FADE_SAMPLES = 256,
    LANES_AN_EFFECT = 96, // shared by its copies
    FADED_LANES = 2,
    BURST_EMITTERS = 96,
    RATE_STEPS = 8,
    FEW_BIRTHS = 40,
    MAX_REPLAYED = 256, // in all, since each takes five datablocks
    STRAYING_BIRTHS = 160,
    MAX_STRAYING = 640,
};

#define RATE_TOLERANCE 0.025
// A birth that is no later than this is on time.
#define UNSEEN_DELAY 0.034
// A wrapper outlasts its emitter's last birth by this much, in case of a slow frame.
#define SPARE_SECONDS 0.2
// A burst too large for an emitter a particle is spread over this long.
#define BURST_SECONDS 0.1

// Evenly spaced births of one particle type, all as opaque.
typedef struct {
    const exported_copy_t *copy;
    const sprite_type_t *type;
    emitter_shape_plan_t shape;
    bool attached;
    bool follows_fade; // all its living particles do
    double fade;
    double first, gap; // of its ejections
    uint64_t count;
} birth_run_t;

// What one engine emitter gives.
typedef struct {
    uint32_t lane, lanes, copies;
    double first, period, count;
} lane_births_t;

// What an engine emitter is made of.
typedef struct {
    lane_shape_t shape;
    const char *particles;
    const char *drift; // the names of paths, or NULL
} lane_parts_t;

static const emitter_settings_t *settings_of(const exported_copy_t *copy) {
    return &copy->instance->effect->settings->emitter;
}

void emitter_add_dimming(block_builder_t *block, draw_style_t style) {
    if (!style_multiplies_alpha(style))
        block_code(block, "fadeColor", "true");
    block_code(block, "fadeAlpha", "true");
}

static bool fades_list_has(const emitter_settings_t *emitter, fades_t wanted) {
    for (size_t i = 0; i < emitter->fades.count; i++)
        if (emitter->fades.items[i] == wanted)
            return true;
    return false;
}

static void add_fade_flags(const birth_run_t *run, block_builder_t *block) {
    const emitter_settings_t *emitter = settings_of(run->copy);
    const tone_t *tone = &run->type->tone;
    if (emitter->fades.count == 0) {
        emitter_add_dimming(block, tone->style);
        return;
    }
    const bool alpha_dims =
        !blend_ignores_alpha(tone->look->settings->blend) && !style_multiplies_alpha(tone->style);
    for (fades_t fades = FADES_ALPHA; fades <= FADES_SIZE; fades++)
        if (fades_list_has(emitter, fades) ||
            (fades == FADES_COLOR && alpha_dims && fades_list_has(emitter, FADES_ALPHA)))
            block_code(block, engine_fade_fields[fades], "true");
}

static double wrapper_fade(const void *context, double time) {
    const birth_run_t *run = context;
    const double fade = run->follows_fade ? instance_fade(run->copy->instance, time) : run->fade;
    return fades_list_has(settings_of(run->copy), FADES_SIZE) ? fade : tone_fade(&run->type->tone, fade);
}

// Variants are in order of life. A lane that drifts takes only a few, so that its path suits their lives. Any
// other takes as many as fit in a list. Returns their mean life.
static double list_particles(const birth_run_t *run, lane_births_t births, const char **list) {
    exporter_t *exporter = run->copy->exporter;
    const block_names_t all = particle_write(exporter, run->type, run->attached);
    const variant_set_t *set = &exporter->variants[run->type->index];
    const size_t most = run->shape.drifts ? DIVIDE_UP(all.count, births.lanes) : all.count;
    // Three is prime to a power of two, and keeps the life from following the lane's place.
    const size_t place = (births.lane * (births.lanes % 3 ? 3 : 1) + run->copy->copy) % births.lanes;
    size_t listed = 0;
    writer_name_list(&exporter->writer, all, &listed);
    const size_t first = listed == all.count && !run->shape.drifts ? 0 : place * all.count / births.lanes;
    block_names_t names = {0};
    for (size_t i = 0; i < most; i++)
        ARRAY_PUSH(exporter->arena, &names, all.items[(first + i) % all.count]);
    listed = 0;
    *list = writer_name_list(&exporter->writer, names, &listed);
    double life = 0;
    for (size_t i = 0; i < listed; i++)
        life += engine_varied(set->variants.items[(first + i) % all.count].life).mean / (double)listed;
    return life;
}

// Attached particles go on into the next round with a carrier that goes round, and need their wrapper for
// that.
static double followed_until(const birth_run_t *run) {
    const scene_t *scene = run->copy->exporter->scene;
    const instance_t *instance = run->copy->instance;
    const bool goes_on = run->attached && !instance->still && instance_goes_round(scene, instance);
    return instance->end + (goes_on ? fmin(run->type->tone.kind->life.high, scene->duration) : 0);
}

static void write_emitter(const birth_run_t *run, lane_births_t births, const lane_parts_t *parts) {
    const exported_copy_t *copy = run->copy;
    exporter_t *exporter = copy->exporter;
    const instance_t *instance = copy->instance;
    const bool single = births.count == 1, outlasts = run->follows_fade || run->attached;
    const double period = single ? EMITTER_SINGLE_PERIOD : births.period;
    const lane_shape_t shape = parts->shape;
    block_builder_t block = writer_begin(&exporter->writer, shape.block.class_name);
    block_text(&block, "particles", parts->particles);
    block_number(&block, "ejectionPeriodMS", round(period * 1000));
    // Copies that kept time with each other would give birth in clumps.
    if (births.copies > 1 && run->gap > 0)
        block_optional(&block, "periodVarianceMS", floor(period * 500));
    // This clock starts at the first birth.
    if (single || outlasts)
        block_number(&block, "lifetimeMS", single ? 1 : fmax(round((births.count - 0.5) * period * 1000), 1));
    buffer_append(&block.fields, shape.block.fields.data, shape.block.fields.size);
    if (parts->drift)
        block_text(&block, "pathsTransform", parts->drift);
    block_code(&block, "overrideAdvance", "false");
    pool_add_emitter_fields(exporter, run->type, &block);
    if (run->follows_fade || run->fade < 1)
        add_fade_flags(run, &block);

    const double start = fmax(births.first - period, wrapper_earliest(copy));
    const double emitted = start + births.count * period + (single ? SPARE_SECONDS : period / 2);
    wrapper_t wrapper = wrapper_begin(copy, writer_end(&exporter->writer, &block, copy->stem, "E"), start,
                                      outlasts ? fmax(emitted, followed_until(run)) : emitted);
    for (size_t i = 0; i < shape.modifiers.count; i++)
        ARRAY_PUSH(exporter->arena, &wrapper.modifiers, shape.modifiers.items[i]);
    wrapper_add_visibility(&wrapper, wrapper_fade, run);
    // A wrapper with a fade-out of any length leaves its particles at nothing.
    if (run->follows_fade && instance_fade(instance, instance->end) == 0)
        block_number(&wrapper.block, "fadeOutTime", 0.001);
    pool_add_wrapper_fields(exporter, run->type, instance_pose(instance, start).position, instance->still,
                            &wrapper.block);
    wrapper_end(&wrapper, births.copies);
}

static void write_lane(const birth_run_t *run, lane_births_t births) {
    lane_parts_t parts = {.shape = shape_write_lane(&run->shape, births.lane, births.lanes)};
    const double life = list_particles(run, births, &parts.particles);
    if (run->shape.drifts)
        parts.drift = drift_write_lane(run->copy, run->type->tone.kind, life,
                                       births.lane + run->copy->copy * births.lanes);
    write_emitter(run, births, &parts);
}

static uint32_t count_lanes(const birth_run_t *run) {
    const particle_settings_t *kind = run->type->tone.kind;
    size_t listed = 0;
    const block_names_t names = particle_write(run->copy->exporter, run->type, run->attached);
    writer_name_list(&run->copy->exporter->writer, names, &listed);
    if (run->shape.paths.count > 0)
        return run->shape.least_lanes;
    // Wrappers start only at frames, so lanes that are closer than that would string a trail with beads.
    if (!run->copy->instance->still && run->gap > 0 && run->gap < UNSEEN_DELAY && listed == names.count &&
        !run->shape.scatters)
        return run->shape.least_lanes;
    double lanes = fmax(run->shape.best_lanes, !run->shape.drifts     ? 1
                                               : kind->turbulence > 0 ? DRIFT_LANES
                                                                      : DRIFT_LANES / 2.0);
    lanes = fmin(fmax(lanes, ceil((double)names.count / (double)listed)),
                 run->fade < 1 ? FADED_LANES : LANES_AN_EFFECT / (double)run->copy->copies);
    if (run->gap > 0)
        lanes = fmin(lanes, fmin((double)run->count / 2, ENGINE_MAX_PERIOD_MS / (1000 * run->gap)));
    // Powers of two share the variants equally.
    return (uint32_t)fmax(exp2(floor(log2(fmax(lanes, 1)))), run->shape.least_lanes);
}

// Each of `emitters` gives `each` births, and they are dealt out to the lanes.
static void write_burst(const birth_run_t *run) {
    const double count = (double)run->count, each = fmin(ceil(count / BURST_EMITTERS), BURST_SECONDS * 1000);
    const uint32_t emitters = (uint32_t)round(count / each),
                   lanes = MAX(MIN(count_lanes(run), emitters), run->shape.least_lanes);
    const double period = fmin(floor(BURST_SECONDS * 1000 / each) / 1000, EMITTER_SINGLE_PERIOD);
    limitation_note(run->copy->exporter, each > 2, &run->copy->instance->effect->settings->origin, "burst",
                    "Torque3D has no bursts, so one this large is spread over 0.1 s");
    for (uint32_t i = 0; i < MIN(lanes, emitters); i++)
        write_lane(run, (lane_births_t){(i + run->copy->copy) % lanes, lanes, DIVIDE_UP(emitters - i, lanes),
                                        run->first, period, each});
}

static void write_stream(const birth_run_t *run) {
    const script_writer_t *writer = &run->copy->exporter->writer;
    // The fewest emitters, in whole rounds of lanes, whose period is close to a whole number of milliseconds.
    const uint32_t least = count_lanes(run);
    uint32_t emitters = least * (uint32_t)fmax(0.001 / run->gap / least, 1);
    while (fabs(round(emitters * run->gap * 1000) - emitters * run->gap * 1000) >
           RATE_TOLERANCE * emitters * run->gap * 1000)
        emitters += least;
    const double period = round(emitters * run->gap * 1000) / 1000,
                 last = run->first + (double)(run->count - 1) * run->gap;
    const uint32_t copies = emitters / least;
    if (period * 1000 > ENGINE_MAX_PERIOD_MS) {
        for (uint64_t i = 0; i < run->count && !writer_is_full(writer); i++)
            write_lane(run, (lane_births_t){(uint32_t)(i % least), least, 1,
                                            run->first + (double)i * run->gap, .count = 1});
        return;
    }
    for (uint32_t lane = 0; lane < MIN(least, run->count); lane++) {
        lane_births_t births = {(lane + run->copy->copy) % least, least, copies, run->first + lane * run->gap,
                                .period = period};
        const double own_last = last - (double)((run->count - 1 - lane) % least) * run->gap;
        births.count = fmax(round((own_last - births.first + least * run->gap) / period), 1);
        if (births.count > 1 && births.first - period < wrapper_earliest(run->copy) - UNSEEN_DELAY) {
            write_lane(run, (lane_births_t){births.lane, least, copies, births.first, .count = 1});
            births.first += period;
            births.count--;
        }
        write_lane(run, births);
    }
}

// A particle keeps the fade of the moment of its birth, so the stream is cut where that changes by a level.
static void write_faded_stream(birth_run_t run) {
    const birth_run_t whole = run;
    const uint64_t step = whole.copy->instance->fades && !whole.follows_fade
                              ? DIVIDE_UP(whole.count, FADE_SAMPLES)
                              : whole.count;
    for (uint64_t from = 0, to; from < whole.count; from = to) {
        run.first = whole.first + (double)from * whole.gap;
        for (to = from; to < whole.count; to = MIN(to + step, whole.count)) {
            const double time = whole.first + ((double)to + (double)(step - 1) / 2) * whole.gap;
            const double level =
                whole.follows_fade
                    ? 1
                    : round(instance_fade(whole.copy->instance, time) * FADE_LEVELS) / FADE_LEVELS;
            if (to > from && level != run.fade)
                break;
            run.fade = level;
        }
        run.count = to - from;
        if (run.fade > 0)
            write_stream(&run);
    }
}

// A rate that is a curve becomes a few steady streams, which last equally long.
static void write_paced_stream(birth_run_t run) {
    const instance_t *instance = run.copy->instance;
    const uint64_t count = run.count;
    const double life = instance->end - instance->start;
    limitation_note(run.copy->exporter, true, &instance->effect->settings->origin, "rate",
                    "an emitter has one rate in Torque3D, so this curve is followed in 8 steps");
    for (uint64_t step = 1, from = 0, to; step <= RATE_STEPS; step++, from = to) {
        to = (uint64_t)round((double)count * pace_born_by(instance->effect->pace, (double)step / RATE_STEPS));
        if (to == from)
            continue;
        const double first =
            life * pace_time_of(instance->effect->pace, ((double)from + 0.5) / (double)count);
        const double last = life * pace_time_of(instance->effect->pace, ((double)to - 0.5) / (double)count);
        run.count = to - from;
        run.first = instance->start + first;
        run.gap = run.count > 1 ? fmax((last - first) / (double)(run.count - 1), 1e-9) : life;
        write_faded_stream(run);
    }
}

static bool inherits_motion(const instance_t *instance, const particle_settings_t *kind) {
    return kind->inherit != 0 && !kind->attached &&
           (!instance->still || vec3_length(instance_event_velocity(instance)) > 0);
}

// AFX gives particles none of their emitter's velocity. Those that would keep most of it move with the
// emitter.
static bool moves_with_emitter(const exported_copy_t *copy, const particle_settings_t *kind) {
    if (!inherits_motion(copy->instance, kind))
        return kind->attached;
    limitation_note(
        copy->exporter, true, &kind->origin, "inherit",
        "in Torque3D so many particles inherit all of their emitter's motion or none, whichever is nearer");
    const double age = engine_varied(kind->life).mean / 2;
    return !copy->instance->still &&
           kind->inherit * flight_terms(particle_mean_drag(kind), age).coast > age / 2;
}

// How many of `total` fall between two shares. The dither gives a rare type its turn in some copies.
static uint64_t count_between(const instance_t *instance, double total, range_t shares) {
    const double dither = random_unit(instance->key, DRAW_KIND);
    return (uint64_t)(floor(total * shares.high + dither) - floor(total * shares.low + dither));
}

static void write_type(const exported_copy_t *copy, uint32_t index, range_t shares) {
    const instance_t *instance = copy->instance;
    const emitter_settings_t *emitter = settings_of(copy);
    const sprite_type_t *type =
        groups_find_type(&copy->exporter->groups, instance->effect, &copy->exporter->scene->looks[index]);
    const particle_settings_t *kind = type->tone.kind;
    limitation_note(copy->exporter, kind->drag.low < kind->drag.high, &kind->origin, "drag",
                    "in Torque3D so many particles share one drag, which is the mean");
    limitation_note(
        copy->exporter, kind->forces.count > 0, &kind->origin, "forces",
        "Torque3D has no forces, and these particles are too many to have a path each, so they are left out");
    birth_run_t run = {copy,
                       type,
                       shape_plan(copy, kind, drift_matters(copy, type)),
                       moves_with_emitter(copy, kind),
                       instance->fades,
                       1,
                       .first = instance->start};
    const double each = run.shape.paths_a_lane;
    run.count = (uint64_t)ceil((double)count_between(instance, instance->burst, shares) / each);
    if (run.count > 0)
        write_burst(&run);
    run.count = (uint64_t)ceil((double)count_between(instance, (double)instance->births, shares) / each);
    if (run.count == 0)
        return;
    run.follows_fade = instance->fades && emitter->fades.count > 0;
    if (instance->effect->pace) {
        write_paced_stream(run);
        return;
    }
    run.gap = fmax((double)instance->births * instance->interval / (double)run.count, 1e-9);
    run.first += instance->lag + shares.low * run.gap;
    write_faded_stream(run);
}

// Writes the one particle of a batch, which has just been born.
static void replay_birth(void *context, const particle_batch_t *batch) {
    if (batch->count == 0)
        return;
    const exported_copy_t *copy = context;
    exporter_t *exporter = copy->exporter;
    const instance_t *instance = copy->instance;
    const particle_settings_t *kind = batch->kind;
    const sprite_type_t *type = groups_find_type(&exporter->groups, instance->effect, batch->look);
    const double time = emitter_birth_time(instance, batch->birth[0]);
    const bool follows = instance->fades && emitter_follows_fade(instance, batch->birth[0]);
    const birth_run_t run = {copy, type, .attached = kind->attached, .follows_fade = follows,
                             .fade = follows ? 1 : batch->fade[0]};
    if (run.fade == 0)
        return;
    particle_settings_t own = *kind;
    own.drag.low = own.drag.high = draw_range(batch->key[0], DRAW_DRAG, kind->drag);
    lone_sprite_t sprite = particle_as_drawn(exporter, type, batch->key[0], batch->life[0]);
    sprite.kind = &own;
    sprite.attached = kind->attached;
    const pose_t pose = instance_pose(instance, time);
    particle_batch_t launched;
    const vec3_t place = birth_place(copy, batch->birth[0], &launched);
    const char *particle =
        particle_write_lone(exporter, type, &sprite, writer_stem(&exporter->writer, kind->origin.name));
    lane_parts_t parts = {
        shape_write_exact(copy, &own, place, drift_unturn(&pose, vectors_get(&launched.velocity, 0))),
        .particles = particle};
    if (kind->forces.count > 0 || drift_matters(copy, type))
        parts.drift = drift_write_birth(copy, batch->birth[0]);
    write_emitter(&run, (lane_births_t){.copies = 1, .first = time, .count = 1}, &parts);
}

// Whether its particles take courses that no lane can give them.
static bool strays(const exported_copy_t *copy) {
    const emitter_settings_t *emitter = settings_of(copy);
    for (size_t i = 0; i < emitter->particles.count; i++) {
        const particle_settings_t *kind =
            &copy->exporter->scene->settings.particles.items[emitter->particles.items[i].index];
        if (kind->forces.count > 0 || kind->drag.low < kind->drag.high ||
            inherits_motion(copy->instance, kind))
            return true;
    }
    return false;
}

// With only a few particles, chance would decide the effect's outline. Each is then written as the preview
// has it, and so are more of those that stray, and all that carry effects.
static bool replay_births(const exported_copy_t *copy) {
    const scene_t *scene = copy->exporter->scene;
    const uint64_t count = emitter_birth_count(copy->instance);
    const bool carries = scene->instances.count > scene->listed_instances &&
                         carriers_come_from(scene, copy->instance->effect->settings);
    const bool straying = strays(copy);
    uint64_t *replayed = &copy->exporter->replayed[straying];
    if (!carries && (count * copy->copies > (straying ? STRAYING_BIRTHS : FEW_BIRTHS) ||
                     *replayed + count > (straying ? MAX_STRAYING : MAX_REPLAYED)))
        return false;
    *replayed += count;
    exported_copy_t context = *copy;
    for (uint64_t birth = 0; birth < count; birth++)
        emitter_visit(scene, copy->instance, emitter_birth_time(copy->instance, birth), (births_t){birth, 1},
                      replay_birth, &context);
    return true;
}

void emitter_write(const exported_copy_t *copy) {
    if (replay_births(copy))
        return;
    const emitter_settings_t *emitter = settings_of(copy);
    const reference_t *kinds = emitter->particles.items;
    const size_t count = emitter->particles.count;
    for (size_t i = 0, done = 0; i < count && !writer_is_full(&copy->exporter->writer); i++) {
        size_t earlier = 0, uses = 0;
        for (size_t j = 0; j < count; j++) {
            earlier += j < i && kinds[j].index == kinds[i].index;
            uses += kinds[j].index == kinds[i].index;
        }
        if (earlier > 0)
            continue;
        write_type(copy, kinds[i].index,
                   (range_t){(double)done / (double)count, (double)(done + uses) / (double)count});
        done += uses;
    }
}
