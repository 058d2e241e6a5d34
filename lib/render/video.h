// A job's frames as video that browsers play, encoded by ffmpeg: 4:2:0, tagged BT.709.
#pragma once

#include "render/job.h"

typedef enum {
    VIDEO_FORMAT_MP4,  // H.264. Transparency is laid over black, and an odd side gains a pixel
    VIDEO_FORMAT_WEBM, // VP9, with transparency
} video_format_t;

// The caller commits the file, to which nothing is written until ffmpeg has succeeded.
status_t render_video(arena_t *arena, const render_job_t *job, video_format_t format, output_file_t *file,
                      diag_t *diag);
