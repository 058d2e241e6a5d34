// Bins a frame's sprites by band (a row of tiles), and then each band's by tile. A thread takes a band at a
// time, so the quads that it draws are still in its cache.
#include "raster/sprite/raster.h"

#include "base/parallel.h"
#include "raster/sprite/bleed.h"
#include "raster/sprite/kernel.h"

#include <string.h>

enum { MAX_BANDS = IMAGE_MAX_SIDE / TILE_HEIGHT, MAX_COLUMNS = IMAGE_MAX_SIDE / TILE_WIDTH };

// Enough work to be worth a thread.
enum { BATCH_SPRITES = 16384 };

typedef ARRAY_OF(uint32_t) indices_t;

// A run of a layer's sprites, binned by band.
typedef struct {
    arena_t *arena;
    uint32_t layer, first, count;
    indices_t binned;
    uint32_t starts[MAX_BANDS + 2]; // of each band in `binned`
} sprite_batch_t;

typedef struct {
    arena_t *arena;
    void *workspace;
    ARRAY_OF(bin_span_t) spans;
    ARRAY_OF(sprite_quad_t) quads;
    indices_t binned;
} raster_worker_t;

struct raster {
    arena_t *arena;
    const raster_kernel_t *kernel;
    uint32_t threads;
    raster_worker_t *workers;
    ARRAY_OF(sprite_batch_t) batches; // kept from frame to frame for their memory
    uint32_t batch_count;
    bleed_t bleed;
    const raster_frame_t *frame;
    const image_t *image;
};

const raster_texture_t *raster_texture_create(arena_t *arena, const raster_kernel_t *kernel,
                                              const image_t *image, texel_rect_t cell, blend_t blend) {
    return mip_texture_create(arena, kernel->layout, image, cell, blend);
}

raster_t *raster_create(arena_t *arena, const raster_kernel_t *kernel, uint32_t threads) {
    raster_t *raster = ARENA_NEW(arena, raster_t, 1);
    *raster = (raster_t){.arena = arena, .kernel = kernel, .threads = threads, .bleed = {.arena = arena}};
    raster->workers = arena_alloc(arena, threads, sizeof *raster->workers);
    for (uint32_t i = 0; i < threads; i++) {
        raster->workers[i].arena = arena_child(arena);
        raster->workers[i].workspace = arena_alloc_aligned(arena, 1, kernel->workspace_bytes);
    }
    return raster;
}

