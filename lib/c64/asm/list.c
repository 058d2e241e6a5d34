#include "c64/asm/list.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { BUCKETS = 2048, LONGEST_NAME = 63 };

static asm_symbol_t **slot_of(const asm_list_t *list, const char *name) {
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 31 + (uint8_t)*letter;
    asm_symbol_t **slot = &list->buckets[hash % BUCKETS];
    while (*slot && strcmp((*slot)->name, name) != 0)
        slot = &(*slot)->next;
    return slot;
}

static void make_buckets(asm_list_t *list) {
    if (!list->buckets)
        list->buckets = ARENA_NEW(list->arena, asm_symbol_t *, BUCKETS);
}

asm_list_t asm_section(asm_list_t *list) {
    make_buckets(list);
    return (asm_list_t){.arena = list->arena, .prefix = list->prefix, .buckets = list->buckets};
}

void asm_append(asm_list_t *list, const asm_list_t *section) {
    ARRAY_RESERVE(list->arena, &list->items, list->items.count + section->items.count);
    for (size_t i = 0; i < section->items.count; i++)
        list->items.items[list->items.count++] = section->items.items[i];
}

asm_symbol_t *asm_symbol(asm_list_t *list, const char *format, ...) {
    char name[LONGEST_NAME + 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    make_buckets(list);
    asm_symbol_t **slot = slot_of(list, name);
    if (!*slot) {
        *slot = ARENA_NEW(list->arena, asm_symbol_t, 1);
        (*slot)->name = arena_strndup(list->arena, name, strlen(name));
    }
    return *slot;
}

const asm_symbol_t *asm_find(const asm_list_t *list, const char *name) {
    const asm_symbol_t *symbol = list->buckets ? *slot_of(list, name) : NULL;
    return symbol && symbol->defined ? symbol : NULL;
}

static void add(asm_list_t *list, asm_item_t item) {
    if (item.symbol) {
        assert(!item.symbol->defined);
        item.symbol->defined = true;
    }
    ARRAY_PUSH(list->arena, &list->items, item);
}

asm_mode_t asm_narrow(asm_mnemonic_t mnemonic, asm_mode_t mode, asm_operand_t operand) {
    if (mode < MODE_ABS || mode > MODE_ABS_Y || operand.from_here ||
        (operand.symbol && !operand.symbol->constant))
        return mode;
    const asm_mode_t narrow = mode - MODE_ABS + MODE_ZP;
    return asm_evaluate(operand) < ASM_PAGE && asm_has_mode(mnemonic, narrow) ? narrow : mode;
}

void asm_instruction(asm_list_t *list, asm_mnemonic_t mnemonic, asm_mode_t mode, asm_operand_t operand) {
    assert(asm_has_mode(mnemonic, mode));
    add(list, (asm_item_t){.kind = ITEM_INSTRUCTION, .mnemonic = mnemonic, .mode = mode, .operand = operand});
}

void asm_label(asm_list_t *list, asm_symbol_t *symbol) {
    add(list, (asm_item_t){.kind = ITEM_LABEL, .symbol = symbol});
}

void asm_operand_label(asm_list_t *list, asm_symbol_t *symbol) {
    add(list, (asm_item_t){.kind = ITEM_LABEL, .symbol = symbol, .operand.offset = 1});
}

void asm_constant(asm_list_t *list, asm_symbol_t *symbol, asm_operand_t value) {
    symbol->constant = !value.symbol || value.symbol->constant;
    symbol->value = asm_evaluate(value);
    add(list, (asm_item_t){.kind = ITEM_CONSTANT, .symbol = symbol, .operand = value});
}

void asm_bytes(asm_list_t *list, const uint8_t *bytes, size_t count, uint32_t per_line) {
    const uint8_t *copy = memcpy(ARENA_NEW(list->arena, uint8_t, count), bytes, count);
    add(list,
        (asm_item_t){.kind = ITEM_BYTES, .bytes = copy, .count = (uint32_t)count, .per_line = per_line});
}

void asm_values(asm_list_t *list, const asm_operand_t *values, size_t count) {
    const asm_operand_t *copy =
        memcpy(ARENA_NEW(list->arena, asm_operand_t, count), values, count * sizeof *values);
    add(list, (asm_item_t){.kind = ITEM_VALUES, .values = copy, .count = (uint32_t)count, .per_line = 4});
}

void asm_space(asm_list_t *list, uint32_t count) {
    if (count > 0)
        add(list, (asm_item_t){.kind = ITEM_SPACE, .count = count});
}

void asm_align(asm_list_t *list) {
    add(list, (asm_item_t){.kind = ITEM_ALIGN});
}

void asm_segment(asm_list_t *list, const char *name, uint32_t address) {
    add(list, (asm_item_t){.kind = ITEM_SEGMENT, .text = name, .operand.offset = (int32_t)address});
}

void asm_bss(asm_list_t *list, const char *name, uint32_t address) {
    add(list, (asm_item_t){.kind = ITEM_BSS, .text = name, .operand.offset = (int32_t)address});
}

void asm_split(asm_list_t *list) {
    add(list, (asm_item_t){.kind = ITEM_SPLIT});
}

void asm_comment(asm_list_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(list, (asm_item_t){.kind = ITEM_COMMENT, .text = arena_vprintf(list->arena, format, arguments)});
    va_end(arguments);
}

void asm_blank(asm_list_t *list) {
    add(list, (asm_item_t){.kind = ITEM_COMMENT});
}

void asm_remark(asm_list_t *list, const char *text) {
    list->items.items[list->items.count - 1].text = text;
}

static uint32_t item_size(const asm_item_t *item, uint32_t address) {
    switch (item->kind) {
    case ITEM_INSTRUCTION: return asm_size(item->mode);
    case ITEM_ALIGN: return -address % ASM_PAGE;
    default: return item->count;
    }
}

uint32_t asm_end(const asm_list_t *list, uint32_t address) {
    for (size_t i = 0; i < list->items.count; i++)
        address += item_size(&list->items.items[i], address);
    return address;
}

int32_t asm_evaluate(asm_operand_t operand) {
    const int32_t value = (operand.symbol ? operand.symbol->value : 0) + operand.offset;
    if (operand.part == PART_WHOLE)
        return value;
    return (uint8_t)(operand.part == PART_LOW ? (uint32_t)value : (uint32_t)value >> 8);
}

void asm_locate(asm_list_t *list) {
    uint32_t address = 0;
    for (size_t i = 0; i < list->items.count; i++) {
        asm_item_t *item = &list->items.items[i];
        if (item->kind == ITEM_SEGMENT || item->kind == ITEM_BSS)
            address = (uint32_t)item->operand.offset;
        if (item->kind == ITEM_LABEL)
            item->symbol->value = (int32_t)address + item->operand.offset;
        item->address = address;
        address += item_size(item, address);
    }
    for (size_t i = 0; i < list->items.count; i++) {
        const asm_item_t *item = &list->items.items[i];
        if (item->kind == ITEM_CONSTANT)
            item->symbol->value = asm_evaluate(item->operand);
    }
}

static void assemble_instruction(const asm_item_t *item, uint8_t *out) {
    assert(!item->operand.symbol || item->operand.symbol->defined);
    int32_t value = asm_evaluate(item->operand) + (item->operand.from_here ? (int32_t)item->address : 0);
    if (item->mode == MODE_RELATIVE) {
        value -= (int32_t)item->address + 2;
        assert(value >= INT8_MIN && value <= INT8_MAX);
    }
    const uint8_t bytes[] = {asm_opcode(item->mnemonic, item->mode), (uint8_t)value,
                             (uint8_t)((uint32_t)value >> 8)};
    memcpy(out, bytes, asm_size(item->mode));
}

void asm_assemble(const asm_list_t *list, uint8_t *memory) {
    bool loaded = true;
    for (size_t i = 0; i < list->items.count; i++) {
        const asm_item_t *item = &list->items.items[i];
        const uint32_t size = item_size(item, item->address);
        assert(item->address + size <= ASM_MEMORY);
        uint8_t *out = memory + item->address;
        loaded = item->kind == ITEM_SEGMENT || (loaded && item->kind != ITEM_BSS);
        if (item->kind == ITEM_INSTRUCTION)
            assemble_instruction(item, out);
        else if (item->kind == ITEM_BYTES)
            memcpy(out, item->bytes, size);
        else if (item->kind == ITEM_VALUES)
            for (uint32_t j = 0; j < size; j++)
                out[j] = (uint8_t)asm_evaluate(item->values[j]);
        else if (loaded)
            memset(out, 0, size);
    }
}
