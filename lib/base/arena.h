// Memory that is released all at once. An arena belongs to one thread at a time.
#pragma once

#include "base/macros.h"

#include <stdarg.h>
#include <stddef.h>

typedef struct arena arena_t;

// Allocation never returns NULL: it calls this, which must not return.
typedef void (*arena_exhausted_fn)(void);

arena_t *arena_create(arena_exhausted_fn exhausted);

// A separate arena that is destroyed with `parent`, for another thread or for scratch to be reset.
arena_t *arena_child(arena_t *parent);

// Releases everything, newest first. The arena stays usable.
void arena_reset(arena_t *arena);
void arena_destroy(arena_t *arena);

// Zeroed memory for `count` items.
void *arena_alloc(arena_t *arena, size_t count, size_t size) __attribute__((returns_nonnull));

// Zeroed memory on a cache line, which suits any vector. It cannot be resized.
void *arena_alloc_aligned(arena_t *arena, size_t count, size_t size) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type, count)                                                                        \
    ((type *)(_Alignof(type) > _Alignof(max_align_t) ? arena_alloc_aligned : arena_alloc)(arena, count,      \
                                                                                          sizeof(type)))

// As realloc: `memory` may be NULL, and what is added is not zeroed.
void *arena_resize(arena_t *arena, void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

// Calls `release(resource)` when the arena is reset or destroyed.
void arena_defer(arena_t *arena, void (*release)(void *), void *resource);

char *arena_strndup(arena_t *arena, const char *text, size_t length);
char *arena_printf(arena_t *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(arena_t *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
