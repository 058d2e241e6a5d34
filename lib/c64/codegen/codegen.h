// The code generator's state: the sections of a module while the emit_*.c files write them.
#pragma once

#include "c64/analysis/measure.h"
#include "c64/codegen/plan.h"
#include "c64/codegen/routine.h"

enum { UNROLLER_ZERO_PAGE = 4 }; // bytes

typedef struct {
    arena_t *arena;
    const fire_t *fire;
    const plan_t *plan;
    bool standalone;  // for the PRG, where there is no host
    bool under_basic; // some of the module lies under the BASIC ROM
    bool charset_under_io;
    bool catches_up;                   // on PAL
    bool paced;                        // a table of waits makes every step take the same time
    const step_timing_t *unpaced;      // the timing with all waits at 0; NULL until that is measured
    const delay_list_t *delays;        // NULL if no step is held back
    int32_t lines[VIDEO_COUNT];        // on which steps start, for `recolor`
    uint32_t code_address;             // only its place within a page matters
    uint32_t zero_page, zero_page_end; // the next free address, and the one after the last

    asm_list_t constants;         // those that do not depend on the layout
    asm_list_t code;              // routines, and then the unrolled rows
    asm_list_t pages, tables;     // data that starts a page, and the rest
    asm_list_t work_pages, work;  // likewise, for the memory that fire_init fills
    ARRAY_OF(routine_t) routines; // finished, and waiting to be placed in `code`

    // From emit_heats.
    ARRAY_OF(byte_run_t) heats; // the memory that fire_init clears
    asm_operand_t source_row;

    // From emit_recolor.
    ARRAY_OF(const uint8_t *) recolor_pages;
    bool recolors_in_time[VIDEO_COUNT];

    // From emit_heaters: the cycles of the slowest stage's, and by stage what its bobs take beyond one turn
    // of each loop.
    uint32_t heating_cycles;
    struct {
        uint32_t bob_cycles, bob_crossings;
    } heating[TIMELINE_MAX_STAGES];

    const struct move_list *moves;          // from emit_edges; NULL without a schedule
    uint32_t paint_cycles, surround_cycles; // from emit_first_ramp
    uint32_t step_cycles;                   // from emit_show: the slowest path, with no page crossed
} codegen_t;

static inline bool codegen_is_listing(const codegen_t *gen) {
    return gen->plan->desc.level == LEVEL_LISTING;
}

static inline bool codegen_is_constant_time(const codegen_t *gen) {
    return gen->plan->desc.level == LEVEL_CONSTANT;
}

static inline bool codegen_unrolls(const codegen_t *gen) {
    return gen->fire->settings->unroll == UNROLL_RUNTIME;
}

static inline beam_t codegen_beam(const codegen_t *gen, video_t video) {
    return (beam_t){video, &gen->fire->settings->host, gen->catches_up && video == VIDEO_PAL};
}

static inline bool codegen_owns_vic(const codegen_t *gen) {
    return gen->standalone || gen->fire->settings->vic == VIC_OWN;
}

// Opens a routine that fire_step may run. At -O1 it is constant-time.
routine_t codegen_routine(codegen_t *gen, const char *name, const char *comment);

// Closes the routine and adds it to the module. Returns its cycles.
uint32_t codegen_add_routine(codegen_t *gen, routine_t *routine);

// The same for routines of which a step runs any one. Returns the cycles of the slowest.
uint32_t codegen_add_alternatives(codegen_t *gen, routine_t *routines, size_t count);

// These reserve memory in the work area. It is not loaded, so the module's code must set it.
asm_symbol_t *codegen_variable(codegen_t *gen, const char *name, uint32_t size);
void codegen_work_page(codegen_t *gen, const char *name);

// Starts a table in `list`, which is `pages` or `tables`. Without a comment, no blank line precedes it.
void codegen_table(codegen_t *gen, asm_list_t *list, const char *name, const char *comment);

// Adds the tables NAME_lows and NAME_highs, of the two bytes of each address.
void codegen_address_tables(codegen_t *gen, const char *name, const asm_operand_t *addresses, size_t count,
                            const char *comment);
