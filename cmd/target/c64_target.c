#include "c64/preview/preview.h"
#include "target/c64_host_calls.h"
#include "target/c64_module.h"
#include "target/palette.h"
#include "target/render_plan.h"
#include "target/target.h"

#include <string.h>

// Refuses a --set of any of `keys`, which would change nothing because the object has the key `winner`.
static status_t refuse_overridden_edits(const run_t *run, const origin_t *object, const char *const *keys,
                                        const char *winner) {
    const text_list_t *edits = &run->options->common.edits;
    for (; *keys; keys++) {
        const place_t place = place_key(run->arena, object->place, *keys);
        const size_t length = strlen(place.key);
        for (size_t i = 0; i < edits->count; i++) {
            const char *edit = edits->items[i];
            if (strncmp(edit, place.key, length) == 0 && strcmp(edit + length, "=null") != 0)
                return diag_error(run->diag, place, "this has no effect beside \"%s\"; add --set %s.%s=null",
                                  winner, object->place.key, winner);
        }
    }
    return STATUS_OK;
}

static status_t check_edits(const run_t *run, const c64_settings_t *settings) {
    static const char *const shapes[] = {"heat", "sides", "notch", "grain", NULL};
    static const char *const blobs[] = {"max", "blob", NULL};
    if (settings->cooling.map.count > 0)
        TRY(refuse_overridden_edits(run, &settings->cooling.origin, blobs, "map"));
    if (settings->cooling.image)
        TRY(refuse_overridden_edits(run, &settings->cooling.origin, blobs + 1, "image"));
    for (size_t i = 0; i <= settings->show.count; i++) {
        const source_settings_t *source = i == 0 ? &settings->source : &settings->show.items[i - 1].source;
        if (source->rows.count > 0)
            TRY(refuse_overridden_edits(run, &source->origin, shapes, "rows"));
    }
    return STATUS_OK;
}

static status_t build(run_t *run) {
    const fire_t *fire = NULL;
    TRY(fire_build(&run->preset, &fire, run->diag));
    run->model.fire = fire;
    return check_edits(run, fire->settings);
}

static status_t views(run_t *run, uint32_t samples, target_view_list_t *list) {
    (void)samples;
    const options_t *options = run->options;
    const fire_t *fire = run->model.fire;
    if (options->render.frames.second > PREVIEW_MAX_STEP)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "step %u is past the last that render shows, %d", options->render.frames.second,
                         PREVIEW_MAX_STEP);
    if (fire_has_external_source(fire))
        diag_note(run->diag, fire->settings->origin.place,
                  "a generated source stands in for the external one");
    if (fire_has_external_heater(fire))
        diag_note(run->diag, fire->settings->origin.place,
                  "previews have no host, so an external heater stays cold");
    preview_t *preview = ARENA_NEW(run->arena, preview_t, 1);
    *preview = (preview_t){.fire = fire, .scale = options->indexed.scale, .border = options->c64_view.border};
    TRY(c64_read_host_calls(run, preview));
    // The rate takes building and timing the code, so it is left out where nothing would show it.
    const bool timed = options->output.format != RENDER_PNG || options->render.sheet_json ||
                       options->render.godot != GODOT_OPTION_NONE;
    preview->rate = timed ? c64_module_rate(run) : (fraction_t){1, 1};
    TRY(c64_palette(run, &preview->palette));
    target_view_t view = {.labels.of[PLACEHOLDER_SEED] = arena_printf(run->arena, "%u", fire->settings->seed),
                          .frames = preview_frames(preview)};
    // The C64 keeps running after one pass of the show, so --frames may go past its end.
    view.frames.count = MAX(view.frames.count, options->render.frames.second + 1);
    ARRAY_PUSH(run->arena, list, view);
    return STATUS_OK;
}

const target_t c64_target = {
    .settings = &c64_settings_type,
    .build = build,
    .views = views,
    .check = c64_module_check,
};
