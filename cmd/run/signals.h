// While temporary files exist, an interrupt is put off until they are finished or removed.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// A closed pipe ends the program quietly, and a file size limit becomes a write error.
void signals_set_up(void);

// From now on an interrupt or a closed pipe only sets signals_interrupted, so that the program can clean up.
// If it is still running two seconds later, it is ended.
void signals_defer(void);

// Names a temporary file (or NULL) to remove if the program is ended that way before `arena` is released.
void signals_guard(arena_t *arena, const char *temporary);

bool signals_interrupted(void);

// Ends the program by the signal that was noted, if any, so that make and the shell see it.
void signals_deliver(void);
