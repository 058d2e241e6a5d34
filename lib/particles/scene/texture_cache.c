#include "particles/scene/texture_cache.h"

#include "base/text.h"

#include <string.h>

enum { MAX_TEXELS = 1 << 26, MAX_PASSING_BYTES = 200 << 20 };

static bool same_sheet(const look_settings_t *a, const look_settings_t *b) {
    for (size_t i = 0; i < COUNT_OF(a->region); i++)
        if (a->region[i] != b->region[i])
            return false;
    return a->atlas[0] == b->atlas[0] && a->atlas[1] == b->atlas[1] && a->blend == b->blend &&
           a->mirror == b->mirror;
}

// The texel at which a cell starts, across (axis 0) or down (axis 1).
static uint32_t cell_edge(const look_settings_t *look, uint32_t axis, uint32_t cell, uint32_t side) {
    const double low = look->region[axis], high = look->region[axis + 2];
    return (uint32_t)lround(side * (low + (high - low) * cell / look->atlas[axis]));
}

static texture_cell_t copy_cell(texture_cache_t *cache, texture_cell_t cell, bool mirror) {
    image_t *image = ARENA_NEW(cache->preset->arena, image_t, 1);
    *image = texture_part(cache->preset->arena, cell.image, cell.rect, mirror);
    cache->kept_bytes += image_row_bytes(image) * image->height;
    return (texture_cell_t){cell.name, image, {0, 0, image->width, image->height}, .blend = cell.blend};
}

static status_t cut_image(texture_cache_t *cache, const look_settings_t *look, const image_t *image,
                          bool copies, place_t place, diag_t *diag) {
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
            cache->texels += (uint64_t)(right - x) * (bottom - y);
            const texture_cell_t cell = {
                look->texture, image, {x, y, right - x, bottom - y}, .blend = look->blend};
            ARRAY_PUSH(cache->preset->arena, &cache->cells,
                       copies ? copy_cell(cache, cell, look->mirror) : cell);
        }
    }
    return STATUS_OK;
}

static bool uses_all_as_it_is(const look_settings_t *look) {
    return look->region[0] == 0 && look->region[1] == 0 && look->region[2] == 1 && look->region[3] == 1 &&
           !look->mirror;
}

static void drop_passing_sources(texture_cache_t *cache) {
    size_t kept = 0;
    for (size_t i = 0; i < cache->sources.count; i++)
        if (!cache->sources.items[i].passing)
            cache->sources.items[kept++] = cache->sources.items[i];
    cache->sources.count = kept;
    cache->passing_bytes = 0;
    arena_reset(cache->passing);
}

static status_t load_source(texture_cache_t *cache, const look_settings_t *look, place_t place,
                            texture_source_t *source, diag_t *diag) {
    if (cache->passing_bytes > MAX_PASSING_BYTES)
        drop_passing_sources(cache);
    arena_t *arena = source->passing ? cache->passing : cache->preset->arena;
    texture_t *texture = ARENA_NEW(cache->preset->arena, texture_t, 1);
    const place_t blame = place_key(cache->preset->arena, place, "texture");
    TRY(look->textures.count ? texture_load_row(arena, cache->preset, look->textures.items,
                                                look->textures.count, blame, texture, diag)
                             : texture_load(arena, cache->preset, look->texture, blame, texture, diag));
    for (uint32_t i = 0; source->premultiplied && i < texture->variant_count; i++)
        texture->variants[i] = texture_premultiplied(arena, &texture->variants[i]);
    *(source->passing ? &cache->passing_bytes : &cache->kept_bytes) +=
        texture->variant_count * image_row_bytes(texture->variants) * texture->variants->height;
    source->texture = texture;
    ARRAY_PUSH(cache->preset->arena, &cache->sources, *source);
    return STATUS_OK;
}

