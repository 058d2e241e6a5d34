#include "c64/asm/print.h"

#include <string.h>

enum { REMARK_COLUMN = 40 };

#define INDENT "        "

// In the patterns, @ stands for the argument.
typedef struct {
    const char *comment, *bytes, *space, *align, *assert_aligned;
    const char *constant, *operand_label;
    const char *segment;    // NULL where the source sets its own origin
    const char *block_name; // follows an origin
    const char *export, *export_zero_page, *export_wide;
    const char *wide;       // follows a mnemonic, to force absolute addressing of an address below $100
    bool names_accumulator; // writes `lsr a`, not `lsr`
} dialect_syntax_t;

static const dialect_syntax_t dialects[DIALECT_COUNT] = {
    [DIALECT_CA65] = {.comment = ";",
                      .bytes = ".byte ",
                      .space = ".res @, 0",
                      .align = ".align 256",
                      .assert_aligned = ".assert <@ = 0, lderror, \"@ must start a page\"",
                      .constant = "@ = ",
                      .operand_label = "@ := *+1",
                      .segment = ".segment \"@\"",
                      .export = ".export @",
                      .export_zero_page = ".exportzp @",
                      .export_wide = ".export @: absolute",
                      .wide = " a:"},
    [DIALECT_KICKASS] = {.comment = "//",
                         .bytes = ".byte ",
                         .space = ".fill @, 0",
                         .align = ".align $100",
                         .assert_aligned = ".errorif (@ & $FF) != 0, \"@ must start a page\"",
                         .constant = ".label @ = ",
                         .operand_label = ".label @ = *+1",
                         .block_name = " \"@\"",
                         .wide = ".abs "},
    [DIALECT_ACME] = {.comment = ";",
                      .bytes = "!byte ",
                      .space = "!fill @, 0",
                      .align = "!align 255, 0, 0",
                      .assert_aligned = "!if @ & $FF { !error \"@ must start a page\" }",
                      .constant = "@ = ",
                      .operand_label = "@ = *+1",
                      .wide = "+2 "},
    [DIALECT_64TASS] = {.comment = ";",
                        .bytes = ".byte ",
                        .space = ".fill @, 0",
                        .align = ".align 256, 0",
                        .assert_aligned = ".cerror (@ & $FF) != 0, \"@ must start a page\"",
                        .constant = "@ = ",
                        .operand_label = "@ = *+1",
                        .wide = " @w ",
                        .names_accumulator = true},
};

typedef struct {
    const dialect_syntax_t *dialect;
    asm_literals_t literals;
    const char *prefix;
    buffer_t *out;
} asm_printer_t;

// A module has some ten thousand lines, and printf would be slow for their numbers.
static void print_digits(buffer_t *out, uint32_t value, uint32_t base, uint32_t least_digits) {
    char digits[32];
    uint32_t count = 0;
    for (; value > 0 || count < least_digits; value /= base)
        digits[sizeof digits - ++count] = "0123456789ABCDEF"[value % base];
    buffer_append(out, digits + sizeof digits - count, count);
}

static void print_hex(buffer_t *out, uint32_t value, uint32_t least_digits) {
    buffer_byte(out, '$');
    print_digits(out, value, 16, least_digits);
}

static void print_pattern(const asm_printer_t *printer, const char *pattern, const char *prefix,
                          const char *text) {
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            buffer_puts(printer->out, prefix);
            buffer_puts(printer->out, text);
        } else {
            buffer_byte(printer->out, (uint8_t)*pattern);
        }
    }
}

static void print_with_name(const asm_printer_t *printer, const char *pattern, const asm_symbol_t *symbol) {
    print_pattern(printer, pattern, printer->prefix, symbol->name);
}

static void print_offset(buffer_t *out, int32_t offset) {
    buffer_byte(out, offset < 0 ? '-' : '+');
    print_digits(out, (uint32_t)(offset < 0 ? -offset : offset), 10, 1);
}

