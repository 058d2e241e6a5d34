// AFX's transform modifiers (the afxXM classes), which move and rotate an effect over time.
#pragma once

#include "torque/import/track.h"

// An afxXM datablock, with its random values drawn.
typedef struct {
    datablock_t block;
    class_kind_t kind;
    double delay, life, fade_in, fade_out; // they give its weight over time, from 0 to 1
    vec3_t vector;                         // an offset, a direction, or the centre of an oscillation
    vec3_t axis;                           // of a spin, or of an oscillating angle
    vec3_t amplitude;                      // of an oscillation
    bool oscillates_angle;                 // and not the position
    double angle, rate;
    bool offsets_aim;    // offsetPos2: an offset moves the point aimed at, not the effect
    bool orient_to_path; // orientToPath: the effect faces along its first path
    bool aims_level;     // aimZOnly: it aims by rotating about the vertical alone
    bool local_offset;   // localOffset: the position oscillates along the effect's own axes
    ARRAY_OF(track_t) tracks;
} modifier_t;

// `key` seeds its random values.
modifier_t modifier_read(importer_t *importer, const cue_t *cue, datablock_t block, uint64_t key);

// Changes the transform, or the point that the effect aims at. `clock` is the seconds since the cue's
// clock_start.
void modifier_apply(const modifier_t *modifier, double clock, transform_t *transform, vec3_t *aim);
