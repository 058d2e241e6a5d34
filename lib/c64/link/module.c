#include "c64/link/module.h"

#include "c64/codegen/emit_heats.h"
#include "c64/codegen/emit_parts.h"
#include "c64/link/link.h"

enum {
    // What the moves of the rows' edges may take. The smaller keeps a PRG that unrolls itself under 8 KB.
    AMPLE_MOVE_BYTES = 6000,
    FEW_MOVE_BYTES = 2350,
    STRIP_BYTES = 10000, // about what the cells save by leaving their colours to the list of strips

    // The unroller is to stay within 5% of the fastest form, and a plan's cycles are only an estimate.
    UNROLLED_MAX_PERMILLE = 1045,
    SHORTEST_LISTS_FORM = 2, // in `forms`

    PACED_MAX_STEPS = 2048, // each takes two bytes
};

// A way to build the kernel.
typedef struct {
    uint32_t move_bytes; // 0 to run every cell on every step
    uint32_t strip_bytes;
    bool compact;
} form_t;

// From the fastest to the smallest.
static const form_t forms[] = {
    {.move_bytes = AMPLE_MOVE_BYTES, .strip_bytes = STRIP_BYTES},
    {.move_bytes = FEW_MOVE_BYTES, .strip_bytes = STRIP_BYTES},
    {.move_bytes = FEW_MOVE_BYTES},
    {.move_bytes = FEW_MOVE_BYTES, .compact = true},
    {.compact = false},
    {.compact = true},
};

typedef struct {
    arena_t *arena;
    const fire_t *fire;
    module_desc_t desc;
    const trace_t *trace;
    const heat_bounds_t *proof;
    const colors_t *colors;
    const liveness_t *fixed_needs, *step_needs; // each found when it is first wanted
    region_t zero_page;
} builder_t;

// What a draft is written from, besides the builder.
typedef struct {
    const plan_t *plan;
    bool paced, under_basic;
    const step_timing_t *unpaced;
} choice_t;

static bool form_applies(const builder_t *builder, form_t form) {
    const c64_settings_t *settings = builder->fire->settings;
    if (builder->desc.level == LEVEL_LISTING)
        return form.move_bytes == 0 && !form.compact;
    if (form.move_bytes == 0)
        return true;
    if (!builder->trace->period)
        return false;
    return builder->desc.level == LEVEL_FASTEST ||
           (settings->repeat && builder->trace->steps.count <= PACED_MAX_STEPS);
}

static choice_t choose(builder_t *builder, form_t form) {
    arena_t *arena = builder->arena;
    const fire_t *fire = builder->fire;
    const bool paced = builder->desc.level == LEVEL_CONSTANT && form.move_bytes > 0;
    // A byte goes to the wave's place in its pattern.
    const uint32_t zero_page =
        builder->zero_page.size - (builder->zero_page.size > 0 && fire->wave_length > 0);
    // Strips are recoloured from the screen, and a host that only writes it may leave the ROM over it.
    const memory_settings_t *memory = &fire->settings->memory;
    const bool kernal_hides_screen =
        memory->has_screen && memory->screen >= KERNAL_ROM && !builder->desc.main_bytes;
    plan_desc_t plan = {.fire = fire,
                        .trace = builder->trace,
                        .proof = builder->proof,
                        .colors = builder->colors,
                        .level = paced ? LEVEL_FASTEST : builder->desc.level,
                        .compact = form.compact,
                        .zero_page_bytes = zero_page,
                        .strip_bytes = kernal_hides_screen ? 0 : form.strip_bytes};
    if (form.move_bytes > 0) {
        if (!builder->step_needs)
            builder->step_needs = liveness_by_step(arena, plan.trace, plan.proof);
        plan.schedule = schedule_build(arena, plan.trace, builder->step_needs, form.move_bytes);
    }
    if (!plan.schedule && !builder->fixed_needs)
        builder->fixed_needs = plan.level == LEVEL_LISTING
                                   ? liveness_all(arena, fire)
                                   : liveness_fixed(arena, fire, plan.trace, plan.proof);
    plan.needs = plan.schedule ? builder->step_needs : builder->fixed_needs;
    return (choice_t){.plan = plan_build(arena, &plan), .paced = paced};
}

