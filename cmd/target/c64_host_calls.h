// Reads the options of `render` that stand in for a host: --cue, --jump and --intensity.
#pragma once

#include "c64/preview/preview.h"
#include "run/run.h"

// A preview must compute every step before the first that it shows. The limit is over four days of fire.
enum { PREVIEW_MAX_STEP = 19999999 };

status_t c64_read_host_calls(const run_t *run, preview_t *preview);
