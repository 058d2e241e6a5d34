#include "c64/link/module.h"

#include "c64/analysis/trim.h"
#include "c64/codegen/emit_heats.h"
#include "c64/codegen/emit_parts.h"
#include "c64/link/link.h"
#include "c64/link/start.h"

#include <string.h>

enum {
    // Size limits for the list of moves.
    AMPLE_MOVE_BYTES = 10000,
    FEW_MOVE_BYTES = 3000,
    FEWEST_MOVE_BYTES = 500,

    // The list is also cut down, as far as that helps, until a module whose preset reserves nothing lies
    // between $2000 and the I/O area, with room to align it; or with `unroll: runtime`, until the file is
    // small enough.
    USUAL_MODULE_BYTES = IO_START - 0x2000 - 2 * ASM_PAGE,
    UNROLLED_FILE_BYTES = 8192,
    DELAY_BYTES = 160, // a guess at what timing the code adds to such a file

    PACED_MAX_STEPS = 2048, // the table of waits takes two bytes a step
};

// The ways to build the kernel, from the fastest to the smallest.
typedef enum {
    FORM_LONG_LISTS,
    FORM_MIDDLE_LISTS,
    FORM_SHORT_LISTS,
    FORM_SHORT_LISTS_COMPACT,
    FORM_SHORTER_LISTS_COMPACT,
    FORM_SHORTEST_LISTS_COMPACT,
    FORM_NO_LISTS,
    FORM_NO_LISTS_COMPACT,
    FORM_COUNT
} kernel_form_t;

typedef struct {
    uint32_t move_bytes; // 0 to run every cell on every step
    bool compact;
} kernel_limits_t;

static const kernel_limits_t form_limits[FORM_COUNT] = {
    [FORM_LONG_LISTS] = {.move_bytes = AMPLE_MOVE_BYTES},
    [FORM_MIDDLE_LISTS] = {.move_bytes = 2 * FEW_MOVE_BYTES},
    [FORM_SHORT_LISTS] = {.move_bytes = FEW_MOVE_BYTES},
    [FORM_SHORT_LISTS_COMPACT] = {.move_bytes = FEW_MOVE_BYTES, .compact = true},
    [FORM_SHORTER_LISTS_COMPACT] = {.move_bytes = FEW_MOVE_BYTES / 2, .compact = true},
    [FORM_SHORTEST_LISTS_COMPACT] = {.move_bytes = FEWEST_MOVE_BYTES, .compact = true},
    [FORM_NO_LISTS] = {.compact = false},
    [FORM_NO_LISTS_COMPACT] = {.compact = true},
};

typedef struct {
    arena_t *arena;
    const fire_t *fire;
    module_desc_t desc;
    const memory_settings_t *memory; // that the regions are placed in
    bool may_spill;
    const trace_t *trace;
    const heat_bounds_t *bounds;
    const colors_t *colors;
    const liveness_t *fixed_liveness, *step_liveness; // computed on first use
    const plan_t *plans[FORM_COUNT];                  // likewise
    schedule_t *untrimmed[FORM_COUNT];                // their schedules, until they are built
    uint32_t max_move_bytes;                          // for any form
    region_t zero_page;
} module_builder_t;

// The decisions that code is generated from. The fields are those of codegen_t.
typedef struct {
    const plan_t *plan;
    bool paced, under_basic, charset_under_io;
    const step_timing_t *unpaced;
    const delay_list_t *delays;
} kernel_choice_t;

static bool form_applies(const module_builder_t *builder, kernel_form_t form) {
    const kernel_limits_t limits = form_limits[form];
    const c64_settings_t *settings = builder->fire->settings;
    if (builder->desc.level == LEVEL_LISTING)
        return limits.move_bytes == 0 && !limits.compact;
    if (limits.move_bytes == 0)
        return true;
    if (!builder->bounds->envelope)
        return false;
    return builder->desc.level == LEVEL_FASTEST ||
           (builder->trace->period && settings->repeat && builder->trace->steps.count <= PACED_MAX_STEPS);
}

// At -O1, a form whose steps differ in time is made constant-time by a table of waits.
static bool is_paced(const module_builder_t *builder, kernel_form_t form) {
    return builder->desc.level == LEVEL_CONSTANT && form_limits[form].move_bytes > 0;
}

