// File names that hold a frame number.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *before, *after;
    bool numbered;
    uint8_t digits;
} pattern_t;

// The number takes the place of the last run of # in the file's own name, or else of %04d or %d there.
// Folders are left alone, and so is any other percent sign.
pattern_t pattern_parse(arena_t *arena, const char *path);

const char *pattern_path(arena_t *arena, const pattern_t *pattern, uint32_t frame);
