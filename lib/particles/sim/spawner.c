#include "particles/sim/spawner.h"

// Torque3D's limit, which keeps the tangent finite.
#define WIDEST_TANGENT_SPREAD 179.5

typedef struct {
    vec3_t across, side, axis;
} axes_t;

struct spawner {
    const emitter_settings_t *emitter;
    route_list_t routes;
    axes_t axes;
    range_t tilt; // from the axis, in what the distribution is uniform in: cosine, turns or tangent
};

static axes_t axes_about(vec3_t axis) {
    const vec3_t reference = fabs(axis.y) < 0.9 ? (vec3_t){0, 1, 0} : (vec3_t){0, 0, 1};
    const vec3_t across = vec3_unit(vec3_cross(reference, axis));
    return (axes_t){across, vec3_cross(axis, across), axis};
}

static double tilt_measure(distribution_t distribution, double spread) {
    if (distribution == DISTRIBUTION_TANGENT)
        return tan(radians(MIN(spread, WIDEST_TANGENT_SPREAD) / 2));
    return distribution == DISTRIBUTION_ANGLE ? spread / 720 : cos(radians(spread / 2));
}

const spawner_t *spawner_create(arena_t *arena, const emitter_settings_t *emitter, route_list_t routes) {
    const range_t spread = emitter_spread(emitter);
    spawner_t *spawner = ARENA_NEW(arena, spawner_t, 1);
    *spawner = (spawner_t){
        .emitter = emitter,
        .routes = routes,
        .axes = axes_about(vec3_unit(emitter->direction)),
        .tilt = {tilt_measure(emitter->distribution, spread.low),
                 tilt_measure(emitter->distribution, spread.high)},
    };
    return spawner;
}

static void draw_tilts(const spawner_t *spawner, const particle_batch_t *batch, circles_t *tilts) {
    const uint32_t count = batch->count;
    column_t drawn;
    column_draw(drawn, batch, DRAW_ELEVATION, spawner->tilt);
    if (spawner->emitter->distribution == DISTRIBUTION_EVEN) {
        for (uint32_t i = 0; i < count; i++) {
            tilts->cosine[i] = drawn[i];
            tilts->sine[i] = sqrt(fabs(1 - drawn[i] * drawn[i]));
        }
    } else if (spawner->emitter->distribution == DISTRIBUTION_TANGENT) {
        for (uint32_t i = 0; i < count; i++) {
            tilts->cosine[i] = 1 / sqrt(1 + drawn[i] * drawn[i]);
            tilts->sine[i] = drawn[i] * tilts->cosine[i];
        }
    } else {
        column_circles(tilts, drawn, count);
    }
}

static inline vec3_t from_axes(axes_t axes, vec3_t v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axes.across, v.x), axes.side, v.y), axes.axis, v.z);
}

// The next three set the place of birth, and rotate the direction in `velocity`, which is about +Z, to the
// emitter's aim.
static void from_point(const spawner_t *spawner, particle_batch_t *batch) {
    const axes_t axes = spawner->axes;
    for (uint32_t i = 0; i < batch->count; i++) {
        vectors_set(&batch->position, i, (vec3_t){0});
        vectors_set(&batch->velocity, i, from_axes(axes, vectors_get(&batch->velocity, i)));
    }
}

static void from_disc(const spawner_t *spawner, particle_batch_t *batch) {
    const emitter_settings_t *emitter = spawner->emitter;
    const bool by_area = emitter->distribution == DISTRIBUTION_EVEN;
    const range_t radius = emitter->radius, area = {radius.low * radius.low, radius.high * radius.high};
    column_t drawn;
    circles_t bearings;
    column_draw(drawn, batch, DRAW_RADIUS, by_area ? area : radius);
    column_draw_circles(&bearings, batch, DRAW_PLACE);
    for (uint32_t i = 0; i < batch->count; i++) {
        const vec3_t outward = from_axes(spawner->axes, (vec3_t){bearings.cosine[i], bearings.sine[i], 0});
        const vec3_t normal = spawner->axes.axis, tangent = vec3_cross(normal, outward);
        axes_t axes = spawner->axes;
        if (emitter->aim != AIM_DIRECTION)
            axes = emitter->aim == AIM_OUTWARD ? (axes_t){tangent, normal, outward}
                                               : (axes_t){normal, outward, tangent};
        vectors_set(&batch->position, i, vec3_scale(outward, by_area ? sqrt(drawn[i]) : drawn[i]));
        vectors_set(&batch->velocity, i, from_axes(axes, vectors_get(&batch->velocity, i)));
    }
}

static void from_path(const spawner_t *spawner, particle_batch_t *batch) {
    const aim_t aim = spawner->emitter->aim;
    for (uint32_t i = 0; i < batch->count; i++) {
        const route_t *route =
            &spawner->routes.items[random_below(batch->key[i], DRAW_ROUTE, (uint32_t)spawner->routes.count)];
        const double time = random_between(batch->key[i], DRAW_PLACE, 0, route->duration);
        const vec3_t place = route_position(route, time);
        axes_t axes = spawner->axes;
        if (aim != AIM_DIRECTION)
            axes = axes_about(vec3_unit(aim == AIM_OUTWARD ? place : route_velocity(route, time)));
        vectors_set(&batch->position, i, place);
        vectors_set(&batch->velocity, i, from_axes(axes, vectors_get(&batch->velocity, i)));
    }
}

void spawner_launch(const spawner_t *spawner, particle_batch_t *batch) {
    const emitter_settings_t *emitter = spawner->emitter;
    const uint32_t count = batch->count;
    circles_t tilts, headings;
    draw_tilts(spawner, batch, &tilts);
    column_draw_circles(&headings, batch, DRAW_HEADING);
    for (uint32_t i = 0; i < count; i++)
        vectors_set(
            &batch->velocity, i,
            (vec3_t){headings.cosine[i] * tilts.sine[i], headings.sine[i] * tilts.sine[i], tilts.cosine[i]});
    if (emitter->shape == EMITTER_DISC)
        from_disc(spawner, batch);
    else if (emitter->shape == EMITTER_PATH)
        from_path(spawner, batch);
    else
        from_point(spawner, batch);
    column_t offsets, speeds;
    column_draw(offsets, batch, DRAW_OFFSET, emitter->offset);
    column_draw(speeds, batch, DRAW_SPEED, emitter->speed);
    if (batch->kind->align_to == ALIGN_TO_LAUNCH)
        for (uint32_t i = 0; i < count; i++)
            vectors_set(&batch->launch, i,
                        vec3_scale(vectors_get(&batch->velocity, i), fabs(speeds[i]) + 1e-6));
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t direction = vectors_get(&batch->velocity, i);
        vectors_set(&batch->position, i,
                    vec3_add_scaled(vectors_get(&batch->position, i), direction, offsets[i]));
        vectors_set(&batch->velocity, i, vec3_scale(direction, speeds[i]));
    }
}
