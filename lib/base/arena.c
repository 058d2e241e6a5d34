#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

// Each allocation is its own malloc block, so it can grow in place and ASan sees its bounds.
typedef struct arena_block {
    alignas(max_align_t) struct arena_block *newer;
    struct arena_block *older;
    void (*release)(void *);
    void *resource;
} arena_block_t;

struct arena {
    arena_block_t ring;
    arena_exhausted_fn exhausted;
};

static void *checked(arena_exhausted_fn exhausted, void *memory) {
    if (!memory) {
        exhausted();
        abort();
    }
    return memory;
}

// SIZE_MAX / 2 on overflow, which no allocator grants.
static size_t padded_size(size_t count, size_t size, size_t padding) {
    const size_t too_large = SIZE_MAX / 2;
    return size != 0 && count > (too_large - padding) / size ? too_large : count * size + padding;
}

static void *link_between(arena_block_t *block, arena_block_t *newer, arena_block_t *older) {
    block->newer = newer;
    block->older = older;
    newer->older = block;
    older->newer = block;
    return block + 1;
}

arena_t *arena_create(arena_exhausted_fn exhausted) {
    arena_t *arena = checked(exhausted, calloc(1, sizeof *arena));
    arena->exhausted = exhausted;
    link_between(&arena->ring, &arena->ring, &arena->ring);
    return arena;
}

static void destroy_child(void *child) {
    arena_destroy(child);
}

arena_t *arena_child(arena_t *parent) {
    arena_t *child = arena_create(parent->exhausted);
    arena_defer(parent, destroy_child, child);
    return child;
}

void arena_reset(arena_t *arena) {
    for (arena_block_t *block = arena->ring.older; block != &arena->ring;) {
        arena_block_t *older = block->older;
        if (block->release)
            block->release(block->resource);
        free(block);
        block = older;
    }
    link_between(&arena->ring, &arena->ring, &arena->ring);
}

void arena_destroy(arena_t *arena) {
    arena_reset(arena);
    free(arena);
}

void *arena_alloc(arena_t *arena, size_t count, size_t size) {
    arena_block_t *block =
        checked(arena->exhausted, calloc(1, padded_size(count, size, sizeof(arena_block_t))));
    return link_between(block, &arena->ring, arena->ring.older);
}

void *arena_alloc_aligned(arena_t *arena, size_t count, size_t size) {
    uint8_t *memory = arena_alloc(arena, padded_size(count, size, CACHE_LINE), 1);
    return memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE) % CACHE_LINE;
}

void *arena_resize(arena_t *arena, void *memory, size_t count, size_t size) {
    arena_block_t *block = (arena_block_t *)(memory ? memory : arena_alloc(arena, 0, 0)) - 1;
    block = checked(arena->exhausted, realloc(block, padded_size(count, size, sizeof(arena_block_t))));
    return link_between(block, block->newer, block->older);
}

void arena_defer(arena_t *arena, void (*release)(void *), void *resource) {
    arena_block_t *block = (arena_block_t *)arena_alloc(arena, 0, 0) - 1;
    block->release = release;
    block->resource = resource;
}

char *arena_strndup(arena_t *arena, const char *text, size_t length) {
    length = strnlen(text, length);
    return memcpy(arena_alloc(arena, length + 1, 1), text, length);
}

char *arena_printf(arena_t *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_vprintf(arena_t *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_alloc(arena, size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}
