// While temporary files exist, an interrupt is put off until they are finished or removed.
#pragma once

#include <stdbool.h>

// A closed pipe ends the program quietly, and a file size limit becomes a write error.
void signals_set_up(void);

// From now on the first interrupt is only noted. A second ends the program at once.
void signals_defer(void);

bool signals_interrupted(void);

// Ends the program by the signal that was noted, if any, so that make and the shell see it.
void signals_deliver(void);
