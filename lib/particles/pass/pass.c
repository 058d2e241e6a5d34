#include "particles/pass/pass.h"

#include "particles/pass/lighting.h"
#include "particles/pass/motion.h"

const char *const pass_names[] = {"color", "emissive",  "motion",    "normal",
                                  "depth", "six-way-a", "six-way-b", NULL};

enum { MOTION_SAMPLES = 8, DEPTH_SAMPLES = 32, MEASURED_SIDE = 64 };

// For the frames that are not measured.
#define DEPTH_MARGIN 0.1

// A take, a second for six-way, and what is made from them.
enum { WORKER_BYTES_A_PIXEL = 56, FLOW_BYTES_A_PIXEL = 160 };

// The rasteriser's own 8 bits serve for this.
static bool is_plain(const pass_desc_t *desc, const scene_t *scene) {
    return desc->id == PASS_COLOR && !desc->deep &&
           (!alpha_is_linear(desc->alpha) || frames_are_opaque(scene));
}

static bool is_six_way(pass_id_t id) {
    return id == PASS_SIX_WAY_A || id == PASS_SIX_WAY_B;
}

status_t pass_prepare(arena_t *arena, const frame_assets_t *assets, const pass_desc_t *desc, pass_t *pass,
                      diag_t *diag) {
    const uint32_t *size = assets->scene->settings.size;
    if (!is_plain(desc, assets->scene) && (uint64_t)size[0] * size[1] > PASS_MAX_PIXELS)
        return diag_fail(
            diag, STATUS_BAD_USAGE, NOWHERE,
            "with --pass, --bits 16 or linear alpha, a frame has at most %d pixels, as 3840x2160; "
            "%ux%u is more",
            PASS_MAX_PIXELS, size[0], size[1]);
    *pass = (pass_t){*desc, .assets = assets};
    if (desc->id != PASS_NORMAL && desc->id != PASS_DEPTH && !is_six_way(desc->id))
        return STATUS_OK;
    TRY(relief_create(arena, assets, is_six_way(desc->id) ? RELIEF_OF_SMOKE : RELIEF_OF_ALL, &pass->relief,
                      diag));
    pass->assets = pass->relief.assets;
    return STATUS_OK;
}

pass_t pass_share(arena_t *arena, pass_t pass, const scene_t *scene) {
    pass.assets = frame_assets_share(arena, pass.assets, scene);
    pass.relief = (relief_t){pass.assets, scene, pass.relief.materials};
    return pass;
}

// The middles of equal parts of the frames.
static void sample_frames(uint32_t *frames, uint32_t samples, uint32_t count) {
    for (uint64_t i = 0; i < samples; i++)
        frames[i] = (uint32_t)((2 * i + 1) * count / 2 / samples);
}

static void measure_motion(arena_t *arena, const pass_t *pass, const take_maker_t *maker, uint32_t count) {
    motion_finder_t finder =
        motion_finder_create(arena, maker, pass->desc.step, pass->assets->scene->settings.loop);
    uint32_t frames[MOTION_SAMPLES];
    sample_frames(frames, MOTION_SAMPLES, count);
    pass_scale_t *scale = pass->desc.scale;
    scale->motion_strength = fmax(scale->motion_strength, motion_measure(&finder, frames, MOTION_SAMPLES));
}

static void measure_depth(const pass_t *pass, const take_maker_t *maker, uint32_t count) {
    uint32_t frames[DEPTH_SAMPLES];
    sample_frames(frames, DEPTH_SAMPLES, count);
    const depth_range_t found = depth_measure(maker, &pass->relief, frames, DEPTH_SAMPLES);
    const double margin = DEPTH_MARGIN * (found.farthest - found.nearest);
    // In whole centimetres, and never empty.
    const depth_range_t wanted = {(floor(100 * (found.nearest - margin)) - 1) / 100,
                                  (ceil(100 * (found.farthest + margin)) + 1) / 100};
    depth_range_t *range = &pass->desc.scale->depth;
    *range = range->nearest < range->farthest
                 ? (depth_range_t){MIN(range->nearest, wanted.nearest), MAX(range->farthest, wanted.farthest)}
                 : wanted;
}

