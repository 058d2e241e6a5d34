#include "c64/link/layout.h"

#include "c64/asm/list.h"

#include <stdlib.h>

enum {
    SCREEN_ALIGNMENT = 0x400,
    CHARSET_ALIGNMENT = 0x800,
    BANKS = 4,
    LOWEST_REGION = 0x0900, // leaves room for a BASIC line and a main loop
    ABOVE_HOST = 0x2000,    // leaves room for a host program, or a tune at $1000
    MAX_ALLOCATIONS = REGION_COUNT + RESERVE_MAX_RANGES + 8,
};

const char *const region_names[REGION_COUNT] = {"screen", "charset", "tables", "code", "work", "main loop"};

// Which regions may not overlap an allocation: all, the screen and charset, or those loaded from the file.
typedef enum { EXCLUDES_ALL, EXCLUDES_VIC, EXCLUDES_LOADED } exclusion_t;

// Memory that is taken, by the machine, a reserved range or a region already placed.
typedef struct {
    region_t region;
    const char *name;
    exclusion_t excludes;
    bool for_host; // a reserved range; if it covers $0801, a PRG's main loop may lie in it
} map_entry_t;

typedef struct {
    layout_t *layout;
    bool placed[REGION_COUNT];
    map_entry_t allocations[MAX_ALLOCATIONS];
    size_t count;
} memory_map_t;

static bool is_program(const layout_t *layout) {
    return layout->regions[REGION_MAIN].size > 0;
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

static memory_map_t empty_map(arena_t *arena, layout_t *layout) {
    static const map_entry_t machine[] = {
        {{0x0000, 0x0400}, "the system area", EXCLUDES_ALL, false},
        {{0x1000, 0x1000}, "the VIC's view of the character ROM", EXCLUDES_VIC, false},
        {{0x9000, 0x1000}, "the VIC's view of the character ROM", EXCLUDES_VIC, false},
        {{IO_START, 0x1000}, "the I/O area", EXCLUDES_ALL, false},
        {{0xFFFA, 6}, "the interrupt vectors", EXCLUDES_ALL, false},
    };
    memory_map_t map = {.layout = layout};
    for (size_t i = 0; i < COUNT_OF(machine); i++)
        map.allocations[map.count++] = machine[i];
    if (is_program(layout)) {
        map.allocations[map.count++] = (map_entry_t){
            {0, BASIC_START + BASIC_LINE_BYTES}, "the BASIC line and all below it", EXCLUDES_LOADED, false};
        map.allocations[map.count++] = (map_entry_t){
            {IO_START, ASM_MEMORY - IO_START}, "what a PRG cannot load", EXCLUDES_LOADED, false};
    }
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        map.allocations[map.count++] =
            (map_entry_t){region_of(layout->memory->reserve.items[i]), arena_printf(arena, "reserve[%zu]", i),
                          EXCLUDES_ALL, true};
    return map;
}

// The lowest allocation that is in the way of the region, or NULL.
static const map_entry_t *obstacle(const memory_map_t *map, region_id_t id, region_t region) {
    const map_entry_t *lowest = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const map_entry_t *taken = &map->allocations[i];
        const bool applies = taken->excludes == EXCLUDES_ALL ||
                             (taken->excludes == EXCLUDES_VIC ? id <= REGION_CHARSET : is_loaded(id));
        const bool hosts =
            taken->for_host && id == REGION_MAIN && overlap(taken->region, (region_t){BASIC_START, 1});
        if (applies && !hosts && overlap(taken->region, region) &&
            (!lowest || taken->region.first < lowest->region.first))
            lowest = taken;
    }
    return lowest;
}

static void allocate(memory_map_t *map, region_id_t id, uint32_t first) {
    map->layout->regions[id].first = first;
    map->placed[id] = true;
    map->allocations[map->count++] =
        (map_entry_t){map->layout->regions[id], region_names[id], EXCLUDES_ALL, false};
}

