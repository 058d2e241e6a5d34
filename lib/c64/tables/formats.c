#include "c64/tables/formats.h"

#include "preset/json.h"

void tables_write_assembler(const table_list_t *tables, table_style_t style, asm_dialect_t dialect,
                            buffer_t *out) {
    asm_list_t list = {.arena = out->arena, .prefix = style.prefix};
    asm_comment(&list, "%s", style.heading);
    for (size_t i = 0; i < tables->count; i++) {
        const table_t *table = &tables->items[i];
        asm_symbol_t *label = asm_symbol(&list, "%s", table->name);
        label->exported = true;
        asm_blank(&list);
        asm_comment(&list, "%s", table->purpose);
        if (table->starts_page)
            asm_align(&list);
        asm_label(&list, label);
        asm_bytes(&list, table->bytes, table->size, table->per_line);
    }
    asm_print(&list, dialect, style.literals, out);
}

static void write_c_literal(uint8_t value, asm_literals_t literals, buffer_t *out) {
    if (literals != LITERALS_BINARY) {
        buffer_printf(out, literals == LITERALS_HEX ? "0x%02X" : "%u", value);
        return;
    }
    buffer_puts(out, "0b");
    for (uint32_t bit = 0x80; bit; bit /= 2)
        buffer_byte(out, value & bit ? '1' : '0');
}

void tables_write_c(const table_list_t *tables, table_style_t style, buffer_t *out) {
    buffer_printf(out, "/* %s */\n", style.heading);
    for (size_t i = 0; i < tables->count; i++) {
        const table_t *table = &tables->items[i];
        buffer_printf(out, "\n/* %s */\nconst unsigned char %s%s[%u] = {", table->purpose, style.prefix,
                      table->name, table->size);
        for (uint32_t at = 0; at < table->size; at++) {
            buffer_puts(out, at % table->per_line == 0 ? "\n    " : " ");
            write_c_literal(table->bytes[at], style.literals, out);
            buffer_byte(out, ',');
        }
        buffer_puts(out, "\n};\n");
    }
}

void tables_write_json(const table_list_t *tables, buffer_t *out) {
    cJSON *object = json_own(out->arena, cJSON_CreateObject());
    for (size_t i = 0; i < tables->count; i++) {
        const table_t *table = &tables->items[i];
        cJSON *array = cJSON_AddArrayToObject(object, table->name);
        for (uint32_t at = 0; at < table->size; at++)
            cJSON_AddItemToArray(array, cJSON_CreateNumber(table->bytes[at]));
    }
    json_print(object, out);
}

void tables_write_binary(const table_list_t *tables, buffer_t *out) {
    for (size_t i = 0; i < tables->count; i++)
        buffer_append(out, tables->items[i].bytes, tables->items[i].size);
}
