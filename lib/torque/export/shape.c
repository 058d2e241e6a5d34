#include "torque/export/shape.h"

#include "particles/scene/instance.h"
#include "torque/export/birth_path.h"
#include "torque/export/drift.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"
#include "torque/export/particle.h"

#include <string.h>

enum { BANDS = 4, SCATTERED_LANES = 8, FIGURE_LANES = 64, RING_POINTS = 25, MAX_LANES_FOR_PATHS = 8 };

#define EJECTION_LIMIT "Torque3D keeps speeds and offsets to one sign and below 655"

// Turning by this again and again spreads points evenly round a circle.
#define GOLDEN_ANGLE 2.399963229728653

typedef struct {
    const emitter_shape_plan_t *plan;
    const emitter_settings_t *emitter;
    script_writer_t *writer;
    uint32_t lane, lanes;
    lane_shape_t shape;
} lane_writer_t;

static void note(const emitter_shape_plan_t *plan, bool applies, const char *key, const char *text) {
    limitation_note(plan->copy->exporter, applies, &plan->copy->instance->effect->settings->origin, key,
                    text);
}

// Clients get these lengths cut down to whole centimetres.
static void add_centimetres(block_builder_t *block, const char *field, double value) {
    const double whole = round(value * 100);
    const bool survives = (int32_t)((float)(whole / 100) * 100.0F) == (int32_t)whole;
    if (whole > 0 || strncmp(field, "ejectionOffset", strlen("ejectionOffset")) != 0)
        block_number(block, field, whole / 100 + (survives ? 0 : 0.001));
}

static range_t within_ejection(const lane_writer_t *lane, range_t range, const char *key) {
    note(lane->plan, range.low < 0 || range.high > ENGINE_MAX_EJECTION, key, EJECTION_LIMIT);
    return (range_t){CLAMP(range.low, 0, ENGINE_MAX_EJECTION), CLAMP(range.high, 0, ENGINE_MAX_EJECTION)};
}

// An oriented particle that stands quite still is not drawn.
static void add_velocity(block_builder_t *block, const particle_settings_t *kind, varied_t speed) {
    add_centimetres(block, "ejectionVelocity", fmax(speed.mean, particle_is_aligned(kind) ? 0.01 : 0));
    add_centimetres(block, "velocityVariance", fmin(speed.variance, ENGINE_MAX_VELOCITY_VARIANCE));
}

static void add_speed(lane_writer_t *lane) {
    block_builder_t *block = &lane->shape.block;
    const double factor = particle_speed_factor(lane->plan->kind);
    const range_t range = {lane->emitter->speed.low * factor, lane->emitter->speed.high * factor};
    const bool inward = range.low + range.high < 0;
    const varied_t speed =
        engine_varied(within_ejection(lane, inward ? (range_t){-range.high, -range.low} : range, "speed"));
    note(lane->plan, speed.variance > ENGINE_MAX_VELOCITY_VARIANCE, "speed",
         "Torque3D varies a speed by at most 163 either way");
    add_velocity(block, lane->plan->kind, speed);
    if (inward)
        block_code(block, "ejectionInvert", "true");
}

// The lane's share of the way through something, with 0 and 1 for its ends.
static double share(const lane_writer_t *lane, double within) {
    return (lane->lane + within) / lane->lanes;
}

// The same, but in another order, for a second thing that must not rise with the first.
static double other_share(const lane_writer_t *lane) {
    return (variant_other_order(lane->lane, lane->lanes) + 0.5) / lane->lanes;
}

// The angle from the axis, in degrees, within which this share of the particles leave.
static double tilt_at(const emitter_settings_t *emitter, double part) {
    const range_t spread = emitter_spread(emitter);
    if (emitter->distribution == DISTRIBUTION_ANGLE)
        return (spread.low + (spread.high - spread.low) * part) / 2;
    if (emitter->distribution == DISTRIBUTION_EVEN)
        return degrees(
            acos(cos(radians(spread.low / 2)) * (1 - part) + cos(radians(spread.high / 2)) * part));
    return degrees(atan(tan(radians(fmin(spread.low, ENGINE_MAX_SPREAD) / 2)) * (1 - part) +
                        tan(radians(fmin(spread.high, ENGINE_MAX_SPREAD) / 2)) * part));
}

static double radius_at(const emitter_settings_t *emitter, double part) {
    const range_t radius = emitter->radius;
    if (emitter->distribution == DISTRIBUTION_EVEN)
        return sqrt(radius.low * radius.low * (1 - part) + radius.high * radius.high * part);
    return radius.low + (radius.high - radius.low) * part;
}

