#include "torque/export/emitter.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"
#include "torque/export/particle.h"
#include "torque/export/pool.h"
#include "torque/export/shape.h"

#include <string.h>

// The engine has no bursts. It emits by whole frames, so a shorter time would leave the count to chance.
#define BURST_SECONDS 0.1
#define RATE_TOLERANCE 0.025

// Particle types that one engine emitter can hold: they are drawn alike, and have the same number of
// variants.
typedef struct {
    const draw_group_t *group;
    bool aligned;
    size_t variants;
    block_names_t names;
    double softness;
} particle_family_t;

typedef ARRAY_OF(particle_family_t) family_list_t;

typedef struct {
    exporter_t *exporter;
    const effect_settings_t *effect;
    const char *stem;
    shape_block_t shape;
    engine_emitter_list_t emitters;
    double shares_so_far;
} emitter_job_t;

// What one engine emitter emits, and its share of the births.
typedef struct {
    const particle_family_t *family;
    const char *particles, *paths;
    size_t births; // at each ejection: one for each path
    double share;
} emission_t;

// A birth rate in the engine's terms: `copies` emitters, each ejecting every `period_ms`.
typedef struct {
    uint32_t copies;
    double period_ms;
} ejection_t;

static double softness_of(const look_settings_t *look) {
    const double size = curve_number(look->size, 0.5) * engine_varied(look->scale).mean;
    return fmax(look_softness(look, size), 0.001);
}

// When the names would overflow an emitter's list, types with four size variants keep two of them:
// alternately the outer and the inner pair. That keeps their mean size, and avoids splitting the emitter.
static void thin_variants(block_names_t *lists, size_t count) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < lists[i].count; j++)
            length += strlen(lists[i].items[j]) + 1;
    for (size_t i = 0; length > ENGINE_MAX_NAME_LIST && i < count; i++) {
        if (lists[i].count != 4)
            continue;
        const char *first = lists[i].items[i % 2], *second = lists[i].items[3 - i % 2];
        lists[i].items[0] = first;
        lists[i].items[1] = second;
        lists[i].count = 2;
    }
}

static family_list_t gather_families(exporter_t *exporter, const effect_t *effect) {
    const emitter_settings_t *emitter = &effect->settings->emitter;
    block_names_t *lists = ARENA_NEW(exporter->arena, block_names_t, emitter->particles.count);
    for (size_t i = 0; i < emitter->particles.count; i++)
        lists[i] = export_particle(exporter, effect, emitter->particles.items[i].index);
    thin_variants(lists, emitter->particles.count);

    family_list_t families = {0};
    for (size_t i = 0; i < emitter->particles.count; i++) {
        const uint32_t index = emitter->particles.items[i].index;
        const particle_settings_t *kind = &exporter->scene->settings.particles.items[index];
        const draw_group_t *group = export_group_of(exporter, effect, kind->look.blend);
        const block_names_t names = lists[i];
        const particle_family_t wanted = {group, particle_is_aligned(kind), names.count,
                                          .softness = softness_of(exporter->scene->looks[index].settings)};
        size_t found = 0;
        while (found < families.count &&
               (families.items[found].group != group || families.items[found].aligned != wanted.aligned ||
                families.items[found].variants != wanted.variants))
            found++;
        if (found == families.count)
            ARRAY_PUSH(exporter->arena, &families, wanted);
        for (size_t j = 0; j < names.count; j++)
            ARRAY_PUSH(exporter->arena, &families.items[found].names, names.items[j]);
    }
    return families;
}

// The fewest copies whose period comes close to the rate.
static ejection_t find_ejection(double rate) {
    for (uint32_t copies = (uint32_t)MAX(rate / 1000, 1);; copies++) {
        const double period = 1000 * (double)copies / rate, whole = fmax(round(period), 1);
        if (fabs(whole - period) <= RATE_TOLERANCE * period)
            return (ejection_t){copies, whole};
    }
}

