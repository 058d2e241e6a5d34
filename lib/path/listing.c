#include "path/listing.h"

#include "base/escape.h"

#include <cJSON.h>

enum { TIME_DECIMALS = 6 };

const char *const figure_names[] = {"time", "apex", "range", "speed", "elevation", "heading"};

static double apex_height(const route_t *route) {
    double apex = fmax(route_position(route, 0).z, route_position(route, route->duration).z);
    if (!route->spline)
        return fmax(apex, route_position(route, flight_apex_time(&route->flight)).z);
    const size_t samples = 32 * spline_description(route->spline)->count;
    for (size_t i = 1; i < samples; i++)
        apex = fmax(apex, route_position(route, route->duration * (double)i / (double)samples).z);
    return apex;
}

figures_t listing_figures(const route_t *route) {
    const vec3_t way = vec3_sub(route_position(route, route->duration), route_position(route, 0));
    const vec3_t launch = route->flight.velocity;
    return (figures_t){{route->duration, apex_height(route), hypot(way.x, way.y), vec3_length(launch),
                        flight_elevation(launch), fmod(flight_heading(launch) + 360, 360)},
                       route->spline ? FIGURE_SPEED : FIGURE_COUNT};
}

static vec3_t listing_axes(const listing_t *listing, vec3_t point) {
    return listing->up == UP_Y ? (vec3_t){point.x, point.z, -point.y} : point;
}

double listing_time(const listing_t *listing, const route_t *route, uint32_t point) {
    return route->duration * point / (listing->points - 1);
}

void listing_write_point(buffer_t *out, vec3_t point, const char *between) {
    buffer_number(out, point.x, POINT_DECIMALS);
    buffer_puts(out, between);
    buffer_number(out, point.y, POINT_DECIMALS);
    buffer_puts(out, between);
    buffer_number(out, point.z, POINT_DECIMALS);
}

static void write_sample(const listing_t *listing, const route_t *route, uint32_t point, const char *between,
                         buffer_t *out) {
    listing_write_point(
        out, listing_axes(listing, route_position(route, listing_time(listing, route, point))), between);
}

void listing_write_strings(const listing_t *listing, buffer_t *out) {
    for (size_t s = 0; s < listing->route_sets.count; s++) {
        const route_list_t routes = listing->route_sets.items[s].routes;
        for (size_t i = 0; i < routes.count; i++)
            for (uint32_t point = 0; point < listing->points; point++) {
                write_sample(listing, &routes.items[i], point, " ", out);
                buffer_byte(out, point + 1 < listing->points ? ' ' : '\n');
            }
    }
}

static void write_json_route(const listing_t *listing, const route_t *route, buffer_t *out) {
    const figures_t figures = listing_figures(route);
    for (size_t i = 0; i < figures.count; i++) {
        buffer_printf(out, " \"%s\": ", figure_names[i]);
        buffer_number(out, figures.values[i], TIME_DECIMALS);
        buffer_byte(out, ',');
    }
    if (!route->spline) {
        buffer_puts(out, "\n      \"velocity\": [");
        listing_write_point(out, listing_axes(listing, route->flight.velocity), ", ");
        buffer_puts(out, "],");
    }
    buffer_puts(out, "\n      \"points\": [");
    for (uint32_t point = 0; point < listing->points; point++) {
        buffer_puts(out, point > 0 ? "], [" : "[");
        write_sample(listing, route, point, ", ", out);
    }
    buffer_puts(out, "]]\n    }");
}

// Written directly as text, because a cJSON tree of a million points would take gigabytes.
void listing_write_json(const listing_t *listing, buffer_t *out) {
    buffer_printf(out, "{\n  \"up\": \"%s\",\n  \"paths\": [", listing->up == UP_Y ? "y" : "z");
    for (size_t s = 0; s < listing->route_sets.count; s++) {
        const route_set_t *route_set = &listing->route_sets.items[s];
        char *name =
            cJSON_PrintUnformatted(&(cJSON){.type = cJSON_String, .valuestring = (char *)route_set->name});
        for (size_t i = 0; i < route_set->routes.count; i++) {
            buffer_printf(out, "%s\n    {\n      \"name\": %s, \"set\": %u, \"index\": %zu,\n     ",
                          s + i > 0 ? "," : "", name, route_set->set, i);
            write_json_route(listing, &route_set->routes.items[i], out);
        }
        cJSON_free(name);
    }
    buffer_puts(out, "\n  ]\n}\n");
}

void listing_write_csv(const listing_t *listing, buffer_t *out) {
    buffer_puts(out, "name,set,index,time,x,y,z\n");
    buffer_t label = {.arena = out->arena};
    for (size_t s = 0; s < listing->route_sets.count; s++) {
        const route_set_t *route_set = &listing->route_sets.items[s];
        const char *name = escape_csv(out->arena, route_set->name);
        for (size_t i = 0; i < route_set->routes.count; i++) {
            const route_t *route = &route_set->routes.items[i];
            label.size = 0;
            buffer_printf(&label, "%s,%u,%zu,", name, route_set->set, i);
            for (uint32_t point = 0; point < listing->points; point++) {
                buffer_append(out, label.data, label.size);
                buffer_number(out, listing_time(listing, route, point), TIME_DECIMALS);
                buffer_byte(out, ',');
                write_sample(listing, route, point, ",", out);
                buffer_byte(out, '\n');
            }
        }
    }
}
