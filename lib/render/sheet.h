// Sprite sheets: a job's frames in rows, left to right from the top.
#pragma once

#include "render/job.h"

#include <cJSON.h>

typedef struct {
    uint32_t columns, rows;
    uint32_t padding; // each cell's edge is repeated this far, so that filtering reads no neighbour
} sheet_layout_t;

// A layout that holds the job's frames and is near to square.
sheet_layout_t sheet_fit(const render_job_t *job, uint32_t padding);

// Appends the sheet as a PNG file. A sheet past the limits of image.h is bad usage.
status_t render_sheet(const render_job_t *job, sheet_layout_t layout, buffer_t *png, diag_t *diag);

// The metadata that Aseprite writes, with what PixiJS and Phaser add. The caller owns the tree.
cJSON *sheet_describe(const render_job_t *job, sheet_layout_t layout, const char *image_name,
                      const char *animation);
