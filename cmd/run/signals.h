// While temporary files exist, an interrupt is put off until they are finished or removed.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// A closed pipe ends the program quietly, and a file size limit becomes a write error.
void signals_set_up(void);

// From now on an interrupt or a closed pipe is only noted, unless the program is still running a second or
// two later.
void signals_defer(void);

// Names a temporary file, if there is one, to be removed in that case. It lasts as long as `arena`.
void signals_guard(arena_t *arena, const char *temporary);

bool signals_interrupted(void);

// Ends the program by the signal that was noted, if any, so that make and the shell see it.
void signals_deliver(void);
