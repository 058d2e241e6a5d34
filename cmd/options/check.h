// The options of `check`.
#pragma once

#include "options/option.h"

typedef struct {
    const char *baseline;
    bool update;
} check_options_t;

// clang-format off
static const option_t check_option_rows[] = {
    {"baseline", 0, OPTION_FILE, INTO(check_options_t, baseline), "FILE", IN(CHECK),
     .help = "Compare pixels and generated code with the hashes in FILE."},
    {"update", 0, OPTION_FLAG, INTO(check_options_t, update), NULL, IN(CHECK),
     .help = "Write the hashes to the baseline instead."},
};
// clang-format on
