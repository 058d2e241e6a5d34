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
// Folders are left alone, and so are any other percent sign and a lone # before a letter or a digit.
pattern_t pattern_parse(arena_t *arena, const char *path);

const char *pattern_path(arena_t *arena, const pattern_t *pattern, uint32_t frame);

// The reverse: whether `path` is just what the pattern gives for some frame, and for which.
bool pattern_match(const pattern_t *pattern, const char *path, uint32_t *frame);
