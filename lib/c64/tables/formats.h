// Writes tables as assembler or C source, JSON or raw bytes.
#pragma once

#include "c64/asm/print.h"
#include "c64/tables/tables.h"

typedef struct {
    const char *heading; // one line, safe in a comment
    const char *prefix;
    asm_literals_t literals;
} table_style_t;

void tables_write_assembler(const table_list_t *tables, table_style_t style, asm_dialect_t dialect,
                            buffer_t *out);
void tables_write_c(const table_list_t *tables, table_style_t style, buffer_t *out);
void tables_write_json(const table_list_t *tables, buffer_t *out);
void tables_write_binary(const table_list_t *tables, buffer_t *out);
