#include "torque/bake/probe.h"

#include "particles/scene/instance.h"
#include "particles/scene/timetable.h"
#include "particles/sim/emitter.h"
#include "particles/view/draw_list.h"
#include "particles/view/frames.h"
#include "particles/view/project.h"
#include "particles/view/props.h"
#include "particles/view/shader.h"

#include <stdlib.h>
#include <string.h>

enum { FRAMES = 24, FRAGMENTS_A_FRAME = 30000, LONGEST_SIDE = 960 };

// A frame whose mean pixel is darker than this counts for less.
#define FAINT_FRAME 0.001

// The engine blurs a sprite that is narrower than this many pixels: once in its mip levels, which average
// what is shown, and again in filtering them, which averages light. Four taps stand for each.
enum { SMALL_SPRITE = 24, SMALL_TAPS = 4 };

typedef struct {
    sprite_t sprite;
    const sprite_type_t *type;
    float at, fade;
    uint32_t number; // settles ties in depth
} seen_sprite_t;

typedef struct {
    arena_t *arena, *scratch;
    const scene_t *scene;
    const group_set_t *groups;
    probe_set_t set;
    image_t frame;

    const camera_t *camera;
    camera_view_t view;
    ARRAY_OF(seen_sprite_t) seen;
    const instance_t *instance;
    uint64_t first_birth;

    uint32_t stride, columns, rows;
    uint32_t *grid; // one more than the index of each point's probe, or 0 while it has none
} prober_t;

// What is left of a sprite's colour after the fades of its emitter and of the camera.
static float fade_of(const look_settings_t *look, double at, const sprite_t *sprite) {
    const color_t color = look_mean_color(look, at);
    const double light = (color.r + color.g + color.b) * look->brightness;
    if (blend_ignores_alpha(look->blend) && light > 0)
        return (float)fmin((sprite->r + sprite->g + sprite->b) / light, 1);
    return color.a > 0 ? (float)fmin(sprite->a / color.a, 1) : 1;
}

static void see_batch(void *context, const particle_batch_t *batch) {
    prober_t *prober = context;
    sprite_t sprites[BATCH_SIZE];
    bool shown[BATCH_SIZE] = {false};
    project_batch(&(projector_t){&prober->view, .camera = prober->camera->settings}, batch,
                  (slots_t){prober->first_birth, sprites, .shown = shown});
    const sprite_type_t *type = groups_find_type(prober->groups, prober->instance->effect, batch->look);
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint64_t slot = batch->birth[i] - prober->first_birth;
        const double at = batch->age[i] / batch->life[i];
        if (!shown[slot])
            continue;
        const seen_sprite_t seen = {sprites[slot], type, (float)at,
                                    fade_of(batch->look->settings, at, &sprites[slot]),
                                    (uint32_t)prober->seen.count};
        ARRAY_PUSH(prober->arena, &prober->seen, seen);
    }
}

static void see_instance(prober_t *prober, const instance_t *instance, double time) {
    const rounds_t rounds = instance_rounds(prober->scene, instance, time);
    prober->instance = instance;
    for (uint32_t round = 0; round < rounds.count; round++) {
        const double own_time = rounds.latest - round * prober->scene->duration;
        const births_t alive = emitter_alive(instance, own_time);
        for (uint64_t done = 0; done < alive.count; done += BATCH_SIZE) {
            prober->first_birth = alive.first + done;
            emitter_visit(prober->scene, instance, own_time,
                          (births_t){prober->first_birth, MIN(alive.count - done, BATCH_SIZE)}, see_batch,
                          prober);
        }
    }
}

static int near_to_far(const void *first, const void *second) {
    const seen_sprite_t *a = first, *b = second;
    if (a->type->group != b->type->group)
        return a->type->group->rank > b->type->group->rank ? -1 : 1;
    if (a->sprite.depth != b->sprite.depth)
        return a->sprite.depth < b->sprite.depth ? -1 : 1;
    return (a->number < b->number) - (a->number > b->number);
}

static uint32_t probe_at(prober_t *prober, uint32_t column, uint32_t row) {
    uint32_t *entry = &prober->grid[row * prober->columns + column];
    if (*entry == 0) {
        const uint8_t *rgb = image_pixel(&prober->frame, column * prober->stride, row * prober->stride);
        ARRAY_PUSH(prober->arena, &prober->set.probes,
                   (probe_t){{rgb[0] / 255.0F, rgb[1] / 255.0F, rgb[2] / 255.0F}, 0});
        *entry = (uint32_t)prober->set.probes.count;
    }
    return *entry - 1;
}

static int32_t taps_of(const sprite_t *sprite) {
    return MIN(sprite->width, sprite->height) < SMALL_SPRITE ? SMALL_TAPS : 1;
}

