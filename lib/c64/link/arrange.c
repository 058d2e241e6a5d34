#include "c64/link/arrange.h"

enum {
    LOWEST_REGION = 0x0900, // leaves room for a BASIC line and a main loop
    IDLE_CHARSET = 0x3800,  // within a bank: the last byte of a charset here is what the idle VIC shows
    ORDERED_REGIONS = REGION_COUNT - REGION_TABLES,
    NO_PLACE_FOR_VIC = INT32_MAX,
};

// Where the screen and the charset may go. The VIC sees RAM under both the KERNAL ROM and the I/O area.
typedef enum { VIC_IN_THE_OPEN, VIC_UNDER_KERNAL, CHARSET_UNDER_IO } vic_site_t;

// Which gap gets the next block of a region that no gap holds whole.
typedef enum { SPREAD_NEVER, SPREAD_TO_ROOMIEST, SPREAD_TO_LOWEST } spread_t;

// One way to place what the preset leaves open.
typedef struct {
    uint32_t floor; // the lowest address for tables, code and work area
    vic_site_t site;
    spread_t spread;
    uint32_t bank;
    bool high;                // screen and charset go to the top of the bank
    const region_id_t *order; // in which the other regions are placed
} layout_attempt_t;

static bool suits_vic(const memory_map_t *map, region_id_t id, uint32_t first, vic_site_t site) {
    const bool under_kernal = first >= KERNAL_ROM, under_io = first >= IO_START && !under_kernal;
    if (first / map_alignment(REGION_CHARSET) == BASIC_START / map_alignment(REGION_CHARSET))
        return false;
    if (id == REGION_CHARSET)
        return first % VIC_BANK_BYTES != IDLE_CHARSET && under_io == (site == CHARSET_UNDER_IO) &&
               under_kernal == (site == VIC_UNDER_KERNAL);
    for (size_t i = 0; i < map->block_count; i++)
        if (regions_overlap(map->blocks[i].region, sprite_pointers(first)))
            return false;
    const bool may_hide = site != VIC_IN_THE_OPEN && !layout_is_read(map->layout, id);
    // The sprite pointers of a screen at $FC00 would be the interrupt vectors.
    return !under_io && (under_kernal == may_hide || (site == CHARSET_UNDER_IO && !under_kernal)) &&
           region_end(sprite_pointers(first)) < ASM_MEMORY;
}

// Places the screen or the charset at one end of the bank, which leaves the longest stretch for the code.
static void place_for_vic(memory_map_t *map, region_id_t id, layout_attempt_t attempt) {
    const uint32_t step = map_alignment(id), places = VIC_BANK_BYTES / step;
    for (uint32_t i = 0; i < places && map->unplaced[id]; i++) {
        const uint32_t first = attempt.bank * VIC_BANK_BYTES + (attempt.high ? places - 1 - i : i) * step;
        if (suits_vic(map, id, first, attempt.site) &&
            !map_obstacle(map, id, (region_t){first, map->unplaced[id]}))
            map_place_whole(map, id, first);
    }
}

// The part of a gap from the first address that is at `offset` within the region's alignment.
static region_t usable(region_t gap, region_id_t id, uint32_t offset) {
    const uint32_t skipped = MIN((offset - gap.first) % map_alignment(id), gap.size);
    return (region_t){gap.first + skipped, gap.size - skipped};
}

// Nothing goes under the KERNAL ROM unasked, but for the work area of a PRG, which switches that off.
static region_t next_gap(const memory_map_t *map, region_id_t id, uint32_t floor) {
    const region_t gap = map_gap(map, id, floor);
    return gap.first < IO_START || layout_is_program(map->layout) ? gap : (region_t){0};
}

static void place_lowest(memory_map_t *map, region_id_t id, uint32_t floor) {
    const uint32_t offset = id == REGION_CODE ? map->layout->code_offset : 0;
    floor -= -offset % ASM_PAGE; // so that the code of a PRG can follow its main loop
    for (region_t gap; map->unplaced[id] && (gap = next_gap(map, id, floor)).size; floor = region_end(gap))
        if (usable(gap, id, offset).size >= map->unplaced[id])
            map_place_whole(map, id, usable(gap, id, offset).first);
}

// The host calls fire_init before that has switched the BASIC ROM off.
static bool hides_entry(const memory_map_t *map, region_id_t id, uint32_t first) {
    return id == REGION_CODE && map->next[id].number == 1 && !layout_is_program(map->layout) &&
           regions_overlap((region_t){first, ASM_PAGE},
                           region_of((address_range_t){BASIC_ROM, BASIC_ROM_LAST}));
}

static void spread(memory_map_t *map, region_id_t id, uint32_t floor, spread_t how) {
    const asm_cuts_t *cuts = &map->layout->cuts[id];
    // Each of the other regions needs a block too.
    while (map->unplaced[id] && cuts->count && map->block_count + ORDERED_REGIONS < LAYOUT_MAX_BLOCKS) {
        const size_t from = map->next[id].cut;
        size_t reached = from;
        uint32_t first = 0;
        for (region_t gap = next_gap(map, id, floor); gap.size; gap = next_gap(map, id, region_end(gap))) {
            const region_t room = usable(gap, id, cuts->items[from].start);
            const size_t last = map_last_cut(map, id, room.size);
            if (last > reached && (reached == from || how == SPREAD_TO_ROOMIEST) &&
                !hides_entry(map, id, room.first)) {
                reached = last;
                first = room.first;
            }
        }
        if (reached == from)
            return;
        map_place_part(map, id, first, reached);
    }
}

