// VICE's x64sc with open-roms, driven through its binary monitor. The machine stands still between calls.
// Any failure ends the program with a message.
#pragma once

#include "base/buffer.h"
#include "picture.h"

#include <sys/types.h>

typedef struct {
    uint16_t pc;
    uint8_t sp;
    uint16_t line, cycle; // of the beam
} vice_position_t;

typedef struct {
    pid_t process;
    int socket;
    buffer_t reply;
    bool ntsc, at_breakpoint;
    uint16_t frame_end_line;
    size_t display_corner;
    vice_position_t position;
} vice_t;

// Boots to BASIC's prompt. VICE's messages go to vice.log.
void vice_start(vice_t *vice, arena_t *arena, bool ntsc);
void vice_stop(vice_t *vice);

// Runs to the next breakpoint, and returns true, or to the end of the frame.
bool vice_run(vice_t *vice);
void vice_break_at(vice_t *vice, uint16_t address);

// Any read or write there from now on, a dummy read too, is a failure.
void vice_forbid(vice_t *vice, uint16_t first, uint16_t last);
void vice_jump(vice_t *vice, uint16_t address);

// The RAM itself, whatever is banked in.
void vice_write(vice_t *vice, uint16_t address, const uint8_t *bytes, size_t count);
void vice_read(vice_t *vice, uint16_t address, uint8_t *bytes, size_t count);

// An I/O register, read with no side effect.
uint8_t vice_peek_io(vice_t *vice, uint16_t address);

// Pulls bit 4 of $DC01 low, or lets it go: the keyboard column that holds the space bar.
void vice_pull_space_column(vice_t *vice, bool low);

// The frame that has just ended.
void vice_picture(vice_t *vice, picture_t *picture);

// Cycles since frame 0 began, stolen ones too, given the frame that is under way.
uint64_t vice_clock(const vice_t *vice, uint32_t frame);

_Noreturn void vice_fail(const char *format, ...) PRINTF_LIKE(1, 2);
