#include "torque/bake/flipbook.h"

#include "particles/scene/look.h"
#include "particles/sim/appearance.h"
#include "particles/view/mark.h"
#include "particles/view/shader.h"
#include "particles/view/smoke_light.h"
#include "raster/sprite/raster.h"

enum { FRAMES = 32, SIDE = 128 };

// What the other puffs of a cloud usually leave of the sun.
#define USUAL_SUN 0.8
#define MIN_EXPOSURE 0.125
#define RIM_GLOW 1.3

static bool turns_freely(const look_settings_t *look) {
    return MAX(-look->angle.low, look->angle.high) > 45 || look->spin.low != 0 || look->spin.high != 0;
}

// A level view from the front. Painted light would turn with the sprite, so one that turns is lit from
// the front and above, which gives it relief and no dark side.
static solid_scene_t studio_for(const scene_t *scene, const look_settings_t *look) {
    const lighting_settings_t *lighting = &scene->settings.lighting;
    const color_t sun = lighting->sunlight;
    return (solid_scene_t){
        .view = {SIDE, SIDE, .right = {1, 0, 0}, .up = {0, 0, 1}, .forward = {0, 1, 0}, .scale = SIDE,
                 .orthographic = true},
        .sun = turns_freely(look) ? (vec3_t){0, -0.7, 0.7} : vec3_unit(lighting->sun),
        .sunlight = color_to_rgba((color_t){sun.r * USUAL_SUN, sun.g * USUAL_SUN, sun.b * USUAL_SUN, 1}),
        .ambient = color_to_rgba(lighting->ambient)};
}

// The sheets are drawn as premultiplied, which gives their light and their cover whatever the look's blend.
static const raster_texture_t *const *sheet_textures(arena_t *arena, const scene_t *scene,
                                                     const material_t *material,
                                                     const raster_kernel_t *kernel) {
    const uint32_t end = material->first_sheet + material->cell_count * planes_sheets(material->planes);
    const raster_texture_t **textures = ARENA_NEW(arena, const raster_texture_t *, end);
    for (uint32_t i = material->first_sheet; i < end; i++) {
        const texture_cell_t *cell = &scene->cells.items[i];
        textures[i] =
            raster_sheet_create(arena, kernel, cell->image, BLEND_PREMULTIPLIED, cell->planes, cell->sheet);
    }
    return textures;
}

static const particle_batch_t *moments_of(arena_t *arena, const look_t *look, double life) {
    look_settings_t *settings = ARENA_NEW(arena, look_settings_t, 1);
    *settings = *look->settings;
    settings->material.churn = MIN(settings->material.churn, FLIPBOOK_MAX_CHURN);
    look_t *slowed = ARENA_NEW(arena, look_t, 1);
    *slowed = *look;
    slowed->settings = settings;
    particle_batch_t *batch = ARENA_NEW(arena, particle_batch_t, 1);
    batch->look = slowed;
    batch->count = FRAMES;
    for (uint32_t i = 0; i < FRAMES; i++) {
        batch->life[i] = life;
        batch->age[i] = life * (i + 0.5) / FRAMES;
        batch->fade[i] = 1;
    }
    look_apply(batch);
    return batch;
}

// The engine's colours end at white, so a ramp is rolled off in its cells. Fire that adds is rolled off at
// the alpha that each has: a white core that was dimmed afterwards would be olive.
static double exposure_at(const look_settings_t *look, uint32_t cell) {
    if (look->blend != BLEND_ADD || !material_has_ramp(&look->material))
        return 1;
    return fmax(look_mean_color(look, (cell + 0.5) / FRAMES).a, MIN_EXPOSURE);
}

static double most_exposure(const look_settings_t *look) {
    double most = 0;
    for (uint32_t i = 0; i < FRAMES; i++)
        most = fmax(most, exposure_at(look, i));
    return most;
}

// Multiplies the light of a cell that adds, as far as each texel can go and keep its hue.
static void brighten(const image_t *image, double gain) {
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            uint8_t *texel = image_pixel(image, x, y);
            const double most = MAX(MAX(texel[0], texel[1]), MAX(texel[2], 1));
            const double factor = fmin(gain * texel[3] / UINT8_MAX, UINT8_MAX / most);
            for (size_t i = 0; i < 3; i++)
                texel[i] = (uint8_t)(texel[i] * factor + 0.5);
            texel[3] = UINT8_MAX;
        }
}

// The engine has no light past white, so fire behind a thin rim of soot would be olive. The rim therefore
// glows in a deeper hue of its own cell's fire.
static void kindle_rim(const image_t *image) {
    double fire[3] = {0}, cover = 1;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const uint8_t *texel = image_pixel(image, x, y);
            for (size_t i = 0; i < 3; i++)
                fire[i] += (texel[i] - MIN(MIN(texel[0], texel[1]), texel[2])) * texel[3];
            cover += texel[3];
        }
    const double most = fmax(fmax(fire[0], fire[1]), fmax(fire[2], 1));
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            uint8_t *texel = image_pixel(image, x, y);
            const double alpha = (double)texel[3] / UINT8_MAX,
                         gain = RIM_GLOW * (1 - alpha * alpha * alpha * alpha);
            for (size_t i = 0; i < 3; i++)
                texel[i] = (uint8_t)CLAMP(gain * fire[i] / cover * fire[i] / most, texel[i], UINT8_MAX);
        }
}

