#include "c64/link/memory_map.h"

#include <assert.h>

enum {
    SCREEN_ALIGNMENT = 0x400,
    CHARSET_ALIGNMENT = 0x800,
    ALL_REGIONS = (1 << REGION_COUNT) - 1,
    VIC_REGIONS = 1 << REGION_SCREEN | 1 << REGION_CHARSET,
    LOADED_REGIONS = 1 << REGION_TABLES | 1 << REGION_CODE | 1 << REGION_MAIN,
};

static bool starts_host(const memory_settings_t *memory, size_t index) {
    const address_range_t range = memory->reserve.items[index];
    return !memory_is_tunes(memory, index) && range.first <= BASIC_START && range.last >= BASIC_START;
}

void map_exclude(memory_map_t *map, map_entry_t entry) {
    assert(map->entry_count < MAP_MAX_ENTRIES);
    map->entries[map->entry_count++] = entry;
}

memory_map_t map_create(arena_t *arena, const layout_t *layout) {
    static const map_entry_t machine[] = {
        {{0x0000, 0x0400}, "the system area", ALL_REGIONS},
        {{0x1000, 0x1000}, "the VIC's view of the character ROM", VIC_REGIONS},
        {{0x9000, 0x1000}, "the VIC's view of the character ROM", VIC_REGIONS},
        {{IO_START, 0x1000}, "the I/O area", ALL_REGIONS & ~VIC_REGIONS},
        {{0xFFFA, 6}, "the interrupt vectors", ALL_REGIONS},
    };
    memory_map_t map = {.layout = layout};
    for (region_id_t id = 0; id < REGION_COUNT; id++) {
        map.unplaced[id] = layout->regions[id].size;
        map.next[id] = (layout_block_t){.id = id, .number = 1};
    }
    for (size_t i = 0; i < COUNT_OF(machine); i++)
        map_exclude(&map, machine[i]);
    if (layout_is_program(layout)) {
        map_exclude(&map, (map_entry_t){{0, BASIC_START + BASIC_LINE_BYTES},
                                        "the BASIC line and all below it",
                                        LOADED_REGIONS});
        map_exclude(&map, (map_entry_t){region_of((address_range_t){BASIC_ROM, BASIC_ROM_LAST}),
                                        "the BASIC ROM", map_bit(REGION_MAIN)});
        map_exclude(
            &map, (map_entry_t){{IO_START, ASM_MEMORY - IO_START}, "what a PRG cannot load", LOADED_REGIONS});
    }
    // A PRG has no host, so its main loop may take the host's place.
    for (size_t i = 0; i < layout->memory->reserve.count; i++) {
        const char *name =
            memory_is_tunes(layout->memory, i) ? "the tune" : arena_printf(arena, "reserve[%zu]", i);
        map_exclude(
            &map, (map_entry_t){region_of(layout->memory->reserve.items[i]), name,
                                ALL_REGIONS & ~(starts_host(layout->memory, i) ? map_bit(REGION_MAIN) : 0)});
    }
    return map;
}

bool map_knows_host(const memory_map_t *map) {
    for (size_t i = 0; i < map->layout->memory->reserve.count; i++)
        if (starts_host(map->layout->memory, i))
            return true;
    return false;
}

uint32_t map_alignment(region_id_t id) {
    return id == REGION_SCREEN    ? SCREEN_ALIGNMENT
           : id == REGION_CHARSET ? CHARSET_ALIGNMENT
           : id == REGION_MAIN    ? 1
                                  : ASM_PAGE;
}

static void map_add_block(memory_map_t *map, layout_block_t block) {
    assert(map->block_count < LAYOUT_MAX_BLOCKS);
    map->blocks[map->block_count++] = block;
    map_exclude(map, (map_entry_t){block.region, region_names[block.id], ALL_REGIONS});
}

void map_place_whole(memory_map_t *map, region_id_t id, uint32_t first) {
    map_add_block(map,
                  (layout_block_t){.region = {first, map->layout->regions[id].size}, .id = id, .number = 1});
    map->unplaced[id] = 0;
}

size_t map_last_cut(const memory_map_t *map, region_id_t id, uint32_t room) {
    const asm_cuts_t *cuts = &map->layout->cuts[id];
    const size_t first = map->next[id].cut;
    size_t last = cuts->count - 1;
    while (last > first && cuts->items[last].end - cuts->items[first].start > room)
        last--;
    return last;
}

void map_place_part(memory_map_t *map, region_id_t id, uint32_t first, size_t last_cut) {
    const asm_cuts_t *cuts = &map->layout->cuts[id];
    layout_block_t *block = &map->next[id];
    block->region = (region_t){first, cuts->items[last_cut].end - cuts->items[block->cut].start};
    map_add_block(map, *block);
    block->number++;
    block->cut = last_cut;
    map->unplaced[id] = cuts->items[cuts->count - 1].end - cuts->items[last_cut].start;
}

region_t map_start_of(const memory_map_t *map, region_id_t id) {
    for (size_t i = 0; i < map->block_count; i++)
        if (map->blocks[i].id == id)
            return map->blocks[i].region;
    return (region_t){0};
}

const map_entry_t *map_obstacle(const memory_map_t *map, region_id_t id, region_t region) {
    const map_entry_t *lowest = NULL;
    for (const map_entry_t *taken = map->entries; taken < map->entries + map->entry_count; taken++)
        if (taken->excludes & map_bit(id) && regions_overlap(taken->region, region) &&
            (!lowest || taken->region.first < lowest->region.first))
            lowest = taken;
    return lowest;
}

region_t map_gap(const memory_map_t *map, region_id_t id, uint32_t floor) {
    while (floor < ASM_MEMORY) {
        const map_entry_t *next = map_obstacle(map, id, (region_t){floor, ASM_MEMORY - floor});
        if (!next || next->region.first > floor)
            return (region_t){floor, (next ? next->region.first : ASM_MEMORY) - floor};
        floor = region_end(next->region);
    }
    return (region_t){ASM_MEMORY, 0};
}
