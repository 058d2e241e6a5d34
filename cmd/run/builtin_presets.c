#include "run/builtin_presets.h"

const char *const *builtin_preset_names(arena_t *arena) {
    const char **names = ARENA_NEW(arena, const char *, builtin_preset_count + 1);
    for (size_t i = 0; i < builtin_preset_count; i++)
        names[i] = builtin_presets[i].name;
    return names;
}
