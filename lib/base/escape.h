// Users' text, escaped for use in generated files.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// One line that cannot end or extend a `;`, `//` or block comment in any language that firegen writes.
const char *escape_comment(arena_t *arena, const char *text);

// Letters, digits and underscores, not starting with a digit. Different texts may give the same result.
const char *escape_identifier(arena_t *arena, const char *text);

// For element content and quoted attributes.
const char *escape_xml(arena_t *arena, const char *text);

// One field, quoted where needed, that a spreadsheet will not take for a formula.
const char *escape_csv(arena_t *arena, const char *text);

// A file name in a dependency file, as make and ninja read it. NULL when make has no way to spell it.
const char *escape_depfile(arena_t *arena, const char *path, bool is_target);
