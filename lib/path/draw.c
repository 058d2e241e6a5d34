// Checks a path's settings, and turns them into routes by drawing random values from their ranges.
#include "path/settings.h"

#include "base/random.h"
#include "path/aim.h"

// A flight shorter than this is only rounding error.
#define MIN_SECONDS 1e-6
#define MAX_METRES 1e6

enum { DRAW_SPEED, DRAW_ELEVATION, DRAW_HEADING, DRAW_TIME, DRAW_APEX, DRAW_SCATTER };

typedef struct {
    arena_t *arena;
    const ballistic_settings_t *settings;
    uint32_t index, count;
    uint64_t key;
    diag_t *diag;
} flight_draw_t;

static double draw_between(const flight_draw_t *draw, uint64_t purpose, range_t range) {
    return random_between(draw->key, purpose, range.low, range.high);
}

static place_t key_place(const flight_draw_t *draw, const char *key) {
    return place_key(draw->arena, draw->settings->origin.place, key);
}

double path_even_heading(range_t heading, uint32_t index, uint32_t count) {
    const double span = heading.high - heading.low;
    // Around a whole circle the two ends are one direction.
    if (span >= 360)
        return heading.low + 360.0 * index / count;
    return heading.low + span * (count > 1 ? (double)index / (count - 1) : 0.5);
}

static double draw_heading(const flight_draw_t *draw) {
    const ballistic_settings_t *settings = draw->settings;
    return settings->headings == HEADINGS_EVEN
               ? path_even_heading(settings->heading, draw->index, draw->count)
               : draw_between(draw, DRAW_HEADING, settings->heading);
}

static flight_t flight_at_rest(const ballistic_settings_t *settings) {
    return (flight_t){
        .start = settings->from, .acceleration.z = -GRAVITY * settings->gravity, .drag = settings->drag};
}

static status_t launch(const flight_draw_t *draw, double speed, double elevation, route_t *route) {
    const ballistic_settings_t *settings = draw->settings;
    flight_t *flight = &route->flight;
    flight->velocity = vec3_scale(flight_direction(draw_heading(draw), elevation), speed);
    if (settings->has_time)
        route->duration = draw_between(draw, DRAW_TIME, settings->time);
    else if (!flight_landing_time(flight, settings->landing, &route->duration))
        return diag_error(
            draw->diag, key_place(draw, "landing"),
            "a launch at %g m/s and %g degrees peaks at a height of %.4g m, so it never comes down "
            "through the landing height of %g m",
            speed, elevation, flight_position(flight, flight_apex_time(flight)).z, settings->landing);
    else if (route->duration < MIN_SECONDS)
        return diag_error(draw->diag, settings->origin.place,
                          "a launch at %g m/s and %g degrees has zero flight time: it starts at the landing "
                          "height and does not rise; raise \"from\" or \"elevation\", or lower \"landing\"",
                          speed, elevation);
    return STATUS_OK;
}

static status_t time_by_apex(const flight_draw_t *draw, vec3_t target, route_t *route) {
    const ballistic_settings_t *settings = draw->settings;
    const double floor = fmax(target.z, settings->from.z);
    if (settings->apex.low < floor)
        return diag_error(draw->diag, key_place(draw, "apex"),
                          "the target is out of reach: an apex of %g m is below the %s, which is at %g m",
                          settings->apex.low, floor == target.z ? "target" : "launch point", floor);
    route->duration =
        aim_time_for_apex(&route->flight, target, draw_between(draw, DRAW_APEX, settings->apex));
    return STATUS_OK;
}

