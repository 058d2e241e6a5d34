// The options of `import`.
#pragma once

#include "options/option.h"

typedef struct {
    const char *effect;
} import_options_t;

// clang-format off
static const option_t import_option_rows[] = {
    {"effect", 0, OPTION_TEXT, INTO(import_options_t, effect), "NAME", IN(IMPORT),
     .help = "The effect or emitter to import, when the scripts have several."},
};
// clang-format on
