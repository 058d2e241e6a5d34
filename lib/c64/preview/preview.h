// Renders a fire as a C64 shows it: frame t is the screen after step t.
#pragma once

#include "c64/model/fire.h"
#include "render/frame_source.h"

// How many steps are shown of an until-cue burn that gets no cue.
enum { PREVIEW_UNCUED_STEPS = 256 };

// Values that the host gives just before these steps, which rise.
typedef struct {
    integer_list_t steps;
    const uint32_t *values;
} preview_track_t;

typedef struct {
    const fire_t *fire;
    const palette_t *palette;
    uint32_t scale;
    bool border;         // 384x272, as VICE shows it
    integer_list_t cues; // fire_cue is called before these steps, which rise
    preview_track_t jumps, intensities;
    fraction_t rate; // steps a second
} preview_t;

// The count is one pass of the show, from the last jump, but any later frame can be drawn. `preview` must
// outlive the result.
frame_source_t preview_frames(const preview_t *preview);
