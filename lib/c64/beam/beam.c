#include "c64/beam/beam.h"

enum {
    FIRST_BADLINE = 51,
    FIRST_BORDER_LINE = FIRST_BADLINE + SCREEN_ROWS * GLYPH_SIDE,

    // The VIC halts the 6502 on this cycle of a badline, counted from 0. It lets up to three writes finish.
    BADLINE_HALT = 11,
    BADLINE_MAX_CYCLES = 43,
    BADLINE_MIN_CYCLES = 40,

    // On each of its 21 lines a sprite takes 2 cycles, and up to 3 more unless another is fetched just
    // before.
    SPRITE_CYCLES = 21 * 5,

    INTERRUPT_CYCLES = 40, // that counting frames takes in each of them
    MAIN_LOOP_CYCLES = 60, // that the PRG's main loop takes in each step
};

const video_standard_t video_standards[VIDEO_COUNT] = {
    [VIDEO_PAL] = {"PAL", "pal", 312, 63, 985248},
    [VIDEO_NTSC] = {"NTSC", "ntsc", 263, 65, 1022730},
};

// Times are in the machine's cycles from the top of a frame. Adding this many frames keeps them positive.
enum { FRAMES_BEFORE = 1024 };

static int32_t line_time(beam_t beam, int32_t line) {
    const video_standard_t *standard = &video_standards[beam.video];
    return (line + FRAMES_BEFORE * (int32_t)standard->lines) * (int32_t)standard->line_cycles;
}

static int32_t frame_time(beam_t beam) {
    return (int32_t)(video_standards[beam.video].lines * video_standards[beam.video].line_cycles);
}

static int32_t badlines_before(beam_t beam, int32_t time) {
    const int32_t frame = frame_time(beam), line = (int32_t)video_standards[beam.video].line_cycles;
    const int32_t since_first = time % frame - (FIRST_BADLINE * line + BADLINE_HALT);
    const int32_t in_frame = since_first > 0 ? DIVIDE_UP(since_first, GLYPH_SIDE * line) : 0;
    return time / frame * SCREEN_ROWS + MIN(in_frame, SCREEN_ROWS);
}

static int32_t cycles_between(beam_t beam, int32_t from, int32_t to, int32_t badline_cycles) {
    return to - from - badline_cycles * (badlines_before(beam, to) - badlines_before(beam, from));
}

static int32_t sprite_cycles(beam_t beam) {
    return (int32_t)beam.host->sprites * SPRITE_CYCLES;
}

// The most that the host's interrupt can take between two times, if it starts on a known line.
static int32_t placed_load(beam_t beam, int32_t from, int32_t to) {
    const int32_t frame = frame_time(beam), cycles = (int32_t)beam.host->cycles;
    const int32_t start = line_time(beam, (int32_t)beam.host->line) % frame;
    int32_t end = start + cycles;
    for (int32_t left; (left = cycles + sprite_cycles(beam) + INTERRUPT_CYCLES -
                               cycles_between(beam, start, end, BADLINE_MAX_CYCLES)) > 0;)
        end += left;
    int32_t load = 0;
    for (int32_t top = (from / frame - 2) * frame; top < to; top += frame)
        load += CLAMP(MIN(to, top + end) - MAX(from, top + start), 0, cycles);
    return load;
}

// The cycles that the fire is sure to get. What has no known place in the frame is taken to come where it
// hurts most.
static int32_t least_cycles(beam_t beam, int32_t from, int32_t to) {
    const int32_t cycles = cycles_between(beam, from, to, BADLINE_MAX_CYCLES);
    if (to <= from)
        return cycles;
    const host_settings_t *host = beam.host;
    const int32_t frame = frame_time(beam), time = to - from;
    const int32_t anywhere =
        INTERRUPT_CYCLES + sprite_cycles(beam) + (host->has_line ? 0 : (int32_t)host->cycles);
    return cycles - time / frame * anywhere - MIN(time % frame, anywhere) -
           (host->has_line ? placed_load(beam, from, to) : 0);
}

beam_window_t beam_window(beam_t beam, int32_t line) {
    const int32_t first_call = line_time(beam, line), last_call = line_time(beam, line + BEAM_CALL_LINES);
    beam_window_t window;
    for (int32_t part = 0; part < BEAM_PARTS; part++) {
        const bool is_row = part != BEAM_BACKGROUNDS;
        const int32_t first_read = line_time(beam, FIRST_BADLINE + (is_row ? part * GLYPH_SIDE : 0));
        const int32_t halt = first_read + (is_row ? BADLINE_HALT : 0);
        const int32_t last_read = is_row ? halt : line_time(beam, FIRST_BORDER_LINE);
        window.opens[part] = cycles_between(beam, first_call, last_read, BADLINE_MIN_CYCLES) +
                             (BADLINE_MAX_CYCLES - BADLINE_MIN_CYCLES) + 1;
        window.closes[part] = least_cycles(beam, last_call, halt + frame_time(beam));
    }
    return window;
}

static uint32_t frame_cycles(beam_t beam) {
    return (uint32_t)(frame_time(beam) - SCREEN_ROWS * BADLINE_MAX_CYCLES - sprite_cycles(beam)) -
           beam.host->cycles;
}

uint32_t beam_step_cycles(beam_t beam, uint32_t frames) {
    return frames * (frame_cycles(beam) - INTERRUPT_CYCLES) - MAIN_LOOP_CYCLES;
}

uint32_t beam_frames(beam_t beam, uint32_t cycles) {
    return DIVIDE_UP(cycles + MAIN_LOOP_CYCLES, frame_cycles(beam) - INTERRUPT_CYCLES);
}

uint32_t beam_lines(beam_t beam, uint32_t cycles) {
    return DIVIDE_UP(cycles * video_standards[beam.video].lines, frame_cycles(beam));
}

double beam_rate(video_t video, uint32_t frames) {
    const video_standard_t *standard = &video_standards[video];
    return (double)standard->hertz / (frames * standard->lines * standard->line_cycles);
}