// `fire` is the builder's, or the same with shorter phases.
static codegen_t *write_codegen(const builder_t *builder, const choice_t *choice, const fire_t *fire) {
    const memory_settings_t *memory = &fire->settings->memory;
    const bool standalone = builder->desc.main_bytes > 0;
    const uint32_t after_main = BASIC_START + BASIC_LINE_BYTES + builder->desc.main_bytes;
    codegen_t *draft = ARENA_NEW(builder->arena, codegen_t, 1);
    *draft = (codegen_t){.arena = builder->arena,
                         .fire = fire,
                         .plan = choice->plan,
                         .standalone = standalone,
                         .under_basic = choice->under_basic,
                         .paced = choice->paced,
                         .unpaced = choice->unpaced,
                         .code_address = memory->has_code ? memory->code
                                         : standalone     ? after_main
                                                          : 0,
                         .zero_page = builder->zero_page.first,
                         .zero_page_end = region_end(builder->zero_page),
                         .code = {.arena = builder->arena, .prefix = fire->settings->prefix}};
    draft->constants = draft->pages = draft->tables = draft->work_pages = draft->work =
        asm_section(&draft->code);
    emit_heats(draft);
    emit_show(draft, builder->zero_page.first);
    return draft;
}

static layout_t sized_layout(const builder_t *builder, const codegen_t *draft) {
    const uint32_t zero_page = draft->zero_page - builder->zero_page.first;
    return (layout_t){
        .memory = &draft->fire->settings->memory,
        .blocks = {[REGION_SCREEN].size = SCREEN_CELLS,
                   [REGION_CHARSET].size = CHARSET_BYTES,
                   [REGION_TABLES].size = asm_end(&draft->tables, asm_end(&draft->pages, 0)),
                   [REGION_CODE].size = asm_end(&draft->code, 0),
                   [REGION_WORK].size = asm_end(&draft->work, asm_end(&draft->work_pages, 0)),
                   [REGION_MAIN].size = builder->desc.main_bytes},
        .zero_page = {builder->zero_page.first,
                      MAX(zero_page, codegen_unrolls(draft) ? UNROLLER_ZERO_PAGE : 0)},
        .code_offset = draft->code_address % ASM_PAGE,
        .reads_screen = draft->fire->settings->display == DISPLAY_PLAIN || draft->plan->recolorings > 0,
    };
}

// Returns the draft, with the module's layout placed, or NULL.
static codegen_t *fit(const builder_t *builder, choice_t *choice, module_t *module, diag_t *diag) {
    for (;; choice->under_basic = true) {
        codegen_t *draft = write_codegen(builder, choice, builder->fire);
        module->layout = sized_layout(builder, draft);
        if (layout_place(&module->layout, diag) != STATUS_OK)
            return NULL;
        if (choice->under_basic || draft->standalone ||
            !layout_reads(&module->layout, BASIC_ROM, BASIC_ROM_LAST))
            return draft;
    }
}

static status_t link_and_measure(const builder_t *builder, const choice_t *choice, codegen_t *draft,
                                 module_t *module, diag_t *diag) {
    const trace_t *trace = builder->trace;
    module->list = link_codegen(module, draft);
    const asm_list_t timed = trace->fire == builder->fire
                                 ? module->list
                                 : link_codegen(module, write_codegen(builder, choice, trace->fire));
    const uint32_t wrong_step = measure_module(builder->arena, &timed, trace, &module->timing);
    if (wrong_step > 0)
        return diag_error(diag, builder->fire->settings->origin.place,
                          "the generated code differs from the model on step %u, which is a bug in firegen",
                          wrong_step - 1);
    return STATUS_OK;
}

