#include "target/particle_views.h"
#include "target/palette.h"

#include "base/resources.h"
#include "base/text.h"
#include "particles/build.h"
#include "particles/pixel/pixel_frames.h"
#include "particles/pixel/sparks.h"
#include "particles/view/framing.h"
#include "preset/json.h"
#include "target/pass_choice.h"
#include "target/render_plan.h"

#include <stdlib.h>

enum { DECIMALS = 6 };

// All seeds share one scale of their passes, which the first few settle.
enum { MAX_MEASURED_SEEDS = 4 };

// A palette is always chosen with this seed, so that separate runs agree.
enum { PALETTE_SEED = 1 };

camera_t particle_camera(run_t *run, uint32_t index) {
    const camera_t camera = camera_create(run->arena, run->model.scene, index);
    if (fabs(camera.orbit - camera.settings->orbit) > 0.01 * fabs(camera.settings->orbit))
        diag_warn(run->diag, place_key(run->arena, camera.settings->origin.place, "orbit"),
                  "a loop needs a whole number of orbits, so the camera turns %g degrees a second, not %g",
                  camera.orbit + 0.0, camera.settings->orbit);
    return camera;
}

// A camera may itself be named "all". That one is meant when the output has room for only one.
static bool wants_every_camera(const run_t *run, const char *const *names) {
    const char *wanted = run->options->particle_view.camera;
    return run->command->id != COMMAND_RENDER ||
           (wanted && text_same_name(wanted, "all") &&
            (text_find_name(names, wanted) < 0 ||
             placeholder_is_in(run->options->output.path, PLACEHOLDER_CAMERA)));
}

// The preset's warnings have been given once, so these are kept only with an error.
static status_t with_seed(run_t *run, const frame_assets_t *own, uint32_t seed,
                          const frame_assets_t **assets) {
    const scene_t *scene = own->scene;
    diag_t messages = {.arena = run->arena};
    const status_t status = seed == scene->settings.seed
                                ? STATUS_OK
                                : scene_reseed(run->arena, own->scene, seed, &scene, &messages);
    if (status != STATUS_OK) {
        diag_merge(run->diag, &messages);
        diag_note(run->diag, NOWHERE, "that is with seed %u", seed);
        return status;
    }
    *assets = frame_assets_share(run->arena, own, scene);
    return STATUS_OK;
}

static status_t build_seeds(run_t *run, pixel_request_t *pixel_art, seed_list_t *seeds) {
    const raster_kernel_t *kernel;
    TRY(raster_kernel_choose(getenv(RASTER_KERNEL_VARIABLE), &kernel, run->diag));
    const scene_t *scene = run->model.scene;
    const frame_assets_t *own = frame_assets_create(
        run->arena, pixel_request_is_on(pixel_art) ? sparks_scene(run->arena, scene) : scene, kernel);
    const pair_t asked = run->options->particle_view.seeds,
                 range = asked.given
                             ? asked
                             : (pair_t){.first = scene->settings.seed, .second = scene->settings.seed};
    const frame_assets_t *assets;
    for (uint32_t i = 0; i <= range.second - range.first; i++) {
        TRY(with_seed(run, own, range.first + i, &assets));
        ARRAY_PUSH(run->arena, seeds, assets);
    }
    if (pixel_art->to_choose) {
        TRY(with_seed(run, own, PALETTE_SEED, &assets));
        pixel_request_choose(run, pixel_art, assets);
    }
    return STATUS_OK;
}

// What every camera of a run draws.
typedef struct {
    seed_list_t seeds;
    const pixel_style_t *style;
    pass_choice_t choice;
    pass_t passes[PASS_COUNT]; // for each of those, with the first seed
} view_subject_t;

static status_t prepare_subject(run_t *run, view_subject_t *subject) {
    pixel_request_t *pixel_art = ARENA_NEW(run->arena, pixel_request_t, 1);
    TRY(pixel_request_read(run, pixel_art));
    TRY(build_seeds(run, pixel_art, &subject->seeds));
    subject->style = &pixel_art->style;
    TRY(pass_choose(run, subject->style->palette != NULL, &subject->choice));
    for (size_t i = 0; i < subject->choice.count; i++)
        TRY(pass_prepare(run->arena, subject->seeds.items[0], &subject->choice.items[i], &subject->passes[i],
                         run->diag));
    return STATUS_OK;
}

static void add_directions(run_t *run, const pass_t *pass, const pixel_style_t *style, bool measures,
                           frames_desc_t desc, target_view_t view, target_view_list_t *views) {
    const uint32_t directions = MAX(run->options->particle_view.directions, 1);
    for (uint32_t i = 0; i < directions; i++) {
        desc.camera = camera_facing(desc.camera, i, directions);
        if (measures)
            pass_measure(run->arena, pass, &desc, run->options->render.threads);
        view.labels.of[PLACEHOLDER_DIRECTION] = arena_printf(run->arena, "%u", i);
        view.frames = style->palette ? pixel_frames_create(run->arena, pass->assets, desc, style)
                                     : pass_frames(run->arena, pass, &desc);
        ARRAY_PUSH(run->arena, views, view);
    }
}

