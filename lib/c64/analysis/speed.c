#include "c64/analysis/speed.h"

#include "base/macros.h"

enum {
    BADLINE_CYCLES = 25 * 43, // that the VIC takes from each frame
    INTERRUPT_CYCLES = 40,    // that the PRG's interrupt takes in each frame
    MAIN_LOOP_CYCLES = 48,    // that the PRG's main loop takes in each step
};

const video_standard_t video_standards[VIDEO_COUNT] = {
    [VIDEO_PAL] = {"PAL", 312, 63, 985248},
    [VIDEO_NTSC] = {"NTSC", 263, 65, 1022730},
};

static uint32_t frame_cycles(video_t video) {
    return video_standards[video].lines * video_standards[video].line_cycles;
}

uint32_t speed_frames(uint32_t worst_cycles, video_t video) {
    return DIVIDE_UP(worst_cycles + MAIN_LOOP_CYCLES,
                     frame_cycles(video) - BADLINE_CYCLES - INTERRUPT_CYCLES);
}

double speed_rate(uint32_t frames, video_t video) {
    return (double)video_standards[video].hertz / (frames * frame_cycles(video));
}

uint32_t speed_lines(uint32_t cycles, video_t video) {
    return DIVIDE_UP(cycles * video_standards[video].lines, frame_cycles(video) - BADLINE_CYCLES);
}
