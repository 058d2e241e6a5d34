// How much of the machine this process may use.
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    uint32_t processors;
    uint64_t memory; // bytes
} resources_t;

// The machine's own, within the process's affinity, its `ulimit -v` and its control groups.
resources_t resources_allowed(arena_t *arena);

// Lowers `resources` to the CPU quota and memory limit of the process's control groups, of version 1 or 2, as
// a container sets them. /proc and the groups' mounts are looked for under `root`.
resources_t resources_within_cgroups(arena_t *arena, const char *root, resources_t resources);

// How many of `threads` threads can each have `bytes`; at least one. Half the memory is left for the model
// and the output, and threads beyond the processors are granted nothing, as they add no speed.
uint32_t resources_threads(resources_t resources, uint32_t threads, size_t bytes);