// The cells hold the colour, and the curve keeps its alpha.
static const look_settings_t *plain_settings(arena_t *arena, const look_settings_t *shaded) {
    look_settings_t *plain = ARENA_NEW(arena, look_settings_t, 1);
    *plain = *shaded;
    plain->material = (material_settings_t){.is_baked_fire = material_has_ramp(&shaded->material)};
    plain->animation = ANIMATION_LIFE;
    plain->cells.count = 0;
    plain->brightness = 1 / most_exposure(shaded);
    color_key_t *keys = ARENA_NEW(arena, color_key_t, shaded->color.count);
    for (size_t i = 0; i < shaded->color.count; i++) {
        keys[i] = shaded->color.items[i];
        keys[i].value = (color_t){1, 1, 1, keys[i].value.a};
    }
    plain->color.items = keys;
    return plain;
}

static sprite_shading_t given_shading(const void *shading, const sprite_t *sprite) {
    (void)sprite;
    return *(const sprite_shading_t *)shading;
}

// The lights come from below. Smoke that is near a fire is deep in its cloud, where little daylight reaches.
static void add_firelight(sprite_lamp_t lamps[SHADING_LAMPS], rgba_t light, const sprite_t *sprite) {
    const float daylight = 1 / (1 + MAX(MAX(light.r, light.g), light.b) / 2);
    for (size_t i = 0; i < SHADING_LAMPS; i++) {
        const rgba_t color = lamps[i].color;
        lamps[i].color = (rgba_t){color.r * daylight, color.g * daylight, color.b * daylight, 1};
    }
    lamps[LAMP_LIGHTS] = (sprite_lamp_t){
        0, 0.9F, 0.4F, 0.5F, {light.r * sprite->r, light.g * sprite->g, light.b * sprite->b, 1}};
}

look_t flipbook_bake(arena_t *arena, const scene_t *scene, const look_t *look, double life,
                     const firelight_t *firelight, cell_list_t *cells) {
    arena_t *scratch = arena_child(arena);
    const look_settings_t *settings = look->settings;
    const raster_kernel_t *kernel = NULL;
    raster_kernel_choose("", &kernel, &(diag_t){.arena = scratch});
    raster_t *raster = raster_create(scratch, kernel, 1);
    const raster_texture_t *const *textures =
        sheet_textures(scratch, scene, &scene->materials.items[look->material - 1], kernel);
    const solid_scene_t studio = studio_for(scene, settings);
    const particle_batch_t *batch = moments_of(scratch, look, MAX(life, 1e-3));
    const look_t plain = {plain_settings(arena, settings), look->texture, (uint32_t)cells->count, FRAMES, 0};
    for (uint32_t i = 0; i < FRAMES; i++) {
        const color_t color = curve_color(settings->color, batch->age[i] / batch->life[i]);
        const double gain = settings->brightness;
        sprite_t sprite = {SIDE / 2.0F,
                           SIDE / 2.0F,
                           SIDE,
                           SIDE,
                           .r = (float)(color.r * gain),
                           .g = (float)(color.g * gain),
                           .b = (float)(color.b * gain),
                           .a = 1,
                           .texture = (uint16_t)batch->cell[i]};
        mark_sprite(&sprite, batch, i);
        raster_frame_t frame = {.layers = {&(layer_t){.sprites = &sprite, .count = 1}, 1},
                                .textures = textures,
                                .premultiplied = blend_ignores_alpha(settings->blend)};
        shader_attach(scratch, scene, &studio, &frame);
        sprite_shading_t shading = frame.shade(frame.shader, &sprite);
        if (firelight)
            add_firelight(shading.lamps, firelight_at(firelight, sprite_age(&sprite)), &sprite);
        frame.shade = given_shading;
        frame.shader = &shading;
        const double exposure = exposure_at(settings, i);
        frame.film = (film_t){.exposure = material_has_ramp(&settings->material) ? (float)exposure : 0};
        image_t *image = ARENA_NEW(arena, image_t, 1);
        *image = image_create(arena, (image_t){SIDE, SIDE, .format = PIXELS_RGBA});
        raster_draw(raster, &frame, image);
        if (exposure < most_exposure(settings))
            brighten(image, most_exposure(settings) / exposure);
        if (settings->blend == BLEND_ALPHA && material_has_ramp(&settings->material))
            kindle_rim(image);
        ARRAY_PUSH(arena, cells,
                   (texture_cell_t){settings->texture, image, {0, 0, SIDE, SIDE}, .blend = settings->blend});
    }
    arena_reset(scratch);
    return plain;
}