static status_t time_by_speed(const flight_draw_t *draw, vec3_t target, route_t *route) {
    const ballistic_settings_t *settings = draw->settings;
    const flight_t *flight = &route->flight;
    route->duration = aim_time_for_least_speed(flight, target);
    if (!settings->has_speed)
        return STATUS_OK;
    const double min_speed = vec3_length(aim_velocity(flight, target, route->duration));
    if (settings->speed.low < min_speed)
        return diag_error(
            draw->diag, key_place(draw, "speed"),
            "the target is out of reach at %g m/s: it is %.4g m away and takes at least %.4g m/s",
            settings->speed.low, vec3_distance(target, flight->start), min_speed);
    route->duration = aim_time_for_speed(flight, target, draw_between(draw, DRAW_SPEED, settings->speed),
                                         settings->arc == ARC_HIGH);
    return STATUS_OK;
}

static status_t aim(const flight_draw_t *draw, route_t *route) {
    const ballistic_settings_t *settings = draw->settings;
    const vec3_t target = vec3_add_scaled(settings->target, flight_direction(draw_heading(draw), 0),
                                          settings->scatter * sqrt(random_unit(draw->key, DRAW_SCATTER)));
    if (settings->has_time)
        route->duration = draw_between(draw, DRAW_TIME, settings->time);
    else
        TRY(settings->has_apex ? time_by_apex(draw, target, route) : time_by_speed(draw, target, route));
    if (route->duration < MIN_SECONDS)
        return diag_error(
            draw->diag, key_place(draw, "target"),
            "the flight to the target has zero flight time; give it a higher \"apex\" or a \"time\"");

    route->flight.velocity = aim_velocity(&route->flight, target, route->duration);
    const double speed = vec3_length(route->flight.velocity);
    const bool limited = settings->has_speed && (settings->has_time || settings->has_apex);
    const double max_speed = limited ? settings->speed.high : PATH_MAX_SPEED;
    if (speed > max_speed * (1 + 1e-9))
        return diag_error(
            draw->diag, key_place(draw, "target"),
            "the target is out of reach: arriving after %.4g s takes a launch at %.4g m/s, and %s %g m/s",
            route->duration, speed, limited ? "\"speed\" allows" : "the limit is", max_speed);
    return STATUS_OK;
}

static status_t draw_flight(const flight_draw_t *draw, route_t *route) {
    const ballistic_settings_t *settings = draw->settings;
    route->flight = flight_at_rest(settings);
    TRY(settings->has_target ? aim(draw, route)
                             : launch(draw, draw_between(draw, DRAW_SPEED, settings->speed),
                                      draw_between(draw, DRAW_ELEVATION, settings->elevation), route));
    if (!(route->duration <= PATH_MAX_SECONDS))
        return diag_error(draw->diag, settings->origin.place, "a flight lasts %.4g s, and the limit is %d s",
                          route->duration, PATH_MAX_SECONDS);
    const double reach = vec3_length(route_position(route, route->duration));
    if (reach > MAX_METRES)
        return diag_error(draw->diag, settings->origin.place,
                          "a flight ends %.4g m away, and the limit is %.0f m", reach, MAX_METRES);
    return STATUS_OK;
}

typedef struct {
    bool broken;
    const char *key, *text;
} key_rule_t;

static status_t check_rules(arena_t *arena, place_t place, const key_rule_t *rules, size_t count,
                            diag_t *diag) {
    status_t status = STATUS_OK;
    for (size_t i = 0; i < count; i++)
        if (rules[i].broken)
            status = diag_error(diag, rules[i].key ? place_key(arena, place, rules[i].key) : place, "%s",
                                rules[i].text);
    return status;
}

static status_t check_ballistic(arena_t *arena, const ballistic_settings_t *b, diag_t *diag) {
    const bool by_speed = b->has_target && b->has_speed && !b->has_apex && !b->has_time;
    const key_rule_t rules[] = {
        {b->has_target && b->has_elevation, "elevation",
         "a flight with a \"target\" finds its own elevation"},
        {b->has_target && b->has_heading && b->scatter == 0, "heading",
         "a flight with a \"target\" finds its own heading"},
        {b->has_landing && (b->has_target || b->has_time), "landing",
         "a flight with a \"target\" or a \"time\" ends there, not at a landing height"},
        {b->has_apex && b->has_time, "apex", "give \"apex\" or \"time\", not both: either one fixes the arc"},
        {b->has_apex && !b->has_target, "apex", "an apex needs a \"target\""},
        {b->scatter > 0 && !b->has_target, "scatter", "scatter needs a \"target\""},
        {b->has_arc && !by_speed, "arc",
         "there are two arcs only when a \"target\" is aimed at by \"speed\" alone"},
        {b->gravity <= 0 && !b->has_time, "gravity", "the flight never comes down, so it needs a \"time\""},
    };
    return check_rules(arena, b->origin.place, rules, COUNT_OF(rules), diag);
}

