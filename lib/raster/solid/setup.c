// Sets a scene up for one view: what is in sight, where, and in what order.
#include "raster/solid/ground.h"
#include "raster/solid/memo.h"
#include "raster/solid/shadow.h"
#include "raster/solid/sky.h"

#include <stdlib.h>

static int32_t clamp_to_image(double pixel, uint32_t side) {
    return (int32_t)CLAMP(pixel, 0, side);
}

// The extent of the box that reaches `half` each way from `centre` along the view's own axes.
static extent_t extent_of(const camera_view_t *view, vec3_t centre, vec3_t half) {
    const double nearest = MAX(centre.z - half.z, SOLID_NEAR), farthest = centre.z + half.z;
    if (farthest <= nearest)
        return (extent_t){0};
    const double near_scale = 1 / pixel_span(view, nearest), far_scale = 1 / pixel_span(view, farthest);
    const double left = centre.x - half.x, right = centre.x + half.x;
    const double top = -centre.y - half.y, bottom = -centre.y + half.y;
    const pixel_rect_t rect = {
        clamp_to_image(view->width / 2.0 + left * (left < 0 ? near_scale : far_scale), view->width),
        clamp_to_image(view->height / 2.0 + top * (top < 0 ? near_scale : far_scale), view->height),
        clamp_to_image(view->width / 2.0 + right * (right > 0 ? near_scale : far_scale) + 1, view->width),
        clamp_to_image(view->height / 2.0 + bottom * (bottom > 0 ? near_scale : far_scale) + 1, view->height),
    };
    return (extent_t){rect, (float)nearest};
}

static vec3_t half_size(const solid_t *solid) {
    if (solid->shape == SOLID_BOX)
        return vec3_scale(solid->size, 0.5);
    if (solid->shape == SOLID_ROCK)
        return (vec3_t){solid->radius, solid->radius, solid->radius};
    const double radius = MAX(solid->radius, solid->top_radius);
    return (vec3_t){radius, radius, solid->height / 2};
}

// All that a survey depends on. A rock that only cools or fades is still.
static uint64_t key_of(const solid_t *solid) {
    solid_t uncolored;
    memcpy(&uncolored, solid, sizeof uncolored);
    uncolored.color = uncolored.emissive = (rgba_t){0};
    return memo_hash(solid_glows(solid), &uncolored, sizeof uncolored);
}

static void add_body(arena_t *arena, solid_frame_t *frame, const solid_t *solid) {
    const camera_view_t *view = &frame->scene.view;
    const vec3_t half = half_size(solid);
    if (half.x <= 0 || half.y <= 0 || half.z <= 0)
        return;
    body_t body = {.solid = solid, .origin = view_point(view, solid->position)};
    const vec3_t units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    vec3_t reach = {0};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const vec3_t axis = body.axes[i] =
            view_rotate(view, vec3_rotate(units[i], solid->axis, solid->angle));
        reach = vec3_add_scaled(reach, (vec3_t){fabs(axis.x), fabs(axis.y), fabs(axis.z)},
                                vec3_dot(half, units[i]));
    }
    body.extent = solid->shape == SOLID_ROCK
                      ? extent_of(view, body.origin, half)
                      : extent_of(view, vec3_add_scaled(body.origin, body.axes[2], half.z), reach);
    if (!rect_is_empty(body.extent.rect)) {
        body.key = memo_if_still(frame->memo, key_of(solid));
        ARRAY_PUSH(arena, &frame->bodies, body);
    }
    if (frame->ground)
        shadows_cast(arena, frame, solid);
}

static int farther_first(const void *a, const void *b) {
    const body_t *first = a, *second = b;
    if (first->extent.nearest != second->extent.nearest)
        return first->extent.nearest > second->extent.nearest ? -1 : 1;
    return (first->solid > second->solid) - (first->solid < second->solid);
}

