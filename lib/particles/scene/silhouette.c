#include "particles/scene/silhouette.h"

#include "particles/texture/texture.h"

#include <string.h>

// A larger picture is scaled down to MAX_SPOTS_A_SIDE. A smaller one is scaled up to at least
// MIN_OUTLINED_SIDE for its outline, which would otherwise be as thick as its strokes.
enum { MAX_SPOTS_A_SIDE = 1024, MIN_OUTLINED_SIDE = 256, MAX_SPOTS = 1 << 22, ALPHA = 3 };

// A character of several bytes is one pixel.
static uint32_t draw_row(const char *text, uint8_t *pixels) {
    uint32_t width = 0;
    for (; *text; text++) {
        if ((*text & 0xC0) == 0x80)
            continue;
        if (pixels && !strchr(". ", *text))
            memset(pixels + (size_t)width * PIXELS_RGBA, UINT8_MAX, PIXELS_RGBA);
        width++;
    }
    return width;
}

static status_t draw_rows(arena_t *arena, const emitter_settings_t *emitter, place_t place, image_t *image,
                          diag_t *diag) {
    uint32_t width = 1;
    for (size_t y = 0; y < emitter->rows.count; y++)
        width = MAX(width, draw_row(emitter->rows.items[y], NULL));
    if (width > MAX_SPOTS_A_SIDE)
        return diag_error(diag, place, "a row has %u characters; the limit is %d", width, MAX_SPOTS_A_SIDE);
    *image = image_create(arena, (image_t){width, (uint32_t)emitter->rows.count, .format = PIXELS_RGBA});
    for (uint32_t y = 0; y < image->height; y++)
        draw_row(emitter->rows.items[y], image_pixel(image, 0, y));
    return STATUS_OK;
}

// Rounds alpha up, so that a thin stroke is not lost.
static void average_block(const image_t *image, uint32_t left, uint32_t top, uint32_t side, uint8_t *mean) {
    uint32_t sums[PIXELS_RGBA] = {0};
    for (uint32_t y = top; y < MIN(top + side, image->height); y++)
        for (uint32_t x = left; x < MIN(left + side, image->width); x++) {
            const uint8_t *pixel = image_pixel(image, x, y);
            for (uint32_t i = 0; i < PIXELS_RGBA; i++)
                sums[i] += (uint32_t)pixel[ALPHA] * (i == ALPHA ? 1 : pixel[i]);
        }
    for (uint32_t i = 0; i < ALPHA; i++)
        mean[i] = (uint8_t)(sums[i] / MAX(sums[ALPHA], 1));
    mean[ALPHA] = (uint8_t)DIVIDE_UP(sums[ALPHA], side * side);
}

static image_t resized(arena_t *arena, const image_t *image, bool outline) {
    const uint32_t side = MAX(image->width, image->height), block = DIVIDE_UP(side, MAX_SPOTS_A_SIDE);
    const uint32_t times = outline ? DIVIDE_UP(MIN_OUTLINED_SIDE, side) : 1;
    const image_t result =
        image_create(arena, (image_t){DIVIDE_UP(image->width, block) * times,
                                      DIVIDE_UP(image->height, block) * times, .format = PIXELS_RGBA});
    for (uint32_t y = 0; y < result.height; y++)
        for (uint32_t x = 0; x < result.width; x++)
            average_block(image, x / times * block, y / times * block, block, image_pixel(&result, x, y));
    return result;
}

static bool is_inside(const image_t *image, uint32_t x, uint32_t y, uint32_t threshold) {
    return x < image->width && y < image->height && image_pixel(image, x, y)[ALPHA] >= threshold;
}

static bool is_on_outline(const image_t *image, uint32_t x, uint32_t y, uint32_t threshold) {
    return is_inside(image, x, y, threshold) &&
           !(is_inside(image, x - 1, y, threshold) && is_inside(image, x + 1, y, threshold) &&
             is_inside(image, x, y - 1, threshold) && is_inside(image, x, y + 1, threshold));
}

