#include "torque/import/mooring.h"

#include "torque/import/cue.h"
#include "torque/import/effect.h"
#include "torque/import/motion.h"
#include "torque/import/node.h"
#include "torque/import/round.h"
#include "torque/import/track.h"

// How far from the samples a result may be, in metres.
#define ROUNDING_TOLERANCE 0.00025 // a flight with rounded numbers
#define FIT_TOLERANCE 0.002        // a circle or a flight
#define BAKE_TOLERANCE 0.01        // a path of points
enum { SAMPLES = 40, MAX_STEPS = 512 };

typedef struct {
    importer_t *importer;
    const cue_t *cue;
    node_t *parent;
    double span;
    double ages[SAMPLES];
    transform_t transforms[SAMPLES]; // in the parent; the first is at age 0
} sampled_motion_t;

// Where the preset will put the node: a position, and a heading in degrees.
static vec3_t node_frame(const node_t *node, double time, double *heading) {
    *heading = 0;
    if (!node->parent)
        return (vec3_t){0};
    time = node->settings.type == EFFECT_DEBRIS ? node->start : CLAMP(time, node->start, node->end);
    vec3_t position = node_frame(node->parent, time, heading);
    position = vec3_add(position, rotate_clockwise(node->settings.position, UP, *heading));
    *heading += node->settings.mooring.spin.low * (time - node->start);
    if (node->route)
        position = vec3_add(position,
                            rotate_clockwise(route_position(node->route, time - node->start), UP, *heading));
    return position;
}

static transform_t local_transform(const sampled_motion_t *motion, double age, size_t modifiers) {
    const double time = motion->cue->start + age;
    const transform_t transform = cue_shown_at(motion->importer, motion->cue, time, modifiers);
    double heading = 0;
    const vec3_t offset = vec3_sub(transform.position, node_frame(motion->parent, time, &heading));
    const mat3_t back = mat3_rotation(UP, -heading);
    return (transform_t){mat3_apply(back, offset), mat3_multiply(back, transform.rotation)};
}

static vec3_t local_position(const sampled_motion_t *motion, double age) {
    return local_transform(motion, age, SIZE_MAX).position;
}

// Samples are spaced by the golden ratio, so that no periodic motion can alias with them.
static void sample(sampled_motion_t *motion) {
    for (uint32_t i = 0; i < SAMPLES; i++) {
        motion->ages[i] = motion->span * fmod(i * 0.6180339887498949, 1);
        motion->transforms[i] = local_transform(motion, motion->ages[i], SIZE_MAX);
    }
}

// Whether `facing` turns about the vertical at just this rate.
static bool faces(const sampled_motion_t *motion, vec3_t facing, double rate) {
    const vec3_t first = mat3_apply(motion->transforms[0].rotation, facing);
    for (uint32_t i = 0; i < SAMPLES; i++)
        if (vec3_distance(mat3_apply(motion->transforms[i].rotation, facing),
                          rotate_clockwise(first, UP, rate * motion->ages[i])) > BAKE_TOLERANCE)
            return false;
    return true;
}

static bool circles(const sampled_motion_t *motion, vec3_t centre, vec3_t arm, double rate) {
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const vec3_t expected = vec3_add(centre, rotate_clockwise(arm, UP, rate * motion->ages[i]));
        if (!(vec3_distance(motion->transforms[i].position, expected) <= FIT_TOLERANCE))
            return false;
    }
    return true;
}

// Degrees a second about the vertical, at the start.
static double spin_rate(const sampled_motion_t *motion) {
    const double step = MIN(1e-3, motion->span / 2);
    const mat3_t first = motion->transforms[0].rotation,
                 next = local_transform(motion, step, SIZE_MAX).rotation;
    const vec3_t east = mat3_apply(next, (vec3_t){first.x.x, first.y.x, first.z.x});
    return round_number(degrees(atan2(-east.y, east.x)) / step, 3);
}

// The vector from the circle's centre to the first sample. A chord that spans an angle is this vector rotated
// by 90 degrees plus half the angle, and scaled by twice the sine of half the angle.
static vec3_t circle_arm(const sampled_motion_t *motion, double rate) {
    const double age = MIN(motion->span / 2, 90 / fabs(rate)), half = rate * age / 2;
    vec3_t chord = vec3_sub(local_position(motion, age), motion->transforms[0].position);
    chord.z = 0;
    return vec3_scale(rotate_clockwise(chord, UP, -90 - half), 0.5 / sin(radians(half)));
}

