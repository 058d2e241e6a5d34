// Plans how steps chase the beam. A frame shows exactly one step if every row is written after the VIC has
// fetched it for one frame, and before it does so for the next. All steps start on one raster line, so those
// with little to do, which would overtake the beam, are held back by a delay.
#pragma once

#include "base/array.h"
#include "c64/beam/beam.h"

// Cycles since the call. `last` is 0 for none.
typedef struct {
    uint32_t first, last;
} write_times_t;

// The times of one step, or limits that hold for several.
typedef struct {
    write_times_t writes[BEAM_PARTS]; // of those that change the picture
    uint32_t cycles;
    uint32_t doubt; // by how much the late times may be too late; 0 if they were measured
    uint32_t slot;  // steps with the same one must have the same delay
    bool recolors;  // it takes the picture to a new ramp, which keeps its own time
} step_times_t;

typedef LIST_OF(step_times_t) step_times_list_t;

// The delays, in cycles, that suit a slot.
typedef struct {
    uint32_t least, most;
} delay_range_t;

// The cycles of the slowest step, with or without those that recolour.
uint32_t chase_most_cycles(step_times_list_t steps, bool recoloring);

// The frames that each step needs: as many as the slowest, unless the show catches up. A step that recolours
// may overrun them.
uint32_t chase_needed_frames(beam_t beam, step_times_list_t steps);

// The frames that each step gets, which are more if the preset asks.
static inline uint32_t chase_frames(beam_t beam, step_times_list_t steps) {
    const uint32_t needed = chase_needed_frames(beam, steps);
    return MAX(needed, beam.host->frames);
}

// The cycles by which each step starts late; all 0 unless the show catches up.
const uint32_t *chase_lags(arena_t *arena, beam_t beam, step_times_list_t steps);

// The cycles that the tightest step has to spare, if each gets the delay that suits it. Negative if one does
// not fit behind the beam.
int32_t chase_least_leeway(beam_t beam, step_times_list_t steps);

// How many of the steps start in time, and have that many cycles to spare.
size_t chase_fitting(arena_t *arena, beam_t beam, step_times_list_t steps, int32_t spare);

// Finds a range for each of `slots` slots, such that the most steps fit behind the beam and none needs more
// frames. Where the machines disagree, PAL wins.
const delay_range_t *chase_delays(arena_t *arena, const beam_t beams[VIDEO_COUNT], step_times_list_t steps,
                                  size_t slots, bool pal_only);

// The line on which the most steps fit as they are. Of several it takes the first, which leaves the most time
// for a load that the preset does not state. If none fits, it is the line on which they tear least.
int32_t chase_line(arena_t *arena, beam_t beam, step_times_list_t steps);

// How many frames the steps tear, at most, so that they show parts of two. Recolouring is not counted.
uint32_t chase_torn_frames(arena_t *arena, beam_t beam, int32_t line, step_times_list_t steps);

// The middle of the longest run of lines on which the steps tear the fewest frames. It lies in the frame
// before line 0.
int32_t chase_least_torn_line(arena_t *arena, beam_t beam, step_times_list_t steps);

// Makes all of a step's times later: the early ones by `least` cycles and the late ones by `most`.
void step_times_delay(step_times_t *step, uint32_t least, uint32_t most);

// The number of the line as the VIC counts it.
static inline uint32_t chase_raster_line(video_t video, int32_t line) {
    const int32_t lines = (int32_t)video_standards[video].lines;
    return (uint32_t)((line % lines + lines) % lines);
}
