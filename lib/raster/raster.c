// Deals a frame's sprites into bands of tiles, and a band's into its tiles. A thread takes a band at a time,
// so the cards that it draws are still in its cache.
#include "raster/raster.h"

#include "base/parallel.h"
#include "raster/bleed.h"
#include "raster/kernel.h"

enum { MOST_BANDS = IMAGE_MOST_SIDE / TILE_HEIGHT, MOST_COLUMNS = IMAGE_MOST_SIDE / TILE_WIDTH };

// Enough work to be worth a thread.
enum { BATCH_SPRITES = 16384 };

typedef ARRAY_OF(uint32_t) indices_t;

// A run of a layer's sprites, dealt into bands.
typedef struct {
    arena_t *arena;
    uint32_t layer, first, count;
    indices_t dealt;
    uint32_t starts[MOST_BANDS + 2]; // of each band in `dealt`
} batch_t;

typedef struct {
    arena_t *arena;
    void *workspace;
    ARRAY_OF(span_t) spans;
    ARRAY_OF(card_t) cards;
    indices_t dealt;
} worker_t;

struct raster {
    arena_t *arena;
    const raster_kernel_t *kernel;
    uint32_t threads;
    worker_t *workers;
    ARRAY_OF(batch_t) batches; // kept from frame to frame for their memory
    uint32_t batch_count;
    bleed_t bleed;
    const raster_frame_t *frame;
    const image_t *image;
};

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
// starts[b + 1] in `dealt`. `starts` has room for two more than the bins.
static void deal(arena_t *arena, const span_t *spans, uint32_t count, uint32_t bins, uint32_t *starts,
                 indices_t *dealt) {
    for (uint32_t bin = 0; bin < bins + 2; bin++)
        starts[bin] = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bin = spans[i].first; bin < spans[i].end; bin++)
            starts[bin + 2]++;
    for (uint32_t bin = 0; bin < bins; bin++)
        starts[bin + 2] += starts[bin + 1];
    ARRAY_RESERVE(arena, dealt, starts[bins + 1] + 1);
    dealt->count = starts[bins + 1];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bin = spans[i].first; bin < spans[i].end; bin++)
            dealt->items[starts[bin + 1]++] = i;
}

static uint32_t band_count(const image_t *image) {
    return DIVIDE_UP(image->height, TILE_HEIGHT);
}

static void deal_batch(void *context, uint32_t thread, uint32_t index) {
    const raster_t *raster = context;
    worker_t *worker = &raster->workers[thread];
    batch_t *batch = &raster->batches.items[index];
    const layer_t *layer = &raster->frame->layers.items[batch->layer];

    uint32_t *indices = ARRAY_RESERVE(worker->arena, &worker->dealt, batch->count);
    for (uint32_t i = 0, position = layer->count - 1 - batch->first; i < batch->count; i++, position--)
        indices[i] = layer->order ? layer->order[position] : position;
    span_t *spans = ARRAY_RESERVE(worker->arena, &worker->spans, batch->count);
    cards_find_bands(&(sprite_run_t){raster->frame, raster->image, batch->layer, indices, batch->count},
                     spans);
    deal(batch->arena, spans, batch->count, band_count(raster->image), batch->starts, &batch->dealt);
    for (size_t i = 0; i < batch->dealt.count; i++)
        batch->dealt.items[i] = indices[batch->dealt.items[i]];
}

static void cut_batches(raster_t *raster) {
    raster->batch_count = 0;
    for (uint32_t layer = (uint32_t)raster->frame->layers.count; layer-- > 0;) {
        const uint32_t count = raster->frame->layers.items[layer].count;
        for (uint32_t first = 0; first < count; first += BATCH_SPRITES) {
            if (raster->batch_count == raster->batches.count)
                ARRAY_PUSH(raster->arena, &raster->batches, (batch_t){.arena = arena_child(raster->arena)});
            batch_t *batch = &raster->batches.items[raster->batch_count++];
            batch->layer = layer;
            batch->first = first;
            batch->count = MIN(count - first, BATCH_SPRITES);
        }
    }
}

// Adds a batch's part of a band to the worker's cards, each with the span of its tiles.
static void add_cards(const raster_t *raster, worker_t *worker, const batch_t *batch, uint32_t band) {
    const sprite_run_t run = {raster->frame, raster->image, batch->layer,
                              batch->dealt.items + batch->starts[band],
                              batch->starts[band + 1] - batch->starts[band]};
    const size_t before = worker->cards.count;
    worker->cards.count += run.count;
    ARRAY_RESERVE(worker->arena, &worker->cards, worker->cards.count + 1);
    ARRAY_RESERVE(worker->arena, &worker->spans, worker->cards.count + 1);
    cards_make(&run, band, worker->cards.items + before, worker->spans.items + before);
}

static void draw_band(void *context, uint32_t thread, uint32_t band) {
    const raster_t *raster = context;
    worker_t *worker = &raster->workers[thread];
    worker->cards.count = 0;
    for (uint32_t i = 0; i < raster->batch_count; i++)
        add_cards(raster, worker, &raster->batches.items[i], band);

    const uint32_t columns = DIVIDE_UP(raster->image->width, TILE_WIDTH);
    uint32_t starts[MOST_COLUMNS + 2];
    deal(worker->arena, worker->spans.items, (uint32_t)worker->cards.count, columns, starts, &worker->dealt);
    for (uint32_t column = 0; column < columns; column++) {
        const tile_t tile = {.frame = raster->frame,
                             .image = raster->image,
                             .x = column * TILE_WIDTH,
                             .y = band * TILE_HEIGHT,
                             .cards = worker->cards.items,
                             .order = worker->dealt.items + starts[column],
                             .count = starts[column + 1] - starts[column]};
        raster->kernel->draw_tile(worker->workspace, &tile);
    }
}

void raster_draw(raster_t *raster, const raster_frame_t *frame, const image_t *image) {
    raster->frame = frame;
    raster->image = image;
    cut_batches(raster);
    parallel_for(raster->threads, raster->batch_count, deal_batch, raster);
    parallel_for(raster->threads, band_count(image), draw_band, raster);
    if (image->format == PIXELS_RGBA && !frame->premultiplied)
        bleed_colors(&raster->bleed, image);
}