static node_t *add_mooring(const sampled_motion_t *motion, node_t *parent, vec3_t position, double spin) {
    node_t *node = node_create(motion->importer, EFFECT_MOORING, motion->cue);
    node->settings.position = round_vector(position, 4);
    node->settings.mooring.spin = (range_t){spin, spin};
    node_adopt(motion->importer, parent, node);
    return node;
}

// NULL if a preset would refuse the path.
static const route_t *route_of(const sampled_motion_t *motion, path_settings_t path) {
    diag_t ignored = {.arena = motion->importer->arena};
    route_list_t routes = {0};
    path.origin.name = "";
    script_spend(motion->importer->script, 1024 + 128 * path.points.count);
    return path_draw(ignored.arena, &path, 0, 0, &routes, &ignored) == STATUS_OK ? routes.items : NULL;
}

static bool follows(const sampled_motion_t *motion, const path_settings_t *path, vec3_t origin,
                    double tolerance) {
    const route_t *route = route_of(motion, *path);
    for (uint32_t i = 0; route && i < SAMPLES; i++)
        if (!(vec3_distance(vec3_add(origin, route_position(route, motion->ages[i])),
                            motion->transforms[i].position) <= tolerance))
            return false;
    return route != NULL;
}

// A mooring may outlast its flight. The flight then ends when its path modifier does.
static double flight_time(const sampled_motion_t *motion) {
    const cue_t *cue = motion->cue;
    for (size_t i = 0; i < cue->modifiers.count; i++)
        if (cue->modifiers.items[i].tracks.count > 0)
            return CLAMP(cue->clock_start + cue->modifiers.items[i].life - cue->start, 0.001, motion->span);
    return motion->span;
}

static range_t exactly(double value, int32_t decimals) {
    return (range_t){round_number(value, decimals), round_number(value, decimals)};
}

// The parabola through three points, with as few decimals as will do.
static bool fit_flight(const sampled_motion_t *motion, path_settings_t *path) {
    const double time = flight_time(motion), step = 0.49 * time;
    const vec3_t from = motion->transforms[0].position, last = local_position(motion, 2 * step);
    const double fall = (2 * local_position(motion, step).z - from.z - last.z) / (step * step);
    const vec3_t velocity = vec3_add_scaled(vec3_scale(vec3_sub(last, from), 0.5 / step), UP, fall * step);
    const double level = hypot(velocity.x, velocity.y);
    if (!(vec3_length(velocity) < PATH_MAX_SPEED && fabs(fall) < 99 * GRAVITY && time > 0.001))
        return false;
    path->has_ballistic = true;
    ballistic_settings_t *flight = &path->ballistic;
    preset_defaults(motion->importer->arena, &ballistic_type, 0, flight);
    flight->has_speed = flight->has_elevation = flight->has_heading = flight->has_time = true;
    flight->time = exactly(time, 5);
    for (int32_t decimals = 1; decimals <= 6; decimals++) {
        flight->from = round_vector(from, MIN(decimals, 4));
        flight->speed = exactly(vec3_length(velocity), decimals);
        flight->elevation = exactly(flight_elevation(velocity), decimals);
        flight->heading = exactly(level > 1e-6 ? flight_heading(velocity) : 0, decimals);
        flight->gravity = round_number(fall / GRAVITY, decimals);
        if (follows(motion, path, (vec3_t){0}, decimals < 6 ? ROUNDING_TOLERANCE : FIT_TOLERANCE))
            return true;
    }
    return false;
}

static bool fit_track(const sampled_motion_t *motion, path_settings_t *path, vec3_t *origin) {
    const cue_t *cue = motion->cue;
    for (size_t i = 0; i < cue->modifiers.count; i++) {
        if (cue->modifiers.items[i].tracks.count != 1)
            continue;
        track_t track = cue->modifiers.items[i].tracks.items[0];
        const mat3_t rotation = local_transform(motion, 0, i).rotation;
        const vec3_t first =
            mat3_apply(rotation, route_position(&track.route, cue->start - cue->clock_start));
        track.settings.time_offset += cue->start - cue->clock_start;
        *path = track_rotated(motion->importer, &track, rotation);
        *origin = vec3_sub(motion->transforms[0].position, first);
        return follows(motion, path, *origin, BAKE_TOLERANCE);
    }
    return false;
}

