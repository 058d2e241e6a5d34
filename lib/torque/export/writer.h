// Datablocks as TorqueScript text, under names that are valid and distinct.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "base/name_table.h"
#include "base/vec3.h"

#include <stdbool.h>

typedef struct {
    arena_t *arena;
    buffer_t text;
    const char *prefix; // an identifier that starts every name
    bool shares;        // a datablock like an earlier one is not written again
    uint32_t blocks;
    const char *comment; // for the next datablock
    name_table_t names, bodies;
} script_writer_t;

// The fields of a datablock that is being written.
typedef struct {
    const char *class_name;
    const char *parent; // NULL for none
    bool distinct;      // written even if an earlier one is the same
    buffer_t fields;
} block_builder_t;

typedef ARRAY_OF(const char *) block_names_t;

script_writer_t writer_create(arena_t *arena, const char *prefix, bool shares);

// The identifier, with a number added if it is taken in any letter case.
const char *writer_unique_name(script_writer_t *writer, const char *wanted);

// A stem is the start of a datablock's name: the prefix and any text, made into an identifier.
const char *writer_stem(const script_writer_t *writer, const char *text);

// Puts a comment above the next datablock. The text may be a user's.
void writer_comment(script_writer_t *writer, const char *format, ...) PRINTF_LIKE(2, 3);

block_builder_t writer_begin(const script_writer_t *writer, const char *class_name);

// Writes the datablock as STEM_SUFFIX, and returns the name to refer to it by.
const char *writer_end(script_writer_t *writer, block_builder_t *block, const char *stem, const char *suffix);

// As many of the names from `*next` on as fit in one list, with spaces between. Advances `*next`.
const char *writer_name_list(const script_writer_t *writer, block_names_t names, size_t *next);

// Adds addEffect fields. A list that would overflow a network packet goes through further groups.
void writer_add_effects(script_writer_t *writer, block_builder_t *block, const char *stem,
                        block_names_t effects);

// Whether there are more datablocks than the engine holds. From then on nothing more is written.
bool writer_is_full(const script_writer_t *writer);
status_t writer_check(const script_writer_t *writer, place_t place, diag_t *diag);

// `code` is written bare and `text` in quotes. Neither is escaped, so neither may come from a user.
void block_code(block_builder_t *block, const char *field, const char *code);
void block_text(block_builder_t *block, const char *field, const char *text);

// Rounded to the six digits that the engine keeps of a bare number.
void block_number(block_builder_t *block, const char *field, double value);

// The same, but leaves the field out when the value is 0, its default.
void block_optional(block_builder_t *block, const char *field, double value);

// Quoted, so that the engine keeps the whole float32.
void block_exact(block_builder_t *block, const char *field, double value);

void block_numbers(block_builder_t *block, const char *field, const double *values, size_t count);
void block_points(block_builder_t *block, const char *field, const vec3_t *points, size_t count);

// "field[index]"
const char *block_item(const block_builder_t *block, const char *field, size_t index);
