#include "c64/bound/path.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const asm_list_t *list;
    const char *const *apart;
    const char *mark;
    uint32_t before_mark;
} path_walker_t;

static bool is_instruction_at(const asm_item_t *item, uint32_t address) {
    return item->kind == ITEM_INSTRUCTION && item->address == address;
}

static const asm_item_t *entry_of(const asm_list_t *list, const asm_symbol_t *routine) {
    const asm_item_t *item = list->items.items;
    while (!is_instruction_at(item, (uint32_t)routine->value))
        item++;
    return item;
}

// Branches and jumps stay within their routine, whose items are in order of address.
static const asm_item_t *target_of(const asm_item_t *jump) {
    const uint32_t address =
        (jump->operand.from_here ? jump->address : 0) + (uint32_t)asm_evaluate(jump->operand);
    const asm_item_t *item = jump;
    while (!is_instruction_at(item, address))
        item += address > jump->address ? 1 : -1;
    return item;
}

// Any index may cross a page, unless its table starts one. Writes always take that cycle.
static uint32_t own_cycles(const asm_item_t *item) {
    const uint32_t cycles = asm_cycles(item->mnemonic, item->mode);
    const bool reads_indexed = (item->mode == MODE_ABS_X || item->mode == MODE_ABS_Y) && cycles == 4;
    return cycles +
           (reads_indexed ? asm_evaluate(item->operand) % ASM_PAGE != 0 : item->mode == MODE_INDIRECT_Y);
}

static uint32_t taken_cycles(const asm_item_t *branch, const asm_item_t *target) {
    return 1 + ((branch->address + asm_size(MODE_RELATIVE)) / ASM_PAGE != target->address / ASM_PAGE);
}

// The longest way to an instruction further on that a jump has been seen to reach.
typedef struct {
    const asm_item_t *item;
    uint32_t cycles;
} path_arrival_t;

// From `item` until after the branch `last`, not taken; or without one until the routine returns.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the routines' calls and loops
static uint32_t walk(path_walker_t *walker, const asm_item_t *item, const asm_item_t *last) {
    ARRAY_OF(path_arrival_t) arrivals = {0};
    uint32_t cycles = 0, longest = 0;
    const asm_item_t *furthest = item;
    for (bool falls = true; falls || item <= furthest; item++) {
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        cycles = falls ? cycles : 0;
        for (size_t i = 0; i < arrivals.count; i++)
            cycles = arrivals.items[i].item == item ? MAX(cycles, arrivals.items[i].cycles) : cycles;
        cycles += own_cycles(item);
        if (item == last)
            return cycles;
        falls = item->mnemonic != JMP && item->mnemonic != RTS;
        const asm_symbol_t *callee = item->mnemonic == JSR ? item->operand.symbol : NULL;
        if (callee && walker->mark && strcmp(callee->name, walker->mark) == 0)
            walker->before_mark = cycles;
        if (callee && text_find_exact(walker->apart, callee->name) < 0)
            cycles += walk(walker, entry_of(walker->list, callee), NULL);
        if (item->mnemonic == RTS)
            longest = MAX(longest, cycles);
        if (item->mode != MODE_RELATIVE && item->mnemonic != JMP)
            continue;
        const asm_item_t *target = target_of(item);
        const uint32_t taken = item->mnemonic == JMP ? 0 : taken_cycles(item, target);
        if (target > item) {
            ARRAY_PUSH(walker->arena, &arrivals, (path_arrival_t){target, cycles + taken});
            furthest = MAX(furthest, target);
        } else {
            assert(item->count > 0);
            cycles += (item->count - 1) * (taken + walk(walker, target, item));
        }
    }
    return longest;
}

path_cycles_t path_longest(arena_t *arena, const asm_list_t *list, const char *routine,
                           const char *const *apart, const char *mark) {
    path_walker_t walker = {arena, list, apart, mark, 0};
    const uint32_t total = walk(&walker, entry_of(list, asm_find(list, routine)), NULL);
    return (path_cycles_t){total, walker.before_mark};
}