static const plan_t *plan_form(module_builder_t *builder, kernel_form_t form) {
    const kernel_limits_t limits = form_limits[form];
    arena_t *arena = builder->arena;
    const fire_t *fire = builder->fire;
    // One byte of zero page holds the wave's position.
    const uint32_t zero_page =
        builder->zero_page.size - (builder->zero_page.size > 0 && fire->wave_length > 0);
    plan_desc_t plan = {.fire = fire,
                        .trace = builder->trace,
                        .bounds = builder->bounds,
                        .colors = builder->colors,
                        .level = is_paced(builder, form) ? LEVEL_FASTEST : builder->desc.level,
                        .compact = limits.compact,
                        .zero_page_bytes = zero_page};
    if (limits.move_bytes > 0) {
        if (!builder->step_liveness)
            builder->step_liveness = liveness_by_step(arena, plan.trace, plan.bounds);
        plan.schedule = builder->untrimmed[form] = schedule_build(
            arena, plan.trace, builder->step_liveness, MIN(limits.move_bytes, builder->max_move_bytes));
    }
    if (!plan.schedule && !builder->fixed_liveness)
        builder->fixed_liveness = plan.level == LEVEL_LISTING
                                      ? liveness_all(arena, fire)
                                      : liveness_fixed(arena, fire, plan.trace, plan.bounds);
    plan.liveness = plan.schedule ? builder->step_liveness : builder->fixed_liveness;
    return plan_build(arena, &plan);
}

static kernel_choice_t choose(module_builder_t *builder, kernel_form_t form) {
    if (!builder->plans[form])
        builder->plans[form] = plan_form(builder, form);
    return (kernel_choice_t){.plan = builder->plans[form], .paced = is_paced(builder, form)};
}

// `fire` is the builder's, or the trace's copy of it, whose long phases are cut short for timing.
static codegen_t *generate(const module_builder_t *builder, const kernel_choice_t *choice,
                           const fire_t *fire) {
    const memory_settings_t *memory = &fire->settings->memory;
    const bool standalone = builder->desc.main_bytes > 0;
    const uint32_t after_main = BASIC_START + BASIC_LINE_BYTES + builder->desc.main_bytes;
    codegen_t *gen = ARENA_NEW(builder->arena, codegen_t, 1);
    *gen = (codegen_t){.arena = builder->arena,
                       .fire = fire,
                       .plan = choice->plan,
                       .standalone = standalone,
                       .under_basic = choice->under_basic,
                       .charset_under_io = choice->charset_under_io,
                       .paced = choice->paced,
                       .unpaced = choice->unpaced,
                       .delays = choice->delays,
                       .code_address = memory->has_code ? memory->code
                                       : standalone     ? after_main
                                                        : 0,
                       .zero_page = builder->zero_page.first,
                       .zero_page_end = region_end(builder->zero_page),
                       .code = {.arena = builder->arena, .prefix = fire->settings->prefix}};
    gen->constants = gen->pages = gen->tables = gen->work_pages = gen->work = asm_section(&gen->code);
    if (builder->desc.jump_table)
        link_jump_table(gen);
    emit_heats(gen);
    emit_show(gen, builder->zero_page.first);
    return gen;
}

static layout_t sized_layout(const module_builder_t *builder, codegen_t *gen) {
    const uint32_t zero_page = gen->zero_page - builder->zero_page.first;
    layout_t layout = {
        .memory = builder->memory,
        .regions[REGION_MAIN].size = builder->desc.main_bytes,
        .zero_page = {builder->zero_page.first,
                      MAX(zero_page, codegen_unrolls(gen) ? UNROLLER_ZERO_PAGE : 0)},
        .reads_screen = gen->fire->settings->display == DISPLAY_PLAIN,
        .may_spill = builder->may_spill,
        .code_first = builder->desc.jump_table,
    };
    link_size_regions(gen, &layout);
    return layout;
}

// Generates the code and places the module's layout. Returns NULL if it does not fit. If a part lands under
// the BASIC ROM or the I/O area, the code is generated again, as it must then switch that off.
static codegen_t *generate_and_place(const module_builder_t *builder, kernel_choice_t *choice,
                                     module_t *module, diag_t *diag) {
    for (;;) {
        codegen_t *gen = generate(builder, choice, builder->fire);
        module->layout = sized_layout(builder, gen);
        if (layout_place(&module->layout, diag) != STATUS_OK)
            return NULL;
        choice->under_basic |= !gen->standalone && layout_reads(&module->layout, BASIC_ROM, BASIC_ROM_LAST);
        choice->charset_under_io |= layout_is_under_io(&module->layout, REGION_CHARSET);
        if (choice->under_basic == gen->under_basic && choice->charset_under_io == gen->charset_under_io)
            return gen;
    }
}