static int by_address(const void *a, const void *b) {
    const region_t left = ((const map_entry_t *)a)->region, right = ((const map_entry_t *)b)->region;
    return left.first != right.first ? (int)left.first - (int)right.first : (int)left.size - (int)right.size;
}

static void print_map(const layout_t *layout, const bool *placed, const char *indent, buffer_t *out) {
    map_entry_t lines[MAX_ALLOCATIONS];
    size_t count = 0;
    lines[count++] = (map_entry_t){.region = layout->zero_page, .name = "zero page"};
    for (region_id_t id = 0; id < REGION_COUNT; id++)
        if (!placed || placed[id])
            lines[count++] = (map_entry_t){.region = layout->regions[id], .name = region_names[id]};
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        lines[count++] =
            (map_entry_t){.region = region_of(layout->memory->reserve.items[i]), .name = "reserved"};
    qsort(lines, count, sizeof *lines, by_address);
    for (size_t i = 0; i < count; i++)
        if (lines[i].region.size > 0)
            buffer_printf(out, "%s$%04X-$%04X %6u  %s\n", indent, lines[i].region.first,
                          region_end(lines[i].region) - 1, lines[i].region.size, lines[i].name);
    for (region_id_t id = 0; placed && id < REGION_COUNT; id++)
        if (!placed[id] && layout->regions[id].size > 0)
            buffer_printf(out, "%s%-11s %6u  %s\n", indent, "not placed", layout->regions[id].size,
                          region_names[id]);
}

void layout_print(const layout_t *layout, const char *indent, buffer_t *out) {
    print_map(layout, NULL, indent, out);
}

