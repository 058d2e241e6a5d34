// The two targets behind one interface, for the commands that serve both.
#pragma once

#include "particles/pass/pass.h"
#include "render/sheet.h"
#include "run/run.h"
#include "target/placeholder.h"

typedef struct {
    view_labels_t labels; // the C64 has only a seed
    frame_source_t frames;
    uint32_t sampled_from; // when `frames` are samples, the number of frames that the preset has; else 0
    pair_t shown;          // if given, the frames that a sheet holds by default
    double start;          // the time of frame 0
    sheet_placement_t placement;
    const cJSON *camera; // as a preset would give it; NULL for the C64, which has no placement either
    const pass_scale_t *pass_scale; // the C64 has none
} target_view_t;

typedef ARRAY_OF(target_view_t) target_view_list_t;

typedef struct {
    const value_type_t *settings;

    // Sets run->model from run->preset.
    status_t (*build)(run_t *run);

    // Replaces run->model by one whose frames have at most this many pixels. NULL if they have one size.
    void (*shrink)(run_t *run, uint32_t max_pixels);

    // Adds the views that the options ask for, with the directions of each in a row. When `samples` is not 0,
    // a target that can show any instant gives that many frames, spread evenly over --frames or else its
    // duration.
    status_t (*views)(run_t *run, uint32_t samples, target_view_list_t *views);

    // Describes the preset's costs in `summary`, as lines indented by two spaces, and in run->report.
    // Returns STATUS_MISSED when a budget is missed. For a baseline, `code` gets what the preset generates;
    // otherwise it is NULL.
    status_t (*check)(run_t *run, buffer_t *summary, buffer_t *code);
} target_t;

// The name of an exported effect whose script has no file to be named after.
#define DEFAULT_EFFECT_NAME "effect"

extern const target_t c64_target, particle_target;

// By target_id_t.
extern const target_t *const targets[TARGET_COUNT];

// The target of the run's preset.
const target_t *target_of(const run_t *run);

// Builds the model of the run's preset, and notes the files that it names.
status_t target_build(run_t *run);
