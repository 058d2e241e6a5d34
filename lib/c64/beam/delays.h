// Turns the delays that steps need into the list that the 6502 reads: runs of steps with one delay.
#pragma once

#include "base/buffer.h"
#include "c64/beam/chase.h"

// A scene's steps take the slots from `first` in turn. If it outlasts `count` of them, it goes round those
// from `first + loop` on. `loop` is `count` if it never does.
typedef struct {
    uint32_t first, count, loop;
} scene_slots_t;

typedef LIST_OF(scene_slots_t) slot_map_t;

enum {
    DELAY_TURN_CYCLES = 5, // a unit is a number of turns of a loop, plus DELAY_UNIT_CYCLES
    DELAY_UNIT_CYCLES = 6,

    // What a step spends on the list: in a run, and when it starts one. Going back to a loop takes longer.
    DELAY_MIN_CYCLES = 26,
    DELAY_RUN_CYCLES = 88,
    DELAY_LOOP_CYCLES = 152,
};

// A run is two bytes: its steps, and its delay in units. One of 0 steps goes back to the scene's loop.
typedef struct {
    buffer_t bytes;
    uint32_t starts[SHOW_MAX_SCENES], loops[SHOW_MAX_SCENES]; // offsets in `bytes`
    bool has_loops;
    uint32_t turns;         // in a unit
    const uint32_t *cycles; // of each slot's delay
} delay_list_t;

static inline uint32_t slot_count(slot_map_t map) {
    return map.items[map.count - 1].first + map.items[map.count - 1].count;
}

static inline uint32_t slot_of(scene_slots_t scene, uint32_t scene_step) {
    return scene.first + (scene_step < scene.count
                              ? scene_step
                              : scene.loop + (scene_step - scene.loop) % (scene.count - scene.loop));
}

// The most that a step in this slot spends on the list.
uint32_t delays_reading(slot_map_t map, uint32_t slot);

// The shortest delays that keep the list to about `max_bytes`. NULL if no step needs one.
const delay_list_t *delays_list(arena_t *arena, const delay_range_t *ranges, slot_map_t map,
                                uint32_t max_bytes);
