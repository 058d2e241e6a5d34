// A progress bar on standard error, when that is a terminal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool visible;
    uint64_t done, total;
    double started, drawn; // seconds
} progress_t;

progress_t progress_start(uint64_t total, bool quiet);

// Counts one frame; `context` is a progress_t. Returns false once the run is interrupted.
bool progress_advance(void *context);

// Removes the bar.
void progress_end(const progress_t *progress);
