#include "base/escape.h"
#include "base/resources.h"
#include "base/text.h"
#include "check/particle_budget.h"
#include "particles/build.h"
#include "particles/view/frames.h"
#include "particles/view/load.h"
#include "preset/json.h"
#include "target/render_plan.h"
#include "torque/export/export.h"

#include <stdlib.h>
#include <string.h>

static status_t build(run_t *run) {
    const scene_t *scene;
    TRY(scene_build(&run->preset, &scene, run->diag));
    run->model.scene = scene;
    return STATUS_OK;
}

static camera_t set_up_camera(run_t *run, uint32_t index) {
    const camera_t camera = camera_create(run->arena, run->model.scene, index);
    if (fabs(camera.orbit - camera.settings->orbit) > 0.01 * fabs(camera.settings->orbit))
        diag_warn(run->diag, place_key(run->arena, camera.settings->origin.place, "orbit"),
                  "a loop needs a whole number of orbits, so the camera turns %g degrees a second, not %g",
                  camera.orbit + 0.0, camera.settings->orbit);
    return camera;
}

// A camera may itself be named "all". That one is meant when the output has room for only one.
static bool wants_every_camera(const run_t *run, const char *const *names) {
    const char *wanted = run->options->particle_view.camera, *path = run->options->output.path;
    return run->command->id == COMMAND_CHECK ||
           (wanted && text_same_name(wanted, "all") &&
            (text_find_name(names, wanted) < 0 || (path && strstr(path, CAMERA_MARK))));
}

static status_t add_views(run_t *run, uint32_t samples, target_view_list_t *views) {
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
    const raster_kernel_t *kernel;
    TRY(raster_kernel_choose(getenv(RASTER_KERNEL_VARIABLE), &kernel, run->diag));
    const frame_assets_t *assets = frame_assets_create(run->arena, run->model.scene, kernel);
    const uint64_t memory = resources_allowed(run->arena).memory;
    const pair_t range = run->options->render.frames;
    for (int32_t i = 0; names[i]; i++) {
        if (!every && i != chosen)
            continue;
        const frames_desc_t desc = {
            .camera = set_up_camera(run, i),
            .samples = samples,
            .first = range.first,
            .span = range.given ? range.second - range.first + 1 : 0,
            .premultiplied = run->options->particle_view.alpha == ALPHA_OPTION_PREMULTIPLIED,
            .in_sheet = run->command->id == COMMAND_RENDER && render_format_of(run->options) == RENDER_SHEET,
            .memory = memory,
        };
        ARRAY_PUSH(run->arena, views,
                   (target_view_t){names[i], frames_create(run->arena, assets, &desc),
                                   samples ? run->model.scene->frame_count : 0});
    }
    return STATUS_OK;
}

static status_t check_particles(run_t *run, peak_t peak, buffer_t *summary) {
    const load_budget_t *budget = &run->model.scene->settings.budget;
    buffer_printf(summary, "  particles: at most %.0f alive, in frame %u\n", peak.value, peak.frame);
    cJSON_AddNumberToObject(run->report, "particles", peak.value);
    cJSON_AddNumberToObject(run->report, "particles_frame", peak.frame);
    return particle_budget_hold_count(run->arena, budget, peak, run->diag);
}

static status_t check_overdraw(run_t *run, const char *camera, const scene_load_t *load, cJSON *cameras,
                               buffer_t *summary) {
    const load_budget_t *budget = &run->model.scene->settings.budget;
    const peak_t peak = load->overdraw;
    buffer_printf(summary, "  overdraw from %s: at most %.2f, in frame %u; %.2f on average\n",
                  escape_comment(run->arena, camera), peak.value, peak.frame, load->mean_overdraw);
    cJSON *figures = cJSON_AddObjectToObject(cameras, camera);
    cJSON_AddItemToObject(figures, "overdraw", json_rounded(peak.value, 4));
    cJSON_AddNumberToObject(figures, "overdraw_frame", peak.frame);
    cJSON_AddItemToObject(figures, "mean_overdraw", json_rounded(load->mean_overdraw, 4));
    return particle_budget_hold_overdraw(run->arena, budget, peak, camera, run->diag);
}

static status_t check(run_t *run, buffer_t *summary) {
    const scene_t *scene = run->model.scene;
    const scene_settings_t *settings = &scene->settings;
    const uint32_t step = particle_budget_step(scene);
    buffer_printf(summary, "  %u frames of %ux%u at %g fps", scene->frame_count, settings->size[0],
                  settings->size[1], settings->fps);
    if (step > 1)
        buffer_printf(summary, "; one in %u is measured, as there is no budget", step);
    buffer_byte(summary, '\n');
    cJSON_AddNumberToObject(run->report, "frames", scene->frame_count);
    cJSON_AddNumberToObject(run->report, "measured_every", step);

    const char *const *names = camera_names(run->arena, scene);
    cJSON *cameras = cJSON_AddObjectToObject(run->report, "cameras");
    status_t status = STATUS_OK;
    double overdraw = 0;
    resources_t resources = resources_allowed(run->arena);
    resources.processors = MIN(resources.processors, run->options->render.threads);
    for (uint32_t i = 0; names[i]; i++) {
        const camera_t camera = set_up_camera(run, i);
        const scene_load_t load = load_measure(run->arena, scene, &camera, step, resources);
        if (i == 0)
            status = check_particles(run, load.particles, summary);
        status = status_first(status, check_overdraw(run, names[i], &load, cameras, summary));
        overdraw = MAX(overdraw, load.overdraw.value);
    }
    cJSON_AddItemToObject(run->report, "overdraw", json_rounded(overdraw, 4));
    return status;
}

// An effect that is too large for the engine has no script, but it still has frames to hold to a baseline.
static status_t generate(run_t *run, buffer_t *code) {
    export_t result;
    diag_t messages = {.arena = run->arena};
    if (export_scene(run->arena, run->model.scene, DEFAULT_EFFECT_NAME, &result, &messages) == STATUS_OK) {
        buffer_append(code, result.script.data, result.script.size);
        return STATUS_OK;
    }
    for (size_t i = 0; i < messages.messages.count; i++) {
        const message_t *message = &messages.messages.items[i];
        if (message->severity == SEVERITY_ERROR)
            diag_note(run->diag, message->place, "the baseline holds only frames, since export fails: %s",
                      message->text);
    }
    return STATUS_OK;
}

const target_t particle_target = {
    .settings = &scene_type,
    .build = build,
    .views = add_views,
    .check = check,
    .generate = generate,
};
