// Baselines: hashes of what presets render and generate, kept in a JSON file.
#pragma once

#include "run/run.h"

// Reads the file of --baseline. With --update it need not exist.
status_t baseline_load(run_t *run, cJSON **baseline);

// Hashes the run's preset, and compares it with the baseline or, with --update, puts it there.
status_t baseline_hold(run_t *run, cJSON *baseline);
