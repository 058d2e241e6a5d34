#include "c64/link/layout.h"

#include "c64/asm/list.h"

#include <stdlib.h>

enum {
    SCREEN_ALIGNMENT = 0x400,
    CHARSET_ALIGNMENT = 0x800,
    BANKS = 4,
    LOWEST_BLOCK = 0x0900, // leaves room for a BASIC line and a main loop
    ABOVE_HOST = 0x2000,   // leaves room for a host program, or a tune at $1000
    MAX_CLAIMS = REGION_COUNT + RESERVE_MAX_RANGES + 8,
};

const char *const region_names[REGION_COUNT] = {"screen", "charset", "tables", "code", "work", "main loop"};

typedef enum { BARS_ALL, BARS_VIC, BARS_LOADING } bars_t;

// Memory that is taken.
typedef struct {
    region_t block;
    const char *name;
    bars_t bars;
    bool for_host; // the PRG's main loop may lie in it
} claim_t;

typedef struct {
    layout_t *layout;
    bool placed[REGION_COUNT];
    claim_t claims[MAX_CLAIMS];
    size_t count;
} map_t;

static bool is_program(const layout_t *layout) {
    return layout->blocks[REGION_MAIN].size > 0;
}

static bool is_loaded(region_id_t id) {
    return id == REGION_TABLES || id == REGION_CODE || id == REGION_MAIN;
}

static bool overlap(region_t a, region_t b) {
    return MAX(a.first, b.first) < MIN(region_end(a), region_end(b));
}

region_t layout_zero_page(const memory_settings_t *memory, bool standalone) {
    const address_range_t usual = {0x02, standalone ? 0xFF : KERNAL_ZERO_PAGE - 1};
    const address_range_t allowed = memory->has_zeropage ? memory->zeropage : usual;
    region_t longest = {allowed.first, 0}, run = longest;
    for (uint32_t address = allowed.first; address <= allowed.last; address++) {
        run.size++;
        for (size_t i = 0; i < memory->reserve.count; i++)
            if (overlap(region_of(memory->reserve.items[i]), (region_t){address, 1}))
                run = (region_t){address + 1, 0};
        if (run.size > longest.size)
            longest = run;
    }
    return longest;
}

static map_t empty_map(arena_t *arena, layout_t *layout) {
    static const claim_t machine[] = {
        {{0x0000, 0x0400}, "the system area", BARS_ALL, false},
        {{0x1000, 0x1000}, "the VIC's view of the character ROM", BARS_VIC, false},
        {{0x9000, 0x1000}, "the VIC's view of the character ROM", BARS_VIC, false},
        {{IO_START, 0x1000}, "the I/O area", BARS_ALL, false},
        {{0xFFFA, 6}, "the interrupt vectors", BARS_ALL, false},
    };
    map_t map = {.layout = layout};
    for (size_t i = 0; i < COUNT_OF(machine); i++)
        map.claims[map.count++] = machine[i];
    if (is_program(layout)) {
        map.claims[map.count++] = (claim_t){
            {0, BASIC_START + BASIC_LINE_BYTES}, "the BASIC line and all below it", BARS_LOADING, false};
        map.claims[map.count++] =
            (claim_t){{IO_START, ASM_MEMORY - IO_START}, "what a PRG cannot load", BARS_LOADING, false};
    }
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        map.claims[map.count++] = (claim_t){region_of(layout->memory->reserve.items[i]),
                                            arena_printf(arena, "reserve[%zu]", i), BARS_ALL, true};
    return map;
}

// The lowest claim that is in the way of the block.
static const claim_t *obstacle(const map_t *map, region_id_t id, region_t block) {
    const claim_t *lowest = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const claim_t *claim = &map->claims[i];
        const bool applies =
            claim->bars == BARS_ALL || (claim->bars == BARS_VIC ? id <= REGION_CHARSET : is_loaded(id));
        const bool hosts =
            claim->for_host && id == REGION_MAIN && overlap(claim->block, (region_t){BASIC_START, 1});
        if (applies && !hosts && overlap(claim->block, block) &&
            (!lowest || claim->block.first < lowest->block.first))
            lowest = claim;
    }
    return lowest;
}

