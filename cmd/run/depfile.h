// The dependency file that --depfile writes for make and ninja.
#pragma once

#include "run/run.h"

// Appends a make rule: the run's output depends on the files that it read.
status_t depfile_rule(const run_t *run, buffer_t *rule);
