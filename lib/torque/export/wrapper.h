// A wrapper says when an emitter, a light or a model plays, and what it follows.
#pragma once

#include "torque/export/exporter.h"

typedef struct {
    const exported_copy_t *copy;
    double start, end;
    block_builder_t block;
    block_names_t modifiers;
} wrapper_t;

// Makes room for what is kept of each instance.
void wrappers_start(exporter_t *exporter);

// The earliest that a wrapper of this copy can start.
double wrapper_earliest(const exported_copy_t *copy);

// Starts a wrapper that plays `effect` where the copy is, from `start` to `end`.
wrapper_t wrapper_begin(const exported_copy_t *copy, const char *effect, double start, double end);

// Sets visibilityKeys to follow `value`, from 0 to 1, unless that is always 1.
typedef double (*visibility_fn)(const void *context, double time);
void wrapper_add_visibility(wrapper_t *wrapper, visibility_fn value, const void *context);

// Adds it to the effect, `count` times.
void wrapper_end(wrapper_t *wrapper, uint32_t count);

// Prepares a mooring or a rock for what it carries.
void wrapper_write_carrier(const exported_copy_t *copy);

// Warns of the paths that the engine cannot follow closely.
void wrappers_check_paths(const exporter_t *exporter);
