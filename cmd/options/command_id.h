// The subcommands, in the order of the help, and the sets of them that share options.
#pragma once

typedef enum {
    COMMAND_TABLES,
    COMMAND_CHARSET,
    COMMAND_SPEEDCODE,
    COMMAND_PRG,
    COMMAND_PATHS,
    COMMAND_RENDER,
    COMMAND_EXPORT,
    COMMAND_IMPORT,
    COMMAND_CHECK,
    COMMAND_PRESETS,
    COMMAND_SCHEMA,
    COMMAND_MANUAL,
    COMMAND_COUNT
} command_id_t;

// A set of commands has a bit for each.
#define IN(command) (1U << COMMAND_##command)

enum {
    IN_C64_DATA = IN(TABLES) | IN(CHARSET),
    IN_C64_CODE = IN(SPEEDCODE) | IN(PRG),
    IN_PRESET_READERS = IN_C64_DATA | IN_C64_CODE | IN(PATHS) | IN(RENDER) | IN(EXPORT) | IN(CHECK),
    IN_BUILD_STEPS = IN_PRESET_READERS | IN(IMPORT),
    IN_FORMAT_CHOOSERS = IN_C64_DATA | IN(SPEEDCODE) | IN(PATHS) | IN(RENDER) | IN(MANUAL),
    IN_EVERY_COMMAND = (1U << COMMAND_COUNT) - 1,
};
