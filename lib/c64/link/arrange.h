// Searches for a place for each region that the preset leaves open.
#pragma once

#include "c64/link/memory_map.h"

enum { ABOVE_HOST = 0x2000 }; // leaves room for a host program, or a tune at $1000

typedef struct {
    uint32_t lacking; // the bytes that found no place; 0 if all fits
    region_id_t id;   // the region that is furthest from fitting
    uint32_t bank, floor;
} arrangement_t;

// Completes the map, or comes as near as it can. `bank` is BANKS if any will do.
arrangement_t arrange(memory_map_t *map, uint32_t bank);
