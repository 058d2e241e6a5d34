// The state of one export, private to this folder.
#pragma once

#include "torque/bake/sheet.h"
#include "torque/export/export.h"
#include "torque/export/writer.h"

// A draw group, as the script has it.
typedef struct {
    texture_sheet_t sheet;
    const char *block;
    const char *texture, *base_texture; // script expressions; only a two-pass pool has the second
    double softness;
    bounds_t box;
} engine_pool_t;

typedef struct {
    arena_t *arena;
    const scene_t *scene;
    script_writer_t writer;
    export_t *result;
    diag_t *diag;
    uint32_t threads;
    const scene_t *shaded; // the scene before its materials became flipbooks
    group_set_t groups;
    engine_pool_t *pools;           // by the rank of the group
    variant_set_t *variants;        // by the index of the type
    struct carrier_motion *anchors; // by instance
    block_names_t *birth_paths;     // by path, once an emitter has used it
    block_names_t wrappers;
    uint64_t replayed[2];   // births written one by one: for being few, and for their courses
    name_table_t particles; // the lists of names that particle_write has made
    ARRAY_OF(struct limitation) limitations;
} exporter_t;

// A copy of an effect that is being written.
typedef struct {
    exporter_t *exporter;
    const instance_t *instance;
    const char *stem;      // for the datablocks that the effect's copies share
    const char *copy_stem; // for this copy's own
    uint32_t copy, copies;
} exported_copy_t;