static void claim(map_t *map, region_id_t id, uint32_t first) {
    map->layout->blocks[id].first = first;
    map->placed[id] = true;
    map->claims[map->count++] = (claim_t){map->layout->blocks[id], region_names[id], BARS_ALL, false};
}

static int by_address(const void *a, const void *b) {
    const region_t left = ((const claim_t *)a)->block, right = ((const claim_t *)b)->block;
    return left.first != right.first ? (int)left.first - (int)right.first : (int)left.size - (int)right.size;
}

static void print_map(const layout_t *layout, const bool *placed, const char *indent, buffer_t *out) {
    claim_t lines[MAX_CLAIMS];
    size_t count = 0;
    lines[count++] = (claim_t){.block = layout->zero_page, .name = "zero page"};
    for (region_id_t id = 0; id < REGION_COUNT; id++)
        if (!placed || placed[id])
            lines[count++] = (claim_t){.block = layout->blocks[id], .name = region_names[id]};
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        lines[count++] = (claim_t){.block = region_of(layout->memory->reserve.items[i]), .name = "reserved"};
    qsort(lines, count, sizeof *lines, by_address);
    for (size_t i = 0; i < count; i++)
        if (lines[i].block.size > 0)
            buffer_printf(out, "%s$%04X-$%04X %6u  %s\n", indent, lines[i].block.first,
                          region_end(lines[i].block) - 1, lines[i].block.size, lines[i].name);
    for (region_id_t id = 0; placed && id < REGION_COUNT; id++)
        if (!placed[id] && layout->blocks[id].size > 0)
            buffer_printf(out, "%s%-11s %6u  %s\n", indent, "not placed", layout->blocks[id].size,
                          region_names[id]);
}

void layout_print(const layout_t *layout, const char *indent, buffer_t *out) {
    print_map(layout, NULL, indent, out);
}

static status_t refuse(const map_t *map, const char *key, const char *why, diag_t *diag) {
    buffer_t text = {.arena = diag->arena};
    print_map(map->layout, map->placed, "  ", &text);
    text.size -= text.size > 0;
    const place_t memory = map->layout->memory->origin.place;
    return diag_error(diag, key ? place_key(diag->arena, memory, key) : memory, "%s\n%s", why,
                      buffer_text(&text));
}

static uint32_t alignment_of(region_id_t id) {
    return id == REGION_SCREEN    ? SCREEN_ALIGNMENT
           : id == REGION_CHARSET ? CHARSET_ALIGNMENT
           : id == REGION_MAIN    ? 1
                                  : ASM_PAGE;
}

// What is wrong with a block that the preset places, or NULL. `bank` is BANKS if nothing has set it yet.
static const char *fault_of(arena_t *arena, const map_t *map, region_id_t id, region_t block, uint32_t bank) {
    const uint32_t excess = id == REGION_CODE ? 0 : block.first % alignment_of(id);
    if (excess > 0)
        return arena_printf(arena, "$%04X must be a multiple of $%X, and is %u bytes past one", block.first,
                            alignment_of(id), excess);
    if (id <= REGION_CHARSET && bank < BANKS && block.first / VIC_BANK_BYTES != bank)
        return arena_printf(arena,
                            "$%04X is outside VIC bank %u, $%04X-$%04X, which holds both screen and charset",
                            block.first, bank, bank * VIC_BANK_BYTES, (bank + 1) * VIC_BANK_BYTES - 1);
    const claim_t *other = obstacle(map, id, block);
    if (!other)
        return NULL;
    const bool runs_into = block.first < other->block.first;
    return arena_printf(arena, "$%04X-$%04X %s %s at $%04X-$%04X by %u bytes", block.first,
                        region_end(block) - 1, runs_into ? "runs into" : "overlaps", other->name,
                        other->block.first, region_end(other->block) - 1,
                        runs_into ? region_end(block) - other->block.first
                                  : MIN(region_end(block), region_end(other->block)) - block.first);
}

