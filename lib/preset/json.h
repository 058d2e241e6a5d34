// JSON text to cJSON trees and back.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

#include <cJSON.h>

// Ties a tree's life to the arena, and returns it.
cJSON *json_own(arena_t *arena, cJSON *tree);

// Parses JSON as cJSON does, which also takes a number such as `1.` and a raw tab in a string. Repeated keys
// and text that is not UTF-8 are refused. `text` has a terminator after `size` bytes. The arena owns the
// tree.
status_t json_parse(arena_t *arena, const char *file, const char *text, size_t size, cJSON **tree,
                    diag_t *diag);

// What cJSON took in silence when it parsed `text` to `tree`, and json_parse would refuse; or NULL.
const char *json_find_loss(arena_t *arena, const char *text, const cJSON *tree);

// Prints as a person would lay it out: what fits on a line stays on one. Ends with a newline.
void json_print(const cJSON *tree, buffer_t *out);

// A number rounded to `decimals` places, so that it prints short.
cJSON *json_rounded(double value, int decimals);

// The keys of an object, ending with NULL.
const char **json_keys(arena_t *arena, const cJSON *object);