void pass_measure(arena_t *arena, const pass_t *pass, const frames_desc_t *frames, uint32_t threads) {
    if (pass->desc.id != PASS_MOTION && pass->desc.id != PASS_DEPTH)
        return;
    scene_t small = *pass->assets->scene;
    uint32_t *size = small.settings.size;
    const uint32_t shrink = DIVIDE_UP(MAX(size[0], size[1]), MEASURED_SIDE);
    size[0] = DIVIDE_UP(size[0], shrink);
    size[1] = DIVIDE_UP(size[1], shrink);
    frame_assets_t assets = *pass->assets;
    assets.scene = &small;

    arena_t *scratch = arena_child(arena);
    const frame_source_t source = frames_create(scratch, &assets, frames);
    const take_maker_t maker = take_maker_open(scratch, &source, threads);
    if (pass->desc.id == PASS_MOTION)
        measure_motion(scratch, pass, &maker, source.count);
    else
        measure_depth(pass, &maker, source.count);
    arena_reset(scratch);
}

typedef struct {
    pass_t pass;
    frame_source_t frames;
    bool in_sheet;
    const alpha_converter_t *alpha;
} pass_model_t;

typedef struct {
    const pass_model_t *model;
    take_maker_t maker;
    motion_finder_t finder;
    float_frame_t result;
} pass_worker_t;

static void *open_worker(const void *context, arena_t *arena, uint32_t threads) {
    const pass_model_t *model = context;
    const pass_t *pass = &model->pass;
    pass_worker_t *worker = ARENA_NEW(arena, pass_worker_t, 1);
    *worker = (pass_worker_t){model, .maker = take_maker_open(arena, &model->frames, threads)};
    worker->result = take_create(arena, &worker->maker);
    if (pass->desc.id == PASS_MOTION)
        worker->finder =
            motion_finder_create(arena, &worker->maker, pass->desc.step, pass->assets->scene->settings.loop);
    return worker;
}

static void color_draw(const take_maker_t *maker, const alpha_converter_t *alpha, uint32_t n,
                       const float_frame_t *result) {
    take_color(maker, n, result);
    for (size_t i = 0; i < float_frame_count(result); i++)
        result->pixels[i][3] = alpha_for(alpha, result->pixels[i]);
    alpha_encode(alpha, maker->scratch, result);
}

static void draw_frame(void *state, uint32_t n, const image_t *image) {
    pass_worker_t *worker = state;
    const pass_model_t *model = worker->model;
    const pass_t *pass = &model->pass;
    const take_maker_t *maker = &worker->maker;
    const float_frame_t *result = &worker->result;
    switch (pass->desc.id) {
    case PASS_COLOR: color_draw(maker, model->alpha, n, result); break;
    case PASS_EMISSIVE: emissive_draw(maker, n, result); break;
    case PASS_MOTION:
        motion_draw(&worker->finder,
                    &(motion_desc_t){pass->desc.scale->motion_strength, image->format, model->in_sheet}, n,
                    result);
        break;
    case PASS_NORMAL: normal_draw(maker, &pass->relief, n, result); break;
    case PASS_DEPTH: depth_draw(maker, &pass->relief, pass->desc.scale->depth, n, result); break;
    default:
        six_way_draw(maker, &pass->relief, model->alpha,
                     pass->desc.id == PASS_SIX_WAY_A ? LIGHTMAP_A : LIGHTMAP_B, n, result);
        break;
    }
    float_frame_store(result, image);
    arena_reset(maker->scratch);
}

static pixel_format_t format_of(const pass_t *pass) {
    const pass_id_t id = pass->desc.id;
    if (is_six_way(id) || (id == PASS_COLOR && !frames_are_opaque(pass->assets->scene)))
        return pass->desc.deep ? PIXELS_RGBA16 : PIXELS_RGBA;
    return pass->desc.deep ? PIXELS_RGB16 : PIXELS_RGB;
}

frame_source_t pass_frames(arena_t *arena, const pass_t *pass, const frames_desc_t *frames) {
    frame_source_t source = frames_create(arena, pass->assets, frames);
    if (is_plain(&pass->desc, pass->assets->scene))
        return source;
    pass_model_t *model = ARENA_NEW(arena, pass_model_t, 1);
    *model = (pass_model_t){*pass, source, frames->in_sheet,
                            alpha_converter_create(arena, pass->desc.alpha, format_of(pass))};
    source.shape.format = format_of(pass);
    source.worker_bytes += (size_t)source.shape.width * source.shape.height *
                           (WORKER_BYTES_A_PIXEL + (pass->desc.id == PASS_MOTION ? FLOW_BYTES_A_PIXEL : 0));
    source.linear = alpha_is_linear(pass->desc.alpha);
    source.model = model;
    source.open = open_worker;
    source.draw = draw_frame;
    source.list = NULL;
    return source;
}
