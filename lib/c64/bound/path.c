#include "c64/bound/path.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const asm_list_t *list;
    path_measure_t measure;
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
static uint32_t own_cycles(const path_walker_t *walker, const asm_item_t *item) {
    const uint32_t cycles = asm_cycles(item->mnemonic, item->mode);
    const bool reads_indexed = (item->mode == MODE_ABS_X || item->mode == MODE_ABS_Y) && cycles == 4;
    return (walker->measure == PATH_CYCLES ? cycles : 0) +
           (reads_indexed ? asm_evaluate(item->operand) % ASM_PAGE != 0 : item->mode == MODE_INDIRECT_Y);
}

static uint32_t taken_cycles(const path_walker_t *walker, const asm_item_t *branch,
                             const asm_item_t *target) {
    if (branch->mnemonic == JMP)
        return 0;
    return (walker->measure == PATH_CYCLES) +
           ((branch->address + asm_size(MODE_RELATIVE)) / ASM_PAGE != target->address / ASM_PAGE);
}

static uint32_t turns_of(const asm_item_t *loop_end) {
    assert(loop_end->count > 0);
    return loop_end->count;
}

// The longest way to an instruction further on that a jump has been seen to reach.
typedef struct {
    const asm_item_t *item;
    uint32_t cycles;
} path_arrival_t;

typedef ARRAY_OF(path_arrival_t) path_arrivals_t;

static uint32_t longest_arrival(const path_arrivals_t *arrivals, const asm_item_t *item, uint32_t cycles) {
    for (size_t i = 0; i < arrivals->count; i++)
        cycles = arrivals->items[i].item == item ? MAX(cycles, arrivals->items[i].cycles) : cycles;
    return cycles;
}

// The routine that the instruction calls, if that is to be followed. `cycles` are those up to and with it.
static const asm_item_t *note_call(path_walker_t *walker, const asm_item_t *item, uint32_t cycles) {
    const asm_symbol_t *callee = item->mnemonic == JSR ? item->operand.symbol : NULL;
    if (!callee)
        return NULL;
    if (walker->mark && strcmp(callee->name, walker->mark) == 0)
        walker->before_mark = cycles;
    return text_find_exact(walker->apart, callee->name) < 0 ? entry_of(walker->list, callee) : NULL;
}

// From `item` until after the branch `last`, not taken; or without one until the routine returns.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the routines' calls and loops
static uint32_t walk(path_walker_t *walker, const asm_item_t *item, const asm_item_t *last) {
    path_arrivals_t arrivals = {0};
    uint32_t cycles = 0, longest = 0;
    const asm_item_t *furthest = item;
    for (bool falls = true; falls || item <= furthest; item++) {
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        cycles = longest_arrival(&arrivals, item, falls ? cycles : 0) + own_cycles(walker, item);
        if (item == last)
            return cycles;
        falls = item->mnemonic != JMP && item->mnemonic != RTS;
        const asm_item_t *callee = note_call(walker, item, cycles);
        if (callee)
            cycles += walk(walker, callee, NULL);
        if (item->mnemonic == RTS)
            longest = MAX(longest, cycles);
        if (item->mode != MODE_RELATIVE && item->mnemonic != JMP)
            continue;
        const asm_item_t *target = target_of(item);
        if (target > item) {
            ARRAY_PUSH(walker->arena, &arrivals,
                       (path_arrival_t){target, cycles + taken_cycles(walker, item, target)});
            furthest = MAX(furthest, target);
        } else {
            cycles +=
                (turns_of(item) - 1) * (taken_cycles(walker, item, target) + walk(walker, target, item));
        }
    }
    return longest;
}

path_cycles_t path_longest(arena_t *arena, const asm_list_t *list, const char *routine,
                           path_measure_t measure, const char *const *apart, const char *mark) {
    path_walker_t walker = {arena, list, measure, apart, mark, 0};
    const uint32_t total = walk(&walker, entry_of(list, asm_find(list, routine)), NULL);
    return (path_cycles_t){total, walker.before_mark};
}
