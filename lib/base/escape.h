// Users' text, escaped for use in generated files.
#pragma once

#include "base/arena.h"

// One line that cannot end or extend a `;`, `//` or block comment in any language that firegen writes.
const char *escape_comment(arena_t *arena, const char *text);

// Letters, digits and underscores, not starting with a digit. Different texts may give the same result.
const char *escape_identifier(arena_t *arena, const char *text);

// For element content and quoted attributes.
const char *escape_xml(arena_t *arena, const char *text);

// One field, quoted where needed, that a spreadsheet will not take for a formula.
const char *escape_csv(arena_t *arena, const char *text);
