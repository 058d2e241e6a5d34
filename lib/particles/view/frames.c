#include "particles/view/frames.h"

#include "base/fraction.h"
#include "base/smoothstep.h"
#include "particles/view/listing.h"
#include "particles/view/props.h"

// Working memory for a particle: its sprite, its place in the order, and the room to sort and bin it.
enum { BYTES_A_PARTICLE = 70 };

typedef struct {
    const frame_assets_t *assets;
    camera_t camera;
    double first, span, parts, rate; // frame n is at (first + n * span / parts) / rate seconds
    bool premultiplied;
} frame_sequence_t;

typedef struct {
    const frame_sequence_t *sequence;
    arena_t *scratch; // for one frame
    draw_list_builder_t *builder;
    raster_t *raster;
} frame_worker_t;

const frame_assets_t *frame_assets_create(arena_t *arena, const scene_t *scene,
                                          const raster_kernel_t *kernel) {
    const raster_texture_t **textures = ARENA_NEW(arena, const raster_texture_t *, scene->cells.count);
    for (size_t i = 0; i < scene->cells.count; i++) {
        const texture_cell_t *cell = &scene->cells.items[i];
        textures[i] = raster_texture_create(arena, kernel, cell->image, cell->rect, cell->blend);
    }
    frame_assets_t *assets = ARENA_NEW(arena, frame_assets_t, 1);
    *assets = (frame_assets_t){scene, kernel, textures,
                               scene->props.count > 0 ? solid_patterns_create(arena) : NULL};
    return assets;
}

static double time_of(const frame_sequence_t *sequence, uint32_t n) {
    return (sequence->first + n * sequence->span / sequence->parts) / sequence->rate;
}

static void *open_worker(const void *model, arena_t *arena, uint32_t threads) {
    const frame_sequence_t *sequence = model;
    frame_worker_t *worker = ARENA_NEW(arena, frame_worker_t, 1);
    *worker = (frame_worker_t){sequence, arena_child(arena),
                               draw_list_builder_create(arena, sequence->assets->scene, threads, SIZE_MAX),
                               raster_create(arena, sequence->assets->kernel, threads)};
    return worker;
}

// 0 on the outermost pixels.
static double edge_opacity(uint32_t at, uint32_t side, double margin) {
    return smoothstep(MIN(MIN(at, side - 1 - at) / margin, 1));
}

static void fade_edges(const image_t *image, double share, bool premultiplied) {
    const double margin = share * MIN(image->width, image->height);
    for (uint32_t y = 0; y < image->height; y++) {
        const double row_opacity = edge_opacity(y, image->height, margin);
        for (uint32_t x = 0; x < image->width; x++) {
            const double opacity = row_opacity * edge_opacity(x, image->width, margin);
            uint8_t *pixel = image_pixel(image, x, y);
            for (size_t channel = premultiplied ? 0 : 3; channel < 4 && opacity < 1; channel++)
                pixel[channel] = (uint8_t)lround(pixel[channel] * opacity);
        }
    }
}

static void draw_frame(void *state, uint32_t n, const image_t *image) {
    const frame_worker_t *worker = state;
    const frame_sequence_t *sequence = worker->sequence;
    const frame_assets_t *assets = sequence->assets;
    const double time = time_of(sequence, n);
    const draw_list_t *list = draw_list_build(worker->builder, &sequence->camera, time, ORDER_TO_DRAW);
    const solid_scene_t props = props_at(worker->scratch, assets->scene, &list->view, time);
    const bool plain = props.solids.count == 0 && !props.has_horizon;
    const raster_frame_t frame = {
        .layers = {list->layers.items, list->layers.count},
        .textures = assets->textures,
        .solids = plain ? NULL : solid_frame_create(worker->scratch, &props, assets->patterns),
        .background = props.background,
        .premultiplied = sequence->premultiplied,
    };
    raster_draw(worker->raster, &frame, image);
    if (image->format == PIXELS_RGBA && assets->scene->settings.edge_fade > 0)
        fade_edges(image, assets->scene->settings.edge_fade, sequence->premultiplied);
    arena_reset(worker->scratch);
}

static void list_frame(void *state, uint32_t n, buffer_t *rows) {
    const frame_worker_t *worker = state;
    const frame_sequence_t *sequence = worker->sequence;
    const draw_list_t *list =
        draw_list_build(worker->builder, &sequence->camera, time_of(sequence, n), ORDER_ALL_POOLS);
    listing_append(worker->scratch, sequence->assets->scene, list, n, rows);
    arena_reset(worker->scratch);
}

frame_source_t frames_create(arena_t *arena, const frame_assets_t *assets, const frames_desc_t *desc) {
    const scene_t *scene = assets->scene;
    const scene_settings_t *settings = &scene->settings;
    const bool opaque = settings->background.a == 1 && (!settings->has_horizon || settings->horizon.a == 1);
    frame_sequence_t *sequence = ARENA_NEW(arena, frame_sequence_t, 1);
    *sequence = (frame_sequence_t){assets, desc->camera, 0, 1, 1, settings->fps, desc->premultiplied};
    if (desc->samples && desc->span) {
        sequence->first = desc->first;
        sequence->span = desc->span;
        sequence->parts = desc->samples;
    } else if (desc->samples) {
        sequence->rate = desc->samples / scene->duration;
    }
    return (frame_source_t){
        .count = desc->samples ? desc->samples : scene->frame_count,
        .shape = {.width = settings->size[0],
                  .height = settings->size[1],
                  .format = opaque ? PIXELS_RGB : PIXELS_RGBA},
        .rate = fraction_near(sequence->rate * sequence->parts / sequence->span, INT32_MAX),
        .worker_bytes = frames_worker_bytes(scene),
        .premultiplied = desc->premultiplied,
        .model = sequence,
        .open = open_worker,
        .draw = draw_frame,
        .list = list_frame,
        .list_header = LISTING_HEADER,
    };
}

size_t frames_worker_bytes(const scene_t *scene) {
    return (size_t)scene->max_particles * BYTES_A_PARTICLE;
}