static status_t layout_error(const memory_map_t *map, const char *key, const char *why, diag_t *diag) {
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

// What is wrong with a region that the preset places, or NULL. `bank` is BANKS if nothing has set it yet.
static const char *placement_error(arena_t *arena, const memory_map_t *map, region_id_t id, region_t region,
                                   uint32_t bank) {
    const uint32_t excess = id == REGION_CODE ? 0 : region.first % alignment_of(id);
    if (excess > 0)
        return arena_printf(arena, "$%04X must be a multiple of $%X, and is %u bytes past one", region.first,
                            alignment_of(id), excess);
    if (id <= REGION_CHARSET && bank < BANKS && region.first / VIC_BANK_BYTES != bank)
        return arena_printf(arena,
                            "$%04X is outside VIC bank %u, $%04X-$%04X, which holds both screen and charset",
                            region.first, bank, bank * VIC_BANK_BYTES, (bank + 1) * VIC_BANK_BYTES - 1);
    const map_entry_t *other = obstacle(map, id, region);
    if (!other)
        return NULL;
    const bool runs_into = region.first < other->region.first;
    return arena_printf(arena, "$%04X-$%04X %s %s at $%04X-$%04X by %u bytes", region.first,
                        region_end(region) - 1, runs_into ? "runs into" : "overlaps", other->name,
                        other->region.first, region_end(other->region) - 1,
                        runs_into ? region_end(region) - other->region.first
                                  : MIN(region_end(region), region_end(other->region)) - region.first);
}

static status_t place_given(memory_map_t *map, uint32_t *bank, diag_t *diag) {
    const memory_settings_t *memory = map->layout->memory;
    const bool given[] = {memory->has_screen, memory->has_charset, memory->has_tables, memory->has_code,
                          memory->has_work};
    const uint32_t firsts[] = {memory->screen, memory->charset, memory->tables, memory->code, memory->work};
    const char *errors[COUNT_OF(given)] = {0};
    *bank = memory->has_bank ? memory->bank : BANKS;
    for (region_id_t id = 0; id < COUNT_OF(given); id++) {
        if (!given[id])
            continue;
        errors[id] = placement_error(diag->arena, map, id,
                                     (region_t){firsts[id], map->layout->regions[id].size}, *bank);
        allocate(map, id, firsts[id]);
        if (id <= REGION_CHARSET && *bank == BANKS)
            *bank = firsts[id] / VIC_BANK_BYTES;
    }
    status_t status = STATUS_OK;
    for (region_id_t id = 0; id < COUNT_OF(given); id++)
        if (errors[id])
            status = layout_error(map, region_names[id], errors[id], diag);
    return status;
}

// Places a region at the lowest free address from `floor` up, and returns 0. If there is none, returns the
// bytes by which the longest gap is too short.
static uint32_t place_lowest(memory_map_t *map, region_id_t id, uint32_t floor) {
    const uint32_t size = map->layout->regions[id].size, alignment = alignment_of(id);
    const uint32_t offset = id == REGION_CODE ? map->layout->code_offset : 0;
    uint32_t longest = 0;
    for (uint32_t first = floor - -offset % alignment; !map->placed[id] && first < IO_START;) {
        const map_entry_t *other = obstacle(map, id, (region_t){first, size});
        if (!other) {
            allocate(map, id, first);
        } else {
            longest = MAX(longest, MAX(other->region.first, first) - first);
            first = region_end(other->region) + (offset - region_end(other->region)) % alignment;
        }
    }
    return map->placed[id] ? 0 : size - longest;
}

// Whether the 6502 reads the region, so that no ROM may lie over it.
static bool is_read(const layout_t *layout, region_id_t id) {
    return id > REGION_CHARSET || (id == REGION_SCREEN && layout->reads_screen);
}

// One way to place what the preset leaves open.
typedef struct {
    uint32_t floor; // the lowest address for tables, code and work area
    uint32_t bank;
    bool high;                // screen and charset go to the top of the bank
    bool under_kernal;        // they go under the KERNAL ROM, where the VIC sees RAM and writes reach it
    const region_id_t *order; // in which the other regions are placed
} layout_attempt_t;

// Places the screen or the charset at one end of the bank, which leaves the longest stretch for the code.
static bool place_for_vic(memory_map_t *map, region_id_t id, layout_attempt_t attempt) {
    const bool under_kernal = attempt.under_kernal && !is_read(map->layout, id);
    const uint32_t step = alignment_of(id), places = VIC_BANK_BYTES / step;
    for (uint32_t i = 0; i < places && !map->placed[id]; i++) {
        const uint32_t first = attempt.bank * VIC_BANK_BYTES + (attempt.high ? places - 1 - i : i) * step;
        // The last byte of a charset at $3800 is the one that the VIC shows while it is idle.
        const bool awkward = first / CHARSET_ALIGNMENT == BASIC_START / CHARSET_ALIGNMENT ||
                             (first >= IO_START) != under_kernal ||
                             (id == REGION_CHARSET && first % VIC_BANK_BYTES == 0x3800);
        if (!awkward && !obstacle(map, id, (region_t){first, map->layout->regions[id].size}))
            allocate(map, id, first);
    }
    return map->placed[id];
}

typedef struct {
    region_id_t id;   // the region that is furthest from fitting
    uint32_t lacking; // the bytes that it lacks
    uint32_t total;   // the bytes that all regions lack; 0 if they fit
} layout_failure_t;

static layout_failure_t try_attempt(memory_map_t *map, layout_attempt_t attempt) {
    for (region_id_t id = REGION_CHARSET + 1; id-- > REGION_SCREEN;)
        if (!place_for_vic(map, id, attempt))
            return (layout_failure_t){.id = id, .total = UINT32_MAX - 1};
    layout_failure_t failure = {0};
    for (size_t i = 0; i < REGION_COUNT - REGION_TABLES; i++) {
        const region_id_t id = attempt.order[i];
        // Where the preset places the code, the work area follows it if it can.
        if (id == REGION_WORK && map->layout->memory->has_code)
            place_lowest(map, id,
                         DIVIDE_UP(region_end(map->layout->regions[REGION_CODE]), ASM_PAGE) * ASM_PAGE);
        const uint32_t lacking = place_lowest(map, id, id == REGION_MAIN ? BASIC_START : attempt.floor);
        failure.total += lacking;
        if (lacking > failure.lacking)
            failure = (layout_failure_t){id, lacking, failure.total};
    }
    return failure;
}

// The best attempt so far: the first that fits, or else the one that lacks the fewest bytes.
typedef struct {
    layout_attempt_t attempt;
    uint32_t lacking;
} best_attempt_t;

static void try_each_order(const memory_map_t *given, layout_attempt_t attempt, best_attempt_t *best) {
    static const region_id_t orders[][REGION_COUNT - REGION_TABLES] = {
        {REGION_TABLES, REGION_CODE, REGION_WORK, REGION_MAIN},
        {REGION_CODE, REGION_TABLES, REGION_WORK, REGION_MAIN},
        {REGION_WORK, REGION_CODE, REGION_TABLES, REGION_MAIN},
    };
    // A PRG starts with the code, which can then follow the main loop with no gap in the file.
    const size_t first = is_program(given->layout) ? 1 : 0;
    for (size_t i = 0; i < COUNT_OF(orders) && best->lacking > 0; i++) {
        attempt.order = orders[(first + i) % COUNT_OF(orders)];
        memory_map_t map = *given;
        const uint32_t lacking = try_attempt(&map, attempt).total;
        if (lacking < best->lacking)
            *best = (best_attempt_t){attempt, lacking};
    }
}

// Tries both ends of `bank`, or of every bank if that is BANKS. `attempt.high` says which end comes first.
static void try_each_bank(const memory_map_t *given, uint32_t bank, layout_attempt_t attempt,
                          best_attempt_t *best) {
    // Bank 3 comes first, as its 4 KB below the I/O area are of least use to anything else.
    static const uint32_t banks[BANKS] = {3, 0, 1, 2};
    for (size_t i = 0; i < BANKS; i++) {
        if (bank < BANKS && bank != banks[i])
            continue;
        attempt.bank = banks[i];
        layout_attempt_t other_end = attempt;
        other_end.high = !attempt.high;
        try_each_order(given, attempt, best);
        try_each_order(given, other_end, best);
    }
}

static layout_attempt_t find_best_attempt(const memory_map_t *given, uint32_t bank) {
    best_attempt_t best = {.lacking = UINT32_MAX};
    if (!is_program(given->layout))
        try_each_bank(given, bank, (layout_attempt_t){.floor = ABOVE_HOST, .high = true}, &best);
    try_each_bank(given, bank, (layout_attempt_t){.floor = LOWEST_REGION, .high = true}, &best);
    try_each_bank(given, bank, (layout_attempt_t){.floor = LOWEST_REGION, .under_kernal = true}, &best);
    return best.attempt;
}

static status_t place_rest(const memory_map_t *given, uint32_t bank, diag_t *diag) {
    const layout_attempt_t best = find_best_attempt(given, bank);
    memory_map_t map = *given;
    const layout_failure_t failure = try_attempt(&map, best);
    if (failure.total == 0)
        return STATUS_OK;
    const char *name = region_names[failure.id];
    return layout_error(
        &map, NULL,
        failure.id <= REGION_CHARSET
            ? arena_printf(diag->arena, "there is no free place for the %s in VIC bank %u", name, best.bank)
            : arena_printf(diag->arena,
                           "there is no room for the %s: the longest gap below $D000 is %u bytes too short; "
                           "reserve less, or burn a smaller area",
                           failure.id == REGION_WORK ? "work area" : name, failure.lacking),
        diag);
}

status_t layout_place(layout_t *layout, diag_t *diag) {
    memory_map_t map = empty_map(diag->arena, layout);
    map.placed[REGION_MAIN] = !is_program(layout);
    uint32_t bank;
    TRY(place_given(&map, &bank, diag));
    return place_rest(&map, bank, diag);
}

bool layout_reads(const layout_t *layout, uint32_t first, uint32_t last) {
    for (region_id_t id = 0; id < REGION_COUNT; id++)
        if (is_read(layout, id) && overlap(layout->regions[id], region_of((address_range_t){first, last})))
            return true;
    return false;
}
