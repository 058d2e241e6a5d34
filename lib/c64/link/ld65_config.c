// Writes the ld65 configuration that puts a module, and a host program, at the addresses of its layout.
#include "c64/link/link.h"
#include "c64/link/listing.h"

#include <string.h>

enum { C_STACK_BYTES = 0x200 };

// The two halves of the configuration, written together in order of address.
typedef struct {
    const module_t *module;
    buffer_t areas, segments;
    bool has_segment[RESERVE_MAX_RANGES];
} ld65_config_t;

// The segments of cc65's C64 target, which an assembly program may also use.
static const char *const host_segments[][2] = {
    {"EXEHDR", "ro"}, {"STARTUP", "ro"}, {"LOWCODE", "ro"}, {"ONCE", "ro"}, {"CODE", "ro"},
    {"RODATA", "ro"}, {"DATA", "rw"},    {"INIT", "rw"},    {"BSS", "bss"},
};

static bool is_module_segment(const module_t *module, const char *name) {
    for (region_id_t id = 0; id < REGION_COUNT; id++)
        if (module->segments[id] && strcmp(module->segments[id], name) == 0)
            return true;
    return false;
}

// The memory for the host program: from $0801 to the first region or reserved range above it.
static region_t host_region(const layout_t *layout) {
    uint32_t end = BASIC_ROM;
    for (size_t i = 0; i < layout->block_count; i++)
        if (region_end(layout->blocks[i].region) > BASIC_START)
            end = MIN(end, MAX(layout->blocks[i].region.first, BASIC_START));
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        if (layout->memory->reserve.items[i].first > BASIC_START)
            end = MIN(end, layout->memory->reserve.items[i].first);
    return (region_t){BASIC_START, end - BASIC_START};
}

// The host's zero page lies below the module's if there is room there, and else above it. Unless the preset
// gives `zeropage`, it also keeps clear of what the KERNAL uses.
static region_t host_zero_page(const layout_t *layout) {
    static const region_t unused_by_roms = {0xFB, 4};
    const bool given = layout->memory->has_zeropage;
    const region_t allowed = given ? layout_zero_page(layout->memory, false) : layout->zero_page;
    const uint32_t end = given ? ASM_PAGE : MAX(KERNAL_ZERO_PAGE, region_end(allowed));
    const region_t below = {2, allowed.first - 2}, above = {region_end(allowed), end - region_end(allowed)};
    return below.size > 0 ? below : given || above.size >= unused_by_roms.size ? above : unused_by_roms;
}

static void add_area(ld65_config_t *config, const char *name, region_t region, const char *options) {
    buffer_printf(&config->areas, "    %-14s start = $%04X, size = $%04X, %s;\n",
                  arena_printf(config->areas.arena, "%s:", name), region.first, region.size, options);
}

static void add_filled_area(ld65_config_t *config, const char *name, region_t region) {
    add_area(config, name, region, "file = %O, fill = yes, define = yes");
}

static void add_segment(ld65_config_t *config, const char *name, const char *area, const char *options) {
    buffer_printf(&config->segments, "    %-14s load = %s, %s;\n",
                  arena_printf(config->areas.arena, "%s:", name), area, options);
}

const char *listing_segment_options(const layout_block_t *block) {
    const bool aligned =
        block->id != REGION_CODE && block->id != REGION_MAIN && block->region.first % ASM_PAGE == 0;
    if (block->id == REGION_WORK)
        return aligned ? "type = bss, align = $100" : "type = bss";
    return aligned ? "type = rw, align = $100" : "type = rw";
}

static void add_block(ld65_config_t *config, const layout_block_t *block) {
    const char *name = link_segment_name(config->areas.arena, config->module, block);
    if (region_is_loaded(block->id))
        add_filled_area(config, name, block->region);
    else
        add_area(config, name, block->region, "file = \"\"");
    add_segment(config, name, name, listing_segment_options(block));
}