static void print_operand(const asm_printer_t *printer, asm_operand_t operand) {
    buffer_t *out = printer->out;
    if (!operand.symbol) {
        const uint32_t value = (uint32_t)asm_evaluate(operand);
        print_hex(out, value, value < ASM_PAGE ? 2 : 4);
        return;
    }
    // Assemblers disagree on how tightly < and > bind.
    const bool bracketed = operand.part != PART_WHOLE && operand.offset != 0;
    if (operand.part != PART_WHOLE)
        buffer_byte(out, operand.part == PART_LOW ? '<' : '>');
    print_with_name(printer, bracketed ? "(@" : "@", operand.symbol);
    if (operand.offset != 0)
        print_offset(out, operand.offset);
    if (bracketed)
        buffer_byte(out, ')');
}

static void print_instruction(const asm_printer_t *printer, const asm_item_t *item) {
    static const char *const around[MODE_COUNT][2] = {
        [MODE_IMMEDIATE] = {"#", ""},     [MODE_ZP] = {"", ""},         [MODE_ZP_X] = {"", ",x"},
        [MODE_ZP_Y] = {"", ",y"},         [MODE_ABS] = {"", ""},        [MODE_ABS_X] = {"", ",x"},
        [MODE_ABS_Y] = {"", ",y"},        [MODE_INDIRECT] = {"(", ")"}, [MODE_INDIRECT_X] = {"(", ",x)"},
        [MODE_INDIRECT_Y] = {"(", "),y"}, [MODE_RELATIVE] = {"", ""},
    };
    buffer_t *out = printer->out;
    buffer_puts(out, INDENT);
    buffer_puts(out, asm_mnemonic_name(item->mnemonic));
    if (item->mode == MODE_IMPLIED) {
        if (printer->dialect->names_accumulator && asm_has_mode(item->mnemonic, MODE_ZP))
            buffer_puts(out, " a");
        return;
    }
    const bool would_narrow = asm_narrow(item->mnemonic, item->mode, item->operand) != item->mode;
    buffer_puts(out, would_narrow ? printer->dialect->wide : " ");
    buffer_puts(out, around[item->mode][0]);
    if (item->operand.from_here) {
        buffer_byte(out, '*');
        print_offset(out, item->operand.offset);
    } else if (item->mode == MODE_IMMEDIATE && !item->operand.symbol && item->operand.offset < 64) {
        print_digits(out, (uint32_t)item->operand.offset, 10, 1);
    } else {
        print_operand(printer, item->operand);
    }
    buffer_puts(out, around[item->mode][1]);
}

static void print_byte(const asm_printer_t *printer, uint8_t byte) {
    if (printer->literals == LITERALS_HEX) {
        print_hex(printer->out, byte, 2);
    } else if (printer->literals == LITERALS_BINARY) {
        buffer_byte(printer->out, '%');
        print_digits(printer->out, byte, 2, 8);
    } else {
        buffer_printf(printer->out, "%3u", byte);
    }
}

static void print_data(const asm_printer_t *printer, const asm_item_t *item) {
    for (uint32_t i = 0; i < item->count; i++) {
        if (i % item->per_line == 0) {
            buffer_puts(printer->out, i == 0 ? INDENT : "\n" INDENT);
            buffer_puts(printer->out, printer->dialect->bytes);
        } else {
            buffer_puts(printer->out, item->kind == ITEM_BYTES ? "," : ", ");
        }
        if (item->kind == ITEM_BYTES)
            print_byte(printer, item->bytes[i]);
        else
            print_operand(printer, item->values[i]);
    }
}

static void print_comment(const asm_printer_t *printer, const char *text) {
    for (;;) {
        const size_t length = strcspn(text, "\n");
        buffer_puts(printer->out, printer->dialect->comment);
        if (length > 0)
            buffer_byte(printer->out, ' ');
        buffer_append(printer->out, text, length);
        if (!text[length] || !text[length + 1])
            return;
        buffer_byte(printer->out, '\n');
        text += length + 1;
    }
}

