// The marks in an output's name, such as {camera}, by which one render makes several files.
#pragma once

#include "base/diag.h"

#include <stdbool.h>

typedef enum {
    PLACEHOLDER_CAMERA,
    PLACEHOLDER_SEED,
    PLACEHOLDER_PASS,
    PLACEHOLDER_DIRECTION,
    PLACEHOLDER_COUNT
} placeholder_t;

// Without the braces. The list ends with NULL.
extern const char *const placeholder_names[PLACEHOLDER_COUNT + 1];

// What each placeholder stands for in one view. One that is NULL stays in a name as text.
typedef struct {
    const char *of[PLACEHOLDER_COUNT];
} view_labels_t;

// `path` may be NULL in these three.
bool placeholder_is_in(const char *path, placeholder_t placeholder);
const char *placeholders_fill(arena_t *arena, const char *path, const view_labels_t *labels);

// Points out each word in braces that stays as text. Names may hold braces, so only one that looks like a
// placeholder gets a warning.
void placeholders_check(arena_t *arena, const char *path, const view_labels_t *labels, diag_t *diag);

// The first placeholder for which two views have other labels, or PLACEHOLDER_COUNT.
placeholder_t labels_difference(const view_labels_t *a, const view_labels_t *b);

bool labels_differ_only_in(const view_labels_t *a, const view_labels_t *b, placeholder_t placeholder);
