// Where the parts of a module lie in the C64's memory.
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
    BLOCK_SCREEN,
    BLOCK_CHARSET,
    BLOCK_TABLES,
    BLOCK_CODE,
    BLOCK_WORK, // built by fire_init, and not loaded
    BLOCK_MAIN, // the PRG's main loop; empty in a module
    BLOCK_COUNT
} block_id_t;

typedef struct {
    uint32_t first, size;
} block_t;

typedef struct {
    const memory_settings_t *memory;
    block_t blocks[BLOCK_COUNT];
    block_t zero_page;
    uint32_t code_offset; // the place in a page that the code is written for
    bool reads_screen;    // for the heat of a plain fire, or to recolour strips
} layout_t;

extern const char *const block_names[BLOCK_COUNT];

static inline block_t block_of(address_range_t range) {
    return (block_t){range.first, range.last - range.first + 1};
}

static inline uint32_t block_end(block_t block) {
    return block.first + block.size;
}

// The longest stretch of zero page that the preset allows. By default a module keeps clear of what the
// KERNAL's interrupt uses, and a PRG takes it all.
block_t layout_zero_page(const memory_settings_t *memory, bool standalone);

// Gives each block, which has its size, the address that the preset asks for, or else one around those.
// With a main loop, the layout is a PRG's: low, and all of it loadable.
status_t layout_place(layout_t *layout, diag_t *diag);

// Whether the 6502 reads any block from between these addresses.
bool layout_reads(const layout_t *layout, uint32_t first, uint32_t last);

// A line for each block and reserved range, in order of address, each after `indent`.
void layout_print(const layout_t *layout, const char *indent, buffer_t *out);