static void print_item(const asm_printer_t *printer, const asm_item_t *item) {
    const dialect_syntax_t *dialect = printer->dialect;
    buffer_t *out = printer->out;
    switch (item->kind) {
    case ITEM_INSTRUCTION: print_instruction(printer, item); break;
    case ITEM_LABEL:
        print_with_name(printer, item->operand.offset ? dialect->operand_label : "@:", item->symbol);
        break;
    case ITEM_CONSTANT:
        print_with_name(printer, dialect->constant, item->symbol);
        print_operand(printer, item->operand);
        break;
    case ITEM_BYTES:
    case ITEM_VALUES: print_data(printer, item); break;
    case ITEM_SPACE:
        buffer_puts(out, INDENT);
        print_pattern(printer, dialect->space, "", arena_printf(out->arena, "%u", item->count));
        break;
    case ITEM_ALIGN: buffer_printf(out, INDENT "%s", dialect->align); break;
    case ITEM_SEGMENT:
    case ITEM_BSS:
        buffer_puts(out, INDENT);
        if (dialect->segment)
            print_pattern(printer, dialect->segment, "", item->text);
        else
            buffer_printf(out, "* = $%04X", (uint32_t)item->operand.offset);
        if (dialect->block_name)
            print_pattern(printer, dialect->block_name, "", item->text);
        break;
    case ITEM_COMMENT:
    case ITEM_SPLIT: break;
    }
}

static void print_line(const asm_printer_t *printer, const asm_item_t *item) {
    buffer_t *out = printer->out;
    const size_t start = out->size;
    print_item(printer, item);
    if (item->text && item->kind != ITEM_SEGMENT && item->kind != ITEM_BSS) {
        while (item->kind != ITEM_COMMENT && out->size - start < REMARK_COLUMN - 1)
            buffer_byte(out, ' ');
        if (item->kind != ITEM_COMMENT)
            buffer_byte(out, ' ');
        print_comment(printer, item->text);
    }
    buffer_byte(out, '\n');
}

static void print_directive(const asm_printer_t *printer, const char *pattern, const asm_symbol_t *symbol) {
    buffer_puts(printer->out, INDENT);
    print_with_name(printer, pattern, symbol);
    buffer_byte(printer->out, '\n');
}

static const char *export_pattern(const dialect_syntax_t *dialect, const asm_symbol_t *symbol) {
    if (symbol->wide)
        return dialect->export_wide;
    return symbol->constant && symbol->value < ASM_PAGE ? dialect->export_zero_page : dialect->export;
}

// An assembler without a linker would write a bss segment into the file, so it gets only the labels' values.
static void print_reserved(const asm_printer_t *printer, const asm_item_t *item) {
    asm_item_t constant = *item;
    constant.kind = ITEM_CONSTANT;
    constant.operand = (asm_operand_t){.offset = (int32_t)item->address};
    if (item->kind == ITEM_LABEL)
        print_line(printer, &constant);
    else if (item->kind == ITEM_COMMENT)
        print_line(printer, item);
}

void asm_print(const asm_list_t *list, asm_dialect_t dialect, asm_literals_t literals, buffer_t *out) {
    const asm_printer_t printer = {&dialects[dialect], literals, list->prefix, out};
    bool aligned = false, loaded = true;
    for (size_t i = 0; i < list->items.count; i++) {
        const asm_item_t *item = &list->items.items[i];
        const asm_symbol_t *symbol = item->symbol;
        if (item->kind == ITEM_SPLIT)
            continue;
        loaded = item->kind == ITEM_SEGMENT || (loaded && item->kind != ITEM_BSS);
        if (!loaded && !printer.dialect->segment) {
            print_reserved(&printer, item);
            continue;
        }
        if (symbol && symbol->exported && printer.dialect->export)
            print_directive(&printer, export_pattern(printer.dialect, symbol), symbol);
        print_line(&printer, item);
        if (aligned && item->kind == ITEM_LABEL)
            print_directive(&printer, printer.dialect->assert_aligned, symbol);
        aligned = item->kind == ITEM_ALIGN || (aligned && item->kind == ITEM_COMMENT);
    }
}