static status_t link_and_measure(const module_builder_t *builder, const kernel_choice_t *choice,
                                 codegen_t *gen, module_t *module, diag_t *diag) {
    const trace_t *trace = builder->trace;
    module->list = link_codegen(module, gen);
    const asm_list_t timed = trace->fire == builder->fire
                                 ? module->list
                                 : link_codegen(module, generate(builder, choice, trace->fire));
    const uint32_t wrong_step =
        measure_module(builder->arena, &timed, trace, builder->bounds, &module->timing);
    if (wrong_step > 0)
        return diag_error(diag, builder->fire->settings->origin.place,
                          "the generated code differs from the model on step %u, which is a bug in firegen",
                          wrong_step - 1);
    return STATUS_OK;
}

// Fills in the table of waits, unless code that is constant-time without one is as fast and fits too.
static status_t finish_pacing(module_builder_t *builder, const kernel_choice_t *choice, module_t *module,
                              diag_t *diag) {
    kernel_choice_t constant = choose(builder, FORM_NO_LISTS);
    module_t constant_module = *module;
    codegen_t *gen =
        generate_and_place(builder, &constant, &constant_module, &(diag_t){.arena = builder->arena});
    if (gen && gen->step_cycles <= module->timing.worst) {
        *module = constant_module;
        return link_and_measure(builder, &constant, gen, module, diag);
    }
    kernel_choice_t paced = *choice;
    paced.unpaced = &module->timing;
    module->list = link_codegen(module, generate(builder, &paced, builder->fire));
    module->timing.least = module->timing.mean = module->timing.worst;
    return STATUS_OK;
}

// If the form does not fit, the layout is left with no blocks.
static status_t build_form(module_builder_t *builder, kernel_form_t form, module_t *module, diag_t *diag) {
    kernel_choice_t choice = choose(builder, form);
    if (builder->untrimmed[form] && builder->trace->period)
        trim_schedule(builder->arena, builder->trace, builder->bounds, builder->step_liveness,
                      builder->untrimmed[form]);
    builder->untrimmed[form] = NULL;
    codegen_t *gen = generate_and_place(builder, &choice, module, diag);
    if (!gen)
        return STATUS_BAD_INPUT;
    TRY(link_and_measure(builder, &choice, gen, module, diag));
    if (choice.plan->desc.level == LEVEL_FASTEST && builder->trace->period)
        choice.delays = start_delays(builder->arena, builder->fire, start_measured(module),
                                     measure_slots(builder->arena, builder->trace));
    if (choice.delays) {
        gen = generate_and_place(builder, &choice, module, diag);
        if (!gen)
            return STATUS_BAD_INPUT;
        TRY(link_and_measure(builder, &choice, gen, module, diag));
    }
    if (choice.paced)
        TRY(finish_pacing(builder, &choice, module, diag));
    start_settle(builder->arena, module, start_measured(module));
    return STATUS_OK;
}

// A PRG packs the code after its main loop, and the tables on the next page.
static uint32_t file_bytes(const layout_t *layout, uint32_t more_code) {
    const region_t *regions = layout->regions;
    const uint32_t code_end =
        BASIC_START + BASIC_LINE_BYTES + regions[REGION_MAIN].size + regions[REGION_CODE].size + more_code;
    return 2 + DIVIDE_UP(code_end, ASM_PAGE) * ASM_PAGE - BASIC_START + regions[REGION_TABLES].size;
}

// Lowers the limit on the moves by as much as the module or its file is too large. Returns false if it is
// small enough, or if that would leave too few.
static bool cut_moves(module_builder_t *builder, kernel_form_t form, const layout_t *layout, bool timed) {
    const schedule_t *schedule = choose(builder, form).plan->desc.schedule;
    const bool unrolls = builder->fire->settings->unroll == UNROLL_RUNTIME;
    if (!unrolls && (builder->desc.main_bytes > 0 || builder->memory->reserve.count > 0))
        return false;
    const uint32_t delays = timed ? 0 : unrolls ? DELAY_BYTES : 8 * DELAY_BYTES;
    const int64_t excess = unrolls
                               ? (int64_t)file_bytes(layout, delays / 2) + delays / 2 - UNROLLED_FILE_BYTES
                               : (int64_t)layout_bytes(layout) + delays - USUAL_MODULE_BYTES;
    if (!schedule || excess <= 0 || excess + (unrolls ? FEWEST_MOVE_BYTES : FEW_MOVE_BYTES) > schedule->bytes)
        return false;
    builder->max_move_bytes = schedule->bytes - (uint32_t)excess;
    memset(builder->plans, 0, sizeof builder->plans);
    return true;
}

