#include "effect/nozzle.h"

// Torque3D's limit, which keeps the tangent finite.
#define WIDEST_TANGENT_SPREAD 179.5

typedef struct {
    vec3_t across, side, axis;
} axes_t;

struct nozzle {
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

const nozzle_t *nozzle_create(arena_t *arena, const emitter_settings_t *emitter, route_list_t routes) {
    const range_t spread = emitter_spread(emitter);
    nozzle_t *nozzle = ARENA_NEW(arena, nozzle_t, 1);
    *nozzle = (nozzle_t){
        .emitter = emitter,
        .routes = routes,
        .axes = axes_about(vec3_unit(emitter->direction)),
        .tilt = {tilt_measure(emitter->distribution, spread.low),
                 tilt_measure(emitter->distribution, spread.high)},
    };
    return nozzle;
}

static inline vec3_t around(const axes_t *axes, circle_t turn) {
    return vec3_add_scaled(vec3_scale(axes->across, turn.cosine), axes->side, turn.sine);
}

static inline circle_t draw_tilt(const nozzle_t *nozzle, uint64_t key) {
    const double tilt = draw_range(key, DRAW_ELEVATION, nozzle->tilt);
    if (nozzle->emitter->distribution == DISTRIBUTION_EVEN)
        return (circle_t){tilt, sqrt(fabs(1 - tilt * tilt))};
    if (nozzle->emitter->distribution == DISTRIBUTION_ANGLE)
        return circle_at(tilt);
    const double cosine = 1 / sqrt(1 + tilt * tilt);
    return (circle_t){cosine, tilt * cosine};
}

// These two return the place of birth, and turn the axes as `aim` asks.
static vec3_t on_disc(const nozzle_t *nozzle, uint64_t key, axes_t *axes) {
    const emitter_settings_t *emitter = nozzle->emitter;
    const range_t radius = emitter->radius, area = {radius.low * radius.low, radius.high * radius.high};
    const vec3_t outward = around(&nozzle->axes, circle_at(random_unit(key, DRAW_PLACE)));
    const vec3_t normal = nozzle->axes.axis, tangent = vec3_cross(normal, outward);
    if (emitter->aim != AIM_DIRECTION)
        *axes = emitter->aim == AIM_OUTWARD ? (axes_t){tangent, normal, outward}
                                            : (axes_t){normal, outward, tangent};
    return vec3_scale(outward, emitter->distribution == DISTRIBUTION_EVEN
                                   ? sqrt(draw_range(key, DRAW_RADIUS, area))
                                   : draw_range(key, DRAW_RADIUS, radius));
}

static vec3_t on_path(const nozzle_t *nozzle, uint64_t key, axes_t *axes) {
    const route_t *route =
        &nozzle->routes.items[random_below(key, DRAW_ROUTE, (uint32_t)nozzle->routes.count)];
    const double time = random_between(key, DRAW_PLACE, 0, route->duration);
    const vec3_t place = route_position(route, time);
    if (nozzle->emitter->aim != AIM_DIRECTION)
        *axes =
            axes_about(vec3_unit(nozzle->emitter->aim == AIM_OUTWARD ? place : route_velocity(route, time)));
    return place;
}

void nozzle_launch(const nozzle_t *nozzle, particle_t *particles, uint32_t count) {
    const emitter_settings_t *emitter = nozzle->emitter;
    axes_t axes = nozzle->axes;
    for (particle_t *particle = particles; particle < particles + count; particle++) {
        const uint64_t key = particle->key;
        vec3_t place = {0};
        if (emitter->shape == EMITTER_DISC)
            place = on_disc(nozzle, key, &axes);
        else if (emitter->shape == EMITTER_PATH)
            place = on_path(nozzle, key, &axes);
        const circle_t tilt = draw_tilt(nozzle, key);
        const vec3_t direction =
            vec3_add_scaled(vec3_scale(axes.axis, tilt.cosine),
                            around(&axes, circle_at(random_unit(key, DRAW_HEADING))), tilt.sine);
        particle->position = vec3_add_scaled(place, direction, draw_range(key, DRAW_OFFSET, emitter->offset));
        particle->velocity = vec3_scale(direction, draw_range(key, DRAW_SPEED, emitter->speed));
    }
}
