// The text of --help.
#pragma once

#include "cli/command.h"

// Paragraphs that the man page repeats.
extern const char HELP_PURPOSE[], HELP_PRESET[], HELP_EXIT_STATUS[];

const char *help_overview(arena_t *arena);
const char *help_for_command(arena_t *arena, const command_t *command);
