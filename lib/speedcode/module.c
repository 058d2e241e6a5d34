#include "speedcode/module.h"

#include "speedcode/emit_kernel.h"
#include "speedcode/emit_parts.h"

#include <ctype.h>
#include <string.h>

enum {
    COLOR_RAM = 0xD800,
    // What the moves of the rows' edges may take. The smaller keeps a PRG that unrolls itself under 8 KB.
    AMPLE_MOVE_BYTES = 6000,
    FEW_MOVE_BYTES = 2400,
};

// A way to build the kernel.
typedef struct {
    uint32_t move_bytes; // 0 to run every cell on every step
    bool compact;
} form_t;

// From the fastest to the smallest.
static const form_t forms[] = {
    {AMPLE_MOVE_BYTES, false}, {FEW_MOVE_BYTES, false}, {FEW_MOVE_BYTES, true}, {0, false}, {0, true}};

typedef struct {
    arena_t *arena;
    module_desc_t desc;
    plan_desc_t plan;
    const needs_t *fixed_needs, *step_needs; // each found when it is first wanted
    block_t zero_page;
} builder_t;

static void choose_form(builder_t *builder, form_t form) {
    plan_desc_t *plan = &builder->plan;
    plan->compact = form.compact;
    plan->schedule = NULL;
    if (form.move_bytes > 0) {
        if (!builder->step_needs)
            builder->step_needs = needs_by_step(builder->arena, plan->trace, plan->proof);
        plan->needs = builder->step_needs;
        plan->schedule = schedule_build(builder->arena, plan->trace, plan->needs, form.move_bytes);
    }
    if (plan->schedule)
        return;
    if (!builder->fixed_needs)
        builder->fixed_needs = plan->level == LEVEL_LISTING
                                   ? needs_all(builder->arena, plan->fire)
                                   : needs_fixed(builder->arena, plan->fire, plan->trace, plan->proof);
    plan->needs = builder->fixed_needs;
}

static bool form_applies(const builder_t *builder, form_t form) {
    const plan_desc_t *plan = &builder->plan;
    if (form.move_bytes == AMPLE_MOVE_BYTES && plan->fire->settings->unroll == UNROLL_RUNTIME)
        return false;
    if (form.move_bytes > 0)
        return plan->level == LEVEL_FASTEST && plan->trace->period > 0;
    return !form.compact || plan->level != LEVEL_LISTING;
}

// `fire` is the plan's, or the same with shorter phases.
static draft_t *write_draft(const builder_t *builder, const plan_t *plan, const fire_t *fire,
                            bool under_basic) {
    const memory_settings_t *memory = &fire->settings->memory;
    draft_t *draft = ARENA_NEW(builder->arena, draft_t, 1);
    *draft = (draft_t){.arena = builder->arena,
                       .fire = fire,
                       .plan = plan,
                       .standalone = builder->desc.main_bytes > 0,
                       .under_basic = under_basic,
                       .code_address = memory->has_code ? memory->code : 0,
                       .zero_page = builder->zero_page.first,
                       .zero_page_end = block_end(builder->zero_page),
                       .code = {.arena = builder->arena, .prefix = fire->settings->prefix}};
    draft->constants = draft->pages = draft->tables = draft->work_pages = draft->work =
        asm_section(&draft->code);
    emit_heats(draft);
    emit_show(draft, builder->zero_page.first);
    return draft;
}

static layout_t sized_layout(const builder_t *builder, const draft_t *draft) {
    const uint32_t zero_page = draft->zero_page - builder->zero_page.first;
    return (layout_t){
        .memory = &draft->fire->settings->memory,
        .blocks = {[BLOCK_SCREEN].size = SCREEN_CELLS,
                   [BLOCK_CHARSET].size = CHARSET_BYTES,
                   [BLOCK_TABLES].size = asm_end(&draft->tables, asm_end(&draft->pages, 0)),
                   [BLOCK_CODE].size = asm_end(&draft->code, 0),
                   [BLOCK_WORK].size = asm_end(&draft->work, asm_end(&draft->work_pages, 0)),
                   [BLOCK_MAIN].size = builder->desc.main_bytes},
        .zero_page = {builder->zero_page.first,
                      MAX(zero_page, draft_unrolls(draft) ? UNROLLER_ZERO_PAGE : 0)},
    };
}

static void export_constant(asm_list_t *list, const char *name, uint32_t value, const char *remark) {
    asm_symbol_t *symbol = asm_symbol(list, "%s", name);
    symbol->exported = true;
    asm_constant(list, symbol, asm_at(NULL, (int32_t)value));
    asm_remark(list, remark);
}

