#include "render/pattern.h"

#include "base/file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 32 };

static pattern_t split(arena_t *arena, const char *path, const char *start, const char *end, size_t digits) {
    return (pattern_t){arena_strndup(arena, path, (size_t)(start - path)), end, true,
                       (uint8_t)MIN(digits, MAX_DIGITS)};
}

pattern_t pattern_parse(arena_t *arena, const char *path) {
    const char *name = file_name(path), *start = NULL, *end = NULL;
    for (const char *run = name; (run = strchr(run, '#'));) {
        const size_t length = strspn(run, "#");
        // "take#2.png" and "F#minor.png" are names, not patterns.
        if (length > 1 || !isalnum((uint8_t)run[1])) {
            start = run;
            end = run + length;
        }
        run += length;
    }
    if (start)
        return split(arena, path, start, end, (size_t)(end - start));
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

bool pattern_match(const pattern_t *pattern, const char *path, uint32_t *frame) {
    const size_t length = strlen(path), before = strlen(pattern->before);
    if (!pattern->numbered || length <= before + strlen(pattern->after))
        return false;
    const size_t digits = length - before - strlen(pattern->after);
    if (digits > MAX_DIGITS || strncmp(path, pattern->before, before) != 0 ||
        strcmp(path + before + digits, pattern->after) != 0)
        return false;
    char found[MAX_DIGITS + 1] = "", written[MAX_DIGITS + 1];
    memcpy(found, path + before, digits);
    *frame = (uint32_t)strtoul(found, NULL, 10);
    snprintf(written, sizeof written, "%0*u", MIN(pattern->digits, MAX_DIGITS), *frame);
    return strcmp(found, written) == 0;
}