static void add_lights(arena_t *arena, solid_frame_t *frame, bool darkening) {
    const camera_view_t *view = &frame->scene.view;
    for (size_t i = 0; i < frame->scene.lights.count; i++) {
        const solid_light_t *light = &frame->scene.lights.items[i];
        const float sum = light->color.r + light->color.g + light->color.b;
        if (sum == 0 || (sum < 0) != darkening || light->radius < SOLID_NEAR)
            continue;
        const vec3_t position = view_point(view, light->position);
        const extent_t extent =
            extent_of(view, position, (vec3_t){light->radius, light->radius, light->radius});
        if (!rect_is_empty(extent.rect))
            ARRAY_PUSH(arena, &frame->lights,
                       (point_light_t){extent.rect, to_float3(position), (float)light->radius, light->color});
    }
}

// The highest ground hides the others. A ground is not drawn from below, just as a solid is not from inside.
static const solid_t *ground_in_sight(const solid_scene_t *scene) {
    const camera_view_t *view = &scene->view;
    const solid_t *ground = NULL;
    for (size_t i = 0; i < scene->solids.count; i++) {
        const solid_t *solid = &scene->solids.items[i];
        const bool from_above = view->orthographic ? view->forward.z <= 0 : view->eye.z >= solid->position.z;
        if (solid->shape == SOLID_GROUND && solid->color.a > 0 && from_above &&
            (!ground || solid->position.z >= ground->position.z))
            ground = solid;
    }
    return ground;
}

static void begin_memo(solid_frame_t *frame) {
    const camera_view_t *view = &frame->scene.view;
    const vec3_t ways[] = {view->eye, view->right, view->up, view->forward, frame->shadow_way};
    const double numbers[] = {view->width,
                              view->height,
                              view->scale,
                              view->orthographic,
                              frame->ground ? frame->ground->position.z : 0,
                              frame->ground != NULL};
    memo_begin_frame(frame->memo, memo_hash(memo_hash(0, ways, sizeof ways), numbers, sizeof numbers),
                     view->height);
    if (frame->ground)
        frame->ground_key = memo_if_still(frame->memo, key_of(frame->ground));
}

static void fill_sieves(arena_t *arena, solid_frame_t *frame) {
    frame->light_sieve = sieve_create(arena, &frame->scene.view, frame->lights.count);
    for (size_t i = 0; i < frame->lights.count; i++)
        sieve_add(&frame->light_sieve, i, frame->lights.items[i].rect);
    frame->body_sieve = sieve_create(arena, &frame->scene.view, frame->bodies.count);
    for (size_t i = 0; i < frame->bodies.count; i++)
        sieve_add(&frame->body_sieve, i, frame->bodies.items[i].extent.rect);
}

const solid_frame_t *solid_frame_create(arena_t *arena, const solid_scene_t *scene,
                                        const solid_patterns_t *patterns, solid_memo_t *memo) {
    solid_frame_t *frame = ARENA_NEW(arena, solid_frame_t, 1);
    const double away = atan2(-scene->sun.y, -scene->sun.x);
    *frame = (solid_frame_t){
        .scene = *scene,
        .patterns = patterns,
        .memo = memo,
        .ground = ground_in_sight(scene),
        .zenith = view_rotate(&scene->view, (vec3_t){0, 0, 1}),
        .sun = view_rotate(&scene->view, scene->sun),
        .shadow_way = {cos(away), sin(away), 0},
    };
    if (scene->background.a == 0) {
        frame->scene.has_horizon = false;
        frame->scene.hills = 0;
    } else if (scene->haze > 0) {
        frame->thickness = (float)(1 / MAX(scene->haze, SOLID_NEAR));
    }
    begin_memo(frame);
    frame->ground_rows = ground_sight(arena, frame);
    frame->sky = sky_create(arena, frame);
    frame->air = sky_haze(frame->sky);
    add_lights(arena, frame, true);
    add_lights(arena, frame, false);
    for (size_t i = 0; i < scene->solids.count; i++)
        if (scene->solids.items[i].shape != SOLID_GROUND && solid_shows(frame, &scene->solids.items[i]))
            add_body(arena, frame, &scene->solids.items[i]);
    if (frame->bodies.count > 1)
        qsort(frame->bodies.items, frame->bodies.count, sizeof(body_t), farther_first);
    fill_sieves(arena, frame);
    return frame;
}
