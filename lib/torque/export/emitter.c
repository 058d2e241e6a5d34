// An engine emitter has one blend, picks evenly from a short list of particles, and gives birth a whole
// number of milliseconds apart. So a preset's emitter is split into jets, each with a share of the births.
#include "torque/engine/engine.h"
#include "torque/export/nozzle.h"

#include <string.h>

// The engine has no bursts. It emits by whole frames, so a shorter time would leave the count to chance.
#define BURST_SECONDS 0.1
#define RATE_TOLERANCE 0.025

// Particle types that one jet can hold, each with the same number of variants.
typedef struct {
    const draw_group_t *group;
    bool aligned;
    size_t variants;
    name_list_t names;
    double softness;
} family_t;

typedef ARRAY_OF(family_t) family_list_t;

typedef struct {
    exporter_t *exporter;
    const effect_settings_t *effect;
    const char *stem;
    nozzle_block_t nozzle;
    jet_list_t jets;
    double shares_so_far;
} job_t;

// What one jet emits.
typedef struct {
    const family_t *family;
    const char *particles, *paths;
    size_t births; // at each ejection: one for each path
    double share;
} load_t;

typedef struct {
    uint32_t copies;
    double period_ms;
} pace_t;

static double softness_of(const look_settings_t *look) {
    const double size = curve_number(look->size, 0.5) * engine_varied(look->scale).mean;
    return fmax(look->has_softness ? look->softness : size / 4, 0.001);
}

// Rather than split an emitter whose list is too long, its types take turns at the outer and the inner two of
// four variants, which keeps their mean size.
static void thin_variants(name_list_t *lists, size_t count) {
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
    name_list_t *lists = ARENA_NEW(exporter->arena, name_list_t, emitter->particles.count);
    for (size_t i = 0; i < emitter->particles.count; i++)
        lists[i] = export_particle(exporter, effect, emitter->particles.items[i].index);
    thin_variants(lists, emitter->particles.count);

    family_list_t families = {0};
    for (size_t i = 0; i < emitter->particles.count; i++) {
        const uint32_t index = emitter->particles.items[i].index;
        const particle_settings_t *kind = &exporter->scene->settings.particles.items[index];
        const draw_group_t *group = export_group_of(exporter, effect, kind->look.blend);
        const name_list_t names = lists[i];
        const family_t wanted = {group, particle_is_aligned(kind), names.count,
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
static pace_t find_pace(double rate) {
    for (uint32_t copies = (uint32_t)MAX(rate / 1000, 1);; copies++) {
        const double period = 1000 * (double)copies / rate, whole = fmax(round(period), 1);
        if (fabs(whole - period) <= RATE_TOLERANCE * period)
            return (pace_t){copies, whole};
    }
}

static void add_drawing(const job_t *job, const family_t *family, block_t *block) {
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
        export_caveat(
            job->exporter, emitter->depth_fade != emitter->radial_fade, &job->effect->origin,
            emitter->depth_fade ? "radial_fade" : "depth_fade",
            "Torque3D does not draw an emitter that has only one of the two fades, so this one has both");
        block_code(block, "poolDepthFade", "true");
        block_code(block, "poolRadialFade", "true");
    }
}

static void write_jet(job_t *job, const load_t *load, pace_t pace, double burst_seconds) {
    writer_t *writer = &job->exporter->writer;
    block_t block = writer_begin(writer, job->nozzle.block.class_name);
    block_text(&block, "particles", load->particles);
    block_number(&block, "ejectionPeriodMS", pace.period_ms);
    // Jets that kept time with each other would give birth in clumps.
    if (burst_seconds == 0 && (pace.copies > 1 || load->share < 1))
        block_optional(&block, "periodVarianceMS", floor(pace.period_ms / 2));
    buffer_append(&block.fields, job->nozzle.block.fields.data, job->nozzle.block.fields.size);
    if (load->paths)
        block_text(&block, "paths", load->paths);
    block_code(&block, "overrideAdvance", "false");
    add_drawing(job, load->family, &block);
    const char *name = writer_end(writer, &block, job->stem, burst_seconds > 0 ? "Burst_E" : "E");
    ARRAY_PUSH(writer->arena, &job->jets,
               (jet_t){name, load->family->group, job->nozzle.tilt, pace.copies, burst_seconds});
}

static void write_jets(job_t *job, const load_t *load) {
    const emitter_settings_t *emitter = &job->effect->emitter;
    const double rate = emitter_rate(emitter) * load->share / (double)load->births;
    if (rate > 0) {
        const bool too_slow = rate * ENGINE_MAX_PERIOD_MS < 1000;
        export_caveat(job->exporter, too_slow, &job->effect->origin, "rate",
                      "an emitter in Torque3D gives birth at least every 2.047 s");
        write_jet(job, load, too_slow ? (pace_t){1, ENGINE_MAX_PERIOD_MS} : find_pace(rate), 0);
    }
    // Rounding the running total keeps a small burst from being lost among its jets.
    const double before = round(emitter->burst * job->shares_so_far);
    job->shares_so_far += load->share;
    const double ejections =
        ceil((round(emitter->burst * job->shares_so_far) - before) / (double)load->births);
    if (ejections > 0) {
        export_caveat(job->exporter, true, &job->effect->origin, "burst",
                      "Torque3D has no bursts, so the births are spread over 0.1 s");
        const pace_t pace = find_pace(ejections / BURST_SECONDS);
        write_jet(job, load, pace, (round(ejections / pace.copies) + 0.5) * pace.period_ms / 1000);
    }
}

static void split_by_paths(job_t *job, const load_t *load) {
    const name_list_t paths = job->nozzle.paths;
    if (paths.count == 0)
        write_jets(job, load);
    for (size_t next = 0; next < paths.count && !writer_is_full(&job->exporter->writer);) {
        const size_t first = next;
        load_t part = *load;
        part.paths = writer_name_list(&job->exporter->writer, paths, &next);
        part.births = next - first;
        part.share *= (double)part.births / (double)paths.count;
        write_jets(job, &part);
    }
}

jet_list_t export_emitter(exporter_t *exporter, const effect_t *effect, const char *stem) {
    const family_list_t families = gather_families(exporter, effect);
    job_t job = {exporter, effect->settings, stem, .nozzle = export_nozzle(exporter, effect->settings, stem)};
    for (const family_t *family = families.items; family < families.items + families.count; family++) {
        const double weight = (double)(family->variants * effect->settings->emitter.particles.count);
        for (size_t next = 0; next < family->names.count;) {
            const size_t first = next;
            const char *particles = writer_name_list(&exporter->writer, family->names, &next);
            split_by_paths(
                &job, &(load_t){family, particles, .births = 1, .share = (double)(next - first) / weight});
        }
    }
    return job.jets;
}