static status_t place_given(map_t *map, uint32_t *bank, diag_t *diag) {
    const memory_settings_t *memory = map->layout->memory;
    const bool given[] = {memory->has_screen, memory->has_charset, memory->has_tables, memory->has_code,
                          memory->has_work};
    const uint32_t firsts[] = {memory->screen, memory->charset, memory->tables, memory->code, memory->work};
    const char *faults[COUNT_OF(given)] = {0};
    *bank = memory->has_bank ? memory->bank : BANKS;
    for (region_id_t id = 0; id < COUNT_OF(given); id++) {
        if (!given[id])
            continue;
        faults[id] =
            fault_of(diag->arena, map, id, (region_t){firsts[id], map->layout->blocks[id].size}, *bank);
        claim(map, id, firsts[id]);
        if (id <= REGION_CHARSET && *bank == BANKS)
            *bank = firsts[id] / VIC_BANK_BYTES;
    }
    status_t status = STATUS_OK;
    for (region_id_t id = 0; id < COUNT_OF(given); id++)
        if (faults[id])
            status = refuse(map, region_names[id], faults[id], diag);
    return status;
}

// Returns the bytes that the block lacks in the longest gap, or 0 once it is placed.
static uint32_t place_lowest(map_t *map, region_id_t id, uint32_t floor) {
    const uint32_t size = map->layout->blocks[id].size, alignment = alignment_of(id);
    const uint32_t offset = id == REGION_CODE ? map->layout->code_offset : 0;
    uint32_t longest = 0;
    for (uint32_t first = floor - -offset % alignment; !map->placed[id] && first < IO_START;) {
        const claim_t *other = obstacle(map, id, (region_t){first, size});
        if (!other) {
            claim(map, id, first);
        } else {
            longest = MAX(longest, MAX(other->block.first, first) - first);
            first = region_end(other->block) + (offset - region_end(other->block)) % alignment;
        }
    }
    return map->placed[id] ? 0 : size - longest;
}

static bool is_read(const layout_t *layout, region_id_t id) {
    return id > REGION_CHARSET || (id == REGION_SCREEN && layout->reads_screen);
}

// One way to place what the preset leaves open.
typedef struct {
    uint32_t floor, bank;
    bool high;         // screen and charset go to the top of the bank
    bool under_kernal; // or there, where the VIC sees the RAM and writes reach it
    const region_id_t *order;
} attempt_t;

// At one end of the bank, which leaves the longest stretch for the code.
static bool place_for_vic(map_t *map, region_id_t id, attempt_t attempt) {
    const bool under_kernal = attempt.under_kernal && !is_read(map->layout, id);
    const uint32_t step = alignment_of(id), places = VIC_BANK_BYTES / step;
    for (uint32_t i = 0; i < places && !map->placed[id]; i++) {
        const uint32_t first = attempt.bank * VIC_BANK_BYTES + (attempt.high ? places - 1 - i : i) * step;
        // The last byte of a charset at $3800 is the one that the VIC shows while it is idle.
        const bool awkward = first / CHARSET_ALIGNMENT == BASIC_START / CHARSET_ALIGNMENT ||
                             (first >= IO_START) != under_kernal ||
                             (id == REGION_CHARSET && first % VIC_BANK_BYTES == 0x3800);
        if (!awkward && !obstacle(map, id, (region_t){first, map->layout->blocks[id].size}))
            claim(map, id, first);
    }
    return map->placed[id];
}

typedef struct {
    region_id_t id;   // the block that lacks the most
    uint32_t lacking; // bytes, of that block
    uint32_t total;   // and of all
} failure_t;

