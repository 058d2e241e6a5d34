#include "c64/asm/split.h"

static uint32_t address_after(const asm_list_t *list, size_t item, uint32_t address) {
    const asm_list_t one = {.items = {.items = list->items.items + item, .count = 1}};
    return asm_end(&one, address);
}

// Whether the first item from there on that takes room is padding up to a page.
static bool starts_with_align(const asm_list_t *list, size_t item) {
    while (item < list->items.count && list->items.items[item].kind != ITEM_ALIGN &&
           address_after(list, item, 0) == 0)
        item++;
    return item < list->items.count && list->items.items[item].kind == ITEM_ALIGN;
}

asm_cuts_t asm_find_cuts(const asm_list_t *list, uint32_t address) {
    size_t last_align = 0;
    for (size_t i = 0; i < list->items.count; i++)
        if (list->items.items[i].kind == ITEM_ALIGN)
            last_align = i;

    asm_cuts_t cuts = {0};
    ARRAY_PUSH(list->arena, &cuts, (asm_cut_t){address, address, 0, false});
    bool runs_on = false;
    for (size_t i = 0; i < list->items.count; i++) {
        const asm_item_t *item = &list->items.items[i];
        if (item->kind == ITEM_SPLIT) {
            const uint32_t start =
                starts_with_align(list, i) ? DIVIDE_UP(address, ASM_PAGE) * ASM_PAGE : address;
            // ca65 aligns from the start of a segment, so one that holds an alignment must start a page.
            if (address > cuts.items[cuts.count - 1].start && (start % ASM_PAGE == 0 || i > last_align))
                ARRAY_PUSH(list->arena, &cuts,
                           (asm_cut_t){address + (runs_on ? asm_size(MODE_ABS) : 0), start, i, runs_on});
        }
        const uint32_t next = address_after(list, i, address);
        if (next > address)
            runs_on = item->kind == ITEM_INSTRUCTION && item->mnemonic != RTS && item->mnemonic != JMP;
        address = next;
    }
    cuts.count -= cuts.count > 1 && cuts.items[cuts.count - 1].start >= address;
    ARRAY_PUSH(list->arena, &cuts, (asm_cut_t){address, address, list->items.count, false});
    return cuts;
}

void asm_append_block(asm_list_t *list, const asm_list_t *whole, const asm_cut_t *from, const asm_cut_t *to) {
    asm_append(list, &(asm_list_t){.items = {.items = whole->items.items + from->item,
                                             .count = to->item - from->item}});
    if (!to->falls_through)
        return;
    const asm_item_t *next = whole->items.items + to->item;
    while (next->kind != ITEM_LABEL)
        next++;
    asm_instruction(list, JMP, MODE_ABS, asm_at(next->symbol, 0));
}
