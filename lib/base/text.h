// Names and numbers as people type them. Lists of names end with NULL.
#pragma once

#include "base/diag.h"

#include <stdbool.h>
#include <stdint.h>

// Ignores letter case, spaces, hyphens and underscores, and takes "gray" for "grey".
bool text_same_name(const char *a, const char *b);

// A key for comparing with strcmp: two names have the same key when text_same_name matches them.
const char *text_folded(arena_t *arena, const char *name);

// The index of `name` in `names`, or -1. The second falls back on text_same_name.
int32_t text_find_exact(const char *const *names, const char *name);
int32_t text_find_name(const char *const *names, const char *name);

// The one of `names` that `name` may be a misspelling of, or NULL.
const char *text_nearest(const char *const *names, const char *name);

// "a, b or c"
const char *text_join(arena_t *arena, const char *const *names, const char *conjunction);

// What to say after an unknown name: `did you mean "b"?`, for a misspelling of it, a longer name such as
// "lifetime" for "life", or a shorter one; or else `the choices are a, b and c`.
const char *text_advice(arena_t *arena, const char *const *names, const char *name);

// Reads all of `text` as 32, -32, $20 or 0x20.
bool text_to_integer(const char *text, int64_t *value);

// The length of the longest prefix of `size` bytes that is well-formed UTF-8.
size_t text_valid_utf8(const char *text, size_t size);

// Moves `text`, the `size` bytes of a file, past any byte-order mark. UTF-16 and binary are bad input.
status_t text_open(const char *file, const char **text, size_t size, diag_t *diag);

// Whether a line ends with this byte. Lines end with LF, CRLF or CR.
static inline bool text_ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}
