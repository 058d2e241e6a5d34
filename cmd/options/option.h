// How an option is described. Options come in groups, and each group is one header in this folder: a struct
// for the values, and a row for each option. The rows drive parsing, help, the man page and the completions.
#pragma once

#include "base/array.h"
#include "options/command_id.h"

#include <stdbool.h>
#include <stdint.h>

typedef ARRAY_OF(const char *) text_list_t;

typedef struct {
    bool given;
    uint32_t value;
} optional_t;

typedef struct {
    bool given;
    uint32_t first, second;
} pair_t;

// Each kind, and the type of the member that holds it. A member stays zero or NULL when its option is not
// given and has no fallback.
typedef enum {
    OPTION_FLAG,     // bool
    OPTION_TEXT,     // const char *
    OPTION_FILE,     // const char *
    OPTION_REPEATED, // text_list_t
    OPTION_NAMES,    // text_list_t, split at commas
    OPTION_NUMBER,   // uint32_t
    OPTION_OPTIONAL, // optional_t
    OPTION_CHOICE,   // an enum: the index of one of `choices`
    OPTION_PAIR,     // pair_t
    OPTION_DECIMAL,  // none: it only sets its `preset_key`
} option_kind_t;

typedef enum { FOR_ANY_TARGET, FOR_C64, FOR_PARTICLES } option_target_t;

typedef struct {
    const char *name;
    char letter;
    option_kind_t kind;
    size_t offset, size;     // of its member; set by INTO or NOT_STORED
    const char *placeholder; // stands for the value in the help; NULL to list the choices there
    uint32_t commands;       // the IN bits of the commands that take it
    const char *help;
    const char *fallback; // the default, as it would be typed
    uint32_t min, max;
    const char *const *choices; // an OPTION_TEXT takes any text, and these are only for the completions
    const char *separators;     // the characters that may stand between the numbers of a pair
    const char *preset_key;     // makes the option short for --set KEY=VALUE
    option_target_t target;     // it is refused with a preset for another
} option_t;

#define INTO(group, member) .offset = offsetof(group, member), .size = sizeof(((group *)0)->member)
#define NOT_STORED .size = 0
#define CHOICES(...)                                                                                         \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, NULL                                                                                    \
    }
