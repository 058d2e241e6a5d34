// What the extension of -o says about the format.
#pragma once

#include "cli/command.h"

// Finds the command's format for `path`, which is the first unless the extension names another. An extension
// that promises what the command does not write is bad usage.
status_t extension_format(const command_t *command, const char *path, uint32_t *format, diag_t *diag);
