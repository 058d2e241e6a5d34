// The state of one import, private to this folder. An import has three steps: the chosen datablock is
// expanded into cues (cue.h), their constraints are resolved (anchor.h), and each visible cue becomes an
// effect (effect.h) under moorings that give it its motion (mooring.h).
#pragma once

#include "particles/scene/settings.h"
#include "torque/import/datablock.h"
#include "torque/import/import.h"
#include "torque/import/tree.h"

#define ENDLESS ((double)INFINITY)
#define IMPORT_SHORTEST 2.0 // seconds of a preset
#define IMPORT_LONGEST 60.0
#define TARGET_DISTANCE 8.0 // metres from a spell's caster
enum { IMPORT_MAX_DEPTH = 12 };

typedef struct cue cue_t;
typedef struct node node_t;

// An effect of the preset that is being built, or the root of them all.
struct node {
    effect_settings_t settings;
    const node_t *parent;
    ARRAY_OF(node_t *) children;
    double start, end;
    const route_t *route; // of a mooring that has one
    const cue_t *cue;
};

typedef struct {
    arena_t *arena;
    script_t *script;
    const import_desc_t *desc;
    tree_t *tree;
    name_table_t *textures; // the result of each search; kept from one attempt to the next
    bool allow_pathless;    // a first attempt showed nothing, so a path emitter may emit from a point

    ARRAY_OF(cue_t *) cues;
    uint32_t copies, depth;
    const char *left_out[32]; // classes that a preset has nothing like; ends with NULL
    size_t left_out_count;
    vec3_t target;  // where a spell lands
    double loop;    // the seconds after which all starts again, or 0
    double skipped; // the seconds cut from the start
    double duration;

    node_t top;
    bool has_debris, has_zodiacs;
    name_table_t made;  // the reference_t of each particle type, path and pool, by what it was made from
    name_table_t taken; // how often each name has been used
    ARRAY_OF(particle_settings_t) particles;
    ARRAY_OF(path_settings_t) paths;
    ARRAY_OF(pool_settings_t) pools;
    ARRAY_OF(blend_t) pool_blends;
} importer_t;
