#include "particles/view/smoke_light.h"

#include "base/trig.h"
#include "particles/view/density.h"
#include "particles/view/mark.h"
#include "particles/view/project.h"
#include "raster/solid/light.h"

#include <stdlib.h>

// A sprite stands for a ball of this share of its side, which has this optical depth at alpha 1.
#define PUFF_RADIUS 0.45
#define PUFF_OPACITY 0.8

// Scattering carries light much further into smoke than its optical depth alone would let it. So what is left
// is 1 / (1 + depth x one of these), and not an exponential. A fire lights the smoke round it from all sides.
#define SUN_LOSS 0.5F
#define SKY_LOSS 0.12F
#define LIGHT_LOSS 0.08F

#define FAINT_WRAP 1.5F

// The lights together come to no more than this, however near and strong.
#define MAX_LIGHT 6.0

// Sprites are read in their order of depth, which is far from their order in memory.
enum { SPRITES_AHEAD = 8 };

// Places and directions are in view space.
struct smoke_light {
    const solid_scene_t *props;
    const patch_t *patches;
    vec3_t sun, zenith;
    density_grid_t *grid;
    LIST_OF(solid_light_t) lights;
};

// A ribbon's segment is a slice of a puff as wide as the ribbon, so its length does not change its light.
static puff_t puff_of(const smoke_light_t *light, const sprite_t *sprite) {
    const camera_view_t *view = &light->props->view;
    const patch_t *patch = sprite_patch(light->patches, sprite);
    const bool is_segment = patch && patch->kind == PATCH_STRIP;
    const double side = is_segment ? MAX(patch->strip.widths[0], patch->strip.widths[1])
                                   : sqrt((double)sprite->width * sprite->height);
    return (puff_t){sprite_point(view, sprite), PUFF_RADIUS * (side * pixel_span(view, sprite->depth)),
                    PUFF_OPACITY * sprite->a * (is_segment ? MIN(sprite->width / side, 1) : 1)};
}

static void each_puff(const smoke_light_t *light, const scene_t *scene, const raster_frame_t *frame,
                      void (*take)(density_grid_t *, const puff_t *)) {
    for (size_t i = 0; i < frame->layers.count; i++)
        for (uint32_t place = 0; place < frame->layers.items[i].count; place++) {
            const layer_t *layer = &frame->layers.items[i];
            if (layer->sprites)
                __builtin_prefetch(
                    &layer->sprites[layer_index(layer, MIN(place + SPRITES_AHEAD, layer->count - 1))].depth);
            const sprite_t sprite = layer_sprite(layer, place);
            if (!sprite.material)
                continue;
            const material_settings_t *settings =
                &scene->materials.items[sprite.material - 1].look.settings->material;
            if (!settings->lit || settings->shadow == 0)
                continue;
            puff_t puff = puff_of(light, &sprite);
            puff.opacity *= settings->shadow * (1 - material_erosion(settings, sprite_age(&sprite)));
            take(light->grid, &puff);
        }
}

static double strength_of(const solid_light_t *light) {
    return (light->color.r + light->color.g + light->color.b) * light->radius;
}

static int strongest_first(const void *first, const void *second) {
    const solid_light_t *a = *(const solid_light_t *const *)first, *b = *(const solid_light_t *const *)second;
    if (strength_of(a) != strength_of(b))
        return strength_of(a) > strength_of(b) ? -1 : 1;
    return (a > b) - (a < b);
}

static void choose_lights(arena_t *arena, smoke_light_t *light) {
    const solid_scene_t *props = light->props;
    const solid_light_t **ranked = ARENA_NEW(arena, const solid_light_t *, props->lights.count + 1);
    for (size_t i = 0; i < props->lights.count; i++)
        ranked[i] = &props->lights.items[i];
    qsort(ranked, props->lights.count, sizeof(const solid_light_t *), strongest_first);
    solid_light_t *lights = ARENA_NEW(arena, solid_light_t, SMOKE_MAX_LIGHTS);
    size_t count = 0;
    for (; count < MIN(props->lights.count, SMOKE_MAX_LIGHTS) && strength_of(ranked[count]) > 0; count++) {
        lights[count] = *ranked[count];
        lights[count].position = view_point(&props->view, ranked[count]->position);
    }
    light->lights.items = lights;
    light->lights.count = count;
}

