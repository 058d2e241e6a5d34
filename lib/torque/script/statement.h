// Parses and executes statements.
#pragma once

#include "torque/script/script.h"

// Runs from the current token to the end of its file.
void statements_run(script_t *script);
