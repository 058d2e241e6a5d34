// What is taken and what is free in the C64's memory, while a layout is being placed.
#pragma once

#include "c64/link/layout.h"

enum { BANKS = 4, MAP_MAX_ENTRIES = LAYOUT_MAX_BLOCKS + RESERVE_MAX_RANGES + 16 };

// Memory that is taken, by the machine, a reserved range or a block.
typedef struct {
    region_t region;
    const char *name;
    uint32_t excludes; // a bit for each region_id_t that may not lie there
} map_entry_t;

// A plain value, so that a placement can be tried on a copy.
typedef struct {
    const layout_t *layout;
    map_entry_t entries[MAP_MAX_ENTRIES];
    size_t entry_count;
    layout_block_t blocks[LAYOUT_MAX_BLOCKS];
    size_t block_count;
    uint32_t unplaced[REGION_COUNT];   // bytes
    layout_block_t next[REGION_COUNT]; // the number and cut of the block that is to be placed next
} memory_map_t;

static inline uint32_t map_bit(region_id_t id) {
    return 1U << id;
}

// The last eight bytes of the screen's kilobyte.
static inline region_t sprite_pointers(uint32_t screen) {
    return (region_t){screen + 0x3F8, 8};
}

// With only the machine's own memory and the reserved ranges taken.
memory_map_t map_create(arena_t *arena, const layout_t *layout);

uint32_t map_alignment(region_id_t id);
void map_exclude(memory_map_t *map, map_entry_t entry);
void map_place_whole(memory_map_t *map, region_id_t id, uint32_t first);

// The last cut up to which the region's next block takes no more than `room` bytes; its own if there is none.
size_t map_last_cut(const memory_map_t *map, region_id_t id, uint32_t room);

// Places the region's next block, which ends at that cut.
void map_place_part(memory_map_t *map, region_id_t id, uint32_t first, size_t last_cut);

// The first block of a region that has been placed.
region_t map_start_of(const memory_map_t *map, region_id_t id);

// The lowest entry that keeps that kind of region from lying there, or NULL.
const map_entry_t *map_obstacle(const memory_map_t *map, region_id_t id, region_t region);

// The lowest stretch from `floor` up that is free for that kind of region. Its size is 0 if there is none.
region_t map_gap(const memory_map_t *map, region_id_t id, uint32_t floor);

// Whether a reserved range starts the host's program, and so says how much room that needs.
bool map_knows_host(const memory_map_t *map);
