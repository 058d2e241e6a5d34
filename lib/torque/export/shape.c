#include "torque/export/shape.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"

enum {
    PATH_SAMPLES = 25,
    // AFX's cone emitter is uniform in the tangent of the angle, and the stock emitter in the angle itself.
    // Up to about this spread, AFX's comes closer to a cone that is even in solid angle.
    WIDEST_EVEN_CONE = 150,
};

typedef struct {
    exporter_t *exporter;
    const effect_settings_t *effect;
    const emitter_settings_t *emitter;
    const char *stem;
    shape_block_t *result;
} shape_job_t;

static void note_limitation(const shape_job_t *job, bool applies, const char *key, const char *text) {
    limitation_note(job->exporter, applies, &job->effect->origin, key, text);
}

static block_builder_t *begin(const shape_job_t *job, const char *class_name) {
    job->result->block = writer_begin(&job->exporter->writer, class_name);
    return &job->result->block;
}

static range_t within_ejection(const shape_job_t *job, range_t range, const char *key) {
    note_limitation(job, range.low < 0 || range.high > ENGINE_MAX_EJECTION, key,
                    "Torque3D keeps speeds and offsets to one sign and below 655");
    return (range_t){CLAMP(range.low, 0, ENGINE_MAX_EJECTION), CLAMP(range.high, 0, ENGINE_MAX_EJECTION)};
}

static void add_speed(const shape_job_t *job) {
    block_builder_t *block = &job->result->block;
    const range_t range = job->emitter->speed;
    const bool inward = range.low + range.high < 0;
    const varied_t speed =
        engine_varied(within_ejection(job, inward ? (range_t){-range.high, -range.low} : range, "speed"));
    note_limitation(job, speed.variance > ENGINE_MAX_VELOCITY_VARIANCE, "speed",
                    "Torque3D varies a speed by at most 163 either way");
    block_number(block, "ejectionVelocity", speed.mean);
    block_number(block, "velocityVariance", fmin(speed.variance, ENGINE_MAX_VELOCITY_VARIANCE));
    if (inward)
        block_code(block, "ejectionInvert", "true");
}

static block_builder_t *begin_afx(const shape_job_t *job, const char *class_name) {
    block_builder_t *block = begin(job, class_name);
    const vec3_t axis = vec3_unit(job->emitter->direction);
    block_numbers(block, "vector", (double[]){axis.x, axis.y, axis.z}, 3);
    const varied_t offset = engine_varied(within_ejection(job, job->emitter->offset, "offset"));
    note_limitation(job, offset.variance > 0, "offset",
                    "this kind of emitter has one offset in Torque3D, which is the mean");
    block_optional(block, "ejectionOffset", offset.mean);
    return block;
}

// The stock emitter points along its wrapper's +Z, so any other direction takes a spin modifier. Spins are
// clockwise.
static void write_stock(const shape_job_t *job, range_t theta, range_t offset) {
    script_writer_t *writer = &job->exporter->writer;
    block_builder_t *block = begin(job, "ParticleEmitterData");
    offset = within_ejection(job, offset, "offset");
    block_number(block, "thetaMin", round(theta.low));
    block_number(block, "thetaMax", round(theta.high));
    block_optional(block, "ejectionOffset", offset.low);
    block_optional(block, "ejectionOffsetVariance", offset.high - offset.low);

    const vec3_t direction = vec3_unit(job->emitter->direction);
    const double level = hypot(direction.x, direction.y);
    if (level == 0 && direction.z > 0)
        return;
    block_builder_t tilt = writer_begin(writer, "afxXM_SpinData");
    block_numbers(&tilt, "spinAxis",
                  (double[]){level > 0 ? direction.y / level : 1, level > 0 ? -direction.x / level : 0, 0},
                  3);
    block_number(&tilt, "spinAngle", degrees(atan2(level, direction.z)));
    job->result->tilt = writer_end(writer, &tilt, job->stem, "Tilt_XM");
}