static double spline_end(const path_settings_t *path) {
    return path->times.count ? path->times.items[path->times.count - 1] : path->duration;
}

route_t path_spline_route(arena_t *arena, const path_settings_t *path) {
    const spline_desc_t desc = {path->points.items, path->points.count, path->duration, path->timing,
                                path->times.count ? path->times.items : NULL};
    return (route_t){.duration = spline_end(path) - path->time_offset,
                     .spline = spline_create(arena, &desc),
                     .time_offset = path->time_offset,
                     .loop = path->loop};
}

// With this many samples, a spline keeps within a thousandth of the amplitude.
enum { SAMPLES_PER_SWING = 48 };

static size_t lissajous_segments(const lissajous_settings_t *figure) {
    const uint32_t *swings = figure->frequency;
    return (size_t)SAMPLES_PER_SWING * MAX(MAX(swings[0], swings[1]), MAX(swings[2], 1));
}

size_t path_point_count(const path_settings_t *path) {
    return path->has_lissajous ? path->count * (lissajous_segments(&path->lissajous) + 1)
                               : path->points.count;
}

// A figure becomes a spline through its samples, which everything that takes a route can follow.
static route_t lissajous_route(arena_t *arena, const path_settings_t *path, uint32_t index) {
    const lissajous_settings_t *figure = &path->lissajous;
    const size_t segments = lissajous_segments(figure);
    vec3_t *points = ARENA_NEW(arena, vec3_t, segments + 1);
    for (size_t i = 0; i <= segments; i++) {
        const double turn = 360 * ((double)(i % segments) / (double)segments + (double)index / path->count);
        const vec3_t swing = {
            figure->amplitude.x * sin(radians(figure->frequency[0] * turn + figure->phase.x)),
            figure->amplitude.y * sin(radians(figure->frequency[1] * turn + figure->phase.y)),
            figure->amplitude.z * sin(radians(figure->frequency[2] * turn + figure->phase.z))};
        points[i] = vec3_add(figure->center, swing);
    }
    path_settings_t sampled = *path;
    sampled.points.items = points;
    sampled.points.count = segments + 1;
    sampled.timing = TIMING_EVEN;
    return path_spline_route(arena, &sampled);
}

static status_t check_lissajous(arena_t *arena, const path_settings_t *path, diag_t *diag) {
    const key_rule_t rules[] = {
        {path->has_ballistic || path->points.count > 0, "lissajous",
         "a path with a figure takes neither \"ballistic\" nor \"points\""},
        {!path->has_duration, NULL, "a Lissajous figure needs a \"duration\""},
        {path->times.count > 0, "times", "this is for \"points\""},
        {path->timing != TIMING_LENGTH, "timing", "this is for \"points\""},
        {path->has_duration && path->time_offset >= path->duration, "time_offset",
         "the offset must be less than the path's duration"},
        {path->count > LISSAJOUS_MAX_COUNT, "count",
         arena_printf(arena, "a figure can carry %d paths", LISSAJOUS_MAX_COUNT)},
    };
    return check_rules(arena, path->origin.place, rules, COUNT_OF(rules), diag);
}