// The limit counts only the pixels of cells, so the rest of a file must not be kept.
static status_t find_source(texture_cache_t *cache, const look_settings_t *look, place_t place,
                            texture_source_t *source, diag_t *diag) {
    const bool builtin = text_find_name(texture_builtin_names, look->texture) >= 0;
    *source = (texture_source_t){look->texture, builtin && blend_ignores_alpha(look->blend),
                                 .passing = !builtin && !uses_all_as_it_is(look)};
    for (size_t i = 0; i < cache->sources.count; i++) {
        const texture_source_t *known = &cache->sources.items[i];
        if (strcmp(known->name, source->name) == 0 && known->premultiplied == source->premultiplied &&
            (source->passing || !known->passing)) {
            *source = *known;
            return STATUS_OK;
        }
    }
    return load_source(cache, look, place, source, diag);
}

static status_t add_sheet(texture_cache_t *cache, place_t place, look_t *look, diag_t *diag) {
    arena_t *arena = cache->preset->arena;
    const look_settings_t *settings = look->settings;
    if (cache->cells.count > MAX_CACHED_CELLS || cache->texels > MAX_TEXELS)
        return STATUS_BAD_INPUT; // reported for the look that passed the limit
    texture_source_t source;
    TRY(find_source(cache, settings, place, &source, diag));
    look->texture = source.texture;
    look->first_cell = (uint32_t)cache->cells.count;
    for (uint32_t i = 0; i < look->texture->variant_count; i++)
        TRY(cut_image(cache, settings, &source.texture->variants[i], source.passing || settings->mirror,
                      place, diag));
    if (cache->cells.count > MAX_CACHED_CELLS || cache->texels > MAX_TEXELS)
        return diag_error(
            diag, place,
            "the textures come to %zu cells and %llu pixels; the limits are %d cells and %d pixels",
            cache->cells.count, (unsigned long long)cache->texels, MAX_CACHED_CELLS, MAX_TEXELS);
    look->cell_count = (uint32_t)cache->cells.count - look->first_cell;
    ARRAY_PUSH(arena, &cache->sheets, *look);
    return STATUS_OK;
}

// A list of textures goes by all their names, and has a cell for each.
static const look_settings_t *as_one_texture(arena_t *arena, const look_settings_t *listed) {
    look_settings_t *settings = ARENA_NEW(arena, look_settings_t, 1);
    buffer_t name = {.arena = arena};
    for (size_t i = 0; i < listed->textures.count; i++)
        buffer_printf(&name, "%s%s", i > 0 ? " + " : "", listed->textures.items[i]);
    *settings = *listed;
    settings->texture = buffer_text(&name);
    if (listed->atlas[0] * listed->atlas[1] == 1)
        settings->atlas[0] = (uint32_t)listed->textures.count;
    return settings;
}

status_t texture_cache_add_look(texture_cache_t *cache, const look_settings_t *settings, place_t place,
                                look_t *look, diag_t *diag) {
    arena_t *arena = cache->preset->arena;
    if (settings->region[0] >= settings->region[2] || settings->region[1] >= settings->region[3])
        return diag_error(diag, place_key(arena, place, "region"),
                          "left must be less than right, and top less than bottom");
    if (settings->textures.count > 0)
        settings = as_one_texture(arena, settings);
    *look = (look_t){0};
    for (size_t i = 0; i < cache->sheets.count && look->cell_count == 0; i++) {
        const look_t *sheet = &cache->sheets.items[i];
        if (strcmp(sheet->settings->texture, settings->texture) == 0 && same_sheet(sheet->settings, settings))
            *look = *sheet;
    }
    look->settings = settings;
    if (look->cell_count == 0)
        TRY(add_sheet(cache, place, look, diag));
    for (size_t i = 0; i < settings->cells.count; i++)
        if (settings->cells.items[i] >= look->cell_count)
            return diag_error(diag, place_item(arena, place_key(arena, place, "cells"), i),
                              "there is no cell %u; the cells of \"%s\" are 0 to %u",
                              settings->cells.items[i], settings->texture, look->cell_count - 1);
    look_resolve(arena, look, place, diag);
    return material_add(arena, &cache->materials, &cache->cells, look, place, diag);
}
