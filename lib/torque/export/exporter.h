// The state of one export, private to this folder.
#pragma once

#include "torque/export/export.h"
#include "torque/export/writer.h"

typedef struct {
    arena_t *arena;
    const scene_t *scene;
    script_writer_t writer;
    export_t *result;
    diag_t *diag;
    struct draw_group *groups; // BLEND_COUNT for each pool
    ARRAY_OF(struct texture_sheet *) sheets;
    ARRAY_OF(struct limitation) limitations;
} exporter_t;
