#include "target/placeholder.h"

#include "base/buffer.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

const char *const placeholder_names[PLACEHOLDER_COUNT + 1] = {[PLACEHOLDER_CAMERA] = "camera",
                                                              [PLACEHOLDER_SEED] = "seed",
                                                              [PLACEHOLDER_PASS] = "pass",
                                                              [PLACEHOLDER_DIRECTION] = "direction"};

// The placeholder that `text` starts with, or PLACEHOLDER_COUNT.
static placeholder_t placeholder_at(const char *text) {
    for (placeholder_t i = 0; *text == '{' && i < PLACEHOLDER_COUNT; i++) {
        const size_t length = strlen(placeholder_names[i]);
        if (strncmp(text + 1, placeholder_names[i], length) == 0 && text[1 + length] == '}')
            return i;
    }
    return PLACEHOLDER_COUNT;
}

bool placeholder_is_in(const char *path, placeholder_t placeholder) {
    for (; path && *path; path++)
        if (placeholder_at(path) == placeholder)
            return true;
    return false;
}

// A camera's name must not add folders or frame numbers to the path.
static void put_label(buffer_t *path, const char *label) {
    for (const char *letter = *label ? label : "_"; *letter; letter++) {
        const bool unsafe =
            iscntrl((uint8_t)*letter) || strchr("/\\#%", *letter) || (*letter == '.' && letter == label);
        buffer_byte(path, unsafe ? '_' : (uint8_t)*letter);
    }
}

const char *placeholders_fill(arena_t *arena, const char *path, const view_labels_t *labels) {
    if (!path)
        return NULL;
    buffer_t filled = {.arena = arena};
    for (; *path; path++) {
        const placeholder_t found = placeholder_at(path);
        if (found < PLACEHOLDER_COUNT && labels->of[found]) {
            put_label(&filled, labels->of[found]);
            path += strlen(placeholder_names[found]) + 1;
        } else {
            buffer_byte(&filled, (uint8_t)*path);
        }
    }
    return buffer_text(&filled);
}

static void check_word(arena_t *arena, const char *word, const view_labels_t *labels, diag_t *diag) {
    const int32_t known = text_find_exact(placeholder_names, word);
    if (known >= 0 && labels->of[known])
        return;
    const char *stays = arena_printf(arena, "{%s} stays in the name as it is", word),
               *nearest = text_nearest(placeholder_names, word);
    if (known >= 0)
        diag_warn(diag, NOWHERE, "%s, since this render has no %s", stays, word);
    else if (nearest)
        diag_warn(diag, NOWHERE, "%s; did you mean {%s}?", stays, nearest);
    else if (text_same_name(word, "frame"))
        diag_warn(diag, NOWHERE, "%s; #### takes the frame's number", stays);
    else
        diag_note(diag, NOWHERE, "%s; the placeholders are {camera}, {seed}, {pass} and {direction}", stays);
}

void placeholders_check(arena_t *arena, const char *path, const view_labels_t *labels, diag_t *diag) {
    for (; path && (path = strchr(path, '{')); path++) {
        size_t length = 0;
        while (isalpha((uint8_t)path[1 + length]))
            length++;
        if (length > 0 && path[1 + length] == '}')
            check_word(arena, arena_strndup(arena, path + 1, length), labels, diag);
    }
}

placeholder_t labels_difference(const view_labels_t *a, const view_labels_t *b) {
    for (placeholder_t i = 0; i < PLACEHOLDER_COUNT; i++)
        if (a->of[i] && b->of[i] && strcmp(a->of[i], b->of[i]) != 0)
            return i;
    return PLACEHOLDER_COUNT;
}

bool labels_differ_only_in(const view_labels_t *a, const view_labels_t *b, placeholder_t placeholder) {
    view_labels_t others = *a;
    others.of[placeholder] = NULL;
    return labels_difference(&others, b) == PLACEHOLDER_COUNT;
}
