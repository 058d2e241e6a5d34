#include "effect/look.h"

#include "base/text.h"

#include <string.h>

enum { MOST_TEXELS = 1 << 26 };

static bool same_sheet(const look_settings_t *a, const look_settings_t *b) {
    for (size_t i = 0; i < COUNT_OF(a->region); i++)
        if (a->region[i] != b->region[i])
            return false;
    return a->atlas[0] == b->atlas[0] && a->atlas[1] == b->atlas[1] && a->blend == b->blend;
}

// The texel at which a cell starts, across (axis 0) or down (axis 1).
static uint32_t cell_edge(const look_settings_t *look, uint32_t axis, uint32_t cell, uint32_t side) {
    const double low = look->region[axis], high = look->region[axis + 2];
    return (uint32_t)lround(side * (low + (high - low) * cell / look->atlas[axis]));
}

static status_t cut_image(gallery_t *gallery, const look_settings_t *look, const image_t *image,
                          place_t place, diag_t *diag) {
    for (uint32_t row = 0; row < look->atlas[1]; row++) {
        for (uint32_t column = 0; column < look->atlas[0]; column++) {
            const uint32_t x = cell_edge(look, 0, column, image->width),
                           y = cell_edge(look, 1, row, image->height);
            const uint32_t right = cell_edge(look, 0, column + 1, image->width),
                           bottom = cell_edge(look, 1, row + 1, image->height);
            if (right <= x || bottom <= y)
                return diag_error(
                    diag, place,
                    "region and atlas cut \"%s\", which is %ux%u, into cells of less than a pixel",
                    look->texture, image->width, image->height);
            gallery->texels += (uint64_t)(right - x) * (bottom - y);
            ARRAY_PUSH(gallery->preset->arena, &gallery->pictures,
                       (picture_t){look->texture, image, {x, y, right - x, bottom - y}, look->blend});
        }
    }
    return STATUS_OK;
}

static const image_t *variant_of(arena_t *arena, const look_t *look, uint32_t variant) {
    const image_t *image = &look->texture->variants[variant];
    if (!blend_ignores_alpha(look->settings->blend) ||
        text_find_name(texture_builtin_names, look->settings->texture) < 0)
        return image;
    image_t *premultiplied = ARENA_NEW(arena, image_t, 1);
    *premultiplied = texture_premultiplied(arena, image);
    return premultiplied;
}

static status_t add_sheet(gallery_t *gallery, place_t place, look_t *look, diag_t *diag) {
    arena_t *arena = gallery->preset->arena;
    const look_settings_t *settings = look->settings;
    if (gallery->pictures.count > LOOK_MOST_PICTURES || gallery->texels > MOST_TEXELS)
        return STATUS_BAD_INPUT; // reported for the look that passed the limit
    if (!look->texture) {
        texture_t *texture = ARENA_NEW(arena, texture_t, 1);
        TRY(texture_load(gallery->preset, settings->texture, place_key(arena, place, "texture"), texture,
                         diag));
        look->texture = texture;
    }
    look->first_picture = (uint32_t)gallery->pictures.count;
    for (uint32_t i = 0; i < look->texture->variant_count; i++)
        TRY(cut_image(gallery, settings, variant_of(arena, look, i), place, diag));
    if (gallery->pictures.count > LOOK_MOST_PICTURES || gallery->texels > MOST_TEXELS)
        return diag_error(
            diag, place,
            "the textures come to %zu cells and %llu pixels; the limits are %d cells and %d pixels",
            gallery->pictures.count, (unsigned long long)gallery->texels, LOOK_MOST_PICTURES, MOST_TEXELS);
    look->picture_count = (uint32_t)gallery->pictures.count - look->first_picture;
    ARRAY_PUSH(arena, &gallery->sheets, *look);
    return STATUS_OK;
}

status_t look_create(gallery_t *gallery, const look_settings_t *settings, place_t place, look_t *look,
                     diag_t *diag) {
    arena_t *arena = gallery->preset->arena;
    if (settings->region[0] >= settings->region[2] || settings->region[1] >= settings->region[3])
        return diag_error(diag, place_key(arena, place, "region"),
                          "left must be less than right, and top less than bottom");
    *look = (look_t){0};
    for (size_t i = 0; i < gallery->sheets.count && look->picture_count == 0; i++) {
        const look_t *sheet = &gallery->sheets.items[i];
        if (strcmp(sheet->settings->texture, settings->texture) == 0)
            *look = same_sheet(sheet->settings, settings) ? *sheet : (look_t){.texture = sheet->texture};
    }
    look->settings = settings;
    if (look->picture_count == 0)
        TRY(add_sheet(gallery, place, look, diag));
    for (size_t i = 0; i < settings->cells.count; i++)
        if (settings->cells.items[i] >= look->picture_count)
            return diag_error(diag, place_item(arena, place_key(arena, place, "cells"), i),
                              "there is no cell %u; the cells of \"%s\" are 0 to %u",
                              settings->cells.items[i], settings->texture, look->picture_count - 1);
    return STATUS_OK;
}

static inline double lerp(double a, double b, double share) {
    return a + (b - a) * share;
}

static inline double number_at(number_curve_t curve, double at) {
    const number_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    return lerp(key->value, key[1].value, (at - key->at) / (key[1].at - key->at));
}

static inline color_t color_at(color_curve_t curve, double at) {
    const color_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    const double share = (at - key->at) / (key[1].at - key->at);
    const color_t a = key->value, b = key[1].value;
    return (color_t){lerp(a.r, b.r, share), lerp(a.g, b.g, share), lerp(a.b, b.b, share),
                     lerp(a.a, b.a, share)};
}

double curve_number(number_curve_t curve, double at) {
    return number_at(curve, at);
}

color_t curve_color(color_curve_t curve, double at) {
    return color_at(curve, at);
}

double look_spin(const look_settings_t *look, uint64_t key) {
    const double spin = draw_range(key, DRAW_SPIN, look->spin);
    return look->spin_either_way && random_below(key, DRAW_SPIN_SIDE, 2) ? -spin : spin;
}

static uint32_t pick_cell(const particle_t *particle) {
    const look_settings_t *look = particle->look->settings;
    const uint32_t count = look->cells.count ? (uint32_t)look->cells.count : particle->look->picture_count;
    uint32_t step = 0;
    // The slack keeps an animation that matches the frame rate from stuttering on rounding errors.
    if (look->animation == ANIMATION_LIFE)
        step = MIN((uint32_t)(particle->age / particle->life * count + 1e-6), count - 1);
    else if (look->animation == ANIMATION_LOOP)
        step = (uint32_t)(particle->age * look->frame_rate + 1e-6) % count;
    else if (count > 1)
        step = random_below(particle->key, DRAW_CELL, count);
    return look->cells.count ? look->cells.items[step] : step;
}

void look_apply(particle_t *particles, uint32_t count) {
    for (particle_t *particle = particles; particle < particles + count; particle++) {
        const look_settings_t *look = particle->look->settings;
        const double at = particle->age / particle->life;
        const color_t color = color_at(look->color, at);
        const double gain = look->brightness;
        particle->color = color_faded((color_t){color.r * gain, color.g * gain, color.b * gain, color.a},
                                      look->blend, particle->fade);
        particle->size = number_at(look->size, at) * draw_range(particle->key, DRAW_SCALE, look->scale);
        particle->angle = draw_range(particle->key, DRAW_ANGLE, look->angle) +
                          look_spin(look, particle->key) * particle->age;
        particle->picture = particle->look->first_picture + pick_cell(particle);
    }
}