static status_t check_path(arena_t *arena, const path_settings_t *path, diag_t *diag) {
    const bool spline = path->points.count > 0, timed = path->times.count > 0;
    if (spline == path->has_ballistic)
        return diag_error(diag, path->origin.place, "a path needs \"ballistic\" or \"points\"%s",
                          spline ? ", not both" : ", or else \"lissajous\"");
    bool falling = false;
    for (size_t i = 1; i < path->times.count; i++)
        falling |= path->times.items[i] < path->times.items[i - 1];
    const key_rule_t rules[] = {
        {!spline && path->has_duration, "duration",
         "this is for \"points\"; a flight's length is \"ballistic.time\""},
        {!spline && timed, "times", "this is for \"points\""},
        {!spline && path->time_offset != 0, "time_offset", "this is for \"points\""},
        {!spline && path->loop != LOOP_CONSTANT, "loop", "this is for \"points\""},
        {spline && !timed && !path->has_duration, NULL, "a path of points needs a \"duration\""},
        {spline && timed && path->has_duration, "times", "give \"duration\" or \"times\", not both"},
        {spline && timed && path->times.count != path->points.count, "times",
         "there must be one time for each point"},
        {(!spline || timed) && path->timing != TIMING_LENGTH, "timing",
         "this is for \"points\" with a \"duration\""},
        {falling, "times", "a time may not be earlier than the one before it"},
        {spline && timed && spline_end(path) == 0, "times", "the last time must be above 0"},
        {spline && spline_end(path) > 0 && path->time_offset >= spline_end(path), "time_offset",
         "the offset must be less than the path's duration"},
    };
    const status_t status = check_rules(arena, path->origin.place, rules, COUNT_OF(rules), diag);
    return spline ? status : status_first(status, check_ballistic(arena, &path->ballistic, diag));
}

status_t path_draw(arena_t *arena, const path_settings_t *path, uint64_t seed, uint32_t set,
                   route_list_t *routes, diag_t *diag) {
    TRY((path->has_lissajous ? check_lissajous : check_path)(arena, path, diag));
    route_t *items = ARENA_NEW(arena, route_t, path->count);
    *routes = (route_list_t){items, path->count};
    if (path->has_lissajous) {
        for (uint32_t i = 0; i < path->count; i++)
            items[i] = lissajous_route(arena, path, i);
        return STATUS_OK;
    }
    if (!path->has_ballistic) {
        const route_t route = path_spline_route(arena, path);
        for (uint32_t i = 0; i < path->count; i++)
            items[i] = route;
        return STATUS_OK;
    }
    const uint64_t key = random_mix(random_mix_text(random_mix_text(seed, "paths."), path->origin.name), set);
    flight_draw_t draw = {arena, &path->ballistic, .count = path->count, .diag = diag};
    for (; draw.index < path->count; draw.index++) {
        draw.key = random_mix(key, draw.index);
        TRY(draw_flight(&draw, &items[draw.index]));
    }
    return STATUS_OK;
}

status_t path_check_weakest(arena_t *arena, const path_settings_t *path, diag_t *diag) {
    ballistic_settings_t weakest = path->ballistic;
    if (weakest.has_target) {
        // The far edge of the scatter, with the least time to get there.
        const vec3_t way = vec3_sub(weakest.target, weakest.from);
        const vec3_t outward = flight_direction(flight_heading(way), 0);
        weakest.target = vec3_add_scaled(weakest.target, outward, weakest.scatter);
        weakest.scatter = 0;
        weakest.time.high = weakest.time.low;
        weakest.apex.high = weakest.apex.low;
    } else {
        // A range may start at 0, a launch that does not rise. That value is never drawn exactly, so one just
        // above it is tried.
        weakest.speed.high = weakest.speed.low > 0 ? weakest.speed.low : fmin(weakest.speed.high, 0.1);
        weakest.elevation.high =
            weakest.elevation.low != 0 ? weakest.elevation.low : fmin(weakest.elevation.high, 0.1);
        weakest.speed.low = weakest.speed.high;
        weakest.elevation.low = weakest.elevation.high;
    }
    return draw_flight(&(flight_draw_t){arena, &weakest, .count = 1, .diag = diag}, &(route_t){0});
}
