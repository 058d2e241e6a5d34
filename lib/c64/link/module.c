#include "c64/link/module.h"

#include "c64/analysis/trim.h"
#include "c64/codegen/codegen.h"
#include "c64/link/form.h"
#include "c64/link/link.h"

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
    FORM_SHORT_LISTS_THRIFTY,
    FORM_SHORTER_LISTS_THRIFTY,
    FORM_SHORT_LISTS_COMPACT,
    FORM_SHORTER_LISTS_COMPACT,
    FORM_SHORTEST_LISTS_COMPACT,
    FORM_NO_LISTS,
    FORM_NO_LISTS_COMPACT,
    FORM_COUNT
} kernel_form_t;

typedef struct {
    uint32_t move_bytes; // 0 to run every cell on every step
    bool thrifty, compact;
} kernel_limits_t;

static const kernel_limits_t form_limits[FORM_COUNT] = {
    [FORM_LONG_LISTS] = {.move_bytes = AMPLE_MOVE_BYTES},
    [FORM_MIDDLE_LISTS] = {.move_bytes = 2 * FEW_MOVE_BYTES},
    [FORM_SHORT_LISTS] = {.move_bytes = FEW_MOVE_BYTES},
    [FORM_SHORT_LISTS_THRIFTY] = {.move_bytes = FEW_MOVE_BYTES, .thrifty = true},
    [FORM_SHORTER_LISTS_THRIFTY] = {.move_bytes = FEW_MOVE_BYTES / 2, .thrifty = true},
    [FORM_SHORT_LISTS_COMPACT] = {.move_bytes = FEW_MOVE_BYTES, .compact = true},
    [FORM_SHORTER_LISTS_COMPACT] = {.move_bytes = FEW_MOVE_BYTES / 2, .compact = true},
    [FORM_SHORTEST_LISTS_COMPACT] = {.move_bytes = FEWEST_MOVE_BYTES, .compact = true},
    [FORM_NO_LISTS] = {.compact = false},
    [FORM_NO_LISTS_COMPACT] = {.compact = true},
};

typedef struct {
    form_site_t site;
    bool recolors, watches_colors; // as in plan_desc_t
    const trace_t *trace;
    const heat_bounds_t *bounds;
    const colors_t *colors;
    const liveness_t *fixed_liveness, *step_liveness; // computed on first use
    const plan_t *plans[FORM_COUNT];                  // likewise
    schedule_t *untrimmed[FORM_COUNT];                // their schedules, until they are built
    uint32_t max_move_bytes;                          // for any form
} module_builder_t;

static bool form_applies(const module_builder_t *builder, kernel_form_t form) {
    const kernel_limits_t limits = form_limits[form];
    const c64_settings_t *settings = builder->site.fire->settings;
    if (builder->site.desc.level == LEVEL_LISTING)
        return limits.move_bytes == 0 && !limits.compact;
    if (limits.move_bytes == 0)
        return true;
    if (!builder->bounds->envelope)
        return false;
    return builder->site.desc.level == LEVEL_FASTEST ||
           (builder->trace->period && settings->repeat && builder->trace->steps.count <= PACED_MAX_STEPS);
}

// At -O1, a form whose steps differ in time is made constant-time by a table of waits.
static bool is_paced(const module_builder_t *builder, kernel_form_t form) {
    return builder->site.desc.level == LEVEL_CONSTANT && form_limits[form].move_bytes > 0;
}

static const plan_t *plan_form(module_builder_t *builder, kernel_form_t form) {
    const kernel_limits_t limits = form_limits[form];
    arena_t *arena = builder->site.arena;
    const fire_t *fire = builder->site.fire;
    // One byte of zero page holds the wave's position.
    const uint32_t zero_page =
        builder->site.zero_page.size - (builder->site.zero_page.size > 0 && fire->waves);
    plan_desc_t plan = {.fire = fire,
                        .trace = builder->trace,
                        .bounds = builder->bounds,
                        .colors = builder->colors,
                        .level = is_paced(builder, form) ? LEVEL_FASTEST : builder->site.desc.level,
                        .thrifty = limits.thrifty,
                        .compact = limits.compact,
                        .zero_page_bytes = zero_page,
                        .recolors = builder->recolors,
                        .watches_colors = builder->watches_colors};
    if (limits.move_bytes > 0) {
        if (!builder->step_liveness)
            builder->step_liveness = liveness_by_step(arena, plan.trace, plan.bounds);
        plan.schedule = builder->untrimmed[form] = schedule_build(
            arena, plan.colors, builder->step_liveness, MIN(limits.move_bytes, builder->max_move_bytes));
    }
    if (!plan.schedule && !builder->fixed_liveness)
        builder->fixed_liveness = plan.level == LEVEL_LISTING
                                      ? liveness_all(arena, fire)
                                      : liveness_fixed(arena, fire, plan.trace, plan.bounds);
    plan.liveness = plan.schedule ? builder->step_liveness : builder->fixed_liveness;
    return plan_build(arena, &plan);
}

