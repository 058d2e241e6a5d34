#include "c64/link/link.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { COLOR_RAM = 0xD800 };

static const char *const taken_segments[] = {"ZEROPAGE", "ZP", "LOADADDR", "MAIN", NULL};

static const char *default_segment(arena_t *arena, const char *prefix, region_id_t id) {
    // Without a prefix, CODE would be the host's.
    prefix += strspn(prefix, "_");
    char *name =
        arena_printf(arena, "%s%s", isalpha((unsigned char)*prefix) ? prefix : "fire_", region_names[id]);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return name;
}

status_t link_name_segments(arena_t *arena, module_t *module, bool standalone, diag_t *diag) {
    const c64_settings_t *settings = module->fire->settings;
    const char *const given[REGION_COUNT] = {[REGION_TABLES] = settings->segments.tables,
                                             [REGION_CODE] = settings->segments.code,
                                             [REGION_WORK] = settings->segments.work};
    for (region_id_t id = REGION_TABLES; id <= REGION_WORK; id++) {
        const char *name = given[id] && !standalone
                               ? given[id]
                               : default_segment(arena, standalone ? "" : settings->prefix, id);
        const place_t place = place_key(arena, settings->segments.origin.place, region_names[id]);
        if (text_find_exact(taken_segments, name) >= 0)
            return diag_error(diag, place,
                              "the linker configuration has its own use for %s; choose another name", name);
        for (region_id_t other = REGION_TABLES; other < id; other++)
            if (strcmp(name, module->segments[other]) == 0)
                return diag_error(diag, place, "%s is the segment of the %s too; each needs its own", name,
                                  region_names[other]);
        module->segments[id] = name;
    }
    return STATUS_OK;
}

static void export_constant(asm_list_t *list, const char *name, uint32_t value, const char *remark) {
    asm_symbol_t *symbol = asm_symbol(list, "%s", name);
    symbol->exported = true;
    asm_constant(list, symbol, asm_at(NULL, (int32_t)value));
    asm_remark(list, remark);
}

static void define_layout(const module_t *module, asm_list_t *list) {
    const uint32_t screen = module->layout.regions[REGION_SCREEN].first;
    const uint32_t charset = module->layout.regions[REGION_CHARSET].first;
    const bool plain = module->fire->settings->display == DISPLAY_PLAIN;
    export_constant(list, "screen", screen, NULL);
    export_constant(list, "charset", charset, NULL);
    export_constant(list, "d011", plain ? 0x1B : 0x5B,
                    plain ? "text, 25 rows" : "extended colour mode, 25 rows");
    export_constant(list, "d016", 0xC8, "40 columns");
    export_constant(list, "d018", screen % VIC_BANK_BYTES >> 6 | charset % VIC_BANK_BYTES >> 10, NULL);
    export_constant(list, "dd00", 3 - screen / VIC_BANK_BYTES, "the bank, in bits 0-1");
    asm_constant(list, asm_symbol(list, "colors"), asm_at(NULL, COLOR_RAM));
}

asm_list_t link_codegen(const module_t *module, codegen_t *gen) {
    const region_t *regions = module->layout.regions;
    asm_list_t list = asm_section(&gen->code);
    define_layout(module, &list);
    asm_append(&list, &gen->constants);
    asm_blank(&list);
    asm_segment(&list, module->segments[REGION_CODE], regions[REGION_CODE].first);
    asm_append(&list, &gen->code);
    asm_blank(&list);
    asm_segment(&list, module->segments[REGION_TABLES], regions[REGION_TABLES].first);
    asm_append(&list, &gen->pages);
    asm_append(&list, &gen->tables);
    asm_blank(&list);
    asm_comment(&list, "The work area, which %sinit fills", list.prefix);
    asm_bss(&list, module->segments[REGION_WORK], regions[REGION_WORK].first);
    asm_append(&list, &gen->work_pages);
    asm_append(&list, &gen->work);
    asm_locate(&list);
    return list;
}
