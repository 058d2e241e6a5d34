#include "base/escape.h"
#include "base/resources.h"
#include "check/particle_budget.h"
#include "particles/build.h"
#include "particles/view/load.h"
#include "preset/edit.h"
#include "preset/json.h"
#include "target/palette.h"
#include "target/particle_views.h"
#include "torque/export/export.h"

#include <string.h>

static bool sets_background(const options_t *options) {
    for (size_t i = 0; i < options->common.edits.count; i++)
        if (strncmp(options->common.edits.items[i], "background=", strlen("background=")) == 0)
            return true;
    return false;
}

static status_t build(run_t *run) {
    if (run->options->render.godot != GODOT_OPTION_NONE && !sets_background(run->options))
        TRY(preset_edit(run->arena, run->preset.root, "background=transparent", run->diag));
    const scene_t *scene;
    TRY(scene_build(&run->preset, &scene, run->diag));
    run->model.scene = scene;
    return STATUS_OK;
}

static void shrink(run_t *run, uint32_t max_pixels) {
    scene_t *scene = ARENA_NEW(run->arena, scene_t, 1);
    *scene = *run->model.scene;
    uint32_t *size = scene->settings.size;
    const double scale = MIN(sqrt(max_pixels / ((double)size[0] * size[1])), 1);
    for (size_t axis = 0; axis < 2; axis++)
        size[axis] = (uint32_t)MAX(round(size[axis] * scale), 1);
    run->model.scene = scene;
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

static status_t measure(run_t *run, buffer_t *summary) {
    const scene_t *scene = run->model.scene;
    const scene_settings_t *settings = &scene->settings;
    const uint32_t step = particle_budget_step(scene);
    pixel_request_t pixel_art;
    TRY(pixel_request_read(run, &pixel_art));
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
        const camera_t camera = particle_camera(run, i);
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
static void generate(run_t *run, buffer_t *code) {
    export_t result;
    diag_t messages = {.arena = run->arena};
    if (export_scene(run->arena, run->model.scene, DEFAULT_EFFECT_NAME, run->options->render.threads, &result,
                     &messages) == STATUS_OK) {
        buffer_append(code, result.script.data, result.script.size);
        return;
    }
    for (size_t i = 0; i < messages.messages.count; i++) {
        const message_t *message = &messages.messages.items[i];
        if (message->severity == SEVERITY_ERROR)
            diag_note(run->diag, message->place, "the baseline holds only frames, since export fails: %s",
                      message->text);
    }
}

static status_t check(run_t *run, buffer_t *summary, buffer_t *code) {
    TRY(measure(run, summary));
    if (code)
        generate(run, code);
    return STATUS_OK;
}

const target_t particle_target = {
    .settings = &scene_type,
    .build = build,
    .shrink = shrink,
    .views = particle_views,
    .check = check,
};
