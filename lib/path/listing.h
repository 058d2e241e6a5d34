// Routes in plain formats, for any engine.
#pragma once

#include "base/buffer.h"
#include "path/route.h"

// Y up is right-handed, as in glTF and Godot: (x, y, z) becomes (x, z, -y).
typedef enum { UP_Z, UP_Y } up_t;

// The routes that one draw of a path gave. `--sets` asks for several draws, which `set` numbers.
typedef struct {
    const char *name;
    uint32_t set;
    route_list_t routes;
} route_set_t;

typedef struct {
    LIST_OF(route_set_t) route_sets; // a path's sets follow each other
    uint32_t points;                 // for each route, at equal steps of time; at least 2
    up_t up;
} listing_t;

// A route's summary. The apex is its greatest height, and the range is the level distance between its ends.
// Only a flight has a speed, an elevation and a heading.
enum { FIGURE_TIME, FIGURE_APEX, FIGURE_RANGE, FIGURE_SPEED, FIGURE_ELEVATION, FIGURE_HEADING, FIGURE_COUNT };
extern const char *const figure_names[FIGURE_COUNT];

typedef struct {
    double values[FIGURE_COUNT];
    size_t count;
} figures_t;

figures_t listing_figures(const route_t *route);

// The time of one of a route's listed points.
double listing_time(const listing_t *listing, const route_t *route, uint32_t point);

void listing_write_strings(const listing_t *listing, buffer_t *out);
void listing_write_json(const listing_t *listing, buffer_t *out);
void listing_write_csv(const listing_t *listing, buffer_t *out);

// Appends the three numbers with `between` between them.
void listing_write_point(buffer_t *out, vec3_t point, const char *between);