// Pixels from the middle of a square of taps to one of them, across (axis 0) or down (axis 1).
static double tap_offset(int32_t tap, int32_t taps, int32_t axis) {
    return taps == 1 ? 0 : (tap >> axis & 1) - 0.5;
}

// The texel at `x` and `y` pixels right of and below the sprite's centre.
static light_texel_t sample_sprite(const texture_cell_t *cell, const sprite_t *sprite, const double turn[2],
                                   double x, double y) {
    const int32_t taps = taps_of(sprite);
    const float share = 1 / (float)taps;
    light_texel_t sum = {0};
    for (int32_t tap = 0; tap < taps; tap++) {
        const double right = x + tap_offset(tap, taps, 0) * 0.3, down = y + tap_offset(tap, taps, 1) * 0.3;
        const double u = (right * turn[0] - down * turn[1]) / sprite->width + 0.5;
        const double v = (right * turn[1] + down * turn[0]) / sprite->height + 0.5;
        if (!(u >= 0 && u < 1 && v >= 0 && v < 1))
            continue;
        const light_texel_t texel =
            texel_read(cell, (int32_t)(u * cell->rect.width), (int32_t)(v * cell->rect.height));
        for (size_t i = 0; i < 3; i++)
            sum.light[i] += texel.light[i] * share;
        sum.cover += texel.cover * share;
    }
    return sum;
}

// The first and one past the last point of the grid, along one axis, within `reach` of `centre`.
static void points_within(const prober_t *prober, double centre, double reach, uint32_t count,
                          uint32_t range[2]) {
    range[0] = (uint32_t)CLAMP(ceil((centre - reach - 0.5) / prober->stride), 0, count);
    range[1] = (uint32_t)CLAMP(floor((centre + reach - 0.5) / prober->stride) + 1, 0, count);
}

static void probe_sprite(prober_t *prober, const seen_sprite_t *seen) {
    const sprite_t *sprite = &seen->sprite;
    probe_set_t *set = &prober->set;
    const double turn[] = {cos(radians(sprite->angle)), sin(radians(sprite->angle))};
    uint32_t columns[2], rows[2];
    points_within(prober, sprite->x,
                  (fabs(turn[0]) * sprite->width + fabs(turn[1]) * sprite->height) / 2 + 1.5, prober->columns,
                  columns);
    points_within(prober, sprite->y,
                  (fabs(turn[1]) * sprite->width + fabs(turn[0]) * sprite->height) / 2 + 1.5, prober->rows,
                  rows);
    const size_t first = set->fragments.count;
    const int32_t taps = taps_of(sprite);
    for (uint32_t row = rows[0]; row < rows[1]; row++)
        for (uint32_t column = columns[0]; column < columns[1]; column++)
            for (int32_t tap = 0; tap < taps; tap++) {
                const light_texel_t texel =
                    sample_sprite(&prober->scene->cells.items[sprite->texture], sprite, turn,
                                  column * prober->stride + 0.5 + tap_offset(tap, taps, 0) - sprite->x,
                                  row * prober->stride + 0.5 + tap_offset(tap, taps, 1) - sprite->y);
                if (texel.light[0] + texel.light[1] + texel.light[2] + texel.cover > 0)
                    ARRAY_PUSH(prober->arena, &set->fragments,
                               (probe_fragment_t){probe_at(prober, column, row), texel});
            }
    if (set->fragments.count == first)
        return;
    ARRAY_PUSH(prober->arena, &set->sprites,
               (probed_sprite_t){seen->type->index, seen->at, seen->fade, 1 / (float)taps, (uint32_t)first,
                                 (uint32_t)(set->fragments.count - first)});
    set->layers.items[set->layers.count - 1].sprite_count++;
}

static void weigh_probes(const prober_t *prober, size_t first) {
    probe_t *probes = prober->set.probes.items;
    const double pixels = (double)prober->stride * prober->stride;
    double light = FAINT_FRAME * prober->frame.width * prober->frame.height;
    for (size_t i = first; i < prober->set.probes.count; i++)
        light += pixels * (probes[i].shown[0] + probes[i].shown[1] + probes[i].shown[2]);
    for (size_t i = first; i < prober->set.probes.count; i++)
        probes[i].weight = (float)(pixels / light);
}

