// What the commands that build a C64 fire's code share.
#pragma once

#include "c64/link/module.h"
#include "render/frame_source.h"
#include "run/run.h"

// The target's `check`.
status_t c64_module_check(run_t *run, buffer_t *summary, buffer_t *code);

// The steps a second of the PRG, for -O and --video. This is slow: it builds and times the code.
fraction_t c64_module_rate(run_t *run);

// Queues --linker-config, adds the figures to --report, and holds the preset's budget.
status_t c64_module_finish(run_t *run, const module_t *module);
