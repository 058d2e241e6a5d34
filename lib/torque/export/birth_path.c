#include "torque/export/birth_path.h"

#include "particles/scene/instance.h"
#include "particles/sim/emitter.h"
#include "torque/export/drift.h"
#include "torque/export/motion.h"

#include <string.h>

enum {
    PIECE_POINTS = 25,
    PIECES_OF_TIME = 4,
    IMAGE_STROKES = 512,
    FIGURE_STROKES = 64,
    STROKE_CANDIDATES = 12
};

// The strokes of a lane give birth together, which at a lower rate would show as pulses.
#define STROKED_RATE 120

const char *birth_path_write(const exported_copy_t *copy, const char *stem, vec3_t *points, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        points[i] = fit_round(points[i]);
        length += vec3_distance(points[0], points[i]);
    }
    // The engine divides by the length.
    if (length == 0)
        points[count - 1].z += 0.001;
    return motion_write_path(&copy->exporter->writer, stem,
                             &(fit_path_t){.spline = {points, count, .duration = 1}});
}

vec3_t birth_place(const exported_copy_t *copy, uint64_t birth, particle_batch_t *batch) {
    emitter_launch(copy->exporter->scene, copy->instance, birth, 1, batch);
    const pose_t pose = instance_pose(copy->instance, batch->born[0]);
    return drift_unturn(&pose, vec3_sub(vectors_get(&batch->position, 0), pose.position));
}

// The engine spreads births along a path by its length, and the preview by its time. So a route that a
// datablock cannot hold as it is becomes pieces that last equally long.
static void add_route(const exported_copy_t *copy, const route_t *route, block_names_t *paths) {
    arena_t *arena = copy->exporter->arena;
    const char *stem = writer_stem(&copy->exporter->writer, copy->instance->effect->settings->path.name);
    const spline_desc_t *own = route->spline ? spline_description(route->spline) : NULL;
    vec3_t points[FIT_MAX_POINTS];
    if (own && own->count > 1 && own->count <= FIT_MAX_POINTS && route->time_offset == 0 && !own->times &&
        own->timing == TIMING_LENGTH) {
        memcpy(points, own->points, own->count * sizeof *points);
        ARRAY_PUSH(arena, paths, birth_path_write(copy, stem, points, own->count));
        return;
    }
    const size_t count =
        own ? PIECE_POINTS + MIN(own->count, FIT_MAX_POINTS - PIECE_POINTS) : PIECE_POINTS / 3;
    const size_t pieces = MAX(own ? DIVIDE_UP(2 * own->count, count - 1) : 0, PIECES_OF_TIME);
    for (size_t piece = 0; piece < pieces; piece++) {
        for (size_t i = 0; i < count; i++)
            points[i] = route_position(
                route, route->duration * ((double)piece + (double)i / (double)(count - 1)) / (double)pieces);
        ARRAY_PUSH(arena, paths, birth_path_write(copy, stem, points, count));
    }
}

static block_names_t write_routes(const exported_copy_t *copy) {
    const exporter_t *exporter = copy->exporter;
    const uint32_t index = copy->instance->effect->settings->path.index;
    const route_list_t routes = exporter->scene->routes[index];
    block_names_t *paths = &exporter->birth_paths[index];
    if (paths->count == 0)
        for (size_t i = 0; i < routes.count && (i == 0 || !writer_is_full(&exporter->writer)); i++)
            add_route(copy, &routes.items[i], paths);
    return *paths;
}

// The index of the point nearest to `place`, but for two.
static size_t nearest_point(const vec3_t *points, size_t count, vec3_t place, const size_t but[2]) {
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const vec3_t apart = vec3_sub(points[i], place);
        if (vec3_dot(apart, apart) < least && i != but[0] && i != but[1]) {
            least = vec3_dot(apart, apart);
            nearest = i;
        }
    }
    return nearest;
}

// Of a few births, the one farthest from the points so far, so that they leave no gaps.
static vec3_t next_point(const exported_copy_t *copy, const vec3_t *points, size_t count) {
    vec3_t best = {0};
    double widest = -1;
    for (size_t i = 0; i < STROKE_CANDIDATES; i++) {
        particle_batch_t batch;
        const vec3_t place = birth_place(copy, count * STROKE_CANDIDATES + i, &batch);
        const double gap =
            count
                ? vec3_distance(place, points[nearest_point(points, count, place, (size_t[]){count, count})])
                : 0;
        if (gap > widest) {
            widest = gap;
            best = place;
        }
    }
    return best;
}

// A word needs more points than there are lanes, and slow particles would pile up on any shape's. One emitter
// can have several paths, so a busy shape is drawn in short strokes, each through a point and towards its two
// nearest neighbours.
static size_t count_strokes(const exported_copy_t *copy, const emitter_settings_t *emitter) {
    const instance_t *instance = copy->instance;
    if (emitter_is_point(emitter) || emitter->shape == EMITTER_DISC || emitter->aim != AIM_DIRECTION ||
        emitter->offset.high != 0 || emitter->offset.low != 0 || emitter_spread(emitter).high != 0 ||
        copy->copies != 1)
        return 0;
    const size_t count = emitter->shape == EMITTER_IMAGE ? IMAGE_STROKES : FIGURE_STROKES;
    const bool steady = emitter->shape == EMITTER_IMAGE ||
                        (double)instance->births >= STROKED_RATE * (instance->end - instance->start);
    return steady && instance->births >= 2 * count ? count : 0;
}

static block_names_t write_strokes(const exported_copy_t *copy, size_t count) {
    block_names_t paths = {0};
    vec3_t points[IMAGE_STROKES];
    for (size_t i = 0; i < count; i++)
        points[i] = next_point(copy, points, i);
    for (size_t i = 0; i < count; i++) {
        const size_t first = nearest_point(points, count, points[i], (size_t[]){i, i}),
                     second = nearest_point(points, count, points[i], (size_t[]){i, first});
        vec3_t stroke[] = {vec3_lerp(points[i], points[first], 0.7), points[i],
                           vec3_lerp(points[i], points[second], 0.7)};
        ARRAY_PUSH(copy->exporter->arena, &paths,
                   birth_path_write(copy, copy->stem, stroke, COUNT_OF(stroke)));
    }
    return paths;
}

block_names_t birth_paths_write(const exported_copy_t *copy) {
    const emitter_settings_t *emitter = &copy->instance->effect->settings->emitter;
    if (emitter->shape == EMITTER_PATH)
        return write_routes(copy);
    return write_strokes(copy, count_strokes(copy, emitter));
}
