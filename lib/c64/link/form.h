// Builds a module from one plan of its kernel: generates the code, places it, times it, and then does so
// again with what keeps its steps behind the beam.
#pragma once

#include "c64/bound/changes.h"
#include "c64/link/module.h"

// What is the same for every plan that is tried.
typedef struct {
    arena_t *arena;
    const fire_t *fire;
    module_desc_t desc;
    const memory_settings_t *memory; // that the regions are placed in
    bool may_spill;
    region_t zero_page;
    const color_changes_t *changes; // NULL if they are not needed, or not bounded
} form_site_t;

// The sizes of the regions, before the code is timed.
layout_t form_sizes(const form_site_t *site, const plan_t *plan, bool paced);

// `constant` is NULL, or else a table of waits makes the plan constant-time, unless `constant`, which needs
// none, is as fast and fits too. If the form does not fit, the layout is left with no blocks.
status_t form_build(const form_site_t *site, const plan_t *plan, const plan_t *constant, module_t *module,
                    diag_t *diag);
