// The order in which the scripts run. They may be named in any, as a shell's wildcard gives them: each runs
// where another execs it, or when something that it declares is needed, or else in its turn.
#pragma once

#include "torque/script/script.h"

void sources_run(script_t *script);

// Runs the source that `path` names, or notes that it is not among the sources.
void source_exec(script_t *script, const char *path, place_t place);

// As script_find, but first runs the source that declares the name if it has not begun.
object_t *source_require(script_t *script, const char *name);

// Whether any source declares the name, at whatever point.
bool source_declares(script_t *script, const char *name);
