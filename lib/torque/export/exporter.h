// What the parts of the export share.
#pragma once

#include "torque/export/export.h"
#include "torque/export/motion.h"

// A look's pictures, as a grid of equal cells on a sheet.
typedef struct {
    const picture_t *pictures;
    uint32_t count, columns, rows;
    uint32_t x, y, cell_width, cell_height;
} patch_t;

// One texture file.
typedef struct {
    ARRAY_OF(patch_t) patches;
    image_t image;
    const char *stem;
    bool has_base;
} sheet_t;

typedef ARRAY_OF(const look_t *) look_list_t;

// The particles of one pool that have one blend. The engine draws them with a single texture.
typedef struct {
    const pool_t *pool;
    blend_t blend;
    bool pooled, two_pass;
    look_list_t looks;
    sheet_t *sheet;
    const char *pool_block;
    int32_t sort_priority;
    double particles; // the most that may be alive
} draw_group_t;

// One of the engine's emitters. It can take several to make one of a preset's.
typedef struct {
    const char *block;
    const draw_group_t *group;
    const char *tilt; // the modifier that points it, or NULL
    uint32_t copies;
    double burst_seconds; // 0 if it runs for the effect's life
} jet_t;

typedef ARRAY_OF(jet_t) jet_list_t;

typedef struct {
    const char *text;
    ARRAY_OF(place_t) places;
} caveat_t;

typedef struct {
    arena_t *arena;
    const scene_t *scene;
    writer_t writer;
    export_t *result;
    diag_t *diag;
    draw_group_t *groups; // BLEND_COUNT for each pool
    ARRAY_OF(sheet_t *) sheets;
    ARRAY_OF(caveat_t) caveats;
} exporter_t;

// Notes, if `applies`, that the engine departs from the preset at a key of `origin`, or with a NULL key at
// the whole of it. Each text makes one warning, however many places it has.
void export_caveat(exporter_t *exporter, bool applies, const origin_t *origin, const char *key,
                   const char *text);
void export_warn_of_caveats(const exporter_t *exporter);

// Sorts the emitters' particles into groups, and writes their sheets and pools.
status_t export_groups(exporter_t *exporter);
draw_group_t *export_group_of(const exporter_t *exporter, const effect_t *effect, blend_t blend);

// Finds or makes the sheet that holds the looks.
status_t export_sheet(exporter_t *exporter, look_list_t looks, place_t place, sheet_t **sheet);
const patch_t *sheet_patch(const exporter_t *exporter, const sheet_t *sheet, const look_t *look);

// Script expressions for the files. A two-pass pool's base pass has a white copy.
const char *sheet_file(const exporter_t *exporter, const sheet_t *sheet);
const char *sheet_base_file(exporter_t *exporter, sheet_t *sheet);

enum { WHOLE_PATCH = -1 };

// Sets textureCoords to one cell of the patch. They are `turned` for a pool, which shows textures on their
// side.
void sheet_add_corners(block_t *block, const sheet_t *sheet, const patch_t *patch, int32_t cell, bool turned);

// The ParticleData of a particle type: one for each of its pictures or sizes.
name_list_t export_particle(exporter_t *exporter, const effect_t *emitter, uint32_t index);

jet_list_t export_emitter(exporter_t *exporter, const effect_t *effect, const char *stem);

// Writes the afxBillboardData, and sets the wrapper's fields that belong to it.
status_t export_glow(exporter_t *exporter, const instance_t *instance, const char *stem, block_t *wrapper);

// The same for DebrisData. `heading` is that of what throws it.
void export_debris(exporter_t *exporter, const instance_t *instance, const char *stem, double heading,
                   block_t *wrapper, name_list_t *modifiers);

// The cell that a look shows at a step of its list.
static inline uint32_t look_cell(const look_settings_t *look, uint32_t step) {
    return look->cells.count ? look->cells.items[step] : step;
}
