// Converts a step's cycles to frames and raster lines, on PAL and NTSC.
#pragma once

#include <stdint.h>

typedef enum { VIDEO_PAL, VIDEO_NTSC, VIDEO_COUNT } video_t;

typedef struct {
    const char *name;
    uint32_t lines, line_cycles, hertz;
} video_standard_t;

extern const video_standard_t video_standards[VIDEO_COUNT];

// The frames that the PRG gives each step, so that its slowest one fits.
uint32_t speed_frames(uint32_t worst_cycles, video_t video);

// Steps a second, when each takes `frames` frames.
double speed_rate(uint32_t frames, video_t video);

// Raster lines, with the cycles that the VIC takes spread over the frame.
uint32_t speed_lines(uint32_t cycles, video_t video);
