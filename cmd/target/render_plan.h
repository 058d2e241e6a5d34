// What `render` has been asked for, checked before any frame is drawn.
#pragma once

#include "render/job.h"
#include "target/target.h"

typedef enum {
    RENDER_PNG,
    RENDER_APNG,
    RENDER_SHEET,
    RENDER_GIF,
    RENDER_MP4,
    RENDER_WEBM,
    RENDER_Y4M,
    RENDER_CSV
} render_format_t;

typedef struct {
    const char *camera;
    render_job_t job;
    const char *path, *sheet_json; // with the camera's name filled in; the path may be "-"
} render_task_t;

typedef struct {
    render_format_t format;
    ARRAY_OF(render_task_t) tasks; // one for each camera
} render_plan_t;

render_format_t render_format_of(const options_t *options);

status_t render_plan(run_t *run, render_plan_t *plan);
