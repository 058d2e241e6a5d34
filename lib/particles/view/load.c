#include "particles/view/load.h"

#include "base/parallel.h"
#include "particles/scene/timetable.h"
#include "particles/view/draw_list.h"
#include "particles/view/memory.h"

// A quick measurement simulates up to QUICK_PARTICLES particles. A pool takes as long as POOL_COSTS of them.
enum { QUICK_PARTICLES = 40000000, POOL_COSTS = 20, MIN_FRAMES = 8 };

static double area_in_frame(const sprite_t *sprite, double width, double height) {
    const double reach = M_SQRT1_2 * MAX(sprite->width, sprite->height);
    if (sprite->x >= reach && sprite->y >= reach && sprite->x + reach <= width && sprite->y + reach <= height)
        return (double)sprite->width * sprite->height;
    const double cosine = cos(radians(sprite->angle)), sine = sin(radians(sprite->angle));
    screen_polygon_t polygon = {.count = 4};
    for (uint32_t i = 0; i < 4; i++) {
        const double u = sprite->width * (i == 1 || i == 2 ? 0.5 : -0.5),
                     v = sprite->height * (i >= 2 ? 0.5 : -0.5);
        polygon.corners[i] =
            (screen_point_t){sprite->x + u * cosine + v * sine, sprite->y - u * sine + v * cosine};
    }
    const screen_line_t edges[] = {{0, 1, 0}, {(float)width, -1, 0}, {0, 0, 1}, {(float)height, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        polygon = polygon_clip(&polygon, edges[i]);
    return polygon_area(&polygon);
}

typedef struct {
    uint32_t particles;
    float overdraw;
} frame_load_t;

typedef struct {
    const scene_t *scene;
    const camera_t *camera;
    uint32_t step;
    draw_list_builder_t **builders; // by worker
    frame_load_t *frames;
} survey_t;

static void measure_frame(void *context, uint32_t worker, uint32_t index) {
    const survey_t *survey = context;
    const double time = index * survey->step / survey->scene->settings.fps;
    const draw_list_t *list = draw_list_build(survey->builders[worker], survey->camera, time, ORDER_NONE);
    const double width = list->view.width, height = list->view.height;
    double area = 0;
    for (size_t i = 0; i < list->layers.count; i++) {
        const layer_t *layer = &list->layers.items[i];
        for (uint32_t j = 0; j < layer->count; j++) {
            const sprite_t sprite = layer_sprite(layer, j);
            const patch_t *patch = sprite_patch(list->patches, &sprite);
            area += patch ? patch_area(patch) : area_in_frame(&sprite, width, height);
        }
    }
    survey->frames[index] = (frame_load_t){list->alive, (float)(area / (width * height))};
}

uint32_t load_quick_step(const scene_t *scene) {
    double a_frame = scene->max_particles;
    for (size_t i = 0; i < scene->pools.count; i++)
        a_frame += (double)timetable_busiest(scene->pools.items[i].member_times) + POOL_COSTS;
    const double cameras = (double)MAX(scene->settings.cameras.count, 1);
    const double step = ceil(a_frame * cameras * scene->frame_count / QUICK_PARTICLES);
    // However heavy the frames, a few are measured.
    return (uint32_t)MIN(step, ceil((double)scene->frame_count / MIN_FRAMES));
}

scene_load_t load_measure(arena_t *arena, const scene_t *scene, const camera_t *camera, uint32_t step,
                          resources_t resources) {
    const memory_plan_t plan = memory_plan(scene, (memory_needs_t){.allowed = resources.memory});
    const uint32_t threads =
        resources_threads(resources, resources.processors, memory_for_frame(scene) + plan.checkpoints + 1);
    arena_t *scratch = arena_child(arena);
    const uint32_t count = DIVIDE_UP(scene->frame_count, step);
    survey_t survey = {scene, camera, step, ARENA_NEW(scratch, draw_list_builder_t *, threads),
                       ARENA_NEW(scratch, frame_load_t, count)};
    for (uint32_t i = 0; i < threads; i++) {
        survey.builders[i] = draw_list_builder_create(arena_child(scratch), scene, 1, plan.max_kept);
        draw_list_keep_checkpoints(survey.builders[i], plan.checkpoints);
    }
    parallel_for(threads, count, measure_frame, &survey);
    scene_load_t load = {0};
    for (uint32_t i = 0; i < count; i++) {
        const frame_load_t frame = survey.frames[i];
        if (frame.particles > load.particles.value)
            load.particles = (peak_t){frame.particles, i * step};
        if (frame.overdraw > load.overdraw.value)
            load.overdraw = (peak_t){frame.overdraw, i * step};
        load.mean_overdraw += (double)frame.overdraw / count;
    }
    arena_reset(scratch);
    return load;
}
