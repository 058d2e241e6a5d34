// A preset's pools as afxParticlePoolData.
#pragma once

#include "torque/export/sheet.h"

// The particles of one pool that have one blend. The engine draws them with a single texture.
typedef struct draw_group {
    const pool_t *pool;
    blend_t blend;
    bool pooled, two_pass;
    look_list_t looks;
    texture_sheet_t *sheet;
    const char *pool_block;
    int32_t sort_priority;
    double particles; // the most that may be alive
} draw_group_t;

// Sorts the emitters' particles into groups, and writes their sheets and pools.
status_t export_groups(exporter_t *exporter);
draw_group_t *export_group_of(const exporter_t *exporter, const effect_t *effect, blend_t blend);
