#include "c64/preview.h"
#include "c64_data.h"
#include "c64_module.h"
#include "render_plan.h"
#include "target.h"

// A preview steps through every frame before the first it shows. This is over four days of fire.
enum { PREVIEW_MOST_STEP = 19999999 };

static status_t build(run_t *run) {
    const fire_t *fire = NULL;
    TRY(fire_build(&run->preset, &fire, run->diag));
    run->model = fire;
    return STATUS_OK;
}

static status_t check_preview(const run_t *run) {
    const fire_t *fire = run->model;
    const options_t *options = run->options;
    bool waits = false, external = false;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        waits |= fire->scenes.items[i].until_cue;
        external |= fire->scenes.items[i].source->kind == SOURCE_EXTERNAL;
    }
    if (options->cue.given && !waits)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--cue needs a scene with \"burn\": \"until-cue\", and %s has none",
                         run->preset.name);
    const uint32_t last = MAX(options->frames.second, options->cue.value);
    if (last > PREVIEW_MOST_STEP)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "step %u is past the last that render shows, %d", last, PREVIEW_MOST_STEP);
    if (external)
        diag_note(run->diag, fire->settings->origin.place,
                  "a generated source stands in for the external one");
    return STATUS_OK;
}

static status_t views(run_t *run, uint32_t samples, view_list_t *list) {
    (void)samples;
    const options_t *options = run->options;
    TRY(check_preview(run));
    preview_t *preview = ARENA_NEW(run->arena, preview_t, 1);
    *preview = (preview_t){.fire = run->model,
                           .scale = options->scale,
                           .border = options->border,
                           .has_cue = options->cue.given,
                           .cue = options->cue.value};
    // The rate takes building and timing the code, so it is left out where nothing would show it.
    const bool timed = options->format != RENDER_PNG || options->sheet_json;
    preview->rate = timed ? c64_module_rate(run) : (fraction_t){1, 1};
    TRY(c64_palette(run, &preview->palette));
    view_t view = {.frames = preview_frames(preview)};
    // The machine goes on after one pass of the show, and so may --frames.
    view.frames.count = MAX(view.frames.count, options->frames.second + 1);
    ARRAY_PUSH(run->arena, list, view);
    return STATUS_OK;
}

const target_t c64_target = {
    .settings = &c64_settings_type,
    .build = build,
    .views = views,
    .check = c64_module_check,
    .generate = c64_module_generate,
};
