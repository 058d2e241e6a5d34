// Writes the ld65 configuration that puts a module, and a host program, at the addresses of its layout.
#include "c64/link/listing.h"

#include <string.h>

enum { MAX_AREAS = 2 * (REGION_COUNT + RESERVE_MAX_RANGES) + 2, C_STACK_BYTES = 0x200 };

// A MEMORY area of the file, with the segment of the same name. A gap has none.
typedef struct {
    region_t region;
    const char *name, *options;
} ld65_area_t;

typedef struct {
    ld65_area_t areas[MAX_AREAS];
    size_t count;
    uint32_t start, end;
} prg_file_t;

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

// Adds a region, cut short at the next area or the end of the file. One that starts outside the file, or
// inside another area, is left out.
static void add_area(prg_file_t *file, region_t region, const char *name, const char *options) {
    uint32_t end = MIN(region_end(region), file->end);
    size_t at = 0;
    for (; at < file->count && file->areas[at].region.first <= region.first; at++)
        if (region_end(file->areas[at].region) > region.first)
            return;
    if (at < file->count)
        end = MIN(end, file->areas[at].region.first);
    if (region.first < file->start || region.first >= end)
        return;
    memmove(&file->areas[at + 1], &file->areas[at], (file->count++ - at) * sizeof *file->areas);
    file->areas[at] = (ld65_area_t){{region.first, end - region.first}, name, options};
}

// The memory for the host program: from $0801 to the first region or reserved range above it.
static region_t host_region(const layout_t *layout) {
    uint32_t end = BASIC_ROM;
    for (region_id_t id = 0; id < REGION_MAIN; id++)
        if (region_end(layout->regions[id]) > BASIC_START)
            end = MIN(end, MAX(layout->regions[id].first, BASIC_START));
    for (size_t i = 0; i < layout->memory->reserve.count; i++)
        if (layout->memory->reserve.items[i].first > BASIC_START)
            end = MIN(end, layout->memory->reserve.items[i].first);
    return (region_t){BASIC_START, end - BASIC_START};
}

static prg_file_t lay_out_file(arena_t *arena, const module_t *module) {
    const layout_t *layout = &module->layout;
    const region_t *regions = layout->regions, main = regions[REGION_MAIN];
    const region_t host = main.size ? (region_t){BASIC_START, BASIC_LINE_BYTES} : host_region(layout);
    prg_file_t file = {.start = MIN(regions[REGION_CODE].first, regions[REGION_TABLES].first),
                       .end = MAX(region_end(regions[REGION_CODE]), region_end(regions[REGION_TABLES]))};
    if (host.size > 0) {
        file.start = MIN(file.start, host.first);
        file.end = MAX(file.end, MAX(region_end(host), region_end(main)));
    }
    add_area(&file, regions[REGION_CODE], module->segments[REGION_CODE], "type = rw");
    add_area(&file, regions[REGION_TABLES], module->segments[REGION_TABLES], "type = rw, align = $100");
    add_area(&file, host, "MAIN", NULL);
    add_area(&file, main, module->segments[REGION_MAIN], "type = rw");
    for (size_t i = 0; i < layout->memory->reserve.count && !main.size; i++) {
        const address_range_t range = layout->memory->reserve.items[i];
        add_area(&file, region_of(range), arena_printf(arena, "RESERVE_%zu", i + 1),
                 "type = rw, optional = yes");
    }
    for (size_t i = 0; i < file.count; i++)
        add_area(&file, (region_t){region_end(file.areas[i].region), ASM_MEMORY},
                 arena_printf(arena, "GAP_%04X", region_end(file.areas[i].region)), NULL);
    return file;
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

static void print_area(const char *name, region_t region, const char *options, buffer_t *out) {
    buffer_printf(out, "    %-13s start = $%04X, size = $%04X, %s;\n", arena_printf(out->arena, "%s:", name),
                  region.first, region.size, options);
}

static void print_segment(const char *name, const char *area, const char *options, buffer_t *out) {
    buffer_printf(out, "    %-13s load = %s, %s;\n", arena_printf(out->arena, "%s:", name), area, options);
}

static void print_segments(const module_t *module, const prg_file_t *file, buffer_t *out) {
    buffer_puts(out, "SEGMENTS {\n");
    print_segment("ZEROPAGE", "ZP", "type = zp, optional = yes", out);
    print_segment("LOADADDR", "LOADADDR", "type = ro, optional = yes", out);
    for (size_t i = 0; i < file->count; i++) {
        const ld65_area_t *area = &file->areas[i];
        if (area->options)
            print_segment(area->name, area->name, area->options, out);
        for (size_t j = 0; !area->options && strcmp(area->name, "MAIN") == 0 && j < COUNT_OF(host_segments);
             j++)
            if (!is_module_segment(module, host_segments[j][0]))
                print_segment(
                    host_segments[j][0], "MAIN",
                    arena_printf(out->arena, "type = %s, optional = yes, define = yes", host_segments[j][1]),
                    out);
    }
    const char *work = module->segments[REGION_WORK];
    print_segment(work, work, "type = bss, align = $100", out);
    buffer_puts(out, "}\n");
}

void listing_linker_config(const module_t *module, buffer_t *out) {
    const prg_file_t file = lay_out_file(out->arena, module);
    buffer_puts(
        out,
        "# An ld65 configuration for a PRG with a fire from firegen. The host program goes in MAIN and ZP.\n"
        "# To enlarge them, give the preset's `memory` a `reserve` range from $0801 and a smaller "
        "`zeropage`.\n"
        "# A reserved range that lies within the file is the segment RESERVE_1, RESERVE_2 and so on.\n#\n");
    layout_print(&module->layout, "#   ", out);
    buffer_puts(out, "MEMORY {\n");
    print_area("ZP", host_zero_page(&module->layout), "file = \"\", define = yes", out);
    print_area("LOADADDR", (region_t){file.start - 2, 2}, "file = %O", out);
    for (size_t i = 0; i < file.count; i++)
        print_area(file.areas[i].name, file.areas[i].region, "file = %O, fill = yes, define = yes", out);
    print_area(module->segments[REGION_WORK], module->layout.regions[REGION_WORK], "file = \"\"", out);
    buffer_puts(out, "}\n");
    print_segments(module, &file, out);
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
