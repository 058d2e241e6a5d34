// A job's frames as a GIF that repeats for ever.
#pragma once

#include "render/job.h"

// Indexed frames keep their palette. For others, one is chosen in a first pass over all the frames.
static inline uint32_t render_gif_passes(const render_job_t *job) {
    return job->source->shape.format == PIXELS_INDEXED ? 1 : 2;
}

// The caller commits the file. Frames must last from GIF_MIN_SECONDS to GIF_MAX_SECONDS, but for a lone one.
status_t render_gif(arena_t *arena, const render_job_t *job, output_file_t *file, diag_t *diag);

// Browsers show a frame of a hundredth of a second for a tenth.
#define GIF_MIN_SECONDS 0.02
#define GIF_MAX_SECONDS 655.0
