#include "c64/beam/delays.h"

typedef struct {
    const delay_range_t *ranges;
    uint32_t unit;      // cycles
    uint32_t tolerance; // the units by which a step may wait longer than it needs to
    uint32_t *cycles;
    buffer_t *bytes;
} run_maker_t;

static delay_range_t in_units(const run_maker_t *maker, uint32_t slot) {
    const delay_range_t range = maker->ranges[slot];
    const uint32_t least = MIN(DIVIDE_UP(range.least, maker->unit), UINT8_MAX);
    return (delay_range_t){least, CLAMP(range.most / maker->unit, least, least + maker->tolerance)};
}

static void add_runs(const run_maker_t *maker, uint32_t first, uint32_t end) {
    while (first < end) {
        delay_range_t shared = in_units(maker, first);
        uint32_t steps = 1;
        for (; first + steps < end && steps < UINT8_MAX; steps++) {
            const delay_range_t next = in_units(maker, first + steps);
            if (next.least > shared.most || next.most < shared.least)
                break;
            shared = (delay_range_t){MAX(shared.least, next.least), MIN(shared.most, next.most)};
        }
        buffer_byte(maker->bytes, (uint8_t)steps);
        buffer_byte(maker->bytes, (uint8_t)shared.least);
        while (steps-- > 0)
            maker->cycles[first++] = shared.least * maker->unit;
    }
}

static void add_scenes(const run_maker_t *maker, slot_map_t map, delay_list_t *list) {
    list->bytes.size = 0;
    for (size_t i = 0; i < map.count; i++) {
        const scene_slots_t scene = map.items[i];
        list->starts[i] = (uint32_t)list->bytes.size;
        add_runs(maker, scene.first, scene.first + scene.loop);
        list->loops[i] = (uint32_t)list->bytes.size;
        if (scene.loop < scene.count) {
            add_runs(maker, scene.first + scene.loop, scene.first + scene.count);
            buffer_byte(&list->bytes, 0);
            buffer_byte(&list->bytes, 0);
            list->has_loops = true;
        }
    }
}

uint32_t delays_reading(slot_map_t map, uint32_t slot) {
    for (const scene_slots_t *scene = map.items; scene < map.items + map.count; scene++)
        if (scene->loop < scene->count && slot == scene->first + scene->loop)
            return DELAY_LOOP_CYCLES;
    return DELAY_RUN_CYCLES;
}

const delay_list_t *delays_list(arena_t *arena, const delay_range_t *ranges, slot_map_t map,
                                uint32_t max_bytes) {
    uint32_t longest = 0;
    for (uint32_t slot = 0; slot < slot_count(map); slot++)
        longest = MAX(longest, ranges[slot].least);
    if (longest == 0)
        return NULL;
    uint32_t *cycles = ARENA_NEW(arena, uint32_t, slot_count(map));
    delay_list_t *list = ARENA_NEW(arena, delay_list_t, 1);
    *list = (delay_list_t){.bytes.arena = arena,
                           .turns = MIN(DIVIDE_UP(longest, UINT8_MAX * DELAY_TURN_CYCLES), UINT8_MAX),
                           .cycles = cycles};
    run_maker_t maker = {.ranges = ranges,
                         .unit = list->turns * DELAY_TURN_CYCLES + DELAY_UNIT_CYCLES,
                         .cycles = cycles,
                         .bytes = &list->bytes};
    do {
        maker.tolerance += 1 + maker.tolerance / 4;
        add_scenes(&maker, map, list);
    } while (list->bytes.size > max_bytes && maker.tolerance < UINT8_MAX);
    return list;
}
