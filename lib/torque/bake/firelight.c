#include "torque/bake/firelight.h"

#include "particles/view/draw_list.h"
#include "particles/view/mark.h"
#include "particles/view/props.h"
#include "particles/view/smoke_light.h"

enum { FRAMES = 16, SPRITES_A_LAYER = 2000, MAX_KEPT = 1 << 21 };

// How far a stage counts at a share of the life. Neighbours overlap, so that the light changes smoothly.
static float stage_share(size_t stage, double age) {
    return (float)fmax(1 - fabs(age * (FIRELIGHT_STAGES - 1) - (double)stage) / 1.5, 0);
}

static void add_color(rgba_t *sum, rgba_t color, float weight) {
    *sum = (rgba_t){sum->r + color.r * weight, sum->g + color.g * weight, sum->b + color.b * weight,
                    sum->a + color.a * weight};
}

static void add_layer(firelight_t *sums, const scene_t *scene, const smoke_light_t *light,
                      const layer_t *layer) {
    for (uint32_t place = 0; place < layer->count; place += DIVIDE_UP(layer->count, SPRITES_A_LAYER)) {
        const sprite_t sprite = layer_sprite(layer, place);
        if (!sprite.material || !scene->materials.items[sprite.material - 1].planes.has_normals)
            continue;
        sprite_lamp_t lamps[SHADING_LAMPS];
        smoke_light_lamps(light, &sprite, (rgba_t){1, 1, 1, 1}, lamps);
        const float weight = sprite.a * MIN(sprite.width * sprite.height, 1e6F);
        for (size_t i = 0; i < FIRELIGHT_STAGES; i++)
            add_color(&sums[sprite.material - 1].stages[i], lamps[LAMP_LIGHTS].color,
                      weight * stage_share(i, sprite_age(&sprite)));
    }
}

const firelight_t *firelight_measure(arena_t *arena, const scene_t *scene) {
    firelight_t *sums = ARENA_NEW(arena, firelight_t, scene->materials.count);
    arena_t *scratch = arena_child(arena), *passing = arena_child(scratch);
    const camera_t camera = camera_create(scratch, scene, 0);
    draw_list_builder_t *builder = draw_list_builder_create(scratch, scene, 1, MAX_KEPT);
    for (int i = 0; i < FRAMES; i++) {
        const double time = scene->duration * (i + 0.5) / FRAMES;
        const draw_list_t *list = draw_list_build(builder, &camera, time, ORDER_NONE);
        const solid_scene_t props = props_at(passing, scene, &list->view, time);
        const raster_frame_t frame = {.layers = {list->layers.items, list->layers.count}};
        const smoke_light_t *light = smoke_light_create(passing, scene, &props, &frame);
        for (size_t j = 0; j < list->layers.count; j++)
            add_layer(sums, scene, light, &list->layers.items[j]);
        arena_reset(passing);
    }
    arena_reset(scratch);
    return sums;
}

rgba_t firelight_at(const firelight_t *light, double age) {
    rgba_t sum = {0}, mean = {0};
    for (size_t i = 0; i < FIRELIGHT_STAGES; i++)
        add_color(&sum, light->stages[i], stage_share(i, age));
    add_color(&mean, sum, 1 / MAX(sum.a, 1e-20F));
    return mean;
}
