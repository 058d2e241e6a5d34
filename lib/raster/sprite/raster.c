// Bins a frame's sprites by band (a row of tiles). A thread then takes a band at a time, so the quads that it
// draws are still in its cache.
#include "raster/sprite/raster.h"

#include "base/clones.h"
#include "base/parallel.h"
#include "raster/sprite/band.h"

#include <stddef.h>
#include <string.h>

// The lists of all the bands hold this many entries, or two for each sprite if that is more.
enum { MAX_BAND_ENTRIES = 1 << 24 };

typedef struct {
    arena_t *arena;
    arena_t *bins; // for one frame
    band_painter_t *painter;
    ARRAY_OF(bin_span_t) spans;
    ARRAY_OF(uint32_t) indices;
    sprite_room_t sprites;
} raster_worker_t;

struct raster {
    arena_t *arena;
    uint32_t threads;
    raster_worker_t *workers;
    binned_frame_t binned;
    size_t entries_a_sprite;
    const raster_kernel_t *kernel;
    arena_t *for_bloom;
    const bloom_t *bloom;
    uint32_t bloom_size[2];
};

const raster_texture_t *raster_texture_create(arena_t *arena, const raster_kernel_t *kernel,
                                              const image_t *image, texel_rect_t cell, blend_t blend) {
    return mip_texture_create(arena, kernel->layout, image, cell, blend, (sheet_use_t){0});
}

const raster_texture_t *raster_sheet_create(arena_t *arena, const raster_kernel_t *kernel,
                                            const image_t *image, blend_t blend, plane_set_t planes,
                                            uint32_t sheet) {
    const sheet_use_t use = {MIN(planes_count(planes) - sheet * SHEET_PLANES, SHEET_PLANES),
                             sheet == 0 ? planes_cover(planes) + 1 : 0};
    return mip_texture_create(arena, kernel->layout, image, (texel_rect_t){0, 0, image->width, image->height},
                              blend, use);
}

raster_t *raster_create(arena_t *arena, const raster_kernel_t *kernel, uint32_t threads) {
    raster_t *raster = ARENA_NEW(arena, raster_t, 1);
    *raster =
        (raster_t){.arena = arena, .threads = threads, .kernel = kernel, .for_bloom = arena_child(arena)};
    raster->workers = arena_alloc(arena, threads, sizeof *raster->workers);
    for (uint32_t i = 0; i < threads; i++) {
        arena_t *own = arena_child(arena);
        raster->workers[i] = (raster_worker_t){own, arena_child(own), band_painter_create(own, kernel),
                                               .sprites = {.arena = own}};
    }
    return raster;
}

// The first row whose centre lies past `y`.
static inline int32_t row_after(float y, float height) {
    const float row = y + 0.5F > 0 ? y + 0.5F : 0;
    return (int32_t)MIN(row, height);
}

// The bands that each sprite may touch, whatever its angle if it has one.
CLONED static void find_bands(bin_span_t *restrict spans, sprite_pick_t pick, float image_height) {
    enum { AT_ONCE = 64 };
    for (size_t first = 0; first < pick.count; first += AT_ONCE) {
        const size_t count = MIN(pick.count - first, AT_ONCE);
        struct {
            float y, width, height, angle;
        } places[AT_ONCE];
        const uint32_t *indices = pick.indices + first,
                       *ahead = pick.count - first < 2 * AT_ONCE ? indices : indices + AT_ONCE;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(&pick.sprites[ahead[i]]);
            memcpy(&places[i], (const uint8_t *)&pick.sprites[indices[i]] + offsetof(sprite_t, y),
                   sizeof places[i]);
        }
        for (size_t i = 0; i < count; i++) {
            const float y = places[i].y, width = places[i].width, height = places[i].height;
            const float along = MAX(width, 1) / 2 + 0.5F, across = MAX(height, 1) / 2 + 0.5F;
            const float corner = sqrtf(along * along + across * across),
                        reach = places[i].angle == 0 ? across : corner;
            const uint32_t top = (uint32_t)row_after(y - reach, image_height),
                           bottom = (uint32_t)row_after(y + reach, image_height);
            const bool shows = (top < bottom) & (width > 0) & (height > 0);
            spans[first + i] = (bin_span_t){(uint16_t)(shows ? top / TILE_HEIGHT : 0),
                                            (uint16_t)(shows ? DIVIDE_UP(bottom, TILE_HEIGHT) : 0)};
        }
    }
}

