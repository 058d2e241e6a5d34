#include "particles/view/frames.h"

#include "base/fraction.h"
#include "image/faint.h"
#include "particles/view/listing.h"
#include "particles/view/memory.h"
#include "particles/view/props.h"
#include "particles/view/shader.h"
#include "raster/sprite/bleed.h"
#include "raster/sprite/levels.h"

typedef struct {
    const frame_assets_t *assets;
    camera_t camera;
    double first, span, parts, rate; // frame n is at (first + n * span / parts) / rate seconds
    bool premultiplied, in_sheet;
    edge_fade_t edge_fade;
    memory_plan_t memory;
} frame_sequence_t;

typedef struct {
    const frame_sequence_t *sequence;
    uint32_t threads;
    arena_t *scratch; // for one frame
    arena_t *working; // of the next three: `scratch` when memory is tight
    draw_list_builder_t *builder;
    raster_t *raster;
    bleed_t bleed;
    solid_memo_t *memo;
    const raster_texture_t *const *textures;
    arena_t *own_textures; // if their levels cannot all be kept; others share those of the assets
    size_t level_bytes;    // that its own have built
} frame_worker_t;

static const raster_texture_t *const *create_textures(arena_t *arena, const scene_t *scene,
                                                      const raster_kernel_t *kernel) {
    const raster_texture_t **textures = ARENA_NEW(arena, const raster_texture_t *, scene->cells.count);
    for (size_t i = 0; i < scene->cells.count; i++) {
        const texture_cell_t *cell = &scene->cells.items[i];
        textures[i] =
            cell->is_sheet
                ? raster_sheet_create(arena, kernel, cell->image, cell->blend, cell->planes, cell->sheet)
                : raster_texture_create(arena, kernel, cell->image, cell->rect, cell->blend);
    }
    return textures;
}

const frame_assets_t *frame_assets_create(arena_t *arena, const scene_t *scene,
                                          const raster_kernel_t *kernel) {
    frame_assets_t *assets = ARENA_NEW(arena, frame_assets_t, 1);
    *assets = (frame_assets_t){scene, kernel, create_textures(arena, scene, kernel),
                               .patterns = scene->props.count > 0 ? solid_patterns_create(arena) : NULL};
    for (size_t i = 0; i < scene->cells.count; i++)
        assets->level_bytes += levels_max_bytes(assets->textures[i]);
    return assets;
}

const frame_assets_t *frame_assets_share(arena_t *arena, const frame_assets_t *assets, const scene_t *scene) {
    // The assets' own scene may have gained cells and materials.
    scene_t *copy = ARENA_NEW(arena, scene_t, 1);
    *copy = *scene;
    copy->cells = assets->scene->cells;
    copy->materials = assets->scene->materials;
    frame_assets_t *shared = ARENA_NEW(arena, frame_assets_t, 1);
    *shared = *assets;
    shared->scene = copy;
    return shared;
}

static double time_of(const frame_sequence_t *sequence, double n) {
    const double time = (sequence->first + n * sequence->span / sequence->parts) / sequence->rate;
    const scene_t *scene = sequence->assets->scene;
    return time < 0 && scene->settings.loop ? time + scene->duration : time;
}

static bool drops_levels(const frame_sequence_t *sequence) {
    return sequence->assets->level_bytes > sequence->memory.idle_levels;
}

static void renew_textures(frame_worker_t *worker) {
    const frame_assets_t *assets = worker->sequence->assets;
    arena_reset(worker->own_textures);
    worker->textures = create_textures(worker->own_textures, assets->scene, assets->kernel);
    worker->level_bytes = 0;
}

static void *open_worker(const void *model, arena_t *arena, uint32_t threads) {
    const frame_sequence_t *sequence = model;
    frame_worker_t *worker = ARENA_NEW(arena, frame_worker_t, 1);
    *worker = (frame_worker_t){sequence, threads, arena_child(arena), .textures = sequence->assets->textures};
    worker->working = sequence->memory.tight ? worker->scratch : arena;
    if (sequence->memory.scenery > 0)
        worker->memo = solid_memo_create(arena, sequence->memory.scenery);
    if (drops_levels(sequence)) {
        worker->own_textures = arena_child(arena);
        renew_textures(worker);
    }
    return worker;
}

static const draw_list_t *begin_frame(frame_worker_t *worker, double n, order_t order) {
    const frame_sequence_t *sequence = worker->sequence;
    if (!worker->builder || sequence->memory.tight) {
        worker->builder = draw_list_builder_create(worker->working, sequence->assets->scene, worker->threads,
                                                   sequence->memory.max_kept);
        draw_list_keep_checkpoints(worker->builder, sequence->memory.checkpoints);
        worker->raster = raster_create(worker->working, sequence->assets->kernel, worker->threads);
        worker->bleed = (bleed_t){.arena = worker->working};
    }
    return draw_list_build(worker->builder, &sequence->camera, time_of(sequence, n), order);
}

// Keeps the frame's mip levels, and those of earlier frames, to their share of the memory.
static void make_room_for_levels(frame_worker_t *worker, raster_frame_t *frame) {
    const frame_sequence_t *sequence = worker->sequence;
    const size_t most = sequence->memory.frame_levels;
    if (!worker->own_textures && sequence->assets->level_bytes <= most)
        return;
    const level_plan_t plan = levels_plan(worker->scratch, frame, sequence->assets->scene->cells.count, most);
    frame->max_level_side = plan.max_side;
    worker->level_bytes += plan.new_bytes;
    if (worker->own_textures && worker->level_bytes > most) {
        renew_textures(worker);
        worker->level_bytes = plan.bytes;
        frame->textures = worker->textures;
    }
}