static void add_drawing(const emitter_job_t *job, const particle_family_t *family, block_builder_t *block) {
    const emitter_settings_t *emitter = &job->effect->emitter;
    const draw_group_t *group = family->group;
    block_text(block, "blendStyle", engine_blend_styles[group->blend]);
    block_number(block, "softnessDistance", family->softness);
    if (family->aligned)
        block_code(block, "orientParticles", "true");
    for (size_t i = 0; i < emitter->fades.count; i++)
        block_code(block, engine_fade_fields[emitter->fades.items[i]], "true");
    if (group->pooled) {
        block_code(block, "poolData", group->pool_block);
        block_optional(block, "poolIndex", group->blend);
    }
    if (group->two_pass && (emitter->depth_fade || emitter->radial_fade)) {
        limitation_note(
            job->exporter, emitter->depth_fade != emitter->radial_fade, &job->effect->origin,
            emitter->depth_fade ? "radial_fade" : "depth_fade",
            "Torque3D does not draw an emitter that has only one of the two fades, so this one has both");
        block_code(block, "poolDepthFade", "true");
        block_code(block, "poolRadialFade", "true");
    }
}

static void write_emitter(emitter_job_t *job, const emission_t *emission, ejection_t ejection,
                          double burst_seconds) {
    script_writer_t *writer = &job->exporter->writer;
    block_builder_t block = writer_begin(writer, job->shape.block.class_name);
    block_text(&block, "particles", emission->particles);
    block_number(&block, "ejectionPeriodMS", ejection.period_ms);
    // Emitters that ran in step with each other would emit in clumps.
    if (burst_seconds == 0 && (ejection.copies > 1 || emission->share < 1))
        block_optional(&block, "periodVarianceMS", floor(ejection.period_ms / 2));
    buffer_append(&block.fields, job->shape.block.fields.data, job->shape.block.fields.size);
    if (emission->paths)
        block_text(&block, "paths", emission->paths);
    block_code(&block, "overrideAdvance", "false");
    add_drawing(job, emission->family, &block);
    const char *name = writer_end(writer, &block, job->stem, burst_seconds > 0 ? "Burst_E" : "E");
    ARRAY_PUSH(
        writer->arena, &job->emitters,
        (engine_emitter_t){name, emission->family->group, job->shape.tilt, ejection.copies, burst_seconds});
}

static void write_emitters(emitter_job_t *job, const emission_t *emission) {
    const emitter_settings_t *emitter = &job->effect->emitter;
    const double rate = emitter_rate(emitter) * emission->share / (double)emission->births;
    if (rate > 0) {
        const bool too_slow = rate * ENGINE_MAX_PERIOD_MS < 1000;
        limitation_note(job->exporter, too_slow, &job->effect->origin, "rate",
                        "an emitter in Torque3D gives birth at least every 2.047 s");
        write_emitter(job, emission, too_slow ? (ejection_t){1, ENGINE_MAX_PERIOD_MS} : find_ejection(rate),
                      0);
    }
    // Rounding the running total keeps a small burst from being rounded to nothing in every engine emitter.
    const double before = round(emitter->burst * job->shares_so_far);
    job->shares_so_far += emission->share;
    const double ejections =
        ceil((round(emitter->burst * job->shares_so_far) - before) / (double)emission->births);
    if (ejections > 0) {
        limitation_note(job->exporter, true, &job->effect->origin, "burst",
                        "Torque3D has no bursts, so the births are spread over 0.1 s");
        const ejection_t ejection = find_ejection(ejections / BURST_SECONDS);
        write_emitter(job, emission, ejection,
                      (round(ejections / ejection.copies) + 0.5) * ejection.period_ms / 1000);
    }
}

static void split_by_paths(emitter_job_t *job, const emission_t *emission) {
    const block_names_t paths = job->shape.paths;
    if (paths.count == 0)
        write_emitters(job, emission);
    for (size_t next = 0; next < paths.count && !writer_is_full(&job->exporter->writer);) {
        const size_t first = next;
        emission_t part = *emission;
        part.paths = writer_name_list(&job->exporter->writer, paths, &next);
        part.births = next - first;
        part.share *= (double)part.births / (double)paths.count;
        write_emitters(job, &part);
    }
}

engine_emitter_list_t export_emitter(exporter_t *exporter, const effect_t *effect, const char *stem) {
    const family_list_t families = gather_families(exporter, effect);
    emitter_job_t job = {exporter, effect->settings, stem,
                         .shape = export_shape(exporter, effect->settings, stem)};
    for (const particle_family_t *family = families.items; family < families.items + families.count;
         family++) {
        const double weight = (double)(family->variants * effect->settings->emitter.particles.count);
        for (size_t next = 0; next < family->names.count;) {
            const size_t first = next;
            const char *particles = writer_name_list(&exporter->writer, family->names, &next);
            split_by_paths(&job, &(emission_t){family, particles, .births = 1,
                                               .share = (double)(next - first) / weight});
        }
    }
    return job.emitters;
}