const smoke_light_t *smoke_light_create(arena_t *arena, const scene_t *scene, const solid_scene_t *props,
                                        const raster_frame_t *frame) {
    const camera_view_t *view = &props->view;
    const vec3_t up = {0, 0, 1}, sun = vec3_length(props->sun) > 0.5 ? props->sun : up;
    smoke_light_t *light = ARENA_NEW(arena, smoke_light_t, 1);
    *light = (smoke_light_t){props, frame->patches, view_rotate(view, sun), .zenith = view_rotate(view, up)};
    // The grid keeps to the world's axes, so that its shadows stand still when the camera moves.
    light->grid =
        density_create(arena, light->sun, view_rotate(view, fabs(sun.z) < 0.9 ? up : (vec3_t){1, 0, 0}));
    each_puff(light, scene, frame, density_measure);
    each_puff(light, scene, frame, density_add);
    density_finish(light->grid);
    choose_lights(arena, light);
    return light;
}

// The optical depth along a line.
static float depth_along(const smoke_light_t *light, vec3_t from, vec3_t line, int steps) {
    float sum = 0;
    for (int i = 0; i < steps; i++)
        sum += density_at(light->grid, vec3_add_scaled(from, line, (i + 0.5) / steps)).density;
    return sum * (float)vec3_length(line) / (float)steps;
}

// Its way is still in view space.
static sprite_lamp_t lamp_of(vec3_t way, float wrap, rgba_t color, float gain) {
    return (sprite_lamp_t){
        (float)way.x, (float)way.y, (float)way.z, wrap, {color.r * gain, color.g * gain, color.b * gain, 1}};
}

// The lights as one. The more of them surround the puff, or the nearer they are, the further it wraps.
static sprite_lamp_t gather_lights(const smoke_light_t *light, const puff_t *puff) {
    rgba_t color = {0};
    vec3_t way = {0}, arm = {0};
    double weight = 0;
    for (size_t i = 0; i < light->lights.count; i++) {
        const solid_light_t *source = &light->lights.items[i];
        const vec3_t to = vec3_sub(source->position, puff->centre);
        const double squared = vec3_dot(to, to);
        if (squared >= source->radius * source->radius)
            continue;
        const float share = light_falloff((float)(squared / (source->radius * source->radius)));
        const rgba_t own = source->color;
        const double strength = share * (own.r + own.g + own.b);
        color = (rgba_t){color.r + own.r * share, color.g + own.g * share, color.b + own.b * share, 1};
        way = vec3_add_scaled(way, to, strength / sqrt(squared + puff->radius * puff->radius / 4 + 1e-12));
        arm = vec3_add_scaled(arm, to, strength);
        weight += strength;
    }
    if (weight <= 0)
        return (sprite_lamp_t){0};
    way = vec3_scale(way, 1 / weight);
    const float depth = depth_along(light, puff->centre, vec3_scale(arm, 1 / weight), 2);
    const float excess = (float)(MAX(MAX(color.r, color.g), color.b) / MAX_LIGHT);
    return lamp_of(way, 0.8F + 1.5F * (1 - (float)vec3_length(way)), color,
                   1 / (1 + excess + LIGHT_LOSS * depth));
}

void smoke_light_lamps(const smoke_light_t *light, const sprite_t *sprite, rgba_t color,
                       sprite_lamp_t lamps[SHADING_LAMPS]) {
    const solid_scene_t *props = light->props;
    const puff_t puff = puff_of(light, sprite);
    // What shows of a puff is its near side, and what the sun reaches is the side towards it.
    const vec3_t front = vec3_add_scaled(puff.centre, (vec3_t){0, 0, -1}, 0.5 * puff.radius);
    const float shade = density_at(light->grid, vec3_add_scaled(front, light->sun, puff.radius)).shade;
    const float roof = depth_along(light, vec3_add_scaled(front, light->zenith, puff.radius),
                                   vec3_scale(light->zenith, 3 * puff.radius), 1);
    lamps[LAMP_SUN] = lamp_of(light->sun, 0.3F, props->sunlight, 1.25F / (1 + SUN_LOSS * shade));
    lamps[LAMP_SKY] = lamp_of(light->zenith, 2, props->ambient, 1.25F / (1 + SKY_LOSS * roof));
    lamps[LAMP_LIGHTS] = gather_lights(light, &puff);
    // Light passes right through faint smoke, whichever side it comes from.
    const float faintness = FAINT_WRAP * (1 - color.a) * (1 - color.a);
    const float turn = (float)radians(sprite->angle), cosine = trig_cos(turn), sine = trig_sin(turn);
    for (sprite_lamp_t *lamp = lamps; lamp < lamps + SHADING_LAMPS; lamp++)
        *lamp =
            (sprite_lamp_t){lamp->x * cosine + lamp->y * sine,
                            lamp->x * sine - lamp->y * cosine,
                            -lamp->z,
                            lamp->wrap + faintness,
                            {lamp->color.r * color.r, lamp->color.g * color.g, lamp->color.b * color.b, 1}};
}