// A stable counting sort in which an item goes to every bin of its span. Bin b is then starts[b] up to
// starts[b + 1] in `binned`. `starts` has room for two more than the bins. `items` is NULL for 0, 1, 2...
static inline void bin_items(arena_t *arena, const uint32_t *items, const bin_span_t *spans, uint32_t count,
                             uint32_t bins, uint32_t *starts, indices_t *binned) {
    uint32_t *next = starts + 1;
    memset(starts, 0, (bins + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        next[spans[i].first]++;
        next[spans[i].end]--;
    }
    binned->count = 0;
    for (uint32_t bin = 0, size = 0; bin < bins; bin++) {
        size += next[bin];
        next[bin] = (uint32_t)binned->count;
        binned->count += size;
    }
    uint32_t *slots = ARRAY_RESERVE(arena, binned, binned->count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = items ? items[i] : i, first = spans[i].first, end = spans[i].end;
        if (first == end)
            continue;
        // Most spans are of one bin or two, in no pattern that a branch could predict.
        const uint32_t first_slot = next[first], last_slot = next[end - 1];
        slots[first_slot] = slots[last_slot] = item;
        next[first] = first_slot + 1;
        next[end - 1] = last_slot + 1;
        for (uint32_t bin = first + 1; bin + 1 < end; bin++)
            slots[next[bin]++] = item;
    }
}

// The first row whose centre lies past `y`.
static uint32_t row_after(float y, float height) {
    const float row = y + 0.5F > 0 ? y + 0.5F : 0;
    return (uint32_t)(int32_t)MIN(row, height);
}

// The bands that a sprite may touch, whatever its angle if it has one.
static bin_span_t bands_of(const sprite_t *sprite, float height) {
    const float along = MAX(sprite->width, 1) / 2 + 0.5F, across = MAX(sprite->height, 1) / 2 + 0.5F;
    const float reach = sprite->angle == 0 ? across : sqrtf(along * along + across * across);
    const uint32_t top = row_after(sprite->y - reach, height), bottom = row_after(sprite->y + reach, height);
    if (top >= bottom || !(sprite->width > 0 && sprite->height > 0))
        return (bin_span_t){0};
    return (bin_span_t){(uint16_t)(top / TILE_HEIGHT), (uint16_t)DIVIDE_UP(bottom, TILE_HEIGHT)};
}

static uint32_t band_count(const image_t *image) {
    return DIVIDE_UP(image->height, TILE_HEIGHT);
}

static void bin_batch(void *context, uint32_t thread, uint32_t index) {
    const raster_t *raster = context;
    raster_worker_t *worker = &raster->workers[thread];
    sprite_batch_t *batch = &raster->batches.items[index];
    const layer_t *layer = &raster->frame->layers.items[batch->layer];

    uint32_t *indices = ARRAY_RESERVE(worker->arena, &worker->binned, batch->count);
    bin_span_t *spans = ARRAY_RESERVE(worker->arena, &worker->spans, batch->count);
    const float height = (float)raster->image->height;
    for (uint32_t i = 0, position = layer->count - 1 - batch->first; i < batch->count; i++, position--) {
        indices[i] = layer->order ? layer->order[position] : position;
        spans[i] = bands_of(&layer->sprites[indices[i]], height);
    }
    bin_items(batch->arena, indices, spans, batch->count, band_count(raster->image), batch->starts,
              &batch->binned);
}

static void cut_batches(raster_t *raster) {
    raster->batch_count = 0;
    for (uint32_t layer = (uint32_t)raster->frame->layers.count; layer-- > 0;) {
        const uint32_t count = raster->frame->layers.items[layer].count;
        for (uint32_t first = 0; first < count; first += BATCH_SPRITES) {
            if (raster->batch_count == raster->batches.count)
                ARRAY_PUSH(raster->arena, &raster->batches,
                           (sprite_batch_t){.arena = arena_child(raster->arena)});
            sprite_batch_t *batch = &raster->batches.items[raster->batch_count++];
            batch->layer = layer;
            batch->first = first;
            batch->count = MIN(count - first, BATCH_SPRITES);
        }
    }
}

// Adds a batch's part of a band to the worker's quads, each with the span of its tiles.
static void add_quads(const raster_t *raster, raster_worker_t *worker, const sprite_batch_t *batch,
                      uint32_t band) {
    const sprite_run_t run = {raster->frame, raster->image, batch->layer,
                              batch->binned.items + batch->starts[band],
                              batch->starts[band + 1] - batch->starts[band]};
    const size_t before = worker->quads.count;
    worker->quads.count += run.count;
    ARRAY_RESERVE(worker->arena, &worker->quads, worker->quads.count + KERNEL_SPARE_QUADS);
    ARRAY_RESERVE(worker->arena, &worker->spans, worker->quads.count + KERNEL_SPARE_QUADS);
    raster->kernel->make_quads(&run, band, worker->quads.items + before, worker->spans.items + before);
}

static void draw_band(void *context, uint32_t thread, uint32_t band) {
    const raster_t *raster = context;
    raster_worker_t *worker = &raster->workers[thread];
    worker->quads.count = 0;
    for (uint32_t i = 0; i < raster->batch_count; i++)
        add_quads(raster, worker, &raster->batches.items[i], band);

    const uint32_t columns = DIVIDE_UP(raster->image->width, TILE_WIDTH);
    uint32_t starts[MAX_COLUMNS + 2];
    bin_items(worker->arena, NULL, worker->spans.items, (uint32_t)worker->quads.count, columns, starts,
              &worker->binned);
    for (uint32_t column = 0; column < columns; column++) {
        const tile_t tile = {.frame = raster->frame,
                             .image = raster->image,
                             .x = column * TILE_WIDTH,
                             .y = band * TILE_HEIGHT,
                             .quads = worker->quads.items,
                             .order = worker->binned.items + starts[column],
                             .count = starts[column + 1] - starts[column]};
        raster->kernel->draw_tile(worker->workspace, &tile);
    }
}

void raster_draw(raster_t *raster, const raster_frame_t *frame, const image_t *image) {
    raster->frame = frame;
    raster->image = image;
    cut_batches(raster);
    parallel_for(raster->threads, raster->batch_count, bin_batch, raster);
    parallel_for(raster->threads, band_count(image), draw_band, raster);
    if (image->format == PIXELS_RGBA && !frame->premultiplied)
        bleed_colors(&raster->bleed, image);
}
