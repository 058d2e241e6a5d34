#include "torque/import/track.h"

#include "torque/import/round.h"

enum { POINT_WORK = 256 };

static bool read_times(datablock_t path, size_t point_count, double delay, path_settings_t *settings) {
    const number_list_t times = datablock_numbers(path, "times");
    bool usable = times.count == point_count;
    for (size_t i = 0; i < times.count; i++) {
        times.items[i] = round_number(CLAMP(times.items[i] + delay, 0, PATH_MAX_SECONDS), 6);
        usable &= i == 0 || times.items[i] >= times.items[i - 1];
    }
    usable = usable && times.items[times.count - 1] > 0;
    if (usable) {
        settings->times.items = times.items;
        settings->times.count = times.count;
    } else if (times.count > 0) {
        script_warn(path.script, datablock_place(path, "times"),
                    "times needs one rising number for each of the %zu points, so it is ignored",
                    point_count);
    }
    return usable;
}

bool track_read(importer_t *importer, datablock_t path, track_use_t use, track_t *track) {
    const number_list_t numbers = datablock_numbers(path, "points");
    const size_t count = numbers.count / 3;
    if (count == 0 || count > PATH_MAX_POINTS || numbers.count % 3 != 0) {
        script_warn(importer->script, datablock_place(path, "points"),
                    "points has %zu numbers where it needs three for each of 1 to %d points, so the path is "
                    "left out",
                    numbers.count, PATH_MAX_POINTS);
        return false;
    }
    script_spend(importer->script, (count + 8) * POINT_WORK);
    vec3_t *points = ARENA_NEW(importer->arena, vec3_t, count);
    const vec3_t offset = datablock_vector(path, "offset");
    const double scale = use.scale * datablock_number(path, "mult");
    const bool reverse = datablock_flag(path, "reverse");
    for (size_t i = 0; i < count; i++) {
        const double *xyz = numbers.items + 3 * (reverse ? count - 1 - i : i);
        points[i] = round_vector(vec3_scale(vec3_add((vec3_t){xyz[0], xyz[1], xyz[2]}, offset), scale), 6);
    }
    path_settings_t *settings = &track->settings;
    preset_defaults(importer->arena, &path_type, 0, settings);
    settings->origin.name = path.object->name;
    settings->points.items = points;
    settings->points.count = count;
    settings->loop = (loop_t)datablock_choice(path, "loop", loop_names, LOOP_CONSTANT);
    const double delay = datablock_number(path, "delay"), lifetime = datablock_number(path, "lifetime");
    const bool timed = read_times(path, count, delay, settings);
    settings->has_duration = !timed;
    settings->duration = timed ? settings->times.items[count - 1]
                               : CLAMP(lifetime > 0 ? lifetime : use.span, 0.001, PATH_MAX_SECONDS);
    settings->time_offset = use.time_offset + datablock_number(path, "timeOffset") - (timed ? 0 : delay);
    track->route = path_spline_route(importer->arena, settings);
    return true;
}

path_settings_t track_rotated(importer_t *importer, const track_t *track, mat3_t rotation) {
    path_settings_t path = track->settings;
    vec3_t *points = ARENA_NEW(importer->arena, vec3_t, path.points.count);
    for (size_t i = 0; i < path.points.count; i++)
        points[i] = round_vector(mat3_apply(rotation, path.points.items[i]), 4);
    path.points.items = points;
    path.duration = round_number(path.duration, 6);
    path.time_offset = round_number(CLAMP(path.time_offset, -PATH_MAX_SECONDS, PATH_MAX_SECONDS), 6);
    return path;
}
