// A cue is one playing of one datablock, with its start, its end and what it is attached to. Groups, loops
// and a spell's phases are all expanded into a flat list of cues.
#pragma once

#include "torque/import/modifier.h"

// What a constraint names: another cue, or else a fixed point.
typedef struct {
    const char *constraint; // NULL for none
    cue_t *cue;
    vec3_t point;
} anchor_t;

typedef enum { CUE_NEW, CUE_RESOLVING, CUE_RESOLVED } cue_state_t;

// Times are in seconds from the start of the preset.
struct cue {
    const char *name;
    datablock_t effect;
    datablock_t wrapper;   // if it has one
    datablock_t explosion; // the ExplosionData whose debris or burst it is, if any
    bool is_marker;        // a trail added to show a path that has nothing visible on it
    bool is_trail;         // an emitter on debris or a projectile, whose particles can inherit velocity
    const char *label;     // what other cues' constraints call it, or NULL
    double clock_start;    // the time 0 of its modifiers
    double start, end, fade_in, fade_out;
    anchor_t position, orientation, aim;

    cue_state_t state;
    uint32_t depth;
    ARRAY_OF(modifier_t) modifiers;
    bool flies;
    flight_t flight;
    node_t *carrier;    // the effect that will carry its followers
    bool has_followers; // a cue is anchored to it, or it names a trail
};

// Adds all the cues that playing `root` gives.
void cues_play(importer_t *importer, datablock_t root);

bool kind_is_visible(class_kind_t kind);
bool cue_is_visible(const cue_t *cue);
place_t cue_place(const cue_t *cue);

// Whether it leaves its anchor behind once it has started, as what is thrown or blown up does.
bool cue_is_detached(const cue_t *cue);

// The seconds between an emitter's births.
double emitter_period(datablock_t emitter);

// The shortest and the longest life of a DebrisData.
range_t debris_life_range(datablock_t debris);
