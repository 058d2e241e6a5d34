#include "c64/asm/code.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take(const char **text, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static int32_t name_length(const char *text) {
    int32_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static int32_t take_number(const char **text) {
    const int32_t base = take(text, "$") ? 16 : 10;
    char *end;
    const int32_t value = (int32_t)strtol(*text, &end, base);
    assert(end != *text);
    *text = end;
    return value;
}

static asm_operand_t take_operand(asm_list_t *list, const char **text) {
    asm_operand_t operand = {0};
    if (take(text, "<"))
        operand.part = PART_LOW;
    else if (take(text, ">"))
        operand.part = PART_HIGH;

    if (isalpha((unsigned char)**text)) {
        const int32_t length = name_length(*text);
        operand.symbol = asm_symbol(list, "%.*s", length, *text);
        *text += length;
    } else if (take(text, "*")) {
        operand.from_here = true;
    } else {
        operand.offset = take_number(text);
    }
    while (**text == '+' || **text == '-') {
        const int32_t sign = *(*text)++ == '+' ? 1 : -1;
        operand.offset += sign * take_number(text);
    }
    return operand;
}

static asm_mnemonic_t take_mnemonic(const char **text) {
    asm_mnemonic_t mnemonic = 0;
    while (**text != *asm_mnemonic_name(mnemonic) || !take(text, asm_mnemonic_name(mnemonic))) {
        mnemonic++;
        assert(mnemonic < MNEMONIC_COUNT);
    }
    return mnemonic;
}

static asm_mode_t take_address(asm_list_t *list, const char **text, asm_mnemonic_t mnemonic,
                               asm_operand_t *operand) {
    const bool immediate = take(text, "#"), indirect = take(text, "(");
    *operand = take_operand(list, text);
    if (immediate)
        return MODE_IMMEDIATE;
    if (indirect)
        return take(text, "),y") ? MODE_INDIRECT_Y : MODE_COUNT;
    if (asm_has_mode(mnemonic, MODE_RELATIVE))
        return MODE_RELATIVE;
    return asm_narrow(mnemonic,
                      take(text, ",x")   ? MODE_ABS_X
                      : take(text, ",y") ? MODE_ABS_Y
                                         : MODE_ABS,
                      *operand);
}

static void take_statement(asm_list_t *list, const char **text) {
    const int32_t length = name_length(*text);
    const char after = (*text)[length];
    if (after == ':' || after == '=') {
        (after == ':' ? asm_label : asm_operand_label)(list, asm_symbol(list, "%.*s", length, *text));
        *text += length + 1;
        return;
    }
    const asm_mnemonic_t mnemonic = take_mnemonic(text);
    *text += strspn(*text, " ");
    asm_operand_t operand = {0};
    const asm_mode_t mode =
        strchr(":;\n", **text) ? MODE_IMPLIED : take_address(list, text, mnemonic, &operand);
    asm_instruction(list, mnemonic, mode, operand);
}

void asm_code(asm_list_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(list->arena, format, arguments);
    va_end(arguments);

    while (*(text += strspn(text, " :\n"))) {
        if (take(&text, "; ")) {
            const size_t length = strcspn(text, "\n");
            asm_remark(list, arena_strndup(list->arena, text, length));
            text += length;
        } else {
            take_statement(list, &text);
        }
    }
}