// Fills in the waits, unless code with no branches to wait for is as fast and fits too.
static status_t settle_pace(builder_t *builder, const choice_t *choice, module_t *module, diag_t *diag) {
    choice_t even = choose(builder, (form_t){0});
    module_t even_module = *module;
    codegen_t *draft = fit(builder, &even, &even_module, &(diag_t){.arena = builder->arena});
    if (draft && draft->step_cycles <= module->timing.worst) {
        *module = even_module;
        return link_and_measure(builder, &even, draft, module, diag);
    }
    choice_t paced = *choice;
    paced.unpaced = &module->timing;
    module->list = link_codegen(module, write_codegen(builder, &paced, builder->fire));
    module->timing.least = module->timing.mean = module->timing.worst;
    module->timing.cycles = NULL;
    return STATUS_OK;
}

// A file that unrolls itself is mostly its lists, so it takes the shortest that leave it nearly as fast.
static size_t first_form(builder_t *builder) {
    if (builder->fire->settings->unroll != UNROLL_RUNTIME || !form_applies(builder, forms[0]))
        return 0;
    const uint64_t most = choose(builder, forms[0]).plan->cycles * UNROLLED_MAX_PERMILLE / 1000;
    size_t first = SHORTEST_LISTS_FORM;
    while (first > 0 && choose(builder, forms[first]).plan->cycles > most)
        first--;
    return first;
}

static status_t build_fastest_fit(builder_t *builder, module_t *module, diag_t *diag) {
    diag_t refusals = {0};
    uint32_t fastest_bytes = 0;
    for (size_t i = first_form(builder); i < COUNT_OF(forms); i++) {
        if (!form_applies(builder, forms[i]))
            continue;
        refusals = (diag_t){.arena = builder->arena};
        choice_t choice = choose(builder, forms[i]);
        codegen_t *draft = fit(builder, &choice, module, &refusals);
        if (!draft) {
            fastest_bytes = fastest_bytes ? fastest_bytes : module_bytes(module);
            continue;
        }
        TRY(link_and_measure(builder, &choice, draft, module, diag));
        if (choice.paced)
            TRY(settle_pace(builder, &choice, module, diag));
        if (fastest_bytes > 0)
            diag_note(diag, builder->fire->settings->memory.origin.place,
                      "the fastest form of the code takes %u bytes and does not fit; this one takes %u",
                      fastest_bytes, module_bytes(module));
        return STATUS_OK;
    }
    diag_merge(diag, &refusals);
    return STATUS_BAD_INPUT;
}

status_t module_build(arena_t *arena, const fire_t *fire, module_desc_t desc, module_t *module,
                      diag_t *diag) {
    const memory_settings_t *memory = &fire->settings->memory;
    builder_t builder = {.arena = arena,
                         .fire = fire,
                         .desc = desc,
                         .zero_page = layout_zero_page(memory, desc.main_bytes > 0)};
    if (fire->settings->unroll == UNROLL_RUNTIME && builder.zero_page.size < UNROLLER_ZERO_PAGE)
        return diag_error(diag, place_key(arena, memory->origin.place, "zeropage"),
                          "the run-time unroller needs %d bytes in a row, and this leaves it %u",
                          UNROLLER_ZERO_PAGE, builder.zero_page.size);
    *module = (module_t){.fire = fire, .level = desc.level};
    TRY(link_name_segments(arena, module, desc.main_bytes > 0, diag));
    builder.trace = trace_record(arena, fire);
    builder.proof = bounds_build(arena, fire, builder.trace);
    builder.colors = colors_study(arena, builder.trace, builder.proof, desc.level != LEVEL_LISTING);
    module->timed_exactly = builder.trace->period > 0;
    return build_fastest_fit(&builder, module, diag);
}

uint32_t module_bytes(const module_t *module) {
    const region_t *blocks = module->layout.blocks;
    return blocks[REGION_TABLES].size + blocks[REGION_CODE].size + blocks[REGION_WORK].size;
}
