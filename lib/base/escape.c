#include "base/escape.h"

#include "base/buffer.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

const char *escape_comment(arena_t *arena, const char *text) {
    buffer_t safe = {.arena = arena};
    for (; *text; text++) {
        // A backslash would join the next line in C, and so would its trigraph.
        const uint8_t letter = iscntrl((uint8_t)*text) ? ' ' : *text == '\\' ? '/' : (uint8_t)*text;
        const uint8_t last = safe.size ? safe.data[safe.size - 1] : 0;
        if ((last == '*' && letter == '/') || (last == '/' && letter == '*') ||
            (last == '?' && letter == '?'))
            buffer_byte(&safe, ' ');
        buffer_byte(&safe, letter);
    }
    return buffer_text(&safe);
}

const char *escape_identifier(arena_t *arena, const char *text) {
    char *name = arena_printf(arena, "%s%s", *text == 0 || isdigit((uint8_t)*text) ? "_" : "", text);
    for (char *letter = name; *letter; letter++)
        if (!isalnum((uint8_t)*letter))
            *letter = '_';
    return name;
}

const char *escape_xml(arena_t *arena, const char *text) {
    buffer_t safe = {.arena = arena};
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            buffer_printf(&safe, "&#%d;", *text);
        else
            buffer_byte(&safe, iscntrl((uint8_t)*text) ? ' ' : (uint8_t)*text);
    }
    return buffer_text(&safe);
}

const char *escape_csv(arena_t *arena, const char *text) {
    const bool formula = *text && strchr("=+-@\t\r", *text);
    if (!formula && !strpbrk(text, ",\"\r\n"))
        return text;
    buffer_t safe = {.arena = arena};
    buffer_puts(&safe, formula ? "\"'" : "\"");
    for (; *text; text++) {
        if (*text == '"')
            buffer_byte(&safe, '"');
        buffer_byte(&safe, (uint8_t)*text);
    }
    buffer_byte(&safe, '"');
    return buffer_text(&safe);
}