static failure_t try_attempt(map_t *map, attempt_t attempt) {
    for (region_id_t id = REGION_CHARSET + 1; id-- > REGION_SCREEN;)
        if (!place_for_vic(map, id, attempt))
            return (failure_t){.id = id, .total = UINT32_MAX - 1};
    failure_t failure = {0};
    for (size_t i = 0; i < REGION_COUNT - REGION_TABLES; i++) {
        const region_id_t id = attempt.order[i];
        // Where the preset places the code, the work area follows it if it can.
        if (id == REGION_WORK && map->layout->memory->has_code)
            place_lowest(map, id,
                         DIVIDE_UP(region_end(map->layout->blocks[REGION_CODE]), ASM_PAGE) * ASM_PAGE);
        const uint32_t lacking = place_lowest(map, id, id == REGION_MAIN ? BASIC_START : attempt.floor);
        failure.total += lacking;
        if (lacking > failure.lacking)
            failure = (failure_t){id, lacking, failure.total};
    }
    return failure;
}

static status_t place_rest(const map_t *given, uint32_t bank, diag_t *diag) {
    static const region_id_t orders[][REGION_COUNT - REGION_TABLES] = {
        {REGION_TABLES, REGION_CODE, REGION_WORK, REGION_MAIN},
        {REGION_CODE, REGION_TABLES, REGION_WORK, REGION_MAIN},
        {REGION_WORK, REGION_CODE, REGION_TABLES, REGION_MAIN},
    };
    const uint32_t ways = 2 * COUNT_OF(orders), attempts = ways * BANKS;
    attempt_t nearest = {0};
    uint32_t least = UINT32_MAX;
    // A round of attempts above the host, one from the lowest address, and the same under the KERNAL.
    for (uint32_t i = is_program(given->layout) ? attempts : 0; i < 3 * attempts && least > 0; i++) {
        // Bank 3 comes first, as its 4 KB below the I/O area are of least use to anything else.
        const attempt_t attempt = {.floor = i < attempts ? ABOVE_HOST : LOWEST_BLOCK,
                                   .bank = bank < BANKS ? bank : (i / ways + BANKS - 1) % BANKS,
                                   .high = (i % ways < COUNT_OF(orders)) != (i >= 2 * attempts),
                                   .under_kernal = i >= 2 * attempts,
                                   .order = orders[(i + is_program(given->layout)) % COUNT_OF(orders)]};
        map_t map = *given;
        const uint32_t lacking = try_attempt(&map, attempt).total;
        if (lacking < least) {
            least = lacking;
            nearest = attempt;
        }
    }
    map_t map = *given;
    const failure_t failure = try_attempt(&map, nearest);
    if (failure.total == 0)
        return STATUS_OK;
    const char *name = region_names[failure.id];
    return refuse(
        &map, NULL,
        failure.id <= REGION_CHARSET
            ? arena_printf(diag->arena, "there is no free place for the %s in VIC bank %u", name,
                           nearest.bank)
            : arena_printf(diag->arena,
                           "there is no room for the %s: the longest gap below $D000 is %u bytes too short; "
                           "reserve less, or burn a smaller area",
                           failure.id == REGION_WORK ? "work area" : name, failure.lacking),
        diag);
}

status_t layout_place(layout_t *layout, diag_t *diag) {
    map_t map = empty_map(diag->arena, layout);
    map.placed[REGION_MAIN] = !is_program(layout);
    uint32_t bank;
    TRY(place_given(&map, &bank, diag));
    return place_rest(&map, bank, diag);
}

bool layout_reads(const layout_t *layout, uint32_t first, uint32_t last) {
    for (region_id_t id = 0; id < REGION_COUNT; id++)
        if (is_read(layout, id) && overlap(layout->blocks[id], region_of((address_range_t){first, last})))
            return true;
    return false;
}
