#include "particles/sim/checkpoint.h"

// Below this, a ring would not pay for itself.
enum { MIN_RING = 16 };

typedef ARRAY_OF(checkpoint_ring_t) round_rings_t;

struct checkpoint_memo {
    arena_t *arena;
    const scene_t *scene;
    size_t budget, taken, wanted; // bytes: `wanted` by the present frame alone
    bool has_refused;
    round_rings_t *rings; // by instance
};

static bool is_followed(const particle_settings_t *kind) {
    return kind->forces.count > 0 || kind->collide != COLLIDE_NONE;
}

// An attached particle's whole way moves with its emitter.
static bool has_checkpoints(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    bool has = false;
    for (size_t i = 0; effect->type == EFFECT_EMITTER && i < effect->emitter.particles.count; i++) {
        const particle_settings_t *kind =
            &scene->settings.particles.items[effect->emitter.particles.items[i].index];
        if (is_followed(kind) && kind->attached && !instance->still)
            return false;
        has |= is_followed(kind);
    }
    return has;
}

// Rings are up to twice as large as they need be, and as much again is left for those of emitters that end.
size_t checkpoint_memo_bytes(const scene_t *scene) {
    for (size_t i = 0; i < scene->settings.particles.count; i++)
        if (is_followed(&scene->settings.particles.items[i]))
            return (size_t)(4 * scene->max_particles) * sizeof(checkpoint_t) +
                   scene->instances.count * sizeof(round_rings_t);
    return 0;
}

checkpoint_memo_t *checkpoint_memo_create(arena_t *arena, const scene_t *scene, size_t budget) {
    checkpoint_memo_t *memo = ARENA_NEW(arena, checkpoint_memo_t, 1);
    const size_t table = scene->instances.count * sizeof *memo->rings;
    *memo = (checkpoint_memo_t){arena_child(arena), scene, .budget = budget > table ? budget - table : 0};
    return memo;
}

void checkpoint_memo_begin_frame(checkpoint_memo_t *memo) {
    // Starting again helps only if rings that are no longer used have taken much of the room.
    if (memo->has_refused && memo->wanted <= memo->budget / 2) {
        arena_reset(memo->arena);
        memo->rings = NULL;
        memo->taken = 0;
    }
    memo->has_refused = false;
    memo->wanted = 0;
}

static void grow(checkpoint_memo_t *memo, checkpoint_ring_t *ring, size_t count) {
    const size_t more = (count - ring->count) * sizeof *ring->items;
    if (more > memo->budget - memo->taken) {
        memo->has_refused = true;
        return;
    }
    memo->taken += more;
    ring->items = arena_resize(memo->arena, ring->items, count, sizeof *ring->items);
    // A birth's new place is one of those that get a copy of its old one.
    for (size_t i = ring->count; i < count; i++)
        ring->items[i] = ring->count > 0 ? ring->items[i - ring->count] : (checkpoint_t){0};
    ring->count = count;
}

checkpoint_ring_t checkpoint_memo_ring(checkpoint_memo_t *memo, const instance_t *instance, uint32_t round,
                                       uint64_t alive) {
    const scene_t *scene = memo->scene;
    if (memo->budget == 0 || alive <= MIN_RING / 2 || !has_checkpoints(scene, instance))
        return (checkpoint_ring_t){0};
    if (!memo->rings)
        memo->rings = ARENA_NEW(memo->arena, round_rings_t, scene->instances.count);
    round_rings_t *rings = &memo->rings[instance - scene->instances.items];
    while (rings->count <= round)
        ARRAY_PUSH(memo->arena, rings, (checkpoint_ring_t){0});
    checkpoint_ring_t *ring = &rings->items[round];
    size_t count = MIN_RING;
    while (count < alive)
        count *= 2;
    memo->wanted += count * sizeof *ring->items;
    if (count > ring->count)
        grow(memo, ring, count);
    return count <= ring->count ? *ring : (checkpoint_ring_t){0};
}
