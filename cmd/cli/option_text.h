// How an option is shown in the help, the man page and the completions.
#pragma once

#include "cli/command.h"
#include "options/options.h"

// The values that an option takes in a command, ending with NULL; NULL if there is no such list.
const char *const *option_choices(arena_t *arena, const option_t *option, const command_t *command);

// "-o, --output FILE"
const char *option_synopsis(arena_t *arena, const option_t *option, const command_t *command);

// The help text, with its default and its target.
const char *option_description(arena_t *arena, const option_t *option);
