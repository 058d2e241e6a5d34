#include "c64/link/form.h"

#include "c64/bound/steps.h"
#include "c64/codegen/emit_heats.h"
#include "c64/codegen/emit_parts.h"
#include "c64/link/link.h"
#include "c64/link/start.h"

#include <string.h>

// The decisions that code is generated from. The fields are those of codegen_t.
typedef struct {
    const plan_t *plan;
    bool paced, under_basic, charset_under_io, catches_up;
    const step_timing_t *unpaced;
    const delay_list_t *delays;
    int32_t lines[VIDEO_COUNT];
} kernel_choice_t;

// Code that has been placed and timed.
typedef struct {
    kernel_choice_t choice;
    codegen_t *gen;
    show_times_t times;
} timed_code_t;

// `fire` is the site's, or the trace's copy of it, whose long phases are cut short for timing.
static codegen_t *generate(const form_site_t *site, const kernel_choice_t *choice, const fire_t *fire) {
    const memory_settings_t *memory = &fire->settings->memory;
    const bool standalone = site->desc.main_bytes > 0;
    const uint32_t after_main = BASIC_START + BASIC_LINE_BYTES + site->desc.main_bytes;
    codegen_t *gen = ARENA_NEW(site->arena, codegen_t, 1);
    *gen = (codegen_t){.arena = site->arena,
                       .fire = fire,
                       .plan = choice->plan,
                       .standalone = standalone,
                       .under_basic = choice->under_basic,
                       .charset_under_io = choice->charset_under_io,
                       .catches_up = choice->catches_up,
                       .paced = choice->paced,
                       .unpaced = choice->unpaced,
                       .delays = choice->delays,
                       .lines = {choice->lines[VIDEO_PAL], choice->lines[VIDEO_NTSC]},
                       .code_address = memory->has_code ? memory->code
                                       : standalone     ? after_main
                                                        : 0,
                       .zero_page = site->zero_page.first,
                       .zero_page_end = region_end(site->zero_page),
                       .code = {.arena = site->arena, .prefix = fire->settings->prefix}};
    gen->constants = gen->pages = gen->tables = gen->work_pages = gen->work = asm_section(&gen->code);
    if (site->desc.jump_table)
        link_jump_table(gen);
    emit_heats(gen);
    emit_show(gen, site->zero_page.first);
    return gen;
}

static layout_t sized_layout(const form_site_t *site, codegen_t *gen) {
    const uint32_t zero_page = gen->zero_page - site->zero_page.first;
    layout_t layout = {
        .memory = site->memory,
        .regions[REGION_MAIN].size = site->desc.main_bytes,
        .zero_page = {site->zero_page.first, MAX(zero_page, codegen_unrolls(gen) ? UNROLLER_ZERO_PAGE : 0)},
        .reads_screen = display_rules(gen->fire)->shows_heat || plan_looks_up_screen(&gen->plan->desc),
        .may_spill = site->may_spill,
        .code_first = site->desc.jump_table,
    };
    link_size_regions(gen, &layout);
    return layout;
}

// Generates the code and places the module's layout. Returns NULL if it does not fit. If a part lands under
// the BASIC ROM or the I/O area, the code is generated again, as it must then switch that off.
static codegen_t *generate_and_place(const form_site_t *site, kernel_choice_t *choice, module_t *module,
                                     diag_t *diag) {
    for (;;) {
        codegen_t *gen = generate(site, choice, site->fire);
        module->layout = sized_layout(site, gen);
        if (layout_place(&module->layout, diag) != STATUS_OK)
            return NULL;
        choice->under_basic |= !gen->standalone && layout_reads(&module->layout, BASIC_ROM, BASIC_ROM_LAST);
        choice->charset_under_io |= layout_is_under_io(&module->layout, REGION_CHARSET);
        if (choice->under_basic == gen->under_basic && choice->charset_under_io == gen->charset_under_io)
            return gen;
    }
}

layout_t form_sizes(const form_site_t *site, const plan_t *plan, bool paced) {
    return sized_layout(site, generate(site, &(kernel_choice_t){.plan = plan, .paced = paced}, site->fire));
}

