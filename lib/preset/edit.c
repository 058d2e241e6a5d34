#include "preset/edit.h"

#include "base/text.h"
#include "preset/json.h"

#include <string.h>

enum { MAX_STEPS = 64 };

typedef struct {
    const char *key;
    int64_t index; // -1 when the key is not a whole number
} step_t;

typedef struct {
    const char *text;
    step_t steps[MAX_STEPS];
    size_t step_count;
    const char *value;
    bool removes;
} edit_t;

static bool parse_edit(arena_t *arena, edit_t *edit) {
    const char *at = edit->text;
    while (*at != '=' && edit->step_count < MAX_STEPS) {
        const bool quoted = strncmp(at, "[\"", 2) == 0;
        const char *closer = quoted ? "\"]" : *at == '[' ? "]" : "";
        at += *closer ? strlen(closer) : *at == '.' && edit->step_count > 0;
        const char *end = *closer ? strstr(at, closer) : strpbrk(at, ".[=");
        if (!end || end == at)
            return false;
        step_t *step = &edit->steps[edit->step_count++];
        step->key = arena_strndup(arena, at, (size_t)(end - at));
        if (quoted || !text_to_integer(step->key, &step->index))
            step->index = -1;
        at = end + strlen(closer);
    }
    edit->value = at + 1;
    return *at == '=' && edit->step_count > 0;
}

static cJSON *find_child(const cJSON *parent, step_t step) {
    return cJSON_IsArray(parent) ? cJSON_GetArrayItem(parent, (int)step.index)
                                 : cJSON_GetObjectItemCaseSensitive(parent, step.key);
}

// Replaces in place, since the order of named items matters.
static cJSON *put_child(cJSON *parent, step_t step, cJSON *child) {
    const bool exists = find_child(parent, step) != NULL;
    if (cJSON_IsArray(parent) && exists)
        cJSON_ReplaceItemInArray(parent, (int)step.index, child);
    else if (cJSON_IsArray(parent))
        cJSON_AddItemToArray(parent, child);
    else if (exists)
        cJSON_ReplaceItemInObjectCaseSensitive(parent, step.key, child);
    else
        cJSON_AddItemToObject(parent, step.key, child);
    return child;
}

// Catches a misspelt item name, which would otherwise add an item that nothing uses, or remove nothing.
static void match_key(arena_t *arena, edit_t *edit, size_t depth, const cJSON *parent, diag_t *diag) {
    if (!cJSON_IsObject(parent))
        return;
    step_t *step = &edit->steps[depth];
    const char *const *keys = json_keys(arena, parent);
    const int32_t index = text_find_name(keys, step->key);
    if (index >= 0) {
        step->key = keys[index];
        return;
    }
    const bool is_own_name = depth == 1 && cJSON_IsObject(parent->child) && edit->step_count > 2;
    const char *nearest = text_nearest(keys, step->key);
    if (nearest && (is_own_name || edit->removes))
        diag_warn(diag, NOWHERE, "--set %s: the preset has no \"%s\" there; did you mean \"%s\"?", edit->text,
                  step->key, nearest);
}

static status_t check_step(const edit_t *edit, size_t depth, const cJSON *parent, diag_t *diag) {
    const step_t step = edit->steps[depth];
    const int count = cJSON_GetArraySize(parent);
    if (cJSON_IsObject(parent) || (cJSON_IsArray(parent) && step.index >= 0 && step.index <= count))
        return STATUS_OK;
    const char *above = edit->steps[depth - 1].key;
    if (cJSON_IsArray(parent))
        return diag_fail(
            diag, STATUS_BAD_USAGE, NOWHERE,
            "--set %s: \"%s\" is a list of %d in the preset, so the index must be 0 to %d (which appends)",
            edit->text, above, count, count);
    return diag_fail(diag, STATUS_BAD_USAGE, NOWHERE,
                     "--set %s: \"%s\" is a single value in the preset; set it whole", edit->text, above);
}

status_t preset_edit(arena_t *arena, cJSON *root, const char *text, diag_t *diag) {
    edit_t edit = {.text = text};
    if (!parse_edit(arena, &edit) || text_valid_utf8(text, strlen(text)) < strlen(text))
        return diag_fail(diag, STATUS_BAD_USAGE, NOWHERE,
                         "--set %s: write KEY.PATH=VALUE in UTF-8, as in wave.every=3 or effects[0].rate=50",
                         text);
    edit.removes = strcmp(edit.value, "null") == 0;
    const size_t last = edit.step_count - 1;
    cJSON *parent = root;
    for (size_t depth = 0; depth < last; depth++) {
        match_key(arena, &edit, depth, parent, diag);
        cJSON *child = find_child(parent, edit.steps[depth]);
        if (!child && edit.removes)
            return STATUS_OK;
        if (!child)
            child = put_child(parent, edit.steps[depth],
                              edit.steps[depth + 1].index >= 0 ? cJSON_CreateArray() : cJSON_CreateObject());
        parent = child;
        TRY(check_step(&edit, depth + 1, parent, diag));
    }
    match_key(arena, &edit, last, parent, diag);
    if (edit.removes) {
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, find_child(parent, edit.steps[last])));
    } else {
        cJSON *value = cJSON_ParseWithOpts(edit.value, NULL, true);
        put_child(parent, edit.steps[last], value ? value : cJSON_CreateString(edit.value));
        const char *loss = value ? json_find_loss(arena, edit.value, value) : NULL;
        if (loss)
            return diag_fail(diag, STATUS_BAD_USAGE, NOWHERE, "--set %s: %s", text, loss);
    }
    return STATUS_OK;
}
