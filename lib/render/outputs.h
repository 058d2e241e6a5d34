// The forms that a job's frames are written in. Sprite sheets are in sheet.h.
#pragma once

#include "render/job.h"
#include "render/pattern.h"

// One PNG file a frame. Each appears whole or not at all.
status_t render_sequence(arena_t *arena, const render_job_t *job, const pattern_t *pattern, diag_t *diag);

typedef enum { STREAM_APNG, STREAM_Y4M, STREAM_CSV } stream_format_t;

// All frames, in order, to a file that the caller commits.
status_t render_stream(arena_t *arena, const render_job_t *job, stream_format_t format, output_file_t *file,
                       diag_t *diag);

// A CRC-32 of each frame's size, palette and pixels; `hashes` has room for the selection.
status_t render_hashes(arena_t *arena, const render_job_t *job, uint32_t *hashes, diag_t *diag);
