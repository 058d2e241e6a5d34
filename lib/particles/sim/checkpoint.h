// A particle under forces or among walls is followed from its birth. A checkpoint is a point on that way
// which an earlier frame has passed, so a later one can start there, and gets the same result bit for bit.
#pragma once

#include "particles/scene/scene.h"

typedef struct {
    uint64_t birth;
    bool is_set, has_died;
    double from;
    union {
        double until; // of an arc among walls
        double room;  // under forces, how much farther it is known to be from any wall
    };
    flight_t flight; // as it is at `from`
} checkpoint_t;

// Those of one emitter, a power of two in number, with a place for each birth that may be alive.
typedef struct {
    checkpoint_t *items; // NULL if none are kept
    size_t count;
} checkpoint_ring_t;

static inline checkpoint_t *checkpoint_place(checkpoint_ring_t ring, uint64_t birth) {
    return ring.items + (birth & (ring.count - 1));
}

// The rings of a scene's emitters, within a budget.
typedef struct checkpoint_memo checkpoint_memo_t;

// The budget that the scene's busiest frame can use, in bytes.
size_t checkpoint_memo_bytes(const scene_t *scene);

checkpoint_memo_t *checkpoint_memo_create(arena_t *arena, const scene_t *scene, size_t budget);

// Rings are valid until the next call.
void checkpoint_memo_begin_frame(checkpoint_memo_t *memo);

// For `alive` births in a row, of an instance in one of a frame's rounds.
checkpoint_ring_t checkpoint_memo_ring(checkpoint_memo_t *memo, const instance_t *instance, uint32_t round,
                                       uint64_t alive);