static bin_span_t bands_of_patch(const patch_t *patch) {
    return (bin_span_t){(uint16_t)((uint32_t)patch->top / TILE_HEIGHT),
                        (uint16_t)DIVIDE_UP((uint32_t)ceilf(patch->bottom), TILE_HEIGHT)};
}

static uint32_t band_count(const image_t *image) {
    return DIVIDE_UP(image->height, TILE_HEIGHT);
}

static void list_near_to_far(uint32_t *restrict indices, layer_t layer, uint32_t first, size_t count) {
    const size_t nearest = layer.count - 1 - first;
    if (layer.order)
        for (size_t i = 0; i < count; i++)
            indices[i] = layer.order[nearest - i];
    else
        for (size_t i = 0; i < count; i++)
            indices[i] = (uint32_t)(nearest - i);
}

static void bin_batch(void *context, uint32_t thread, uint32_t index) {
    const raster_t *raster = context;
    raster_worker_t *worker = &raster->workers[thread];
    sprite_batch_t *batch = &raster->binned.batches.items[index];
    const layer_t *layer = &raster->binned.frame->layers.items[batch->layer];

    uint32_t *indices = ARRAY_RESERVE(worker->arena, &worker->indices, batch->count);
    bin_span_t *spans = ARRAY_RESERVE(worker->arena, &worker->spans, batch->count);
    list_near_to_far(indices, *layer, batch->first, batch->count);
    const sprite_pick_t pick = layer_pick(layer, indices, batch->count, &worker->sprites);
    find_bands(spans, pick, (float)raster->binned.image->height);
    const patch_t *patches = raster->binned.frame->patches;
    for (uint32_t i = 0; patches && i < pick.count; i++) {
        const patch_t *patch = sprite_patch(patches, &pick.sprites[pick.indices[i]]);
        if (patch)
            spans[i] = bands_of_patch(patch);
    }
    batch->bands = bins_create(worker->bins,
                               &(bins_desc_t){indices, spans, batch->count, band_count(raster->binned.image),
                                              batch->count * raster->entries_a_sprite});
}

static void cut_batches(raster_t *raster) {
    binned_frame_t *binned = &raster->binned;
    size_t sprites = 1;
    binned->batches.count = 0;
    for (uint32_t layer = (uint32_t)binned->frame->layers.count; layer-- > 0;) {
        const uint32_t count = binned->frame->layers.items[layer].count;
        for (uint32_t first = 0; first < count; first += BATCH_SPRITES)
            ARRAY_PUSH(raster->arena, &binned->batches,
                       (sprite_batch_t){layer, first, .count = MIN(count - first, BATCH_SPRITES)});
        sprites += count;
    }
    raster->entries_a_sprite = MAX(MAX_BAND_ENTRIES / sprites, 2);
}

static void draw_band(void *context, uint32_t thread, uint32_t band) {
    const raster_t *raster = context;
    band_draw(raster->workers[thread].painter, &raster->binned, band);
}

static void develop_band(void *context, uint32_t thread, uint32_t band) {
    (void)thread;
    const raster_t *raster = context;
    const binned_frame_t *binned = &raster->binned;
    for (uint32_t x = 0; x < binned->image->width; x += TILE_WIDTH)
        raster->kernel->develop_tile(
            &(tile_t){binned->frame, binned->image, x, band * TILE_HEIGHT, .bloom = binned->bloom});
}

static const bloom_t *bloom_for(raster_t *raster, const image_t *image) {
    if (raster->bloom_size[0] != image->width || raster->bloom_size[1] != image->height) {
        arena_reset(raster->for_bloom);
        raster->bloom = bloom_create(raster->for_bloom, image->width, image->height);
        raster->bloom_size[0] = image->width;
        raster->bloom_size[1] = image->height;
    }
    return raster->bloom;
}

void raster_draw(raster_t *raster, const raster_frame_t *frame, const image_t *image) {
    raster->binned.frame = frame;
    raster->binned.image = image;
    raster->binned.bloom = frame->film.bloom > 0 ? bloom_for(raster, image) : NULL;
    cut_batches(raster);
    parallel_for(raster->threads, (uint32_t)raster->binned.batches.count, bin_batch, raster);
    parallel_for(raster->threads, band_count(image), draw_band, raster);
    if (raster->binned.bloom) {
        bloom_spread(raster->binned.bloom, frame->film);
        parallel_for(raster->threads, band_count(image), develop_band, raster);
    }
    for (uint32_t i = 0; i < raster->threads; i++)
        arena_reset(raster->workers[i].bins);
}