static const char *reserve_name(const ld65_config_t *config, size_t index) {
    return arena_printf(config->areas.arena, "RESERVE_%zu", index + 1);
}

static region_t reserve_region(const ld65_config_t *config, size_t index) {
    return region_of(config->module->layout.memory->reserve.items[index]);
}

// The index of the lowest range that starts within `span` and has no segment yet, or else SIZE_MAX.
static size_t next_reserve(const ld65_config_t *config, region_t span) {
    size_t lowest = SIZE_MAX;
    for (size_t i = 0; i < config->module->layout.memory->reserve.count; i++)
        if (!config->has_segment[i] && reserve_region(config, i).first - span.first < span.size &&
            (lowest == SIZE_MAX || reserve_region(config, i).first < reserve_region(config, lowest).first))
            lowest = i;
    return lowest;
}

// Gives a range its segment. Ranges that overlap it share its area, so that ld65 sees them clash. Returns
// that area.
static region_t add_reserve_segments(ld65_config_t *config, size_t index) {
    const char *name = reserve_name(config, index);
    region_t area = reserve_region(config, index);
    for (; index != SIZE_MAX; index = next_reserve(config, area)) {
        const region_t range = reserve_region(config, index);
        area.size = MAX(region_end(area), region_end(range)) - area.first;
        config->has_segment[index] = true;
        add_segment(
            config, reserve_name(config, index), name,
            arena_printf(config->areas.arena, "type = rw, start = $%04X, optional = yes", range.first));
    }
    return area;
}

// A range that holds $0801 is the host program's, so its segment follows the program's own.
static void add_host(ld65_config_t *config, region_t host) {
    const module_t *module = config->module;
    add_filled_area(config, "MAIN", host);
    for (size_t i = 0; i < COUNT_OF(host_segments); i++) {
        const bool is_last = i + 1 == COUNT_OF(host_segments);
        for (size_t j = 0; is_last && j < module->layout.memory->reserve.count; j++)
            if (!config->has_segment[j] && regions_overlap(reserve_region(config, j), host)) {
                add_segment(config, reserve_name(config, j), "MAIN", "type = rw, optional = yes");
                config->has_segment[j] = true;
            }
        if (!is_module_segment(module, host_segments[i][0]))
            add_segment(config, host_segments[i][0], "MAIN",
                        arena_printf(config->areas.arena, "type = %s, optional = yes, define = yes",
                                     host_segments[i][1]));
    }
}

static uint32_t add_gap(ld65_config_t *config, uint32_t first, uint32_t end) {
    if (end > first)
        add_filled_area(config, arena_printf(config->areas.arena, "GAP_%04X", first),
                        (region_t){first, end - first});
    return end;
}

// Fills the file from `at` up to `end` with the reserved ranges there, and gaps.
static void add_between(ld65_config_t *config, uint32_t at, uint32_t end) {
    for (size_t index; at < end && (index = next_reserve(config, (region_t){at, end - at})) != SIZE_MAX;) {
        region_t area = add_reserve_segments(config, index);
        area.size = MIN(region_end(area), end) - area.first;
        add_gap(config, at, area.first);
        add_filled_area(config, reserve_name(config, index), area);
        at = region_end(area);
    }
    add_gap(config, at, end);
}

// Each of these areas starts where the file has got to, so the file grows only as far as they are used.
static void add_above(ld65_config_t *config, uint32_t end) {
    arena_t *arena = config->areas.arena;
    const char *start = arena_printf(arena, "$%04X", end);
    for (size_t index; (index = next_reserve(config, (region_t){end, ASM_MEMORY - end})) != SIZE_MAX;) {
        const char *name = reserve_name(config, index);
        buffer_printf(&config->areas, "    %-14s start = %s, size = $%04X - %s, file = %%O, define = yes;\n",
                      arena_printf(arena, "%s:", name), start,
                      region_end(add_reserve_segments(config, index)), start);
        start = arena_printf(arena, "__%s_LAST__", name);
    }
}