static void probe_frame(prober_t *prober, double time) {
    const scene_t *scene = prober->scene;
    const image_t *frame = &prober->frame;
    prober->seen.count = 0;
    for (const pool_t *pool = scene->pools.items; pool < scene->pools.items + scene->pools.count; pool++)
        for (size_t i = 0; i < pool->members.count; i++)
            see_instance(prober, pool->members.items[i], time);
    if (prober->seen.count == 0)
        return;
    const seen_sprite_t *seen = prober->seen.items;
    qsort(prober->seen.items, prober->seen.count, sizeof *seen, near_to_far);
    double area = 0;
    for (size_t i = 0; i < prober->seen.count; i++)
        area += taps_of(&seen[i].sprite) * fmin((seen[i].sprite.width + 1.0) * (seen[i].sprite.height + 1.0),
                                                (double)frame->width * frame->height);
    prober->stride = (uint32_t)fmax(ceil(sqrt(area / FRAGMENTS_A_FRAME)), 1);
    prober->columns = DIVIDE_UP(frame->width, prober->stride);
    prober->rows = DIVIDE_UP(frame->height, prober->stride);
    prober->grid = ARENA_NEW(prober->scratch, uint32_t, (size_t)prober->columns * prober->rows);
    const size_t first_probe = prober->set.probes.count;
    for (size_t i = 0; i < prober->seen.count; i++) {
        if (i == 0 || seen[i].type->group != seen[i - 1].type->group)
            ARRAY_PUSH(prober->arena, &prober->set.layers,
                       (probed_layer_t){seen[i].type->group, prober->set.sprites.count, 0});
        probe_sprite(prober, &seen[i]);
    }
    weigh_probes(prober, first_probe);
}

// The engine draws none of them as the preview does, so they would mislead the fit.
static void leave_out_patches(arena_t *arena, scene_t *scene) {
    pool_t *pools = ARENA_NEW(arena, pool_t, scene->pools.count);
    for (size_t i = 0; i < scene->pools.count; i++) {
        const instance_list_t members = scene->pools.items[i].members;
        pools[i] = scene->pools.items[i];
        pools[i].members = (instance_list_t){0};
        for (size_t j = 0; j < members.count; j++)
            if (!members.items[j]->effect->has_patches)
                ARRAY_PUSH(arena, &pools[i].members, members.items[j]);
    }
    scene->pools.items = pools;
    scene->settings.motion_blur = 0;
    timetables_build(arena, scene);
}

// The same scene, in frames of a size that is cheap.
static scene_t small_copy(const scene_t *scene) {
    scene_t small = *scene;
    uint32_t *size = small.settings.size;
    const uint32_t shrink = DIVIDE_UP(MAX(size[0], size[1]), LONGEST_SIDE);
    size[0] = DIVIDE_UP(size[0], shrink);
    size[1] = DIVIDE_UP(size[1], shrink);
    return small;
}

probe_set_t probes_take(arena_t *arena, const scene_t *scene, const scene_t *shaded,
                        const group_set_t *groups, uint32_t threads) {
    scene_t small = small_copy(scene), shown = small_copy(shaded);
    const char *const *names = camera_names(arena, &small);
    camera_t cameras[FRAMES];
    uint32_t camera_count = 0;
    for (; camera_count <= FRAMES / 4 && names[camera_count]; camera_count++)
        cameras[camera_count] = camera_create(arena, &small, camera_count);
    leave_out_patches(arena, &small);
    leave_out_patches(arena, &shown);

    const raster_kernel_t *kernel = NULL;
    (void)raster_kernel_choose(NULL, &kernel, &(diag_t){.arena = arena}); // the fastest is always there
    const frame_assets_t *assets = frame_assets_create(arena, &shown, kernel);
    draw_list_builder_t *builder = draw_list_builder_create(arena, &shown, 1, SCENE_MAX_PARTICLES);
    raster_t *raster = raster_create(arena, kernel, threads);
    const uint32_t *size = small.settings.size;
    prober_t prober = {arena, arena_child(arena), &small, groups,
                       .frame = image_create(arena, (image_t){size[0], size[1], .format = PIXELS_RGB})};
    for (uint32_t n = 0; n < FRAMES; n++) {
        // The default camera has most of the frames. An effect that is not a loop changes most at first.
        const double share = (n + 0.5) / FRAMES;
        const double time = scene->duration * (scene->settings.loop ? share : share * sqrt(share));
        prober.camera = &cameras[n % 4 == 1 && camera_count > 1 ? 1 + n / 4 % (camera_count - 1) : 0];
        const draw_list_t *list = draw_list_build(builder, prober.camera, time, ORDER_TO_DRAW);
        prober.view = list->view;
        // The scenery is left out, but its lights fall on the smoke.
        const solid_scene_t props = props_at(prober.scratch, &shown, &list->view, time);
        raster_frame_t frame = {{list->layers.items, list->layers.count},
                                .textures = assets->textures,
                                .background = {.a = 1},
                                .exact = true};
        shader_attach(prober.scratch, &shown, &props, &frame);
        frame.film.bloom = 0; // the level's to add
        raster_draw(raster, &frame, &prober.frame);
        probe_frame(&prober, time);
        arena_reset(prober.scratch);
    }
    return prober.set;
}
