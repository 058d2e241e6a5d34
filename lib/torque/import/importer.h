// The state and the parts of the conversion from datablocks to a preset. It has three steps: the chosen
// effect is played out into cues, the visible cues become effects, and their motion becomes moorings.
#pragma once

#include "particles/scene/settings.h"
#include "torque/engine/transform.h"
#include "torque/import/datablock.h"
#include "torque/import/import.h"

#define ENDLESS ((double)INFINITY)
#define IMPORT_SHORTEST 2.0 // seconds of a preset
#define IMPORT_LONGEST 60.0
#define TARGET_DISTANCE 8.0 // metres from a spell's caster
enum { IMPORT_MAX_DEPTH = 12 };

typedef struct cue cue_t;
typedef struct node node_t;

// What a constraint names: another cue, or else a fixed point.
typedef struct {
    const char *constraint; // NULL for none
    cue_t *cue;
    vec3_t point;
} anchor_t;

// An afxPathData.
typedef struct {
    path_settings_t settings;
    route_t route;
} track_t;

// An afxXM datablock, with its random values drawn.
typedef struct {
    datablock_t block;
    class_kind_t kind;
    double delay, life, fade_in, fade_out; // of its weight
    vec3_t vector, axis;                   // the first is an offset or a direction
    vec3_t swing;                          // of an oscillation...
    bool rocks;                            // ...which turns, and does not move
    double angle, rate;
    bool flag; // offsetPos2, orientToPath, aimZOnly or localOffset
    ARRAY_OF(track_t) tracks;
} modifier_t;

typedef enum { CUE_NEW, CUE_SETTLING, CUE_SETTLED } cue_state_t;

// One playing of something: in AFX, by a wrapper. Times are those of the preset.
struct cue {
    const char *name;
    datablock_t effect;
    datablock_t wrapper;   // if it has one
    datablock_t explosion; // if one throws it out or bursts it
    bool is_marker;        // a trail that has no datablock
    bool is_trail;         // an emitter that is told its own velocity
    const char *label;     // what other cues' constraints call it, or NULL
    double zero;           // of its modifiers' clock
    double start, end, fade_in, fade_out;
    anchor_t position, orientation, aim;

    cue_state_t state;
    uint32_t depth;
    ARRAY_OF(modifier_t) modifiers;
    bool flies;
    flight_t flight;
    node_t *carrier; // what its followers go into
    bool has_followers;
};

// An effect of the preset, or its top level.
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
    name_table_t *textures; // of found_texture_t; kept from one attempt to the next
    bool last_resort;       // nothing showed, so an emitter without a path emits from a point

    ARRAY_OF(cue_t *) cues;
    uint32_t copies, depth;
    const char *left_out[32]; // classes that a preset has nothing like; ends with NULL
    size_t left_out_count;
    vec3_t target;  // where a spell lands
    double loop;    // the seconds after which all starts again, or 0
    double skipped; // the seconds cut from the start
    double duration;

    node_t top;
    bool has_debris;
    name_table_t made;  // the reference_t of each particle type, path and pool, by what it was made from
    name_table_t taken; // names
    ARRAY_OF(particle_settings_t) particles;
    ARRAY_OF(path_settings_t) paths;
    ARRAY_OF(pool_settings_t) pools;
    ARRAY_OF(blend_t) pool_blends;
} importer_t;

// import_parts.c

// Rounded so that it prints short, and within what a preset takes.
double tidy(double value, int32_t decimals);
vec3_t tidy_vector(vec3_t v, int32_t decimals);
range_t tidy_range(double a, double b);

// The reference that was made from `key`, or a new one with no name yet.
reference_t *import_reference(importer_t *importer, const char *key);

// A name like `wish` that nothing of the kind has yet.
const char *import_name(importer_t *importer, const char *kind, const char *wish);

// Adds the path to the preset, unless it has one just like it.
reference_t import_path(importer_t *importer, const char *name, path_settings_t path);

// A node with the cue's name and times.
node_t *node_create(importer_t *importer, effect_kind_t kind, const cue_t *cue);
// The copies that a group makes of one emitter or glow become a count.
void node_adopt(importer_t *importer, node_t *parent, node_t *child);

// The node's children, with their times relative to it.
effect_list_t node_effects(importer_t *importer, const node_t *node);

// import_choice.c

// What could be imported, the one that shows most first.
object_list_t choices_find(arena_t *arena, script_t *script);

// import_cue.c

// Adds the cues of one of the choices.
void cues_play(importer_t *importer, datablock_t root);

bool kind_is_visible(class_kind_t kind);
bool cue_is_visible(const cue_t *cue);
place_t cue_place(const cue_t *cue);

// Whether it leaves its anchor behind once it has started, as what is thrown or blown up does.
bool cue_is_free(const cue_t *cue);

// import_anchor.c

// Finds what the visible cues depend on, and cuts each to the time that its anchor lasts.
void cues_anchor(importer_t *importer);

// import_motion.c

// Reads the modifiers of a cue whose anchors are settled, and launches it if it flies.
void cue_prepare(importer_t *importer, cue_t *cue);

// After the first `modifiers` of a settled cue; SIZE_MAX for all.
transform_t cue_transform(importer_t *importer, const cue_t *cue, double time, size_t modifiers);

// import_track.c

typedef struct {
    double scale, time_offset;
    double span; // stands in for a lifetime of 0
} track_use_t;

// False if the path has no points.
bool track_read(importer_t *importer, datablock_t path, track_use_t use, track_t *track);

// The track's settings with its points turned, and rounded.
path_settings_t track_rotated(importer_t *importer, const track_t *track, mat3_t rotation);

// import_mooring.c

typedef struct {
    node_t *parent;
    transform_t transform; // in the parent
} mount_t;

// Makes such moorings as the cue's motion takes. `facing` is the one of its own directions that has to
// turn with it, or zero.
mount_t cue_mount(importer_t *importer, const cue_t *cue, vec3_t facing);

// import_effect.c

// Adds the emitters, glow or debris of a visible cue to the tree, once.
void cue_convert(importer_t *importer, cue_t *cue);

// The longest life of the particles of a cue that is an emitter.
double cue_linger(const cue_t *cue);

// import_debris.c

void convert_debris(importer_t *importer, cue_t *cue);
range_t debris_life(datablock_t debris);

// import_look.c

typedef struct {
    datablock_t emitter;
    blend_t blend;
    bool pooled, is_trail;
} particle_use_t;

// `particle` may be none, for an emitter that names none.
reference_t import_particle(importer_t *importer, datablock_t particle, particle_use_t use);
reference_t import_marker_particle(importer_t *importer);
range_t particle_life(datablock_t particle);
void import_glow(importer_t *importer, const cue_t *cue, look_settings_t *look);

// import_texture.c

typedef struct {
    const char *name;       // a built-in one, or a file as the preset is to name it
    uint32_t width, height; // of a file; 0 for a built-in
} found_texture_t;

// `field` holds a path, or an asset's id if its name ends in "Asset".
found_texture_t texture_find(importer_t *importer, datablock_t block, const char *field, blend_t blend);