static const plan_t *choose(module_builder_t *builder, kernel_form_t form) {
    if (!builder->plans[form])
        builder->plans[form] = plan_form(builder, form);
    return builder->plans[form];
}

static status_t build_form(module_builder_t *builder, kernel_form_t form, module_t *module, diag_t *diag) {
    const plan_t *plan = choose(builder, form);
    if (builder->untrimmed[form] && builder->trace->period)
        trim_schedule(builder->site.arena, builder->trace, builder->bounds, builder->step_liveness,
                      builder->untrimmed[form]);
    builder->untrimmed[form] = NULL;
    const plan_t *constant = is_paced(builder, form) ? choose(builder, FORM_NO_LISTS) : NULL;
    return form_build(&builder->site, plan, constant, module, diag);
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
    const schedule_t *schedule = choose(builder, form)->desc.schedule;
    const bool unrolls = builder->site.fire->settings->unroll == UNROLL_RUNTIME;
    if (!unrolls && (builder->site.desc.main_bytes > 0 || builder->site.memory->reserve.count > 0))
        return false;
    // The tables of a trained display leave no room for moves in so small a file.
    if (unrolls && display_rules(builder->site.fire)->trained)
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
    do
        layout = form_sizes(&builder->site, choose(builder, form), is_paced(builder, form));
    while (cut_moves(builder, form, &layout, false));
    do
        TRY(build_form(builder, form, module, diag));
    while (cut_moves(builder, form, &module->layout, true));
    return STATUS_OK;
}

// Says what the module loses against a faster form that did not fit, by building that in an empty C64.
static void note_slower_form(module_builder_t *builder, kernel_form_t fastest, const module_t *module,
                             diag_t *diag) {
    module_builder_t roomy = *builder;
    roomy.site.memory = &(memory_settings_t){0};
    roomy.max_move_bytes = AMPLE_MOVE_BYTES;
    memset(roomy.plans, 0, sizeof roomy.plans);
    module_t other = *module;
    diag_t ignored = {.arena = builder->site.arena};
    const bool built = build_cut_form(&roomy, fastest, &other, &ignored) == STATUS_OK;
    const char *cost =
        !built ? ""
               : arena_printf(
                     builder->site.arena,
                     ", and %+d cycles a step on average (%u in place of %u; at worst %u in place of %u)",
                     (int32_t)(module->timing.mean - other.timing.mean), module->timing.mean,
                     other.timing.mean, module->timing.worst, other.timing.worst);
    diag_note(diag, builder->site.memory->origin.place,
              "the fastest form of the code takes %u bytes and does not fit; this one takes %u%s",
              module_bytes(&other), module_bytes(module), cost);
}

// Frames on PAL come first, and then whether they are whole. A frame on NTSC is worth only far less tearing.
static bool runs_better(const module_t *module, const module_t *other) {
    const module_pace_t *pace = &module->paces[VIDEO_PAL], *rival = &other->paces[VIDEO_PAL];
    if (pace->frames != rival->frames)
        return pace->frames < rival->frames;
    if (pace->never_tears != rival->never_tears)
        return pace->never_tears;
    const uint32_t ntsc = module->paces[VIDEO_NTSC].frames, rival_ntsc = other->paces[VIDEO_NTSC].frames;
    if (ntsc != rival_ntsc)
        return ntsc > rival_ntsc ? 2 * pace->torn < rival->torn : pace->torn <= 2 * rival->torn;
    return pace->torn < rival->torn;
}

// Cuts the moves by the bytes that the form lacks. Returns false if that would leave no more than the next
// form has.
static bool make_room(module_builder_t *builder, kernel_form_t form, uint32_t lacking) {
    const schedule_t *schedule = choose(builder, form)->desc.schedule;
    const uint32_t cut = MIN(lacking, ASM_MEMORY) + ASM_PAGE;
    if (!schedule || form >= FORM_SHORT_LISTS || schedule->bytes <= form_limits[form + 1].move_bytes + cut)
        return false;
    builder->max_move_bytes = schedule->bytes - cut;
    memset(builder->plans, 0, sizeof builder->plans);
    return true;
}

// The best module so far.
typedef struct {
    module_t module;
    kernel_form_t form; // FORM_COUNT for none
    bool is_cut;        // for lack of room
} form_found_t;

// Goes from the fastest form to the smallest, until one fits with all that keeps it behind the beam. One that
// fits only without that may still be the best, as the smaller may take a frame more.
static status_t find_form(module_builder_t *builder, kernel_form_t form, module_t *module, form_found_t *best,
                          diag_t *errors) {
    for (bool is_cut = false; form < FORM_COUNT;) {
        if (!form_applies(builder, form)) {
            form++;
            continue;
        }
        *errors = (diag_t){.arena = builder->site.arena};
        const bool built = build_cut_form(builder, form, module, errors) == STATUS_OK;
        if (!built && module->layout.block_count > 0)
            return STATUS_BAD_INPUT;
        if (built && (best->form == FORM_COUNT || runs_better(module, &best->module)))
            *best = (form_found_t){*module, form, is_cut};
        if (built && (module->aids_lack == 0 || best->module.paces[VIDEO_PAL].never_tears ||
                      module->paces[VIDEO_PAL].frames > best->module.paces[VIDEO_PAL].frames))
            break;
        is_cut = true;
        form += !make_room(builder, form, built ? module->aids_lack : module->layout.lacking);
    }
    return best->form < FORM_COUNT ? STATUS_OK : STATUS_BAD_INPUT;
}