static void write_cone(const shape_job_t *job, range_t spread) {
    const emitter_settings_t *emitter = job->emitter;
    const bool one_offset = emitter->offset.low == emitter->offset.high;
    const bool tangent =
        one_offset && (emitter->distribution == DISTRIBUTION_TANGENT ||
                       (emitter->distribution == DISTRIBUTION_EVEN && spread.high <= WIDEST_EVEN_CONE));
    note_limitation(job,
                    spread.low < spread.high &&
                        emitter->distribution != (tangent ? DISTRIBUTION_TANGENT : DISTRIBUTION_ANGLE),
                    "spread", "Torque3D spreads particles over this cone, but not evenly in solid angle");
    // The vector emitter cannot send particles inward.
    if (one_offset && spread.high == 0 && emitter->speed.low >= 0) {
        begin_afx(job, "afxParticleEmitterVectorData");
    } else if (tangent) {
        block_builder_t *block = begin_afx(job, "afxParticleEmitterConeData");
        block_number(block, "spreadMin", fmin(spread.low, ENGINE_MAX_SPREAD));
        block_number(block, "spreadMax", fmin(spread.high, ENGINE_MAX_SPREAD));
    } else {
        write_stock(job, (range_t){spread.low / 2, spread.high / 2}, emitter->offset);
    }
}

static void write_disc(const shape_job_t *job) {
    const emitter_settings_t *emitter = job->emitter;
    const range_t radius = emitter->radius;
    note_limitation(job, emitter->distribution == DISTRIBUTION_EVEN && radius.low < radius.high, "radius",
                    "Torque3D fills a disc more densely in the middle");
    note_limitation(job, emitter->aim == AIM_TANGENT, "aim",
                    "Torque3D cannot send particles around a disc, so they leave along its direction");
    // A cone that is opened flat is a disc that aims outward.
    if (emitter->aim == AIM_OUTWARD) {
        write_stock(job, (range_t){90, 90},
                    (range_t){radius.low + emitter->offset.low, radius.high + emitter->offset.high});
        return;
    }
    block_builder_t *block = begin_afx(job, "afxParticleEmitterDiscData");
    block_number(block, "radiusMin", radius.low);
    block_number(block, "radiusMax", radius.high);
}

// A path emitter uses the whole of a path and ignores its timing, so it cannot take a fitted path, which has
// extra points at its ends.
static const char *write_birth_path(const shape_job_t *job, const route_t *route) {
    const spline_desc_t *own = route->spline ? spline_description(route->spline) : NULL;
    const bool kept =
        own && own->count > 1 && own->count <= FIT_MAX_POINTS && route->time_offset == 0 && !own->times;
    note_limitation(job, !kept || own->timing != TIMING_LENGTH, "path",
                    "Torque3D spreads births along a path by its length, not by its timing");
    const size_t count = kept ? own->count : PATH_SAMPLES;
    vec3_t *points = ARENA_NEW(job->exporter->arena, vec3_t, count);
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        points[i] = fit_round(kept ? own->points[i]
                                   : route_position(route, route->duration * (double)i / (PATH_SAMPLES - 1)));
        length += vec3_distance(points[0], points[i]);
    }
    // The engine divides by the length.
    if (length == 0)
        points[count - 1].z += 0.001;
    script_writer_t *writer = &job->exporter->writer;
    return motion_write_path(writer, writer_stem(writer, job->effect->path.name),
                             &(fit_path_t){.spline = {points, count, .duration = route->duration}});
}

static void write_path(const shape_job_t *job) {
    static const char *const origins[] = {
        [AIM_DIRECTION] = "vector", [AIM_OUTWARD] = "origin", [AIM_TANGENT] = "tangent"};
    const route_list_t routes = job->exporter->scene->routes[job->effect->path.index];
    for (size_t i = 0; i < routes.count && !writer_is_full(&job->exporter->writer); i++)
        ARRAY_PUSH(job->exporter->arena, &job->result->paths, write_birth_path(job, &routes.items[i]));
    block_text(begin_afx(job, "afxParticleEmitterPathData"), "pathOrigin", origins[job->emitter->aim]);
}

shape_block_t export_shape(exporter_t *exporter, const effect_settings_t *effect, const char *stem) {
    shape_block_t result = {0};
    const shape_job_t job = {exporter, effect, &effect->emitter, stem, &result};
    const range_t spread = emitter_spread(job.emitter);
    const emitter_shape_t shape = job.emitter->shape;
    if (shape == EMITTER_DISC)
        write_disc(&job);
    else if (shape == EMITTER_PATH)
        write_path(&job);
    else
        write_cone(&job, spread);
    note_limitation(&job, (shape == EMITTER_DISC || shape == EMITTER_PATH) && spread.high > 0, "spread",
                    "Torque3D's disc and path emitters have no spread");
    add_speed(&job);
    return result;
}