// A unit vector square to the emitter's direction.
static vec3_t sideways(const emitter_settings_t *emitter, double angle) {
    const vec3_t axis = vec3_unit(emitter->direction);
    return vec3_rotate(
        vec3_unit(vec3_cross(fabs(axis.y) < 0.9 ? (vec3_t){0, 1, 0} : (vec3_t){0, 0, 1}, axis)), axis, angle);
}

// AFX's emitters have one offset each.
static block_builder_t *begin_afx(lane_writer_t *lane, const char *class_name, vec3_t axis) {
    block_builder_t *block = &lane->shape.block;
    *block = writer_begin(lane->writer, class_name);
    block_points(block, "vector", &axis, 1);
    const range_t offset = within_ejection(lane, lane->emitter->offset, "offset");
    add_centimetres(block, "ejectionOffset", offset.low + (offset.high - offset.low) * other_share(lane));
    return block;
}

// The stock emitter is uniform in the angle. It points along its wrapper's +Z, and turns are clockwise.
static void write_stock(lane_writer_t *lane, range_t tilt, range_t offset) {
    block_builder_t *block = &lane->shape.block;
    *block = writer_begin(lane->writer, "ParticleEmitterData");
    offset = within_ejection(lane, offset, "offset");
    block_number(block, "thetaMin", round(tilt.low));
    block_number(block, "thetaMax", round(tilt.high));
    add_centimetres(block, "ejectionOffset", offset.low);
    add_centimetres(block, "ejectionOffsetVariance", offset.high - offset.low);

    const vec3_t direction = vec3_unit(lane->emitter->direction);
    const double level = hypot(direction.x, direction.y);
    if (level == 0 && direction.z > 0)
        return;
    block_builder_t turn = writer_begin(lane->writer, "afxXM_SpinData");
    block_numbers(&turn, "spinAxis",
                  (double[]){level > 0 ? direction.y / level : 1, level > 0 ? -direction.x / level : 0, 0},
                  3);
    block_number(&turn, "spinAngle", degrees(atan2(level, direction.z)));
    ARRAY_PUSH(lane->writer->arena, &lane->shape.modifiers,
               writer_end(lane->writer, &turn, lane->plan->copy->stem, "Tilt_XM"));
}

// AFX's cone is uniform in the tangent, and stays within a half space. Near a right angle that would crowd
// the particles at the rim, so the band is narrowed to keep its median.
static void write_afx_cone(lane_writer_t *lane, double from, double to) {
    const emitter_settings_t *emitter = lane->emitter;
    const double median = tilt_at(emitter, (from + to) / 2), widest = ENGINE_MAX_SPREAD / 2;
    const bool behind = median > 90;
    const double inner = fmin(behind ? 180 - tilt_at(emitter, to) : tilt_at(emitter, from), widest);
    const double outer = fmin(behind ? 180 - tilt_at(emitter, from) : tilt_at(emitter, to), widest);
    const double even =
        degrees(atan(2 * tan(radians(fmin(behind ? 180 - median : median, widest))) - tan(radians(inner))));
    block_builder_t *block = begin_afx(lane, "afxParticleEmitterConeData",
                                       vec3_scale(vec3_unit(emitter->direction), behind ? -1 : 1));
    block_number(block, "spreadMin", fmin(round(2 * inner), 179));
    block_number(block, "spreadMax", fmin(round(2 * fmin(outer, even)), 179));
}

static void write_cone(lane_writer_t *lane) {
    const emitter_settings_t *emitter = lane->emitter;
    // The vector emitter cannot send particles inward.
    if (emitter_spread(emitter).high == 0 && emitter->speed.low >= 0 &&
        emitter->offset.low == emitter->offset.high)
        begin_afx(lane, "afxParticleEmitterVectorData", vec3_unit(emitter->direction));
    else if (lane->plan->drifts || emitter->distribution == DISTRIBUTION_TANGENT)
        write_afx_cone(lane, share(lane, 0), share(lane, 1));
    else
        write_stock(lane, (range_t){tilt_at(emitter, share(lane, 0)), tilt_at(emitter, share(lane, 1))},
                    emitter->offset);
}

static void write_on_paths(lane_writer_t *lane, const char *paths) {
    static const char *const origins[] = {
        [AIM_DIRECTION] = "vector", [AIM_OUTWARD] = "origin", [AIM_TANGENT] = "tangent"};
    block_builder_t *block =
        begin_afx(lane, "afxParticleEmitterPathData", vec3_unit(lane->emitter->direction));
    block_text(block, "paths", paths);
    block_text(block, "pathOrigin", origins[lane->emitter->aim]);
    note(lane->plan, emitter_spread(lane->emitter).high > 0, "spread",
         "Torque3D sends particles from a path or round a ring with no spread");
}

