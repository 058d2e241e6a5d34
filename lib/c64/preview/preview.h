// The pictures that a C64 shows of a fire: frame t is the screen after step t.
#pragma once

#include "c64/model/fire.h"
#include "render/frame_source.h"

// How long a preview watches a burn whose cue never comes.
enum { PREVIEW_UNCUED_STEPS = 256 };

typedef struct {
    const fire_t *fire;
    const palette_t *palette;
    uint32_t scale;
    bool border;         // 384x272, as VICE shows it
    integer_list_t cues; // fire_cue is called before these steps, which rise
    fraction_t rate;     // steps a second
} preview_t;

// The count is one pass of the show, but any later frame can be drawn. The frames keep `preview`.
frame_source_t preview_frames(const preview_t *preview);
