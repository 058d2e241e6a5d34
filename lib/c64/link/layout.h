// Decides where the regions of a module lie in the C64's memory, and prints the memory map.
#pragma once

#include "base/buffer.h"
#include "c64/model/settings.h"

enum {
    VIC_BANK_BYTES = 0x4000,
    KERNAL_ZERO_PAGE = 0x90,
    BASIC_START = 0x0801,
    BASIC_LINE_BYTES = 13, // 10 SYS 49152, and the end of the program
    BASIC_ROM = 0xA000,
    BASIC_ROM_LAST = 0xBFFF,
    IO_START = 0xD000,
    KERNAL_ROM = 0xE000,
    KERNAL_ROM_LAST = 0xFFFF,
};

typedef enum {
    REGION_SCREEN,
    REGION_CHARSET,
    REGION_TABLES,
    REGION_CODE,
    REGION_WORK, // built by fire_init, and not loaded
    REGION_MAIN, // the PRG's main loop; empty in a module
    REGION_COUNT
} region_id_t;

typedef struct {
    uint32_t first, size;
} region_t;

typedef struct {
    const memory_settings_t *memory;
    region_t regions[REGION_COUNT];
    region_t zero_page;
    uint32_t code_offset; // the offset within a page at which the code must start
    bool reads_screen;    // for the heat of a plain fire, or to recolour strips
} layout_t;

extern const char *const region_names[REGION_COUNT];

static inline region_t region_of(address_range_t range) {
    return (region_t){range.first, range.last - range.first + 1};
}

static inline uint32_t region_end(region_t region) {
    return region.first + region.size;
}

// The longest stretch of zero page that the preset allows. By default a module keeps clear of what the
// KERNAL's interrupt uses, and a PRG takes it all.
region_t layout_zero_page(const memory_settings_t *memory, bool standalone);

// Given each region's size, sets its address: the one that the preset asks for, or else a free one. A layout
// with a main loop is a PRG's, which is kept low in memory and must all be loadable.
status_t layout_place(layout_t *layout, diag_t *diag);

// Whether the 6502 reads any region from between these addresses.
bool layout_reads(const layout_t *layout, uint32_t first, uint32_t last);

// A line for each region and reserved range, in order of address, each after `indent`.
void layout_print(const layout_t *layout, const char *indent, buffer_t *out);
