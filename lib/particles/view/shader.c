#include "particles/view/shader.h"

#include "particles/view/erosion.h"
#include "particles/view/mark.h"
#include "particles/view/smoke_light.h"

typedef struct {
    const scene_t *scene;
    const patch_t *patches;
    const smoke_light_t *light; // NULL if nothing is lit
} frame_shader_t;

static bool look_blends_cells(const look_settings_t *look) {
    return look->material.churn > 0 || (look->material.blend_cells && look->animation != ANIMATION_NONE);
}

static void pick_cells(sprite_shading_t *shading, const material_t *material, const sprite_t *sprite) {
    const look_settings_t *look = material->look.settings;
    uint32_t cells[2] = {sprite->texture - material->look.first_cell};
    cells[1] = cells[0];
    if (look_blends_cells(look)) {
        const uint32_t steps = look_steps(look, material->cell_count);
        const uint32_t place = sprite->phase * steps;
        cells[0] = place / PHASE_ONE;
        cells[1] = look->animation == ANIMATION_LIFE ? MIN(cells[0] + 1, steps - 1) : (cells[0] + 1) % steps;
        shading->mix = (float)(place % PHASE_ONE) / PHASE_ONE;
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            cells[i] = look_cell(look, cells[i]);
    }
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        for (uint32_t sheet = 0; sheet < planes_sheets(material->planes); sheet++)
            shading->sheets[i][sheet] = material_sheet(material, cells[i], sheet);
}

// Of a square that is as blurred. The blurs of the two sides add as variances do.
static float mean_side(const sprite_t *sprite) {
    const float squares = sprite->width * sprite->width + sprite->height * sprite->height;
    return squares > 0 ? sprite->width * sprite->height * sqrtf(2 / squares) : 0;
}

static rgba_t lost_color(const lost_light_t *table, const sprite_t *sprite, float side, float heat) {
    const rgba_t lost = lost_light_at(table, side, heat);
    return (rgba_t){lost.r * sprite->r, lost.g * sprite->g, lost.b * sprite->b, 1};
}

static sprite_shading_t shade(const void *context, const sprite_t *sprite) {
    const frame_shader_t *shader = context;
    const material_t *material = &shader->scene->materials.items[sprite->material - 1];
    const look_settings_t *look = material->look.settings;
    const material_settings_t *settings = &look->material;
    const double age = sprite_age(sprite);
    rgba_t color = {sprite->r, sprite->g, sprite->b, 1};
    sprite_shading_t shading = {
        .planes = material->planes, .edge = (float)settings->erosion_edge, .color = color};
    pick_cells(&shading, material, sprite);
    const patch_t *patch = sprite_patch(shader->patches, sprite);
    const bool is_strip = patch && patch->kind == PATCH_STRIP;
    const float side = is_strip ? sprite->height : mean_side(sprite);
    const erosion_t erosion = erosion_at(look, age, side);
    shading.erosion = erosion.cut;
    // On a ribbon, the fade and the lost light would show in steps. It has the fade in its joints' colours.
    shading.faded = is_strip ? 0 : erosion.faded;
    if (material_has_ramp(settings)) {
        shading.ramp = &material->ramp;
        shading.heat = (float)curve_number(settings->heat, age);
        shading.glow = color;
        shading.color = material->lost_light && !is_strip
                            ? lost_color(material->lost_light, sprite, side, shading.heat)
                            : (rgba_t){.a = 1};
    }
    if (shading.ramp && settings->lit) {
        const float glow = (float)settings->glow * (blend_ignores_alpha(look->blend) ? sprite->a : 1);
        shading.glow = (rgba_t){glow, glow, glow, 1};
    }
    color.a = sprite->a * (1 - shading.erosion) * (1 - shading.faded);
    if (settings->lit)
        smoke_light_lamps(shader->light, sprite, color, shading.lamps);
    return shading;
}

void shader_attach(arena_t *arena, const scene_t *scene, const solid_scene_t *props, raster_frame_t *frame) {
    const film_settings_t *film = &scene->settings.film;
    if (film->has_exposure || film->bloom > 0)
        frame->film =
            (film_t){film->has_exposure ? (float)film->exposure : 1, (float)film->bloom,
                     (float)film->bloom_threshold, (float)(film->bloom_radius * props->view.height)};
    if (scene->materials.count == 0)
        return;
    frame_shader_t *shader = ARENA_NEW(arena, frame_shader_t, 1);
    *shader = (frame_shader_t){scene, frame->patches, NULL};
    for (size_t i = 0; i < scene->materials.count && !shader->light; i++)
        if (scene->materials.items[i].planes.has_normals)
            shader->light = smoke_light_create(arena, scene, props, frame);
    frame->shade = shade;
    frame->shader = shader;
}
