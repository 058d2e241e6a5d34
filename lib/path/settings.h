// An item of a preset's `paths`, and the routes that it stands for.
#pragma once

#include "path/route.h"
#include "preset/field.h"

enum { PATH_MAX_COUNT = 100000, PATH_MAX_POINTS = 1024, PATH_MAX_SECONDS = 86400, PATH_MAX_SPEED = 2000 };
enum { LISSAJOUS_MAX_COUNT = 64, LISSAJOUS_MAX_FREQUENCY = 16 };

typedef enum { HEADINGS_RANDOM, HEADINGS_EVEN } headings_t;
typedef enum { ARC_LOW, ARC_HIGH } arc_t;

typedef struct {
    origin_t origin;
    vec3_t from, target;
    range_t speed, elevation, heading, apex, time;
    headings_t headings;
    arc_t arc;
    double landing, scatter, gravity, drag;
    bool has_target, has_speed, has_elevation, has_heading, has_apex, has_time, has_landing, has_arc;
} ballistic_settings_t;

typedef struct {
    origin_t origin;
    vec3_t center, amplitude, phase;
    uint32_t frequency[3];
} lissajous_settings_t;

typedef struct {
    origin_t origin;
    uint32_t count;
    ballistic_settings_t ballistic;
    lissajous_settings_t lissajous;
    LIST_OF(vec3_t) points;
    LIST_OF(double) times;
    double duration, time_offset;
    timing_t timing;
    loop_t loop;
    bool has_ballistic, has_lissajous, has_duration;
} path_settings_t;

extern const value_type_t path_type, ballistic_type;

// Checks the keys against each other and draws `count` routes. A draw depends only on the seed, the path's
// name, the set and the route's number. Set 0 is the one that is rendered.
status_t path_draw(arena_t *arena, const path_settings_t *path, uint64_t seed, uint32_t set,
                   route_list_t *routes, diag_t *diag);

// The route of a path that has points. Unlike path_draw, it does not check the settings.
route_t path_spline_route(arena_t *arena, const path_settings_t *path);

// How many points the splines of all its routes have between them.
size_t path_point_count(const path_settings_t *path);

// Checks the slowest, lowest flight that the ranges allow, as path_draw would. It is for scripts that draw
// their own flights, and so cannot refuse one.
status_t path_check_weakest(arena_t *arena, const path_settings_t *path, diag_t *diag);

// The heading of one of `count` evenly spread flights.
double path_even_heading(range_t heading, uint32_t index, uint32_t count);