// With no `spots`, only counts them.
static silhouette_t find_spots(const image_t *image, bool outline, spot_t *spots) {
    uint32_t most = 1;
    for (size_t i = ALPHA; i < image_row_bytes(image) * image->height; i += PIXELS_RGBA)
        most = MAX(most, image->pixels[i]);
    silhouette_t found = {image->width, image->height, .spots = {spots, 0}};
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            const uint8_t *pixel = image_pixel(image, x, y);
            const uint32_t weight = outline ? is_on_outline(image, x, y, DIVIDE_UP(most, 2)) : pixel[ALPHA];
            if (weight > 0 && spots)
                spots[found.spots.count] =
                    (spot_t){found.weight, (uint16_t)x, (uint16_t)y, {pixel[0], pixel[1], pixel[2]}};
            found.spots.count += weight > 0;
            found.weight += weight;
        }
    return found;
}

static bool is_opaque(const image_t *image) {
    for (size_t i = ALPHA; i < image_row_bytes(image) * image->height; i += PIXELS_RGBA)
        if (image->pixels[i] < UINT8_MAX)
            return false;
    return true;
}

static status_t make(silhouette_cache_t *cache, arena_t *scratch, const emitter_settings_t *emitter,
                     place_t place, silhouette_t *made, diag_t *diag) {
    texture_t texture;
    TRY(emitter->image ? texture_load(scratch, cache->preset, emitter->image, place, &texture, diag)
                       : draw_rows(scratch, emitter, place, texture.variants, diag));
    const image_t image = resized(scratch, texture.variants, emitter->outline);
    const silhouette_t counted = find_spots(&image, emitter->outline, NULL);
    if (counted.weight == 0)
        return diag_error(diag, place, "the picture is clear all over, so there is nowhere to give birth");
    if (emitter->image && !emitter->colors && is_opaque(texture.variants))
        diag_warn(diag, place, "\"%s\" has no clear pixels, so the shape is its whole rectangle",
                  emitter->image);
    cache->spots += counted.spots.count;
    if (cache->spots > MAX_SPOTS)
        return diag_error(diag, place, "the image shapes come to %zu pixels that give birth; the limit is %d",
                          cache->spots, MAX_SPOTS);
    *made =
        find_spots(&image, emitter->outline, ARENA_NEW(cache->preset->arena, spot_t, counted.spots.count));
    return STATUS_OK;
}

status_t silhouette_find(silhouette_cache_t *cache, const effect_settings_t *effect,
                         const silhouette_t **found, diag_t *diag) {
    const emitter_settings_t *emitter = &effect->emitter;
    for (size_t i = 0; emitter->image && i < cache->users.count; i++) {
        const emitter_settings_t *user = cache->users.items[i];
        if (user->image && strcmp(user->image, emitter->image) == 0 && user->outline == emitter->outline) {
            *found = cache->made.items[i];
            return STATUS_OK;
        }
    }
    if (cache->spots > MAX_SPOTS)
        return STATUS_BAD_INPUT; // reported for the emitter that passed the limit
    arena_t *arena = cache->preset->arena, *scratch = arena_child(arena);
    silhouette_t *made = ARENA_NEW(arena, silhouette_t, 1);
    const status_t status =
        make(cache, scratch, emitter, place_key(arena, effect->origin.place, "image"), made, diag);
    arena_reset(scratch);
    TRY(status);
    ARRAY_PUSH(arena, &cache->users, emitter);
    ARRAY_PUSH(arena, &cache->made, made);
    *found = made;
    return STATUS_OK;
}

const spot_t *silhouette_spot(const silhouette_t *silhouette, uint32_t weight) {
    const spot_t *spot = silhouette->spots.items;
    for (size_t count = silhouette->spots.count; count > 1; count -= count / 2)
        spot += spot[count / 2].before <= weight ? count / 2 : 0;
    return spot;
}
