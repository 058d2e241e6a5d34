#include "target/c64_host_calls.h"

#include "base/text.h"

#include <string.h>

static status_t read_step(const run_t *run, const char *option, const char *word, uint32_t *steps,
                          size_t index) {
    int64_t step;
    if (!text_to_integer(word, &step) || step < 0 || step > PREVIEW_MAX_STEP)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE, "--%s takes steps from 0 to %d, not \"%s\"",
                         option, PREVIEW_MAX_STEP, word);
    if (index > 0 && step <= steps[index - 1])
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--%s takes steps in rising order, but %s follows %u", option, word,
                         steps[index - 1]);
    steps[index] = (uint32_t)step;
    return STATUS_OK;
}

static status_t read_cues(const run_t *run, integer_list_t *cues) {
    const text_list_t *words = &run->options->c64_view.cues;
    if (words->count > 0 && !fire_has_cue(run->model.fire))
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--cue needs a scene with \"burn\": \"until-cue\", and %s has none",
                         run->preset.name);
    uint32_t *steps = ARENA_NEW(run->arena, uint32_t, words->count);
    for (size_t i = 0; i < words->count; i++)
        TRY(read_step(run, "cue", words->items[i], steps, i));
    *cues = (integer_list_t){.items = steps, .count = words->count};
    return STATUS_OK;
}

static status_t read_track(const run_t *run, const char *option, const text_list_t *words, const char *what,
                           int64_t most, preview_track_t *track) {
    if (words->count > 0 && !run->model.fire->settings->sync)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--%s needs \"sync\": true, which %s does not have", option, run->preset.name);
    uint32_t *steps = ARENA_NEW(run->arena, uint32_t, words->count);
    uint32_t *values = ARENA_NEW(run->arena, uint32_t, words->count);
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *colon = strchr(word, ':');
        int64_t value;
        if (!colon || !text_to_integer(colon + 1, &value) || value < 0 || value > most)
            return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                             "--%s takes a step, a colon and %s from 0 to %d, not \"%s\"", option, what,
                             (int)most, word);
        TRY(read_step(run, option, arena_strndup(run->arena, word, (size_t)(colon - word)), steps, i));
        values[i] = (uint32_t)value;
    }
    *track = (preview_track_t){{steps, words->count}, values};
    return STATUS_OK;
}

status_t c64_read_host_calls(const run_t *run, preview_t *preview) {
    const c64_view_options_t *options = &run->options->c64_view;
    TRY(read_cues(run, &preview->cues));
    TRY(read_track(run, "jump", &options->jumps, "a scene", (int64_t)run->model.fire->scenes.count - 1,
                   &preview->jumps));
    return read_track(run, "intensity", &options->intensities, "an intensity", HEAT_MAX,
                      &preview->intensities);
}
