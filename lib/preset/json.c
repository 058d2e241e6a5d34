#include "preset/json.h"

#include "base/text.h"
#include "preset/json_syntax.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void delete_tree(void *tree) {
    cJSON_Delete(tree);
}

cJSON *json_own(arena_t *arena, cJSON *tree) {
    arena_defer(arena, delete_tree, tree);
    return tree;
}

cJSON *json_rounded(double value, int decimals) {
    const double scale = pow(10, decimals);
    return cJSON_CreateNumber(round(value * scale) / scale + 0.0); // + 0.0 turns -0 into 0
}

const char **json_keys(arena_t *arena, const cJSON *object) {
    const char **keys = ARENA_NEW(arena, const char *, (size_t)cJSON_GetArraySize(object) + 1);
    size_t count = 0;
    const cJSON *member;
    cJSON_ArrayForEach (member, object)
        keys[count++] = member->string;
    return keys;
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Returns the path below `node` of a key that is repeated, or NULL.
static const char *find_repeated_key(arena_t *arena, const cJSON *node, const char **repeated) {
    if (cJSON_IsObject(node)) {
        const size_t count = (size_t)cJSON_GetArraySize(node);
        const char **keys = json_keys(arena, node);
        qsort((void *)keys, count, sizeof *keys, compare_keys);
        for (size_t i = 1; i < count; i++)
            if (strcmp(keys[i - 1], keys[i]) == 0) {
                *repeated = keys[i];
                return arena_printf(arena, ".%s", keys[i]);
            }
    }
    size_t index = 0;
    for (const cJSON *child = node->child; child; child = child->next, index++) {
        const char *below = find_repeated_key(arena, child, repeated);
        if (below)
            return child->string ? arena_printf(arena, ".%s%s", child->string, below)
                                 : arena_printf(arena, "[%zu]%s", index, below);
    }
    return NULL;
}

// cJSON silently cuts a string short at \u0000 and at a \u with no digits, as in "out\users".
static const char *find_lossy_escape(const char *text) {
    for (const char *escape = text; (escape = strchr(escape, '\\')); escape += 2)
        if (escape[1] == 'u' &&
            (strspn(escape + 2, "0123456789abcdefABCDEF") < 4 || strncmp(escape + 2, "0000", 4) == 0))
            return escape;
    return NULL;
}

const char *json_find_loss(arena_t *arena, const char *text, const cJSON *tree) {
    const char *escape = find_lossy_escape(text), *repeated = NULL;
    if (escape)
        return arena_printf(arena, "%.6s is not an escape that JSON text can hold", escape);
    return find_repeated_key(arena, tree, &repeated)
               ? arena_printf(arena, "the key \"%s\" is repeated; keep one", repeated)
               : NULL;
}

status_t json_parse(arena_t *arena, const char *file, const char *text, size_t size, cJSON **tree,
                    diag_t *diag) {
    const char *start = text;
    TRY(text_open(file, &start, size, diag));
    size -= (size_t)(start - text);
    if (start[strspn(start, " \t\r\n")] == 0)
        return diag_error(diag, (place_t){.file = file}, "the file is empty");
    const size_t valid = text_valid_utf8(start, size);
    if (valid < size)
        return json_fail_at(file, start, start + valid, "the file is not UTF-8; save it as UTF-8", diag);

    const char *stop = start;
    *tree = json_own(arena, cJSON_ParseWithLengthOpts(start, size + 1, &stop, true));
    if (!*tree || (stop = find_lossy_escape(start)))
        return json_explain_syntax(file, start, stop, diag);

    const char *repeated = NULL, *path = find_repeated_key(arena, *tree, &repeated);
    if (path)
        return diag_error(diag, (place_t){.file = file, .key = path + (*path == '.')},
                          "the key \"%s\" is repeated; keep one", repeated);
    return STATUS_OK;
}
