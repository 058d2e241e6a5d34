#include "render/pattern.h"

#include "base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 32 };

static pattern_t split(arena_t *arena, const char *path, const char *start, const char *end, size_t digits) {
    return (pattern_t){arena_strndup(arena, path, (size_t)(start - path)), end, true,
                       (uint8_t)MIN(digits, MAX_DIGITS)};
}

pattern_t pattern_parse(arena_t *arena, const char *path) {
    const char *name = file_name(path), *last = strrchr(name, '#');
    if (last) {
        const char *first = last;
        while (first > name && first[-1] == '#')
            first--;
        return split(arena, path, first, last + 1, (size_t)(last + 1 - first));
    }
    for (const char *percent = name; (percent = strchr(percent, '%')); percent++) {
        const char *letter = percent + 1 + strspn(percent + 1, "0123456789");
        // "50%done.png" and "my%20demo.png" are names, not patterns.
        if (*letter == 'd' && (percent[1] == '0' || !isalpha((uint8_t)letter[1])))
            return split(arena, path, percent, letter + 1, strtoul(percent + 1, NULL, 10));
    }
    return (pattern_t){.before = path};
}

const char *pattern_path(arena_t *arena, const pattern_t *pattern, uint32_t frame) {
    if (!pattern->numbered)
        return pattern->before;
    return arena_printf(arena, "%s%0*u%s", pattern->before, pattern->digits, frame, pattern->after);
}
