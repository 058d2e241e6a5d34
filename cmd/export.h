#pragma once

#include "run/run.h"

// The particle target's `generate`.
status_t export_generate(run_t *run, buffer_t *code);
