// The one table of options. Parsing, help, the man page and the completions are all made from it.
#pragma once

#include "cli/command.h"

// Each kind, and what it is stored as in options_t.
typedef enum {
    OPTION_FLAG,     // bool
    OPTION_TEXT,     // const char *
    OPTION_FILE,     // const char *
    OPTION_REPEATED, // text_list_t
    OPTION_NAMES,    // text_list_t, split at commas
    OPTION_NUMBER,   // uint32_t
    OPTION_OPTIONAL, // optional_t
    OPTION_CHOICE,   // uint32_t
    OPTION_PAIR,     // pair_t
    OPTION_DECIMAL,  // only as a preset key
} option_kind_t;

typedef enum { FOR_ANY_TARGET, FOR_C64, FOR_PARTICLES } option_target_t;

typedef struct {
    const char *name;
    char letter;
    option_kind_t kind;
    size_t offset;           // in options_t; 0 when it is not stored there
    const char *placeholder; // for its value
    uint32_t commands;       // a bit for each command_id_t
    const char *help;
    const char *fallback; // the default, as it would be typed
    uint32_t min, max;
    const char *const *choices; // for OPTION_TEXT, only offered by the completions
    const char *separators;     // of a pair
    const char *preset_key;     // that the option sets
    option_target_t target;
} option_t;

extern const option_t option_table[];
extern const size_t option_count;

bool option_applies(const option_t *option, const command_t *command);

// The values that an option takes in a command, ending with NULL; NULL if there is no such list.
const char *const *option_choices(arena_t *arena, const option_t *option, const command_t *command);

// "-o, --output FILE"
const char *option_synopsis(arena_t *arena, const option_t *option, const command_t *command);

// The help text, with its default and its target.
const char *option_description(arena_t *arena, const option_t *option);
