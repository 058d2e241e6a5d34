// A module while its parts are being written. Each emit_*.c file writes one part.
#pragma once

#include "c64/analysis/measure.h"
#include "c64/codegen/plan.h"
#include "c64/codegen/routine.h"

enum { UNROLLER_ZERO_PAGE = 4 };

typedef struct {
    arena_t *arena;
    const fire_t *fire;
    const plan_t *plan;
    bool standalone;                   // for the PRG, where there is no host
    bool under_basic;                  // some of it lies under the BASIC ROM
    bool paced;                        // waits after each step, by a table
    const step_timing_t *unpaced;      // of the same code with no waits in the table, once that is known
    uint32_t code_address;             // only its place within a page matters
    uint32_t zero_page, zero_page_end; // the next free address, and where they end

    asm_list_t constants;        // those that do not depend on the layout
    asm_list_t code;             // routines, and then the rows that are rolled out
    asm_list_t pages, tables;    // data that starts a page, and the rest
    asm_list_t work_pages, work; // the same of what fire_init builds
    ARRAY_OF(routine_t) routines;

    // From emit_heats.
    ARRAY_OF(byte_run_t) heats;
    asm_operand_t source_row;

    uint32_t paint_cycles, surround_cycles; // from emit_first_ramp
    uint32_t step_cycles;                   // from emit_show: by the longest way, with no page crossed
} codegen_t;

static inline bool codegen_is_listing(const codegen_t *draft) {
    return draft->plan->desc.level == LEVEL_LISTING;
}

static inline bool codegen_is_even(const codegen_t *draft) {
    return draft->plan->desc.level == LEVEL_CONSTANT;
}

static inline bool codegen_unrolls(const codegen_t *draft) {
    return draft->fire->settings->unroll == UNROLL_RUNTIME;
}

static inline bool codegen_owns_vic(const codegen_t *draft) {
    return draft->standalone || draft->fire->settings->vic == VIC_OWN;
}

// A routine that fire_step may run, which is even at -O1.
routine_t codegen_routine(codegen_t *draft, const char *name, const char *comment);

// Closes the routine and keeps it. Returns its cycles.
uint32_t codegen_keep(codegen_t *draft, routine_t *routine);

// The same for routines that stand in for each other.
uint32_t codegen_keep_alike(codegen_t *draft, routine_t *routines, size_t count);

// Memory that fire_init must set.
asm_symbol_t *codegen_variable(codegen_t *draft, const char *name, uint32_t size);
void codegen_work_page(codegen_t *draft, const char *name);

// Starts a table in `list`, which is `pages` or `tables`. Without a comment, it goes on from the last.
void codegen_table(codegen_t *draft, asm_list_t *list, const char *name, const char *comment);

// The low or high byte of a symbol's address.
asm_operand_t codegen_byte_of(codegen_t *draft, const char *name, asm_part_t part);