// What lies below the load address can hold variables, but nothing that is loaded.
static void add_below(ld65_config_t *config) {
    for (size_t index; (index = next_reserve(config, (region_t){0, ASM_MEMORY})) != SIZE_MAX;) {
        const region_t range = reserve_region(config, index);
        config->has_segment[index] = true;
        add_area(config, reserve_name(config, index), range, "file = \"\", define = yes");
        add_segment(config, reserve_name(config, index), reserve_name(config, index),
                    region_end(range) <= ASM_PAGE ? "type = zp, optional = yes"
                                                  : "type = bss, optional = yes");
    }
}

static void add_everything(ld65_config_t *config) {
    const layout_t *layout = &config->module->layout;
    region_t host =
        layout_is_program(layout) ? (region_t){BASIC_START, BASIC_LINE_BYTES} : host_region(layout);
    uint32_t at =
        host.size ? MIN(host.first, layout_loaded_span(layout).first) : layout_loaded_span(layout).first;
    add_area(config, "ZP", host_zero_page(layout), "file = \"\", define = yes");
    add_segment(config, "ZEROPAGE", "ZP", "type = zp, optional = yes");
    add_area(config, "LOADADDR", (region_t){at - 2, 2}, "file = %O");
    add_segment(config, "LOADADDR", "LOADADDR", "type = ro, optional = yes");
    for (size_t i = 0; i <= layout->block_count; i++) {
        const layout_block_t *block = i < layout->block_count ? &layout->blocks[i] : NULL;
        if (host.size && (!block || block->region.first > host.first)) {
            add_between(config, at, host.first);
            add_host(config, host);
            at = region_end(host);
            host.size = 0;
        }
        if (block && region_is_loaded(block->id)) {
            add_between(config, at, block->region.first);
            add_block(config, block);
            at = region_end(block->region);
        }
    }
    add_above(config, at);
    add_below(config);
    for (size_t i = 0; i < layout->block_count; i++)
        if (layout->blocks[i].id == REGION_WORK)
            add_block(config, &layout->blocks[i]);
}

void listing_linker_config(const module_t *module, buffer_t *out) {
    ld65_config_t config = {.module = module, .areas.arena = out->arena, .segments.arena = out->arena};
    // A PRG has no host to fill its reserved ranges.
    memset(config.has_segment, layout_is_program(&module->layout), sizeof config.has_segment);
    add_everything(&config);
    buffer_puts(
        out,
        "# An ld65 configuration for a PRG with a fire from firegen. The host program goes in MAIN and ZP.\n"
        "# To enlarge them, give the preset's `memory` a `reserve` range from $0801 and a smaller "
        "`zeropage`.\n"
        "# The reserved ranges are the segments RESERVE_1, RESERVE_2 and so on.\n#\n");
    layout_print(&module->layout, "#   ", out);
    buffer_printf(out, "MEMORY {\n%s}\nSEGMENTS {\n%s}\n", buffer_text(&config.areas),
                  buffer_text(&config.segments));
    buffer_puts(out, "# For a host in C, whose stack is at the top of MAIN.\nFEATURES {\n");
    static const char *const tables[][3] = {{"constructor", "CONSTRUCTOR", "ONCE"},
                                            {"destructor", "DESTRUCTOR", "RODATA"},
                                            {"interruptor", "INTERRUPTOR", "RODATA, import = __CALLIRQ__"}};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        buffer_printf(
            out,
            "    CONDES: type = %s, label = __%s_TABLE__, count = __%s_COUNT__,\n            segment = %s;\n",
            tables[i][0], tables[i][1], tables[i][1], tables[i][2]);
    buffer_printf(out, "}\nSYMBOLS {\n    __STACKSIZE__: type = weak, value = $%04X;\n}\n", C_STACK_BYTES);
}
