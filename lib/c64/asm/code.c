#include "c64/asm/code.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// The definition of a local label, or a use of it.
typedef struct {
    const char *name;
    size_t item; // the index in the list of the instruction that has the label, or uses it
} local_label_t;

typedef struct {
    ARRAY_OF(local_label_t) definitions, uses;
} local_labels_t;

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

static local_label_t take_local_label(const asm_list_t *list, const char **text) {
    const int32_t length = name_length(*text);
    const local_label_t label = {arena_strndup(list->arena, *text, (size_t)length), list->items.count};
    *text += length;
    return label;
}

static asm_operand_t take_operand(asm_list_t *list, local_labels_t *locals, const char **text) {
    asm_operand_t operand = {0};
    if (take(text, "<"))
        operand.part = PART_LOW;
    else if (take(text, ">"))
        operand.part = PART_HIGH;

    if (isalpha((unsigned char)**text)) {
        const int32_t length = name_length(*text);
        operand.symbol = asm_symbol(list, "%.*s", length, *text);
        *text += length;
    } else if (take(text, "@")) {
        const local_label_t use = take_local_label(list, text);
        ARRAY_PUSH(list->arena, &locals->uses, use);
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

static asm_mode_t take_address(asm_list_t *list, local_labels_t *locals, const char **text,
                               asm_mnemonic_t mnemonic, asm_operand_t *operand) {
    const bool immediate = take(text, "#"), indirect = take(text, "(");
    *operand = take_operand(list, locals, text);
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

static void take_label(asm_list_t *list, local_labels_t *locals, const char **text) {
    const int32_t length = name_length(*text);
    const char after = (*text)[length];
    if (take(text, "@")) {
        const local_label_t definition = take_local_label(list, text);
        ARRAY_PUSH(list->arena, &locals->definitions, definition);
        assert(**text == ':');
        (*text)++;
    } else if (after == ':' || after == '=') {
        (after == ':' ? asm_label : asm_operand_label)(list, asm_symbol(list, "%.*s", length, *text));
        *text += length + 1;
    }
}

// Skips spaces, and says whether the line has any more code.
static bool has_more_code(const char **text) {
    *text += strspn(*text, " ");
    return **text != '\0' && **text != '\n' && **text != ';';
}

static void take_line(asm_list_t *list, local_labels_t *locals, const char **text) {
    take_label(list, locals, text);
    if (has_more_code(text)) {
        const asm_mnemonic_t mnemonic = take_mnemonic(text);
        asm_operand_t operand = {0};
        const asm_mode_t mode =
            has_more_code(text) ? take_address(list, locals, text, mnemonic, &operand) : MODE_IMPLIED;
        asm_instruction(list, mnemonic, mode, operand);
    }
    *text += strspn(*text, " ");
    if (take(text, "; ")) {
        const size_t length = strcspn(*text, "\n");
        asm_remark(list, arena_strndup(list->arena, *text, length));
        *text += length;
    }
    assert(**text == '\0' || **text == '\n');
}

// The bytes from one item to another, negative if `to` comes first.
static int32_t distance(const asm_list_t *list, size_t from, size_t to) {
    int32_t bytes = 0;
    for (size_t i = MIN(from, to); i < MAX(from, to); i++)
        if (list->items.items[i].kind == ITEM_INSTRUCTION)
            bytes += (int32_t)asm_size(list->items.items[i].mode);
    return to < from ? -bytes : bytes;
}

static void resolve_local_labels(asm_list_t *list, const local_labels_t *locals) {
    for (size_t i = 0; i < locals->uses.count; i++) {
        const local_label_t *use = &locals->uses.items[i];
        size_t matches = 0;
        for (size_t j = 0; j < locals->definitions.count; j++) {
            const local_label_t *definition = &locals->definitions.items[j];
            if (strcmp(definition->name, use->name) == 0) {
                list->items.items[use->item].operand.offset += distance(list, use->item, definition->item);
                matches++;
            }
        }
        assert(matches == 1);
    }
}

void asm_code(asm_list_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(list->arena, format, arguments);
    va_end(arguments);

    local_labels_t locals = {0};
    while (*(text += strspn(text, " \n")))
        take_line(list, &locals, &text);
    resolve_local_labels(list, &locals);
}