static void define_layout(const module_t *module, asm_list_t *list) {
    const uint32_t screen = module->layout.blocks[BLOCK_SCREEN].first;
    const uint32_t charset = module->layout.blocks[BLOCK_CHARSET].first;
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

// Takes the draft's symbols, so it can be done only once for each.
static asm_list_t link_draft(const module_t *module, draft_t *draft) {
    const block_t *blocks = module->layout.blocks;
    asm_list_t list = asm_section(&draft->code);
    define_layout(module, &list);
    asm_append(&list, &draft->constants);
    asm_blank(&list);
    asm_segment(&list, module->segments[BLOCK_CODE], blocks[BLOCK_CODE].first);
    asm_append(&list, &draft->code);
    asm_blank(&list);
    asm_segment(&list, module->segments[BLOCK_TABLES], blocks[BLOCK_TABLES].first);
    asm_append(&list, &draft->pages);
    asm_append(&list, &draft->tables);
    asm_blank(&list);
    asm_comment(&list, "The work area, which %sinit fills", list.prefix);
    asm_bss(&list, module->segments[BLOCK_WORK], blocks[BLOCK_WORK].first);
    asm_append(&list, &draft->work_pages);
    asm_append(&list, &draft->work);
    asm_locate(&list);
    return list;
}

static const char *segment_name(arena_t *arena, const char *given, const char *prefix, const char *suffix) {
    if (given)
        return given;
    // Without a prefix, CODE would be the host's.
    prefix += strspn(prefix, "_");
    char *name = arena_printf(arena, "%s%s", isalpha((unsigned char)*prefix) ? prefix : "fire_", suffix);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return name;
}

static status_t start_builder(arena_t *arena, const fire_t *fire, builder_t *builder, module_t *module,
                              diag_t *diag) {
    const c64_settings_t *settings = fire->settings;
    builder->arena = arena;
    builder->zero_page = layout_zero_page(&settings->memory);
    if (settings->unroll == UNROLL_RUNTIME && builder->zero_page.size < UNROLLER_ZERO_PAGE)
        return diag_error(diag, place_key(arena, settings->memory.origin.place, "zeropage"),
                          "the run-time unroller needs %d bytes in a row, and this leaves it %u",
                          UNROLLER_ZERO_PAGE, builder->zero_page.size);
    const trace_t *trace = trace_record(arena, fire);
    builder->plan = (plan_desc_t){.fire = fire,
                                  .trace = trace,
                                  .proof = proof_build(arena, fire, trace),
                                  .level = builder->desc.level,
                                  .zero_page_bytes = builder->zero_page.size -
                                                     (builder->zero_page.size > 0 && fire->wave_length > 0)};
    *module = (module_t){
        .fire = fire,
        .level = builder->desc.level,
        .segments = {[BLOCK_TABLES] =
                         segment_name(arena, settings->segments.tables, settings->prefix, "tables"),
                     [BLOCK_CODE] = segment_name(arena, settings->segments.code, settings->prefix, "code"),
                     [BLOCK_WORK] = segment_name(arena, settings->segments.work, settings->prefix, "work")},
        .timed_exactly = trace->period > 0};
    for (block_id_t id = BLOCK_TABLES; id <= BLOCK_WORK; id++) {
        const block_id_t other = id == BLOCK_WORK ? BLOCK_TABLES : id + 1;
        if (strcmp(module->segments[id], module->segments[other]) == 0)
            return diag_error(diag, settings->segments.origin.place,
                              "%s and %s are both named %s; each needs its own", block_names[id],
                              block_names[other], module->segments[id]);
    }
    return STATUS_OK;
}

// Returns the draft, with the module's layout placed, or NULL.
static draft_t *fit_form(builder_t *builder, form_t form, module_t *module, diag_t *diag) {
    choose_form(builder, form);
    const plan_t *plan = plan_build(builder->arena, &builder->plan);
    for (bool under_basic = false;; under_basic = true) {
        draft_t *draft = write_draft(builder, plan, module->fire, under_basic);
        module->layout = sized_layout(builder, draft);
        if (layout_place(&module->layout, diag) != STATUS_OK)
            return NULL;
        if (under_basic || draft->standalone || !module_lies_in(module, BASIC_ROM, BASIC_ROM_LAST))
            return draft;
    }
}

static status_t finish(const builder_t *builder, draft_t *draft, module_t *module, diag_t *diag) {
    const trace_t *trace = builder->plan.trace;
    module->list = link_draft(module, draft);
    const asm_list_t timed =
        trace->fire == module->fire
            ? module->list
            : link_draft(module, write_draft(builder, draft->plan, trace->fire, draft->under_basic));
    const uint32_t wrong_step = measure_module(builder->arena, &timed, trace, &module->timing);
    if (wrong_step > 0)
        return diag_error(diag, module->fire->settings->origin.place,
                          "the generated code differs from the model on step %u, which is a bug in firegen",
                          wrong_step - 1);
    return STATUS_OK;
}

status_t module_build(arena_t *arena, const fire_t *fire, module_desc_t desc, module_t *module,
                      diag_t *diag) {
    builder_t builder = {.desc = desc};
    TRY(start_builder(arena, fire, &builder, module, diag));
    diag_t refusals = {0};
    uint32_t fastest_bytes = 0;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!form_applies(&builder, forms[i]))
            continue;
        refusals = (diag_t){.arena = arena};
        draft_t *draft = fit_form(&builder, forms[i], module, &refusals);
        if (draft && fastest_bytes > 0)
            diag_note(diag, fire->settings->memory.origin.place,
                      "the fastest code takes %u bytes and does not fit; this is a slower form of %u",
                      fastest_bytes, module_bytes(module));
        if (draft)
            return finish(&builder, draft, module, diag);
        fastest_bytes = fastest_bytes ? fastest_bytes : module_bytes(module);
    }
    diag_merge(diag, &refusals);
    return STATUS_BAD_INPUT;
}

uint32_t module_bytes(const module_t *module) {
    const block_t *blocks = module->layout.blocks;
    return blocks[BLOCK_TABLES].size + blocks[BLOCK_CODE].size + blocks[BLOCK_WORK].size;
}

bool module_lies_in(const module_t *module, uint32_t first, uint32_t last) {
    return layout_reads(&module->layout, module->fire->settings->display == DISPLAY_PLAIN, first, last);
}