static void bake(const sampled_motion_t *motion, path_settings_t *path) {
    path->timing = TIMING_EVEN;
    path->has_duration = true;
    path->duration = MAX(round_number(motion->span, 5), 0.001);
    for (uint32_t steps = 4; steps <= MAX_STEPS; steps *= 2) {
        vec3_t *points = ARENA_NEW(motion->importer->arena, vec3_t, steps + 1);
        for (uint32_t i = 0; i <= steps; i++) // the last is a hair early, while modifiers still have weight
            points[i] = round_vector(local_position(motion, motion->span * MIN(i, steps - 1e-6) / steps), 3);
        path->points.items = points;
        path->points.count = steps + 1;
        if (follows(motion, path, (vec3_t){0}, BAKE_TOLERANCE))
            return;
    }
}

static node_t *add_path_mooring(const sampled_motion_t *motion) {
    path_settings_t blank;
    preset_defaults(motion->importer->arena, &path_type, 0, &blank);
    blank.origin.name = motion->cue->name;
    path_settings_t path = blank;
    vec3_t origin = {0};
    if (!fit_flight(motion, &path) && !fit_track(motion, &path, &origin)) {
        path = blank;
        origin = (vec3_t){0};
        bake(motion, &path);
    }
    node_t *node = add_mooring(motion, motion->parent, origin, 0);
    node->settings.path = import_path(motion->importer, path.origin.name, path);
    node->route = route_of(motion, path);
    return node;
}

static node_t *carrier_of(importer_t *importer, cue_t *cue) {
    if (!cue)
        return &importer->top;
    if (datablock_kind(cue->effect) == CLASS_DEBRIS)
        cue_convert(importer, cue);
    else if (!cue->carrier)
        cue->carrier = cue_mount(importer, cue, (vec3_t){0}).parent;
    return cue->carrier ? cue->carrier : &importer->top;
}

mount_t cue_mount(importer_t *importer, const cue_t *cue, vec3_t facing) {
    // A zodiac does not rise with its anchor.
    const bool is_free = cue_is_detached(cue) || datablock_kind(cue->effect) == CLASS_ZODIAC;
    node_t *parent = carrier_of(importer, is_free ? NULL : cue->position.cue);
    sampled_motion_t motion = {importer, cue, parent, .span = cue->end - cue->start};
    // What is thrown needs only its starting place.
    if (datablock_kind(cue->effect) == CLASS_DEBRIS)
        return (mount_t){motion.parent, local_transform(&motion, 0, SIZE_MAX)};
    motion.span = CLAMP(motion.span, 1e-6, IMPORT_LONGEST);
    sample(&motion);
    mount_t mount = {motion.parent, motion.transforms[0]};
    const double rate = spin_rate(&motion);
    const bool rotates = !faces(&motion, facing, 0), spins = rotates && faces(&motion, facing, rate);
    if (rotates && !spins)
        script_warn(
            importer->script, cue_place(cue),
            "\"%.60s\" keeps the direction that it starts with: a preset turns only steadily, about the "
            "vertical",
            cue->name);
    if (!circles(&motion, mount.transform.position, (vec3_t){0}, 0)) {
        const vec3_t arm = rate != 0 ? circle_arm(&motion, rate) : (vec3_t){0};
        const vec3_t centre = vec3_sub(mount.transform.position, arm);
        if (circles(&motion, centre, arm, rate))
            return (mount_t){add_mooring(&motion, mount.parent, centre, rate),
                             {arm, mount.transform.rotation}};
        mount = (mount_t){add_path_mooring(&motion), {.rotation = mount.transform.rotation}};
    }
    if (spins)
        mount = (mount_t){add_mooring(&motion, mount.parent, mount.transform.position, rate),
                          {.rotation = mount.transform.rotation}};
    return mount;
}
