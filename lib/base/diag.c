#include "base/diag.h"

static const char *keep(arena_t *arena, const char *text) {
    return text ? arena_printf(arena, "%s", text) : NULL;
}

static void add(diag_t *diag, severity_t severity, place_t place, const char *text) {
    place.file = keep(diag->arena, place.file);
    place.key = keep(diag->arena, place.key);
    ARRAY_PUSH(diag->arena, &diag->messages, (message_t){severity, place, text});
}

status_t diag_fail(diag_t *diag, status_t status, place_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diag, SEVERITY_ERROR, place, arena_vprintf(diag->arena, format, arguments));
    va_end(arguments);
    return status;
}

void diag_add(diag_t *diag, severity_t severity, place_t place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(diag, severity, place, arena_vprintf(diag->arena, format, arguments));
    va_end(arguments);
}

void diag_merge(diag_t *diag, const diag_t *other) {
    for (size_t i = 0; i < other->messages.count; i++) {
        const message_t *message = &other->messages.items[i];
        diag_add(diag, message->severity, message->place, "%s", message->text);
    }
}

size_t diag_count(const diag_t *diag, severity_t severity) {
    size_t count = 0;
    for (size_t i = 0; i < diag->messages.count; i++)
        count += diag->messages.items[i].severity == severity;
    return count;
}

place_t place_key(arena_t *arena, place_t place, const char *key) {
    place.key = place.key ? arena_printf(arena, "%s.%s", place.key, key) : key;
    return place;
}

place_t place_item(arena_t *arena, place_t place, size_t index) {
    place.key = arena_printf(arena, "%s[%zu]", place.key ? place.key : "", index);
    return place;
}
