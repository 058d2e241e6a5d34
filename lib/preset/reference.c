#include "preset/reference.h"

#include "base/text.h"
#include "preset/catalogue.h"

#include <string.h>

enum { LONGEST_INLINE_DEFAULT = 48 };

static void put_cell(const char *text, buffer_t *out) {
    for (buffer_byte(out, ' '); *text; text++)
        buffer_printf(out, "%s%c", *text == '|' ? "\\" : "", *text);
    buffer_puts(out, " |");
}

static bool has_long_default(const field_t *field) {
    return field->fallback && strlen(field->fallback) > LONGEST_INLINE_DEFAULT;
}

static const char *default_text(arena_t *arena, const field_t *field) {
    if (field->required)
        return "required";
    if (has_long_default(field))
        return "below";
    return field->fallback ? arena_printf(arena, "`%s`", field->fallback) : "";
}

static const char *variant_names(arena_t *arena, const value_type_t *type, const field_t *field) {
    const char *const *all = type->fields[0].type->names;
    ARRAY_OF(const char *) names = {0};
    for (uint32_t tag = 0; all[tag]; tag++)
        if (field_applies(field, tag))
            ARRAY_PUSH(arena, &names, all[tag]);
    ARRAY_PUSH(arena, &names, NULL);
    return field->variants ? text_join(arena, names.items, "and") : "all";
}

static void put_object(const catalogue_entry_t *entry, buffer_t *out) {
    arena_t *arena = out->arena;
    const value_type_t *type = entry->type;
    if (entry->path)
        buffer_printf(out, "\n## `%s` (%s)\n", entry->path, type->name);
    if (entry->in_map)
        buffer_puts(
            out,
            "\n`like` names another of these to start from. A key given here replaces that one's whole.\n");
    buffer_printf(out, "\n| Key |%s Meaning | Default | Value |\n|---|%s---|---|---|\n",
                  type->tagged ? " For |" : "", type->tagged ? "---|" : "");
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        buffer_printf(out, "| `%s` |", field->key);
        if (type->tagged)
            put_cell(variant_names(arena, type, field), out);
        put_cell(field->doc, out);
        put_cell(default_text(arena, field), out);
        put_cell(value_describe(arena, field->type), out);
        buffer_byte(out, '\n');
    }
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++)
        if (has_long_default(field))
            buffer_printf(out, "\nThe default of `%s` is `%s`.\n", field->key, field->fallback);
}

void preset_reference(target_id_t target, const value_type_t *settings, buffer_t *out) {
    const char *name = preset_target_names[target];
    buffer_printf(out,
                  "# Preset reference: `\"target\": \"%s\"`\n\nWritten by `firegen manual -f %s`. A key that "
                  "has several rows "
                  "takes any one of those forms.\n",
                  name, name);
    const catalogue_t catalogue = catalogue_build(out->arena, settings);
    for (size_t i = 0; i < catalogue.count; i++)
        put_object(&catalogue.items[i], out);
}
