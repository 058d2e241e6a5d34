// The longest path through a routine of a located module, in cycles, with every page crossed that can be.
#pragma once

#include "c64/asm/list.h"

// What to count: all cycles, or only those that crossed pages add.
typedef enum { PATH_CYCLES, PATH_CROSSINGS } path_measure_t;

typedef struct {
    uint32_t total;       // up to and with its `rts`
    uint32_t before_mark; // up to and with its call of `mark`
} path_cycles_t;

// Routines that it calls are followed, except those in `apart`, which ends with NULL, and those whose address
// is only known at run time. Every backward branch must have its loop's most turns as its `count`. `mark` may
// be NULL.
path_cycles_t path_longest(arena_t *arena, const asm_list_t *list, const char *routine,
                           path_measure_t measure, const char *const *apart, const char *mark);
