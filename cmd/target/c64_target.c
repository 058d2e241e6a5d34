#include "base/text.h"
#include "c64/preview/preview.h"
#include "target/c64_data.h"
#include "target/c64_module.h"
#include "target/render_plan.h"
#include "target/target.h"

#include <string.h>

// A preview steps through every frame before the first it shows. This is over four days of fire.
enum { PREVIEW_MAX_STEP = 19999999 };

// An edit of a key that `rival` overrides would change nothing, which cannot be what was meant.
static status_t refuse_idle_edits(const run_t *run, const origin_t *object, const char *const *keys,
                                  const char *rival) {
    const text_list_t *edits = &run->options->edits;
    for (; *keys; keys++) {
        const place_t place = place_key(run->arena, object->place, *keys);
        const size_t length = strlen(place.key);
        for (size_t i = 0; i < edits->count; i++) {
            const char *edit = edits->items[i];
            if (strncmp(edit, place.key, length) == 0 && strcmp(edit + length, "=null") != 0)
                return diag_error(run->diag, place, "this has no effect beside \"%s\"; add --set %s.%s=null",
                                  rival, object->place.key, rival);
        }
    }
    return STATUS_OK;
}

static status_t check_edits(const run_t *run, const c64_settings_t *settings) {
    static const char *const shapes[] = {"heat", "sides", "notch", "grain", NULL};
    static const char *const blobs[] = {"max", "blob", NULL};
    if (settings->cooling.map.count > 0)
        TRY(refuse_idle_edits(run, &settings->cooling.origin, blobs, "map"));
    if (settings->cooling.image)
        TRY(refuse_idle_edits(run, &settings->cooling.origin, blobs + 1, "image"));
    for (size_t i = 0; i <= settings->show.count; i++) {
        const source_settings_t *source = i == 0 ? &settings->source : &settings->show.items[i - 1].source;
        if (source->rows.count > 0)
            TRY(refuse_idle_edits(run, &source->origin, shapes, "rows"));
    }
    return STATUS_OK;
}

static status_t build(run_t *run) {
    const fire_t *fire = NULL;
    TRY(fire_build(&run->preset, &fire, run->diag));
    run->model = fire;
    return check_edits(run, fire->settings);
}

static status_t read_cues(const run_t *run, integer_list_t *cues) {
    const text_list_t *words = &run->options->cues;
    if (words->count > 0 && !fire_has_cue(run->model))
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--cue needs a scene with \"burn\": \"until-cue\", and %s has none",
                         run->preset.name);
    uint32_t *steps = ARENA_NEW(run->arena, uint32_t, words->count);
    for (size_t i = 0; i < words->count; i++) {
        int64_t step;
        if (!text_to_integer(words->items[i], &step) || step < 0 || step > PREVIEW_MAX_STEP)
            return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                             "--cue takes steps from 0 to %d, not \"%s\"", PREVIEW_MAX_STEP, words->items[i]);
        if (i > 0 && step <= steps[i - 1])
            return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                             "--cue takes steps in rising order, but %s follows %s", words->items[i],
                             words->items[i - 1]);
        steps[i] = (uint32_t)step;
    }
    *cues = (integer_list_t){.items = steps, .count = words->count};
    return STATUS_OK;
}

static status_t views(run_t *run, uint32_t samples, view_list_t *list) {
    (void)samples;
    const options_t *options = run->options;
    const fire_t *fire = run->model;
    if (options->frames.second > PREVIEW_MAX_STEP)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "step %u is past the last that render shows, %d", options->frames.second,
                         PREVIEW_MAX_STEP);
    if (fire_has_external_source(fire))
        diag_note(run->diag, fire->settings->origin.place,
                  "a generated source stands in for the external one");
    preview_t *preview = ARENA_NEW(run->arena, preview_t, 1);
    *preview = (preview_t){.fire = fire, .scale = options->scale, .border = options->border};
    TRY(read_cues(run, &preview->cues));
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