// Timing the code takes longest, so the moves are first cut without that.
static status_t build_cut_form(module_builder_t *builder, kernel_form_t form, module_t *module,
                               diag_t *diag) {
    layout_t layout;
    do {
        const kernel_choice_t choice = choose(builder, form);
        layout = sized_layout(builder, generate(builder, &choice, builder->fire));
    } while (cut_moves(builder, form, &layout, false));
    do
        TRY(build_form(builder, form, module, diag));
    while (cut_moves(builder, form, &module->layout, true));
    return STATUS_OK;
}

// Says what the module loses against a faster form that did not fit, by building that in an empty C64.
static void note_slower_form(module_builder_t *builder, kernel_form_t fastest, const module_t *module,
                             diag_t *diag) {
    module_builder_t roomy = *builder;
    roomy.memory = &(memory_settings_t){0};
    module_t other = *module;
    diag_t ignored = {.arena = builder->arena};
    const bool built = build_cut_form(&roomy, fastest, &other, &ignored) == STATUS_OK;
    const char *cost =
        !built ? ""
               : arena_printf(
                     builder->arena,
                     ", and %+d cycles a step on average (%u in place of %u; at worst %u in place of %u)",
                     (int32_t)(module->timing.mean - other.timing.mean), module->timing.mean,
                     other.timing.mean, module->timing.worst, other.timing.worst);
    diag_note(diag, builder->memory->origin.place,
              "the fastest form of the code takes %u bytes and does not fit; this one takes %u%s",
              module_bytes(&other), module_bytes(module), cost);
}

static status_t build_fastest_fit(module_builder_t *builder, module_t *module, diag_t *diag) {
    diag_t errors = {0};
    kernel_form_t fastest = FORM_COUNT;
    const bool unrolls = builder->fire->settings->unroll == UNROLL_RUNTIME;
    for (kernel_form_t form = unrolls ? FORM_SHORT_LISTS : FORM_LONG_LISTS; form < FORM_COUNT; form++) {
        if (!form_applies(builder, form))
            continue;
        fastest = MIN(fastest, form);
        errors = (diag_t){.arena = builder->arena};
        if (build_cut_form(builder, form, module, &errors) == STATUS_OK) {
            if (form != fastest)
                note_slower_form(builder, fastest, module, diag);
            layout_warn(&module->layout, diag);
            return STATUS_OK;
        }
        if (module->layout.block_count > 0)
            break;
    }
    diag_merge(diag, &errors);
    return STATUS_BAD_INPUT;
}

status_t module_build(arena_t *arena, const fire_t *fire, module_desc_t desc, module_t *module,
                      diag_t *diag) {
    const memory_settings_t *memory = &fire->settings->memory;
    module_builder_t builder = {.arena = arena,
                                .fire = fire,
                                .desc = desc,
                                .memory = memory,
                                .max_move_bytes = AMPLE_MOVE_BYTES,
                                .zero_page = layout_zero_page(memory, desc.main_bytes > 0)};
    if (fire->settings->unroll == UNROLL_RUNTIME && builder.zero_page.size < UNROLLER_ZERO_PAGE)
        return diag_error(diag, place_key(arena, memory->origin.place, "zeropage"),
                          "the run-time unroller needs %d bytes in a row, and this leaves it %u",
                          UNROLLER_ZERO_PAGE, builder.zero_page.size);
    *module = (module_t){.fire = fire, .level = desc.level};
    TRY(link_name_segments(arena, module, desc.main_bytes > 0, diag));
    builder.trace = trace_record(arena, fire);
    builder.bounds = bounds_build(arena, fire, builder.trace);
    builder.colors = colors_analyze(arena, builder.trace, desc.level != LEVEL_LISTING);
    module->timed_exactly = builder.trace->period > 0;
    diag_t whole = {.arena = arena}, spilled = whole;
    status_t status = build_fastest_fit(&builder, module, &whole);
    builder.may_spill = status != STATUS_OK && (memory->has_tables || memory->has_code || memory->has_work);
    if (builder.may_spill)
        status = build_fastest_fit(&builder, module, &spilled);
    diag_merge(diag, builder.may_spill && status == STATUS_OK ? &spilled : &whole);
    return status;
}

uint32_t module_bytes(const module_t *module) {
    return layout_bytes(&module->layout);
}
