#include "baseline.h"

#include "image/isal.h"
#include "preset/json.h"
#include "render/outputs.h"
#include "run/progress.h"
#include "target/target.h"

#include <stdio.h>
#include <string.h>

enum { BASELINE_VERSION = 1, MAX_BASELINE_BYTES = 256 << 20 };

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

status_t baseline_load(run_t *run, cJSON **baseline) {
    const char *path = run->options->baseline;
    if (!file_exists(path) && !run->options->update)
        return diag_error(run->diag, NOWHERE, "the baseline %s does not exist; make it with --update", path);
    if (!file_exists(path)) {
        *baseline = json_own(run->arena, cJSON_CreateObject());
        cJSON_AddNumberToObject(*baseline, "baseline", BASELINE_VERSION);
        cJSON_AddObjectToObject(*baseline, "presets");
        return STATUS_OK;
    }
    buffer_t text = {.arena = run->arena};
    TRY(run->options->update ? file_read(path, MAX_BASELINE_BYTES, NOWHERE, &text, run->diag)
                             : run_read(run, path, MAX_BASELINE_BYTES, &text));
    TRY(json_parse(run->arena, path, buffer_text(&text), text.size, baseline, run->diag));
    if (cJSON_GetNumberValue(member(*baseline, "baseline")) != BASELINE_VERSION ||
        !cJSON_IsObject(member(*baseline, "presets")))
        return diag_error(run->diag, (place_t){.file = path}, "this is not a baseline of version %d",
                          BASELINE_VERSION);
    return STATUS_OK;
}

static cJSON *hash_text(uint32_t hash) {
    char text[sizeof "ffffffff"];
    snprintf(text, sizeof text, "%08x", hash);
    return cJSON_CreateString(text);
}

static status_t hash_code(const run_t *run, cJSON *entry) {
    // What the generator warns of concerns its own command, not this one.
    diag_t messages = {.arena = run->arena};
    run_t aside = *run;
    aside.diag = &messages;
    aside.report = json_own(run->arena, cJSON_CreateObject());
    buffer_t code = {.arena = run->arena};
    const status_t status = run->target->generate(&aside, &code);
    if (status != STATUS_OK)
        diag_merge(run->diag, &messages);
    cJSON_AddItemToObject(entry, "code", hash_text(crc32_update(0, code.data, code.size)));
    return status;
}

static status_t hash_view(const run_t *run, const view_t *view, cJSON *list) {
    const uint32_t count = view->frames.count;
    progress_t progress = progress_start(count, run->options->quiet);
    const render_job_t job = {.source = &view->frames,
                              .selection = selection_of_range(0, count - 1, 1),
                              .threads = run->options->threads,
                              .progress = progress_advance,
                              .progress_context = &progress};
    uint32_t *hashes = ARENA_NEW(run->arena, uint32_t, count);
    const status_t status = render_hashes(run->arena, &job, hashes, run->diag);
    progress_end(&progress);
    for (uint32_t i = 0; i < count; i++)
        cJSON_AddItemToArray(list, hash_text(hashes[i]));
    return status;
}

static status_t hash_frames(const run_t *run, cJSON *entry) {
    options_t options = *run->options;
    options.camera = "all";
    run_t everywhere = *run;
    everywhere.options = &options;
    view_list_t views = {0};
    TRY(run->target->views(&everywhere, 0, &views));
    cJSON *frames = cJSON_AddObjectToObject(entry, "frames");
    for (const view_t *view = views.items; view < views.items + views.count; view++)
        TRY(hash_view(run, view, cJSON_AddArrayToObject(frames, view->name ? view->name : "screen")));
    return STATUS_OK;
}

#define differs(run, ...)                                                                                    \
    diag_fail((run)->diag, STATUS_MISSED, (place_t){.file = (run)->preset.name}, __VA_ARGS__)

static status_t compare_view(const run_t *run, const cJSON *now, const cJSON *before) {
    const char *view =
        run->preset.target == TARGET_C64 ? "" : arena_printf(run->arena, " of camera \"%s\"", now->string);
    if (!cJSON_IsArray(before))
        return differs(run, "the baseline has no frames%s", view);
    int first = 0, changed = 0, frame = 0;
    for (const cJSON *a = now->child, *b = before->child; a && b; a = a->next, b = b->next, frame++)
        if (!cJSON_Compare(a, b, true) && changed++ == 0)
            first = frame;
    const int count = cJSON_GetArraySize(now), count_before = cJSON_GetArraySize(before);
    if (changed)
        return differs(run, "frame %d%s is the first that differs from the baseline (%d of %d do)", first,
                       view, changed, count);
    if (count != count_before)
        return differs(
            run,
            "frame %d%s is the first that differs from the baseline: there are %d frames, and there were %d",
            frame, view, count, count_before);
    return STATUS_OK;
}

static status_t compare(const run_t *run, const cJSON *now, const cJSON *before) {
    if (!before)
        return differs(run, "the baseline %s does not have this preset; add it with --update",
                       run->options->baseline);
    status_t status = STATUS_OK;
    const cJSON *view, *views = member(now, "frames"), *views_before = member(before, "frames");
    cJSON_ArrayForEach (view, views)
        status = status_first(status, compare_view(run, view, member(views_before, view->string)));
    cJSON_ArrayForEach (view, views_before)
        if (view->string && !member(views, view->string))
            status =
                differs(run, "the baseline has a camera \"%s\", and the preset no longer does", view->string);
    if (!cJSON_Compare(member(now, "code"), member(before, "code"), true))
        status = differs(run, "the generated code differs from the baseline");
    return status;
}

status_t baseline_hold(run_t *run, cJSON *baseline) {
    cJSON *entry = json_own(run->arena, cJSON_CreateObject());
    TRY(hash_code(run, entry));
    TRY(hash_frames(run, entry));
    cJSON *presets = member(baseline, "presets");
    // By its path from the baseline, so that it does not matter where the command is run.
    const char *name = run->preset.path ? file_relative(run->arena, run->options->baseline, run->preset.path)
                                        : run->preset.name;
    if (!run->options->update)
        return compare(run, entry, member(presets, name));
    if (member(presets, name))
        cJSON_ReplaceItemInObjectCaseSensitive(presets, name, cJSON_Duplicate(entry, true));
    else
        cJSON_AddItemToObject(presets, name, cJSON_Duplicate(entry, true));
    return STATUS_OK;
}
