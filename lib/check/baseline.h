// Baselines: a JSON file of hashes of what presets render and generate, to show when that changes.
//
//     {"baseline": 1, "presets": {PRESET: {"code": HASH, "frames": {CAMERA: [HASH, ...]}}}}
//
// A hash is a CRC-32 in hexadecimal. The C64 has no cameras, and its frames go under "screen". The code
// of a preset that cannot be exported is null.
#pragma once

#include "preset/preset.h"
#include "render/job.h"

enum { BASELINE_MAX_BYTES = 256 << 20 };

typedef struct {
    const char *path;
    cJSON *root;
} baseline_t;

// The hashes of one preset.
typedef struct {
    const preset_t *preset;
    cJSON *hashes;
} baseline_entry_t;

baseline_t baseline_create(arena_t *arena, const char *path);
status_t baseline_parse(arena_t *arena, const char *path, buffer_t *text, baseline_t *baseline, diag_t *diag);
void baseline_print(const baseline_t *baseline, buffer_t *out);

// Starts an entry with the hash of the preset's generated code, if it has any. It lives in the preset's
// arena.
baseline_entry_t baseline_entry_create(const preset_t *preset, const buffer_t *code);

// Renders the job, and adds the hash of each frame. `camera` is NULL for the C64.
status_t baseline_entry_add_frames(baseline_entry_t *entry, const char *camera, const render_job_t *job,
                                   diag_t *diag);

// Adds an error for each difference from the baseline, and then returns STATUS_MISSED.
status_t baseline_compare(const baseline_t *baseline, const baseline_entry_t *entry, diag_t *diag);

// Copies the entry into the baseline, in place of any older one for its preset.
void baseline_update(baseline_t *baseline, const baseline_entry_t *entry);

// The same for every entry of `changes`.
void baseline_merge(baseline_t *baseline, const baseline_t *changes);