static void place_region(memory_map_t *map, region_id_t id, layout_attempt_t attempt) {
    const layout_t *layout = map->layout;
    // What spills from the preset's address stays as close behind it as it can.
    if (map->next[id].number > 1) {
        spread(map, id, map_start_of(map, id).first, SPREAD_TO_LOWEST);
        spread(map, id, attempt.floor, SPREAD_TO_LOWEST);
        return;
    }
    // The work area follows code that the preset places, and the tables follow a jump table, if they can.
    if ((id == REGION_WORK && layout->memory->has_code) || (id == REGION_TABLES && layout->code_first))
        place_lowest(
            map, id,
            MAX(region_end(map_start_of(map, REGION_CODE)), layout->memory->has_code ? 0 : attempt.floor));
    place_lowest(map, id, id == REGION_MAIN ? BASIC_START : attempt.floor);
    if (attempt.spread != SPREAD_NEVER)
        spread(map, id, attempt.floor, attempt.spread);
}

static arrangement_t try_attempt(memory_map_t *map, layout_attempt_t attempt) {
    arrangement_t result = {.id = REGION_TABLES, .bank = attempt.bank, .floor = attempt.floor};
    for (region_id_t id = REGION_CHARSET + 1; id-- > REGION_SCREEN;) {
        place_for_vic(map, id, attempt);
        if (map->unplaced[id])
            return (arrangement_t){NO_PLACE_FOR_VIC - id, id, attempt.bank, attempt.floor};
    }
    map_exclude(map,
                (map_entry_t){sprite_pointers(map_start_of(map, REGION_SCREEN).first), NULL, UINT32_MAX});
    for (size_t i = 0; i < ORDERED_REGIONS; i++) {
        const region_id_t id = attempt.order[i];
        place_region(map, id, attempt);
        result.lacking += map->unplaced[id];
        if (i == 0 || map->unplaced[id] > map->unplaced[result.id])
            result.id = id;
    }
    return result;
}

// The best attempt so far: the first that fits, or else the one that lacks the fewest bytes.
typedef struct {
    const memory_map_t *given;
    uint32_t bank;
    layout_attempt_t attempt;
    uint32_t lacking;
} layout_search_t;

static void try_each_order(layout_search_t *search, layout_attempt_t attempt) {
    static const region_id_t orders[][ORDERED_REGIONS] = {
        {REGION_TABLES, REGION_CODE, REGION_WORK, REGION_MAIN},
        {REGION_CODE, REGION_TABLES, REGION_WORK, REGION_MAIN},
        {REGION_WORK, REGION_CODE, REGION_TABLES, REGION_MAIN},
        {REGION_MAIN, REGION_WORK, REGION_TABLES, REGION_CODE},
    };
    // A PRG starts with the code, which can then follow the main loop with no gap in the file.
    const layout_t *layout = search->given->layout;
    const size_t first = layout_is_program(layout) || layout->code_first ? 1 : 0;
    for (size_t i = 0; i < COUNT_OF(orders) && search->lacking > 0; i++) {
        attempt.order = orders[(first + i) % COUNT_OF(orders)];
        memory_map_t map = *search->given;
        const uint32_t lacking = try_attempt(&map, attempt).lacking;
        if (lacking < search->lacking) {
            search->attempt = attempt;
            search->lacking = lacking;
        }
    }
}

// Tries both ends of the preset's bank, or else of every bank.
static void try_each_bank(layout_search_t *search, uint32_t floor, vic_site_t site, spread_t how) {
    // Bank 3 comes first, as its 4 KB below the I/O area are of least use to anything else.
    static const uint32_t banks[BANKS] = {3, 0, 1, 2};
    for (size_t i = 0; i < BANKS; i++) {
        if (search->bank < BANKS && search->bank != banks[i])
            continue;
        const bool high = site == VIC_IN_THE_OPEN;
        try_each_order(search, (layout_attempt_t){floor, site, how, banks[i], high, NULL});
        try_each_order(search, (layout_attempt_t){floor, site, how, banks[i], !high, NULL});
    }
}

arrangement_t arrange(memory_map_t *map, uint32_t bank) {
    // The 6502 reads the byte after an rts, and must not reach I/O that way.
    map_exclude(map, (map_entry_t){{IO_START - 1, 1},
                                   NULL,
                                   map_bit(REGION_CODE) | map_bit(REGION_WORK) | map_bit(REGION_MAIN)});
    layout_search_t search = {.given = map, .bank = bank, .lacking = UINT32_MAX};
    const bool is_program = layout_is_program(map->layout);
    if (!is_program)
        try_each_bank(&search, ABOVE_HOST, VIC_IN_THE_OPEN, SPREAD_NEVER);
    try_each_bank(&search, LOWEST_REGION, VIC_IN_THE_OPEN, SPREAD_NEVER);
    try_each_bank(&search, LOWEST_REGION, VIC_UNDER_KERNAL, SPREAD_NEVER);
    // Small blocks would settle on a host of unknown size.
    const uint32_t floor = is_program || map_knows_host(map) ? LOWEST_REGION : ABOVE_HOST;
    for (vic_site_t site = VIC_IN_THE_OPEN; site <= CHARSET_UNDER_IO; site++)
        for (spread_t how = SPREAD_TO_ROOMIEST; how <= SPREAD_TO_LOWEST; how++)
            try_each_bank(&search, floor, site, how);
    return try_attempt(map, search.attempt);
}