static void write_ring(lane_writer_t *lane) {
    vec3_t points[RING_POINTS];
    const double radius = fmax(radius_at(lane->emitter, share(lane, 0.5)), 0.01);
    for (size_t i = 0; i < RING_POINTS; i++)
        points[i] = vec3_scale(sideways(lane->emitter, 2 * M_PI * (double)i / (RING_POINTS - 1)), radius);
    write_on_paths(lane, birth_path_write(lane->plan->copy, lane->plan->copy->stem, points, RING_POINTS));
}

// Whether the particles of a disc part more by their spread than by where they are born.
static bool spread_leads(const emitter_shape_plan_t *plan, const emitter_settings_t *emitter) {
    const double travel =
        fabs(engine_varied(emitter->speed).mean) *
        flight_terms(particle_mean_drag(plan->kind), engine_varied(plan->kind->life).mean / 2).coast;
    return travel * sin(radians(fmin(tilt_at(emitter, 0.5), 90))) > radius_at(emitter, 0.5);
}

// The engine's disc has no spread. So each lane is a cone at one place on the disc, or a disc that leans one
// way.
static void write_disc(lane_writer_t *lane) {
    const emitter_settings_t *emitter = lane->emitter;
    const vec3_t axis = vec3_unit(emitter->direction);
    const vec3_t outward =
        sideways(emitter, 2 * M_PI * share(lane, 0) + GOLDEN_ANGLE * lane->plan->copy->copy);
    const bool spreads = emitter_spread(emitter).high > 0;
    if (spreads && spread_leads(lane->plan, emitter)) {
        const bool halves = emitter_spread(emitter).high > 180;
        write_afx_cone(lane, halves ? lane->lane % 2 / 2.0 : 0, halves ? lane->lane % 2 / 2.0 + 0.5 : 1);
        if (lane->lanes > 1)
            motion_write_offset(lane->writer, lane->plan->copy->stem,
                                vec3_scale(outward, radius_at(emitter, other_share(lane))), 0,
                                &lane->shape.modifiers);
        return;
    }
    const double tilt = lane->lanes > 1 ? radians(tilt_at(emitter, other_share(lane))) : 0;
    block_builder_t *block = begin_afx(lane, "afxParticleEmitterDiscData",
                                       vec3_add_scaled(vec3_scale(axis, cos(tilt)), outward, sin(tilt)));
    // A disc that is not cut into rings is widened inside, as it is denser there.
    const double inner = 2 * radius_at(emitter, 0.45) - emitter->radius.high;
    const bool whole = spreads || lane->lanes == 1;
    add_centimetres(block, "radiusMin",
                    fmin(whole ? fmax(inner, emitter->radius.low) : radius_at(emitter, share(lane, 0)),
                         ENGINE_MAX_EJECTION));
    add_centimetres(
        block, "radiusMax",
        fmin(whole ? emitter->radius.high : radius_at(emitter, share(lane, 1)), ENGINE_MAX_EJECTION));
    note(lane->plan, emitter->radius.high > ENGINE_MAX_EJECTION, "radius",
         "Torque3D limits the radius of a disc to 655");
}

// A cone that is opened flat is a disc that aims outward.
static void write_outward_disc(lane_writer_t *lane) {
    const emitter_settings_t *emitter = lane->emitter;
    const double rise = tilt_at(emitter, 1) * M_SQRT1_2;
    write_stock(lane, (range_t){fmax(90 - rise, 0), fmin(90 + rise, 180)},
                (range_t){radius_at(emitter, share(lane, 0)) + emitter->offset.low,
                          radius_at(emitter, share(lane, 1)) + emitter->offset.high});
}

// The engine has no box, sphere, line or image. So each lane starts where one of the preview's particles
// does.
static lane_shape_t write_figure(lane_writer_t *lane) {
    const exported_copy_t *copy = lane->plan->copy;
    const emitter_settings_t *emitter = lane->emitter;
    particle_batch_t batch;
    const vec3_t place = birth_place(copy, lane->lane, &batch);
    const pose_t pose = instance_pose(copy->instance, batch.born[0]);
    const vec3_t own = vec3_add_scaled(vectors_get(&batch.velocity, 0), pose.velocity,
                                       batch.kind->attached ? 0 : -batch.kind->inherit);
    note(lane->plan, true, "shape",
         "Torque3D has no such shape, so particles are born at up to 64 points of it");
    if (emitter->aim != AIM_DIRECTION || emitter->offset.low != 0 || emitter->offset.high != 0)
        return shape_write_exact(copy, lane->plan->kind, place, drift_unturn(&pose, own));
    const bool halves = emitter_spread(emitter).high > 180;
    write_afx_cone(lane, halves ? lane->lane % 2 / 2.0 : 0, halves ? lane->lane % 2 / 2.0 + 0.5 : 1);
    motion_write_offset(lane->writer, copy->stem, place, 0, &lane->shape.modifiers);
    add_speed(lane);
    return lane->shape;
}

