// A subtune, and what it takes from the machine, which is found by running it.
#pragma once

#include "c64/music/psid.h"

enum { TUNE_VIDEO_FLAG = 0x02A6 }; // where the KERNAL leaves 1 on PAL and 0 on NTSC

typedef struct {
    uint32_t first, end;
} tune_span_t;

typedef struct {
    psid_t psid;
    uint32_t subtune;            // from 1
    ARRAY_OF(tune_span_t) spans; // its code, data and variables, zero page too, in rising order
    uint32_t period;             // the fewest cycles from one call to the next, on the machine that it is for
    bool varies_period;          // by writing to the timer as it plays
    bool once_a_frame;           // of PAL, so that the calls can keep to one raster line
    uint32_t frame_calls;        // the most that a frame holds
    uint32_t frame_cycles;       // the most that so many calls in a row take
} tune_t;

// Fills in all but `psid` and `subtune`, or says why the tune cannot play beside a fire.
status_t tune_measure(arena_t *arena, tune_t *tune, const char *name, place_t blame, diag_t *diag);
