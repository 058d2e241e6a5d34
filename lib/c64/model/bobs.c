#include "c64/model/bobs.h"

typedef ARRAY_OF(bob_t) bob_array_t;

// Seconds until a route has landed, or has been once round its loop.
static double lap_seconds(const route_t *route) {
    if (route->loop == LOOP_CONSTANT)
        return route->duration;
    return (route->duration + route->time_offset) * (route->loop == LOOP_OSCILLATE ? 2 : 1);
}

static uint32_t lap_steps(const route_t *route) {
    return (uint32_t)MAX(lround(lap_seconds(route) * STEPS_PER_SECOND), 1);
}

// A loop is fitted to whole steps, and taken after any wait at its start, so that its ends meet.
static double time_of_step(const route_t *route, uint32_t step) {
    if (route->loop == LOOP_CONSTANT)
        return (double)step / STEPS_PER_SECOND;
    const double lap = lap_seconds(route);
    return lap * (ceil(fmax(-route->time_offset, 0) / lap) + (double)step / lap_steps(route));
}

// Bobs on a loop never land, so they follow each other round it.
static uint32_t natural_period(const heater_settings_t *settings, route_list_t routes) {
    uint32_t period = 1;
    for (uint32_t i = 0; i < routes.count; i++) {
        const route_t *route = &routes.items[i];
        period = MAX(period, lap_steps(route) + (route->loop == LOOP_CONSTANT ? i * settings->stagger : 0));
    }
    return period;
}

static status_t check_lengths(const heater_settings_t *settings, route_list_t routes, uint32_t period,
                              diag_t *diag) {
    uint32_t longest = period;
    for (size_t i = 0; i < routes.count; i++)
        longest = MAX(longest, lap_steps(&routes.items[i]));
    if (longest <= FLIGHT_MAX_STEPS)
        return STATUS_OK;
    return diag_error(diag, place_key(diag->arena, settings->origin.place, "path"),
                      "the flights take %u steps, and a table of bobs holds %d, which is %d seconds", longest,
                      FLIGHT_MAX_STEPS, FLIGHT_MAX_STEPS / STEPS_PER_SECOND);
}

// False if no cell of the bob is in the area.
static bool place_bob(vec3_t point, area_t area, uint32_t width, uint32_t height, bob_t *bob) {
    // The margin keeps rounding errors from shaking a bob that moves along the border between two cells.
    const double x = floor(point.x + ((double)area.width - width) / 2 + 0.501);
    const double y = floor(area.height - point.z - height / 2.0 + 0.499);
    if (x + width <= 0 || x >= area.width || y + height <= 0 || y >= area.height)
        return false;
    *bob = (bob_t){(int16_t)x, (int16_t)y};
    return true;
}

status_t bobs_fly(arena_t *arena, const heater_settings_t *settings, route_list_t routes, area_t area,
                  const level_grid_t *shape, heater_t *heater, diag_t *diag) {
    const uint32_t period = settings->every ? settings->every : natural_period(settings, routes);
    TRY(check_lengths(settings, routes, period, diag));
    bob_array_t *steps = ARENA_NEW(arena, bob_array_t, period);
    bool seen = false;
    for (uint32_t i = 0; i < routes.count; i++) {
        const route_t *route = &routes.items[i];
        for (uint32_t step = 0, lap = lap_steps(route); step < lap; step++) {
            bob_array_t *bobs = &steps[(i * settings->stagger + step) % period];
            bob_t bob;
            if (!place_bob(route_position(route, time_of_step(route, step)), area, shape->width,
                           shape->height, &bob))
                continue;
            if (bobs->count == HEATER_MAX_BOBS)
                return diag_error(diag, place_key(diag->arena, settings->origin.place, "path"),
                                  "a heater can have %d bobs in the area at once, and this has more; lower "
                                  "the path's \"count\", or raise \"stagger\" or \"every\"",
                                  HEATER_MAX_BOBS);
            ARRAY_PUSH(arena, bobs, bob);
            seen = true;
        }
    }
    if (!seen)
        return diag_error(diag, place_key(diag->arena, settings->origin.place, "path"),
                          "no flight enters the area, where X is from -%g to %g and Z from 0 to %u",
                          area.width / 2.0, area.width / 2.0, area.height);
    bob_list_t *flight = ARENA_NEW(arena, bob_list_t, period);
    for (uint32_t step = 0; step < period; step++)
        flight[step] = (bob_list_t){steps[step].items, steps[step].count};
    heater->flight.items = flight;
    heater->flight.count = period;
    return STATUS_OK;
}