// A camera that fits would otherwise be right for only one seed and one direction.
static void fit_frames(run_t *run, const seed_list_t *seeds, const pixel_style_t *style, frames_desc_t *desc,
                       target_view_t *view) {
    const options_t *options = run->options;
    const framing_desc_t framing = {
        *seeds, MAX(options->particle_view.directions, 1), options->render.threads,
        .trims = options->particle_view.fit && desc->in_sheet && !options->render.frames.given &&
                 !run->model.scene->settings.loop,
        .masks = {style->palette && !frames_are_opaque(run->model.scene) ? pixel_frames_create_masks : NULL,
                  style}};
    if (!options->particle_view.fit && !(desc->camera.settings->fit && seeds->count * framing.directions > 1))
        return;
    if (!framing_fit(run->arena, &framing, desc))
        diag_warn(run->diag, (place_t){.file = run->preset.name},
                  "nothing shows, so there is nothing to fit");
    else if (framing.trims && !desc->samples)
        view->shown = (pair_t){true, (uint32_t)desc->first, (uint32_t)(desc->first + desc->span) - 1};
}

static void add_point(cJSON *object, const char *key, vec3_t point) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    cJSON_AddItemToArray(list, json_rounded(point.x, DECIMALS));
    cJSON_AddItemToArray(list, json_rounded(point.y, DECIMALS));
    cJSON_AddItemToArray(list, json_rounded(point.z, DECIMALS));
}

// The keys that give this camera in a preset. The caller owns the tree.
static cJSON *describe_camera(const camera_t *camera) {
    const camera_settings_t *settings = camera->settings;
    const bool flat = settings->projection == PROJECTION_ORTHOGRAPHIC;
    cJSON *object = cJSON_CreateObject();
    add_point(object, "position", camera->position);
    add_point(object, "look_at", camera->look_at);
    if (flat)
        cJSON_AddStringToObject(object, "projection", "orthographic");
    cJSON_AddItemToObject(object, flat ? "height" : "fov",
                          json_rounded(flat ? camera->height : camera->fov, DECIMALS));
    if (settings->orbit != 0) {
        cJSON_AddNumberToObject(object, "orbit", settings->orbit);
        add_point(object, "orbit_center", camera->pivot);
    }
    if (settings->path.name)
        cJSON_AddStringToObject(object, "path", settings->path.name);
    if (settings->follow.name)
        cJSON_AddStringToObject(object, "follow", settings->follow.name);
    if (settings->has_near_fade)
        cJSON_AddNumberToObject(object, "near_fade", settings->near_fade);
    return object;
}

static sheet_placement_t place_view(const scene_t *scene, const frames_desc_t *desc, double scale) {
    const camera_origin_t origin = camera_origin(scene, &desc->camera, desc->first / scene->settings.fps);
    return (sheet_placement_t){origin.x * scale, origin.y * scale, origin.pixels_per_metre * scale,
                               .loops = scene->settings.loop, .fitted = desc->camera.halo > 0};
}

static void add_camera(run_t *run, const view_subject_t *subject, const char *name, frames_desc_t *desc,
                       target_view_list_t *views) {
    const seed_list_t *seeds = &subject->seeds;
    const pixel_style_t *style = subject->style;
    pass_scale_t *scale = ARENA_NEW(run->arena, pass_scale_t, 1);
    target_view_t view = {.labels.of[PLACEHOLDER_CAMERA] = name,
                          .sampled_from = desc->samples ? run->model.scene->frame_count : 0,
                          .pass_scale = scale};
    fit_frames(run, seeds, style, desc, &view);
    view.start = desc->samples ? desc->first / run->model.scene->settings.fps : 0;
    view.placement = place_view(run->model.scene, desc, style->scale);
    view.camera = json_own(run->arena, describe_camera(&desc->camera));
    for (size_t i = 0; i < seeds->count; i++) {
        view.labels.of[PLACEHOLDER_SEED] =
            arena_printf(run->arena, "%u", seeds->items[i]->scene->settings.seed);
        for (size_t j = 0; j < subject->choice.count; j++) {
            pass_t pass = pass_share(run->arena, subject->passes[j], seeds->items[i]->scene);
            pass.desc.scale = scale;
            view.labels.of[PLACEHOLDER_PASS] = subject->choice.are_named ? pass_names[pass.desc.id] : NULL;
            add_directions(run, &pass, style, i < MAX_MEASURED_SEEDS, *desc, view, views);
        }
    }
}

status_t particle_views(run_t *run, uint32_t samples, target_view_list_t *views) {
    const char *const *names = camera_names(run->arena, run->model.scene),
                      *wanted = run->options->particle_view.camera;
    const bool every = wants_every_camera(run, names);
    const int32_t chosen = wanted ? text_find_name(names, wanted) : 0;
    if (chosen < 0 && !every)
        return diag_fail(run->diag, STATUS_BAD_USAGE, (place_t){.file = run->preset.name},
                         "there is no camera \"%s\"; %s", wanted, text_advice(run->arena, names, wanted));
    if (run->model.scene->settings.effects.count == 0)
        diag_warn(run->diag, (place_t){.file = run->preset.name},
                  "the preset has no \"effects\", so the frames show only the background");
    view_subject_t subject = {0};
    TRY(prepare_subject(run, &subject));
    const uint64_t memory = resources_allowed(run->arena).memory;
    const pair_t range = run->options->render.frames;
    for (int32_t i = 0; names[i]; i++) {
        if (!every && i != chosen)
            continue;
        frames_desc_t desc = {
            .camera = particle_camera(run, i),
            .samples = samples,
            .first = range.first,
            .span = range.given ? range.second - range.first + 1 : 0,
            .premultiplied = alpha_is_premultiplied(run->options->particle_view.alpha),
            .in_sheet = run->command->id == COMMAND_RENDER && render_format_of(run->options) == RENDER_SHEET,
            .memory = memory,
        };
        add_camera(run, &subject, names[i], &desc, views);
    }
    return STATUS_OK;
}