static status_t build_fastest_fit(module_builder_t *builder, module_t *module, diag_t *diag) {
    kernel_form_t fastest =
        builder->site.fire->settings->unroll == UNROLL_RUNTIME ? FORM_SHORT_LISTS : FORM_LONG_LISTS;
    while (!form_applies(builder, fastest))
        fastest++;
    diag_t errors = {0};
    form_found_t best = {.form = FORM_COUNT};
    if (find_form(builder, fastest, module, &best, &errors) != STATUS_OK) {
        diag_merge(diag, &errors);
        return STATUS_BAD_INPUT;
    }
    *module = best.module;
    if (best.is_cut)
        note_slower_form(builder, fastest, module, diag);
    layout_warn(&module->layout, diag);
    return STATUS_OK;
}

// A host may leave the KERNAL ROM over the screen, since the kernel only writes to it.
static bool may_recolor(const module_builder_t *builder) {
    const memory_settings_t *memory = builder->site.memory;
    const plan_desc_t desc = {
        .fire = builder->site.fire, .bounds = builder->bounds, .colors = builder->colors, .recolors = true};
    const bool hidden =
        memory->has_screen && memory->screen >= KERNAL_ROM && builder->site.desc.main_bytes == 0;
    return !memory_has_screen_under_io(memory) && !(hidden && plan_looks_up_screen(&desc));
}

// Where the changes of colour cannot be bounded, every cell writes its colour on every step, which is quicker
// at worst.
static status_t build_fitting(module_builder_t *builder, bool recolors, module_t *module, diag_t *diag) {
    form_site_t *site = &builder->site;
    const bool is_bounded = !builder->trace->period && site->desc.level == LEVEL_FASTEST;
    site->changes = is_bounded
                        ? changes_bound(site->arena, site->fire, builder->bounds, builder->colors, recolors)
                        : NULL;
    site->may_spill = false;
    builder->watches_colors = !is_bounded || site->changes;
    builder->recolors = recolors;
    builder->max_move_bytes = AMPLE_MOVE_BYTES;
    memset(builder->plans, 0, sizeof builder->plans);

    diag_t whole = {.arena = site->arena}, spilled = whole;
    status_t status = build_fastest_fit(builder, module, &whole);
    site->may_spill =
        status != STATUS_OK && (site->memory->has_tables || site->memory->has_code || site->memory->has_work);
    if (site->may_spill)
        status = build_fastest_fit(builder, module, &spilled);
    diag_merge(diag, site->may_spill && status == STATUS_OK ? &spilled : &whole);
    return status;
}

status_t module_build(arena_t *arena, const fire_t *fire, module_desc_t desc, module_t *module,
                      diag_t *diag) {
    const memory_settings_t *memory = &fire->settings->memory;
    module_builder_t builder = {.site = {.arena = arena,
                                         .fire = fire,
                                         .desc = desc,
                                         .memory = memory,
                                         .zero_page = layout_zero_page(memory, desc.main_bytes > 0)}};
    if (fire->settings->unroll == UNROLL_RUNTIME && builder.site.zero_page.size < UNROLLER_ZERO_PAGE)
        return diag_error(diag, place_key(arena, memory->origin.place, "zeropage"),
                          "the run-time unroller needs %d bytes in a row, and this leaves it %u",
                          UNROLLER_ZERO_PAGE, builder.site.zero_page.size);
    *module = (module_t){.fire = fire, .level = desc.level};
    TRY(link_name_segments(arena, module, desc.main_bytes > 0, diag));
    builder.trace = trace_record(arena, fire);
    builder.bounds = bounds_build(arena, fire, builder.trace);
    builder.colors = colors_analyze(arena, builder.trace, desc.level != LEVEL_LISTING);
    module->timed_exactly = builder.trace->period > 0;

    const bool changes_show = fire->settings->host.locked && ramp_changes_show(fire, builder.bounds);
    diag_t recoloring = {.arena = arena};
    if (changes_show && may_recolor(&builder) &&
        build_fitting(&builder, true, module, &recoloring) == STATUS_OK) {
        diag_merge(diag, &recoloring);
        return STATUS_OK;
    }
    if (module->layout.block_count > 0) {
        diag_merge(diag, &recoloring);
        return STATUS_BAD_INPUT;
    }
    TRY(build_fitting(&builder, false, module, diag));
    if (changes_show)
        diag_note(diag, memory->origin.place,
                  "a change of ramp will flash wrong colours, since the code that prevents it %s",
                  may_recolor(&builder) ? "does not fit" : "cannot read a screen under I/O or the KERNAL");
    return STATUS_OK;
}

uint32_t module_bytes(const module_t *module) {
    return layout_bytes(&module->layout);
}