frame_stage_t frames_stage(void *state, double n, order_t order) {
    frame_worker_t *worker = state;
    const frame_sequence_t *sequence = worker->sequence;
    const scene_t *scene = sequence->assets->scene;
    const draw_list_t *list = begin_frame(worker, n, order);
    return (frame_stage_t){worker->scratch,
                           scene,
                           props_at(worker->scratch, scene, &list->view, time_of(sequence, n)),
                           {.layers = {list->layers.items, list->layers.count},
                            .patches = list->patches,
                            .premultiplied = sequence->premultiplied}};
}

void frames_draw(void *state, const frame_stage_t *stage, const image_t *image) {
    frame_worker_t *worker = state;
    const solid_scene_t *props = &stage->props;
    raster_frame_t frame = stage->frame;
    frame.textures = worker->textures;
    frame.background = props->background;
    if (props->solids.count > 0 || props->has_horizon)
        frame.solids =
            solid_frame_create(worker->scratch, props, worker->sequence->assets->patterns, worker->memo);
    make_room_for_levels(worker, &frame);
    raster_draw(worker->raster, &frame, image);
}

void frames_clear(void *state) {
    frame_worker_t *worker = state;
    arena_reset(worker->scratch);
    if (worker->own_textures && worker->level_bytes > worker->sequence->memory.idle_levels)
        renew_textures(worker);
}

// Phaser and some PNG optimisers drop a pixel that has no alpha, and fire with it.
static void keep_pure_light(const image_t *image) {
    for (uint8_t *pixel = image->pixels; pixel < image_pixel(image, 0, image->height); pixel += PIXELS_RGBA)
        if (pixel[3] == 0)
            pixel[3] = (pixel[0] | pixel[1] | pixel[2]) != 0;
}

static void draw_frame(void *state, uint32_t n, const image_t *image) {
    frame_worker_t *worker = state;
    const frame_sequence_t *sequence = worker->sequence;
    frame_stage_t stage = frames_stage(worker, n, ORDER_TO_DRAW);
    shader_attach(stage.scratch, stage.scene, &stage.props, &stage.frame);
    frames_draw(worker, &stage, image);
    frames_clear(worker);
    if (image->format == PIXELS_RGBA && !sequence->premultiplied) {
        round_faint_colors(image);
        bleed_colors(&worker->bleed, image);
    }
    edge_fade_apply(sequence->edge_fade, image, sequence->premultiplied);
    if (image->format == PIXELS_RGBA && sequence->premultiplied && sequence->in_sheet)
        keep_pure_light(image);
    arena_reset(worker->scratch);
}

static void list_frame(void *state, uint32_t n, const row_stream_t *stream) {
    frame_worker_t *worker = state;
    const draw_list_t *list = begin_frame(worker, n, ORDER_ALL_POOLS);
    listing_write(worker->scratch, worker->sequence->assets->scene, list, n, stream);
    arena_reset(worker->scratch);
}

static memory_plan_t plan_memory(const frame_assets_t *assets, const frames_desc_t *desc,
                                 const image_t *shape) {
    const size_t frame = image_row_bytes(shape) * shape->height;
    const size_t cells = desc->samples ? desc->samples : assets->scene->frame_count;
    const size_t sheet = desc->in_sheet ? MIN(cells * frame, (size_t)IMAGE_MAX_PIXELS * shape->format) : 0;
    return memory_plan(assets->scene, (memory_needs_t){frame, sheet, assets->level_bytes,
                                                       desc->memory ? desc->memory : UINT64_MAX});
}

bool frames_are_opaque(const scene_t *scene) {
    const scene_settings_t *settings = &scene->settings;
    return settings->background.a == 1 && (!settings->has_horizon || settings->horizon.a == 1);
}

frame_source_t frames_create(arena_t *arena, const frame_assets_t *assets, const frames_desc_t *desc) {
    const scene_t *scene = assets->scene;
    const scene_settings_t *settings = &scene->settings;
    const image_t shape = {.width = settings->size[0],
                           .height = settings->size[1],
                           .format = frames_are_opaque(scene) ? PIXELS_RGB : PIXELS_RGBA};
    frame_sequence_t *sequence = ARENA_NEW(arena, frame_sequence_t, 1);
    *sequence = (frame_sequence_t){assets,
                                   desc->camera,
                                   0,
                                   1,
                                   1,
                                   settings->fps,
                                   desc->premultiplied,
                                   desc->in_sheet,
                                   edge_fade_of(scene, &desc->camera, desc->in_sheet),
                                   plan_memory(assets, desc, &shape)};
    if (desc->samples && desc->span > 0) {
        sequence->first = desc->first;
        sequence->span = desc->span;
        sequence->parts = desc->samples;
    } else if (desc->samples) {
        sequence->rate = desc->samples / scene->duration;
    }
    return (frame_source_t){
        .count = desc->samples ? desc->samples : scene->frame_count,
        .shape = shape,
        .rate = fraction_near(sequence->rate * sequence->parts / sequence->span, INT32_MAX),
        .worker_bytes = memory_for_frame(scene) + sequence->memory.scenery + sequence->memory.checkpoints +
                        (drops_levels(sequence) ? sequence->memory.frame_levels : 0),
        .premultiplied = desc->premultiplied,
        .model = sequence,
        .open = open_worker,
        .draw = draw_frame,
        .list = list_frame,
        .list_header = LISTING_HEADER,
    };
}

edge_fade_t frames_edge_fade(const frame_source_t *source) {
    return ((const frame_sequence_t *)source->model)->edge_fade;
}
