#include "check/baseline.h"

#include "base/text.h"
#include "image/isal.h"
#include "preset/json.h"
#include "render/outputs.h"

#include <stdio.h>
#include <string.h>

enum { BASELINE_VERSION = 1 };

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

baseline_t baseline_create(arena_t *arena, const char *path) {
    cJSON *root = json_own(arena, cJSON_CreateObject());
    cJSON_AddNumberToObject(root, "baseline", BASELINE_VERSION);
    cJSON_AddObjectToObject(root, "presets");
    return (baseline_t){path, root};
}

status_t baseline_parse(arena_t *arena, const char *path, buffer_t *text, baseline_t *baseline,
                        diag_t *diag) {
    cJSON *root;
    TRY(json_parse(arena, path, buffer_text(text), text->size, &root, diag));
    if (cJSON_GetNumberValue(member(root, "baseline")) != BASELINE_VERSION ||
        !cJSON_IsObject(member(root, "presets")))
        return diag_error(diag, (place_t){.file = path},
                          "this is not a baseline, which has the number %d under \"baseline\" and an object "
                          "under \"presets\"",
                          BASELINE_VERSION);
    *baseline = (baseline_t){path, root};
    return STATUS_OK;
}

void baseline_print(const baseline_t *baseline, buffer_t *out) {
    json_print(baseline->root, out);
}

static cJSON *hash_text(uint32_t hash) {
    char text[sizeof "ffffffff"];
    snprintf(text, sizeof text, "%08x", hash);
    return cJSON_CreateString(text);
}

baseline_entry_t baseline_entry_create(const preset_t *preset, const buffer_t *code) {
    cJSON *hashes = json_own(preset->arena, cJSON_CreateObject());
    cJSON_AddItemToObject(
        hashes, "code", code->size ? hash_text(crc32_update(0, code->data, code->size)) : cJSON_CreateNull());
    cJSON_AddObjectToObject(hashes, "frames");
    return (baseline_entry_t){preset, hashes};
}

status_t baseline_entry_add_frames(baseline_entry_t *entry, const char *camera, const render_job_t *job,
                                   diag_t *diag) {
    arena_t *arena = entry->preset->arena;
    uint32_t *hashes = ARENA_NEW(arena, uint32_t, job->selection.count);
    TRY(render_hashes(arena, job, hashes, diag));
    cJSON *list = cJSON_AddArrayToObject(member(entry->hashes, "frames"), camera ? camera : "screen");
    for (uint32_t i = 0; i < job->selection.count; i++)
        cJSON_AddItemToArray(list, hash_text(hashes[i]));
    return STATUS_OK;
}

// A preset file is listed by its path from the baseline, so that it does not matter where firegen is run.
static const char *key_of(const baseline_t *baseline, const preset_t *preset) {
    return preset->path ? file_relative(preset->arena, baseline->path, preset->path) : preset->name;
}

#define differs(preset, diag, ...)                                                                           \
    diag_fail(diag, STATUS_MISSED, (place_t){.file = (preset)->name}, __VA_ARGS__)

static status_t compare_frames(const preset_t *preset, const cJSON *now, const cJSON *before, diag_t *diag) {
    const char *camera =
        preset->target == TARGET_C64 ? "" : arena_printf(preset->arena, " of camera \"%s\"", now->string);
    if (!cJSON_IsArray(before))
        return differs(preset, diag, "the baseline has no frames%s", camera);
    int first = 0, changed = 0, frame = 0;
    for (const cJSON *a = now->child, *b = before->child; a && b; a = a->next, b = b->next, frame++)
        if (!cJSON_Compare(a, b, true) && changed++ == 0)
            first = frame;
    const int count = cJSON_GetArraySize(now), count_before = cJSON_GetArraySize(before);
    if (changed)
        return differs(preset, diag, "frame %d%s is the first that differs from the baseline (%d of %d do)",
                       first, camera, changed, count);
    if (count != count_before)
        return differs(
            preset, diag,
            "frame %d%s is the first that differs from the baseline: there are %d frames, and there were %d",
            frame, camera, count, count_before);
    return STATUS_OK;
}

// Version 0.1 wrote a hash of 0 for a preset that had no code.
static bool is_no_code(const cJSON *code) {
    return cJSON_IsNull(code) || (cJSON_IsString(code) && strcmp(code->valuestring, "00000000") == 0);
}

static status_t compare_code(const preset_t *preset, const cJSON *now, const cJSON *before, diag_t *diag) {
    if (cJSON_Compare(now, before, true) || (cJSON_IsNull(now) && is_no_code(before)))
        return STATUS_OK;
    return differs(preset, diag, "the generated code differs from the baseline%s",
                   cJSON_IsNull(now)    ? ": the preset no longer exports"
                   : is_no_code(before) ? ", in which the preset did not export"
                                        : "");
}

// Of a preset that had a camera named "all", version 0.1 recorded no other.
static bool may_lack_cameras(const cJSON *cameras) {
    return cJSON_IsObject(cameras) && cJSON_GetArraySize(cameras) == 1 &&
           text_same_name(cameras->child->string, "all");
}

status_t baseline_compare(const baseline_t *baseline, const baseline_entry_t *entry, diag_t *diag) {
    const preset_t *preset = entry->preset;
    const cJSON *now = entry->hashes,
                *before = member(member(baseline->root, "presets"), key_of(baseline, preset));
    if (!before)
        return differs(preset, diag, "the baseline %s does not have this preset; add it with --update",
                       baseline->path);
    status_t status = STATUS_OK;
    const cJSON *camera, *cameras = member(now, "frames"), *cameras_before = member(before, "frames");
    cJSON_ArrayForEach (camera, cameras) {
        const cJSON *frames_before = member(cameras_before, camera->string);
        if (!frames_before && may_lack_cameras(cameras_before))
            diag_warn(diag, (place_t){.file = preset->name},
                      "the baseline has no frames of camera \"%s\"; add them with --update", camera->string);
        else
            status = status_first(status, compare_frames(preset, camera, frames_before, diag));
    }
    cJSON_ArrayForEach (camera, cameras_before)
        if (camera->string && !member(cameras, camera->string))
            status = differs(preset, diag, "the baseline has a camera \"%s\", and the preset no longer does",
                             camera->string);
    return status_first(status, compare_code(preset, member(now, "code"), member(before, "code"), diag));
}

static void put_entry(baseline_t *baseline, const char *key, const cJSON *hashes) {
    cJSON *presets = member(baseline->root, "presets"), *copy = cJSON_Duplicate(hashes, true);
    if (member(presets, key))
        cJSON_ReplaceItemInObjectCaseSensitive(presets, key, copy);
    else
        cJSON_AddItemToObject(presets, key, copy);
}

void baseline_update(baseline_t *baseline, const baseline_entry_t *entry) {
    put_entry(baseline, key_of(baseline, entry->preset), entry->hashes);
}

void baseline_merge(baseline_t *baseline, const baseline_t *changes) {
    const cJSON *hashes, *presets = member(changes->root, "presets");
    cJSON_ArrayForEach (hashes, presets)
        put_entry(baseline, hashes->string, hashes);
}
