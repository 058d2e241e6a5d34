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

// Sizes are only drawn through `scale`, so that everything that follows sees one curve and one range.
static const look_settings_t *with_size_as_scale(arena_t *arena, const look_settings_t *settings) {
    const range_t size = settings->size_range;
    number_key_t *largest = ARENA_NEW(arena, number_key_t, 1);
    largest->value = size.high;
    look_settings_t *folded = ARENA_NEW(arena, look_settings_t, 1);
    *folded = *settings;
    folded->size = (number_curve_t){largest, 1};
    folded->scale.low *= size.high > 0 ? size.low / size.high : 1;
    return folded;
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
    look->settings = settings->has_size_range ? with_size_as_scale(arena, settings) : settings;
    if (look->picture_count == 0)
        TRY(add_sheet(gallery, place, look, diag));
    for (size_t i = 0; i < settings->cells.count; i++)
        if (settings->cells.items[i] >= look->picture_count)
            return diag_error(diag, place_item(arena, place_key(arena, place, "cells"), i),
                              "there is no cell %u; the cells of \"%s\" are 0 to %u",
                              settings->cells.items[i], settings->texture, look->picture_count - 1);
    return STATUS_OK;
}

#define LERP(a, b, share) ((a) + ((b) - (a)) * (share))

inline double curve_number(number_curve_t curve, double at) {
    const number_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    return LERP(key->value, key[1].value, (at - key->at) / (key[1].at - key->at));
}

inline color_t curve_color(color_curve_t curve, double at) {
    const color_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    const double share = (at - key->at) / (key[1].at - key->at);
    const color_t a = key->value, b = key[1].value;
    return (color_t){LERP(a.r, b.r, share), LERP(a.g, b.g, share), LERP(a.b, b.b, share),
                     LERP(a.a, b.a, share)};
}

double look_spin(const look_settings_t *look, uint64_t key) {
    const double spin = draw_range(key, DRAW_SPIN, look->spin);
    return look->spin_either_way && random_below(key, DRAW_SPIN_SIDE, 2) ? -spin : spin;
}

static uint32_t animation_step(const batch_t *batch, uint32_t i, uint32_t steps) {
    const look_settings_t *look = batch->look->settings;
    // The slack keeps an animation that matches the frame rate from stuttering on rounding errors.
    if (look->animation == ANIMATION_LIFE)
        return MIN((uint32_t)(batch->age[i] / batch->life[i] * steps + 1e-6), steps - 1);
    if (look->animation == ANIMATION_LOOP)
        return (uint32_t)(batch->age[i] * look->frame_rate + 1e-6) % steps;
    return random_below(batch->key[i], DRAW_CELL, steps);
}

static void pick_pictures(batch_t *batch) {
    const look_settings_t *look = batch->look->settings;
    const uint32_t first = batch->look->first_picture, count = batch->count;
    const uint32_t steps = look->cells.count ? (uint32_t)look->cells.count : batch->look->picture_count;
    for (uint32_t i = 0; i < count; i++)
        batch->picture[i] = first;
    if (batch->look->picture_count == 1)
        return;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t step = animation_step(batch, i, steps);
        batch->picture[i] += look->cells.count ? look->cells.items[step] : step;
    }
}

static inline void set_color(batch_t *batch, uint32_t i, color_t color) {
    batch->r[i] = color.r;
    batch->g[i] = color.g;
    batch->b[i] = color.b;
    batch->a[i] = color.a;
}

static void paint(batch_t *batch) {
    const look_settings_t look = *batch->look->settings;
    const uint32_t count = batch->count;
    const color_t first = look.color.items[0].value;
    if (look.color.count == 1)
        for (uint32_t i = 0; i < count; i++)
            set_color(batch, i, first);
    else
        for (uint32_t i = 0; i < count; i++)
            set_color(batch, i, curve_color(look.color, batch->age[i] / batch->life[i]));
    for (uint32_t i = 0; i < count; i++) {
        const double gain = look.brightness;
        const color_t color = {batch->r[i] * gain, batch->g[i] * gain, batch->b[i] * gain, batch->a[i]};
        set_color(batch, i, color_faded(color, look.blend, batch->fade[i]));
    }
}

void look_apply(batch_t *batch) {
    const look_settings_t *look = batch->look->settings;
    const uint32_t count = batch->count;
    const double size = look->size.items[0].value;
    column_draw(batch->size, batch, DRAW_SCALE, look->scale);
    if (look->size.count == 1)
        for (uint32_t i = 0; i < count; i++)
            batch->size[i] *= size;
    else
        for (uint32_t i = 0; i < count; i++)
            batch->size[i] *= curve_number(look->size, batch->age[i] / batch->life[i]);
    column_draw(batch->angle, batch, DRAW_ANGLE, look->angle);
    if (look->spin.low != 0 || look->spin.high != 0)
        for (uint32_t i = 0; i < count; i++)
            batch->angle[i] += look_spin(look, batch->key[i]) * batch->age[i];
    paint(batch);
    pick_pictures(batch);
}
