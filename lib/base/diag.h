// Errors, warnings and notes, collected for the caller to show. Start with `diag_t diag = {.arena = arena};`.
#pragma once

#include "base/array.h"
#include "base/status.h"

#include <stdint.h>

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } severity_t;

// Where a message points. Any part may be left out.
typedef struct {
    const char *file;
    const char *key; // a path such as effects[3].rate
    uint32_t line, column;
} place_t;

#define NOWHERE ((place_t){0})

typedef struct {
    severity_t severity;
    place_t place;
    const char *text; // lower case, no full stop; further lines hold detail such as a memory map
} message_t;

typedef struct {
    arena_t *arena;
    ARRAY_OF(message_t) messages;
} diag_t;

// Adds an error and returns `status`.
status_t diag_fail(diag_t *diag, status_t status, place_t place, const char *format, ...) PRINTF_LIKE(4, 5);

// Adds an error and returns STATUS_BAD_INPUT.
#define diag_error(diag, ...) diag_fail(diag, STATUS_BAD_INPUT, __VA_ARGS__)

void diag_add(diag_t *diag, severity_t severity, place_t place, const char *format, ...) PRINTF_LIKE(4, 5);
#define diag_warn(diag, ...) diag_add(diag, SEVERITY_WARNING, __VA_ARGS__)
#define diag_note(diag, ...) diag_add(diag, SEVERITY_NOTE, __VA_ARGS__)

// Copies another thread's messages.
void diag_merge(diag_t *diag, const diag_t *other);

size_t diag_count(const diag_t *diag, severity_t severity);

// The place of a member or an item of what lies at `place`.
place_t place_key(arena_t *arena, place_t place, const char *key);
place_t place_item(arena_t *arena, place_t place, size_t index);
