#include "torque/export/writer.h"

#include "base/escape.h"
#include "base/text.h"
#include "path/listing.h"
#include "torque/engine/engine.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_PREFIX = 32,
    LONGEST_TEXT = 28,
    LONGEST_COMMENT = 400, // well within the lexer's buffer
    // The engine allows 1023 effects in a list, but at two bytes each they must also fit in a network packet.
    MAX_EFFECTS = 256,
};

const char *writer_unique_name(script_writer_t *writer, const char *wanted) {
    uint32_t *uses = name_table_find(&writer->names, wanted);
    if (!uses) {
        uses = ARENA_NEW(writer->arena, uint32_t, 1);
        name_table_set(writer->arena, &writer->names, wanted, uses);
    }
    if (++*uses == 1)
        return wanted;
    const char *gap = isdigit((uint8_t)wanted[strlen(wanted) - 1]) ? "_" : "";
    return writer_unique_name(writer, arena_printf(writer->arena, "%s%s%u", wanted, gap, *uses));
}

script_writer_t writer_create(arena_t *arena, const char *prefix, bool shares) {
    return (script_writer_t){
        .arena = arena,
        .text.arena = arena,
        .prefix = arena_printf(arena, "%.*s", LONGEST_PREFIX, escape_identifier(arena, prefix)),
        .shares = shares};
}

const char *writer_stem(const script_writer_t *writer, const char *text) {
    const char *stem = arena_printf(writer->arena, "%s_%.*s", writer->prefix, LONGEST_TEXT, text);
    return escape_identifier(writer->arena, stem);
}

void writer_comment(script_writer_t *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    writer->comment = escape_comment(writer->arena, arena_vprintf(writer->arena, format, arguments));
    va_end(arguments);
}

block_builder_t writer_begin(const script_writer_t *writer, const char *class_name) {
    return (block_builder_t){.class_name = class_name, .fields.arena = writer->arena};
}

const char *writer_end(script_writer_t *writer, block_builder_t *block, const char *stem,
                       const char *suffix) {
    arena_t *arena = writer->arena;
    if (writer_is_full(writer))
        return stem;
    const char *fields = buffer_text(&block->fields);
    const char *parent = block->parent ? arena_printf(arena, " : %s", block->parent) : "";
    const bool shared = writer->shares && !block->distinct;
    const char *body = shared ? arena_printf(arena, "%s%s%s", block->class_name, parent, fields) : NULL;
    const char *twin = shared ? name_table_find(&writer->bodies, body) : NULL;
    if (twin)
        return twin;

    const char *name = writer_unique_name(writer, arena_printf(arena, "%s_%s", stem, suffix));
    if (shared)
        name_table_set(arena, &writer->bodies, body, (void *)name);
    buffer_byte(&writer->text, '\n');
    if (writer->comment)
        buffer_printf(&writer->text, "// %.*s\n",
                      (int)text_valid_utf8(writer->comment, strnlen(writer->comment, LONGEST_COMMENT)),
                      writer->comment);
    buffer_printf(&writer->text, "datablock %s(%s%s)\n{\n%s};\n", block->class_name, name, parent, fields);
    writer->comment = NULL;
    writer->blocks++;
    return name;
}

const char *writer_name_list(const script_writer_t *writer, block_names_t names, size_t *next) {
    buffer_t list = {.arena = writer->arena};
    buffer_puts(&list, names.items[(*next)++]);
    while (*next < names.count && list.size + strlen(names.items[*next]) < ENGINE_MAX_NAME_LIST)
        buffer_printf(&list, " %s", names.items[(*next)++]);
    return buffer_text(&list);
}

void writer_add_effects(script_writer_t *writer, block_builder_t *block, const char *stem,
                        block_names_t effects) {
    if (effects.count <= MAX_EFFECTS) {
        for (size_t i = 0; i < effects.count; i++)
            block_code(block, "addEffect", effects.items[i]);
        return;
    }
    block_names_t groups = {0};
    for (size_t first = 0; first < effects.count; first += MAX_EFFECTS) {
        block_builder_t group = writer_begin(writer, "afxEffectGroupData");
        writer_add_effects(writer, &group, stem,
                           (block_names_t){.items = effects.items + first,
                                           .count = MIN(MAX_EFFECTS, effects.count - first)});
        ARRAY_PUSH(writer->arena, &groups, writer_end(writer, &group, stem, "Part"));
    }
    writer_add_effects(writer, block, stem, groups);
}

bool writer_is_full(const script_writer_t *writer) {
    return writer->blocks > ENGINE_MAX_DATABLOCKS;
}

status_t writer_check(const script_writer_t *writer, place_t place, diag_t *diag) {
    if (writer_is_full(writer))
        return diag_error(
            diag, place,
            "the script would have more than the %d datablocks that Torque3D holds; lower a count",
            ENGINE_MAX_DATABLOCKS);
    return STATUS_OK;
}

void block_code(block_builder_t *block, const char *field, const char *code) {
    buffer_printf(&block->fields, "   %s = %s;\n", field, code);
}

void block_text(block_builder_t *block, const char *field, const char *text) {
    buffer_printf(&block->fields, "   %s = \"%s\";\n", field, text);
}

static void write_digits(buffer_t *out, double value, int digits) {
    const int whole = value == 0 ? 1 : (int)floor(log10(fabs(value))) + 1;
    buffer_number(out, value, digits - CLAMP(whole, 0, digits));
}

void block_number(block_builder_t *block, const char *field, double value) {
    const char *quote = fabs(value) < 999999 ? "" : "\"";
    buffer_printf(&block->fields, "   %s = %s", field, quote);
    write_digits(&block->fields, value, 6);
    buffer_printf(&block->fields, "%s;\n", quote);
}

void block_optional(block_builder_t *block, const char *field, double value) {
    if (fabs(value) >= 5e-7)
        block_number(block, field, value);
}

void block_exact(block_builder_t *block, const char *field, double value) {
    buffer_printf(&block->fields, "   %s = \"", field);
    write_digits(&block->fields, value, 9);
    buffer_puts(&block->fields, "\";\n");
}

void block_numbers(block_builder_t *block, const char *field, const double *values, size_t count) {
    buffer_printf(&block->fields, "   %s = \"", field);
    for (size_t i = 0; i < count; i++) {
        write_digits(&block->fields, values[i], 6);
        buffer_puts(&block->fields, i + 1 < count ? " " : "\";\n");
    }
}

void block_points(block_builder_t *block, const char *field, const vec3_t *points, size_t count) {
    buffer_printf(&block->fields, "   %s = \"", field);
    for (size_t i = 0; i < count; i++) {
        listing_write_point(&block->fields, points[i], " ");
        // A string cannot cross a line, and a line break would not separate two numbers.
        buffer_puts(&block->fields, i + 1 == count ? "\";\n" : i % 4 == 3 ? "\" SPC\n      \"" : "  ");
    }
}

const char *block_item(const block_builder_t *block, const char *field, size_t index) {
    return arena_printf(block->fields.arena, "%s[%zu]", field, index);
}
