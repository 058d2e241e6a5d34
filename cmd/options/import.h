// The options of `import`.
#pragma once

#include "options/option.h"
#include "torque/engine/dialect.h"

typedef struct {
    const char *effect;
    dialect_id_t engine;
} import_options_t;

// clang-format off
static const option_t import_option_rows[] = {
    {"effect", 0, OPTION_TEXT, INTO(import_options_t, effect), "NAME", IN(IMPORT),
     .help = "The effect or emitter to import, when the scripts have several."},
    {"engine", 0, OPTION_CHOICE, INTO(import_options_t, engine), "NAME", IN(IMPORT), .fallback = "auto",
     .choices = dialect_names,
     .help = "The engine that the scripts are for: torque3d (version 4), torque3d-3, torque3d-3-afx, tge (also "
             "Blockland and Marble Blast), tge-afx or tribes2. auto tells it from the scripts and their folders."},
};
// clang-format on