static slot_map_t slots_for(arena_t *arena, const plan_t *plan) {
    return plan->desc.trace->period ? measure_slots(arena, plan->desc.trace) : bound_slots(arena, plan);
}

// Runs the code that has been linked, on all of the show or on a sample.
static status_t run_code(const form_site_t *site, timed_code_t *code, module_t *module, diag_t *diag) {
    const plan_desc_t *desc = &code->choice.plan->desc;
    const trace_t *trace = desc->trace;
    const asm_list_t timed = trace->fire == site->fire
                                 ? module->list
                                 : link_codegen(module, generate(site, &code->choice, trace->fire));
    const uint32_t wrong_step = measure_module(site->arena, &timed, trace, desc->bounds,
                                               slots_for(site->arena, code->choice.plan), &module->timing);
    if (wrong_step > 0)
        return diag_error(diag, site->fire->settings->origin.place,
                          "the generated code differs from the model on step %u, which is a bug in firegen",
                          wrong_step - 1);
    code->times.sample = (step_times_list_t){module->timing.times, module->timing.steps};
    return STATUS_OK;
}

// Builds the module from `code->choice`, and fills in the rest of `code`. A fixed show is run, and any other
// is bounded.
static status_t build_and_time(const form_site_t *site, timed_code_t *code, module_t *module, diag_t *diag) {
    code->gen = generate_and_place(site, &code->choice, module, diag);
    if (!code->gen)
        return STATUS_BAD_INPUT;
    module->list = link_codegen(module, code->gen);
    if (module->timed_exactly)
        TRY(run_code(site, code, module, diag));
    code->times.all =
        module->timed_exactly ? code->times.sample : bound_steps(code->gen, &module->list, site->changes);
    return STATUS_OK;
}

// What the code may use to keep behind the beam, from the most.
typedef enum { AID_EARLY_ROWS, AID_DELAYS, AID_NONE } beam_aid_t;

static const plan_t *with_early_rows(arena_t *arena, const plan_t *plan, uint32_t rows) {
    plan_desc_t desc = plan->desc;
    desc.early_rows = rows;
    return plan_build(arena, &desc);
}

// A new bound is quickly found, and closer than the estimate. So while it may tear, further early rows are
// tried one by one. `unaided` has none.
static status_t bound_early_rows(const form_site_t *site, const timed_code_t *unaided, timed_code_t *code,
                                 module_t *module, diag_t *diag) {
    const beam_t pal = codegen_beam(unaided->gen, VIDEO_PAL);
    TRY(build_and_time(site, code, module, diag));
    for (uint32_t rows = code->choice.plan->desc.early_rows + 1; rows < site->fire->area.height; rows++) {
        const int32_t leeway = chase_least_leeway(pal, code->times.all);
        if (leeway >= 0)
            break;
        timed_code_t more = {.choice = code->choice, .times = code->times};
        more.choice.plan = with_early_rows(site->arena, code->choice.plan, rows);
        module_t other = *module;
        diag_t ignored = {.arena = site->arena};
        if (build_and_time(site, &more, &other, &ignored) != STATUS_OK ||
            !start_affords(unaided->gen, unaided->times.all, more.times.all) ||
            chase_least_leeway(pal, more.times.all) <= leeway)
            break;
        *code = more;
        *module = other;
    }
    // Recolouring must know the lines, which may go by the sample.
    return code->choice.plan->desc.recolors ? run_code(site, code, module, diag) : STATUS_OK;
}

// Builds the code again, if its times show that it needs early rows or delays, or if it recolours the
// picture and so must know its lines.
static status_t follow_beam(const form_site_t *site, beam_aid_t aid, timed_code_t *code, module_t *module,
                            diag_t *diag) {
    const timed_code_t unaided = *code;
    kernel_choice_t *choice = &code->choice;
    const bool recolors = choice->plan->desc.recolors;
    const uint32_t rows = aid == AID_EARLY_ROWS ? start_early_rows(code->gen, &code->times) : 0;
    if (rows > 0)
        choice->plan = with_early_rows(site->arena, choice->plan, rows);
    if (rows > 0 && !module->timed_exactly)
        TRY(bound_early_rows(site, &unaided, code, module, diag));
    const slot_map_t slots = slots_for(site->arena, choice->plan);
    choice->delays = aid <= AID_DELAYS ? start_delays(code->gen, code->times.all, slots) : NULL;
    for (video_t video = 0; recolors && video < VIDEO_COUNT; video++)
        choice->lines[video] = start_line(code->gen, video, code->times, choice->delays);
    const bool differs = choice->plan != code->gen->plan || choice->delays || recolors;
    return differs ? build_and_time(site, code, module, diag) : STATUS_OK;
}