static bool is_figure(const emitter_settings_t *emitter) {
    return !emitter_is_point(emitter) && emitter->shape != EMITTER_DISC && emitter->shape != EMITTER_PATH;
}

lane_shape_t shape_write_lane(const emitter_shape_plan_t *plan, uint32_t lane, uint32_t lanes) {
    const emitter_settings_t *emitter = &plan->copy->instance->effect->settings->emitter;
    lane_writer_t writer = {plan, emitter, &plan->copy->exporter->writer, lane, .lanes = lanes};
    if (is_figure(emitter) && plan->paths.count == 0)
        return write_figure(&writer);
    if (plan->paths.count > 0) {
        buffer_t paths = {.arena = writer.writer->arena};
        for (size_t i = 0; i < plan->paths_a_lane; i++)
            buffer_printf(&paths, i > 0 ? " %s" : "%s",
                          plan->paths.items[(lane + i * plan->least_lanes) % plan->paths.count]);
        write_on_paths(&writer, buffer_text(&paths));
    } else if (emitter->shape != EMITTER_DISC) {
        write_cone(&writer);
    } else if (emitter->aim == AIM_DIRECTION) {
        write_disc(&writer);
    } else if (emitter->aim == AIM_OUTWARD && !plan->drifts) {
        write_outward_disc(&writer);
    } else {
        write_ring(&writer);
    }
    add_speed(&writer);
    return writer.shape;
}

lane_shape_t shape_write_exact(const exported_copy_t *copy, const particle_settings_t *kind, vec3_t place,
                               vec3_t velocity) {
    script_writer_t *writer = &copy->exporter->writer;
    const double speed = vec3_length(velocity) * particle_speed_factor(kind);
    const vec3_t direction = vec3_unit(velocity);
    lane_shape_t shape = {.block = writer_begin(writer, "afxParticleEmitterVectorData")};
    block_points(&shape.block, "vector", &direction, 1);
    add_velocity(&shape.block, kind, (varied_t){fmin(speed, ENGINE_MAX_EJECTION), 0});
    limitation_note(copy->exporter, speed > ENGINE_MAX_EJECTION, &copy->instance->effect->settings->origin,
                    "speed", EJECTION_LIMIT);
    motion_write_offset(writer, copy->stem, place, 0, &shape.modifiers);
    return shape;
}

static void deal_paths(emitter_shape_plan_t *plan) {
    size_t longest = 1;
    for (size_t i = 0; i < plan->paths.count; i++)
        longest = MAX(longest, strlen(plan->paths.items[i]) + 1);
    // Every lane has as many paths, so that every path has as many births.
    size_t each = CLAMP(DIVIDE_UP(plan->paths.count, MAX_LANES_FOR_PATHS), 1, ENGINE_MAX_NAME_LIST / longest);
    while (plan->paths.count % each != 0)
        each--;
    plan->paths_a_lane = (uint32_t)each;
    plan->least_lanes = plan->best_lanes = (uint32_t)(plan->paths.count / each);
}

emitter_shape_plan_t shape_plan(const exported_copy_t *copy, const particle_settings_t *kind, bool drifts) {
    const emitter_settings_t *emitter = &copy->instance->effect->settings->emitter;
    const range_t spread = emitter_spread(emitter);
    const bool even = emitter->distribution == DISTRIBUTION_EVEN,
               offsets = emitter->offset.low < emitter->offset.high;
    emitter_shape_plan_t plan = {copy, kind, drifts, .paths_a_lane = 1, .least_lanes = 1, .best_lanes = 1};
    plan.paths = birth_paths_write(copy);
    if (plan.paths.count > 0) {
        deal_paths(&plan);
    } else if (is_figure(emitter)) {
        plan.scatters = true;
        plan.best_lanes = FIGURE_LANES;
    } else if (emitter->shape == EMITTER_DISC) {
        const bool rings =
            emitter->radius.low < emitter->radius.high && (even || emitter->aim != AIM_DIRECTION);
        plan.scatters = spread.high > 0;
        plan.best_lanes = spread.high > 0 ? SCATTERED_LANES : rings || offsets ? BANDS : 1;
    } else {
        const bool afx = drifts || emitter->distribution == DISTRIBUTION_TANGENT;
        const bool bands =
            spread.low < spread.high && (even || (drifts && emitter->distribution == DISTRIBUTION_ANGLE));
        plan.best_lanes = bands || (afx && offsets) ? BANDS : 1;
        plan.least_lanes = afx && tilt_at(emitter, 0) < 90 && tilt_at(emitter, 0.8) > 90 ? 2 : 1;
    }
    return plan;
}
