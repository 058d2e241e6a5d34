// Bytes or text that grow in an arena. Start one with `buffer_t out = {.arena = arena};`.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    arena_t *arena;
    uint8_t *data;
    size_t size, capacity;
} buffer_t;

// Returns room for `size` more bytes. The caller adds what it used to `size`.
uint8_t *buffer_reserve(buffer_t *buffer, size_t size);

void buffer_append(buffer_t *buffer, const void *data, size_t size);
void buffer_byte(buffer_t *buffer, uint8_t byte);
void buffer_big_endian(buffer_t *buffer, uint32_t value, uint32_t bytes);
void buffer_puts(buffer_t *buffer, const char *text);
void buffer_printf(buffer_t *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

enum { MAX_DECIMALS = 15 };

// A number with at most `decimals` places, no trailing zeros and no "-0".
void buffer_number(buffer_t *buffer, double value, int decimals);

// The contents with a terminator, valid until the buffer next grows.
const char *buffer_text(buffer_t *buffer);
