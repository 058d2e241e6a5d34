#include "particles/view/listing.h"

#include "base/escape.h"

// Threads that list later frames have to wait once they hold this much.
enum { FLUSH_BYTES = 32 << 20 };

typedef struct {
    const row_stream_t *stream;
    buffer_t *rows;
    const char *start;     // the frame and the pool
    const char **textures; // by cell
} lister_t;

static void append_row(const lister_t *lister, const sprite_t *sprite, blend_t blend, rgba_t color) {
    const struct {
        float value;
        int decimals;
    } numbers[] = {{sprite->x, 3}, {sprite->y, 3}, {sprite->depth, 4}, {sprite->width, 3}, {sprite->angle, 3},
                   {color.r, 5},   {color.g, 5},   {color.b, 5},       {color.a, 5}};
    buffer_puts(lister->rows, lister->start);
    buffer_puts(lister->rows, lister->textures[sprite->texture]);
    buffer_byte(lister->rows, ',');
    buffer_puts(lister->rows, blend_names[blend]);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_byte(lister->rows, ',');
        buffer_number(lister->rows, numbers[i].value, numbers[i].decimals);
    }
    buffer_byte(lister->rows, '\n');
    if (lister->rows->size >= FLUSH_BYTES)
        lister->stream->flush(lister->stream->context);
}

static void append_base_pass(const lister_t *lister, const scene_t *scene, const layer_t *layer) {
    for (uint32_t i = 0; i < layer->count; i++) {
        const sprite_t sprite = layer_sprite(layer, i);
        const blend_t blend = scene->cells.items[sprite.texture].blend;
        rgba_t base = layer->base;
        base.a *= sprite.a;
        if (blend_covers(blend))
            append_row(lister, &sprite, BLEND_ALPHA, base);
    }
}

static void append_layer(const lister_t *lister, const scene_t *scene, const layer_t *layer) {
    if (layer->mode == LAYER_TWO_PASS)
        append_base_pass(lister, scene, layer);
    for (uint32_t i = 0; i < layer->count; i++) {
        const sprite_t sprite = layer_sprite(layer, i);
        blend_t blend = scene->cells.items[sprite.texture].blend;
        rgba_t color = {sprite.r, sprite.g, sprite.b, sprite.a};
        if (layer->mode == LAYER_TWO_PASS && blend == BLEND_PREMULTIPLIED)
            color.a = 0; // its light alone
        else if (layer->mode == LAYER_TWO_PASS && blend == BLEND_ALPHA)
            blend = BLEND_ADD;
        append_row(lister, &sprite, blend, color);
    }
}

void listing_write(arena_t *scratch, const scene_t *scene, const draw_list_t *list, uint32_t frame,
                   const row_stream_t *stream) {
    lister_t lister = {stream, stream->rows,
                       .textures = ARENA_NEW(scratch, const char *, scene->cells.count)};
    for (size_t i = 0; i < scene->cells.count; i++)
        lister.textures[i] = escape_csv(scratch, scene->cells.items[i].name);
    for (size_t i = 0; i < list->layers.count; i++) {
        lister.start =
            arena_printf(scratch, "%u,%s,", frame, escape_csv(scratch, list->pools.items[i]->name));
        append_layer(&lister, scene, &list->layers.items[i]);
    }
}