// Keeping behind the beam is never worth a frame on PAL.
static bool costs_a_frame(const codegen_t *gen, show_times_t before, step_times_list_t after) {
    const bool serves_pal =
        gen->plan->desc.trace->period > 0 || chase_least_leeway(codegen_beam(gen, VIDEO_PAL), after) >= 0;
    const video_t last = serves_pal && start_may_slow_ntsc(gen, before.sample) ? VIDEO_PAL : VIDEO_NTSC;
    for (video_t video = 0; video <= last; video++) {
        const beam_t beam = codegen_beam(gen, video);
        if (chase_frames(beam, after) > chase_frames(beam, before.all))
            return true;
    }
    return false;
}

// An aid is given up if it costs a frame, or if there is no room for it.
static status_t follow_beam_within_limits(const form_site_t *site, timed_code_t *code, module_t *module,
                                          diag_t *diag) {
    const timed_code_t first = *code;
    const module_t first_module = *module;
    uint32_t lacking = 0;
    for (beam_aid_t aid = AID_EARLY_ROWS;; aid++) {
        diag_t errors = {.arena = site->arena};
        const status_t status = follow_beam(site, aid, code, module, &errors);
        const bool gives_up = status == STATUS_OK ? costs_a_frame(first.gen, first.times, code->times.all)
                                                  : module->layout.block_count == 0;
        if (!gives_up || aid == AID_NONE) {
            diag_merge(diag, &errors);
            module->aids_lack = lacking;
            return status;
        }
        lacking = MAX(lacking, module->layout.lacking);
        *code = first;
        *module = first_module;
    }
}

static status_t build_code(const form_site_t *site, timed_code_t *code, module_t *module, diag_t *diag) {
    TRY(build_and_time(site, code, module, diag));
    if (!module->timed_exactly)
        TRY(run_code(site, code, module, diag));
    code->gen->catches_up = code->choice.catches_up = start_catches_up(code->gen, code->times.all);
    const codegen_t *unaided = code->gen;
    TRY(follow_beam_within_limits(site, code, module, diag));
    if (!module->timed_exactly && code->gen != unaided)
        TRY(run_code(site, code, module, diag));
    step_timing_t *timing = &module->timing;
    const uint32_t after_end = module->timed_exactly ? bound_after_end(code->gen, &module->list) : 0;
    timing->worst = MAX(chase_most_cycles(code->times.all, true), after_end);
    if (timing->slowest > timing->worst)
        return diag_error(diag, site->fire->settings->origin.place,
                          "a step takes %u cycles and its bound is %u, which is a bug in firegen",
                          timing->slowest, timing->worst);
    return STATUS_OK;
}

status_t form_build(const form_site_t *site, const plan_t *plan, const plan_t *constant, module_t *module,
                    diag_t *diag) {
    timed_code_t code = {.choice = {.plan = plan, .paced = constant != NULL}};
    TRY(build_code(site, &code, module, diag));
    if (constant) {
        timed_code_t other = {.choice.plan = constant};
        module_t other_module = *module;
        diag_t ignored = {.arena = site->arena};
        const codegen_t *gen = generate_and_place(site, &other.choice, &other_module, &ignored);
        if (gen && gen->step_cycles <= module->timing.worst &&
            build_code(site, &other, &other_module, &ignored) == STATUS_OK) {
            code = other;
            *module = other_module;
        } else {
            code.choice.unpaced = &module->timing;
            module->list = link_codegen(module, generate(site, &code.choice, site->fire));
            module->timing.least = module->timing.mean = module->timing.worst;
        }
    }
    start_settle(code.gen, code.times, module, diag);
    return STATUS_OK;
}
