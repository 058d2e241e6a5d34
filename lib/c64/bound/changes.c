#include "c64/bound/changes.h"

#include "base/random.h"

#include <string.h>

enum {
    MAX_STEPS = 2000000, // about a second
    MAX_STATES = 32768,
    CHECK_STEPS = 64, // how often a run looks whether another has been where it is
    BUCKETS = 4096,
};

// The model, and bit 7 of each cell's screen code as 0 if it is that of a cold cell, or else 1.
typedef struct {
    burn_t burn;
    cell_grid_t flipped;
} colored_burn_t;

// All that decides what follows, cues aside. It is compared with memcmp.
typedef struct {
    uint32_t stage, scene_step, wave_step, envelope_step, fills_hidden;
    heat_grid_t heat;
    hidden_rows_t hidden;
    cell_grid_t flipped;
} burn_state_t;

typedef struct seen_state {
    burn_state_t state;
    struct seen_state *next;
} seen_state_t;

// The sums at which bit 7 of a ramp's screen code differs from that of the sum below.
typedef struct {
    uint8_t sums[RAMP_SUMS];
    uint32_t count;
} bit_edges_t;

typedef struct {
    arena_t *arena;
    const fire_t *fire;
    const envelope_t *envelope;
    cell_grid_t counted; // 1 for the cells that count
    uint32_t top;        // the first row with any
    bit_edges_t edges[SHOW_MAX_SCENES];
    seen_state_t *buckets[BUCKETS];
    ARRAY_OF(colored_burn_t) pending;
    uint32_t steps, states;
    color_changes_t *changes;
} explorer_t;

static bool gave_up(const explorer_t *explorer) {
    return explorer->steps > MAX_STEPS || explorer->states > MAX_STATES;
}

static uint32_t flip_row(const bit_edges_t *edges, const uint8_t *restrict sums,
                         const uint8_t *restrict counted, uint8_t *restrict flipped) {
    uint8_t now[GRID_COLUMNS] = {0}, changes = 0;
    for (uint32_t i = 0; i < edges->count; i++)
        for (size_t x = 0; x < GRID_COLUMNS; x++)
            now[x] ^= (sums[x] >= edges->sums[i]) & counted[x];
    for (size_t x = 0; x < GRID_COLUMNS; x++) {
        changes = (uint8_t)(changes + (now[x] ^ flipped[x]));
        flipped[x] = now[x];
    }
    return changes;
}

static void take_step(explorer_t *explorer, colored_burn_t *run) {
    const playhead_t playhead = run->burn.playhead;
    const stage_t *stage = playhead.stage;
    const bit_edges_t *edges = &explorer->edges[stage->scene - explorer->fire->scenes.items];
    burn_step(&run->burn);
    cell_grid_t room;
    const uint8_t *sums = display_color_sums(explorer->fire, (const uint8_t *)run->burn.sums, room);
    uint32_t changes = 0;
    for (uint32_t y = explorer->top; y < explorer->fire->area.height; y++)
        changes += flip_row(edges, sums + (size_t)y * GRID_COLUMNS, explorer->counted[y], run->flipped[y]);
    uint32_t *most = &explorer->changes->by_stage[stage - explorer->fire->timeline.items];
    *most = MAX(*most, changes);
    if (changes_has_step(explorer->envelope, &playhead)) {
        most = &explorer->changes->by_step[envelope_step(explorer->envelope, explorer->fire, &playhead)];
        *most = MAX(*most, changes);
    }
    explorer->steps++;
}

// A burn that waits for a cue goes round with its source and heaters. Elsewhere the length of the stage
// matters too.
static uint32_t scene_position(const playhead_t *playhead) {
    const fire_scene_t *scene = playhead->stage->scene;
    const uint32_t step = playhead->scene_step, settled = heaters_settled(scene->heaters);
    if (!stage_waits_for_cue(playhead->stage) || step < settled)
        return step;
    return settled + (step - settled) % heaters_period(scene->heaters, source_bound_period(scene->source));
}

// Returns false if a run has been in this state before. It must not be in a burn-out that a cue has started.
static bool is_new(explorer_t *explorer, const colored_burn_t *run) {
    const playhead_t *playhead = &run->burn.playhead;
    burn_state_t state;
    memset(&state, 0, sizeof state);
    state.stage = (uint32_t)(playhead->stage - playhead->stages);
    state.scene_step = scene_position(playhead);
    state.fills_hidden = playhead->scene_step == 0 && playhead->stage->scene->source->hidden_rows > 0;
    state.wave_step = fire_wave_step(explorer->fire, playhead) % wave_period(playhead->stage->scene->wave);
    state.envelope_step =
        explorer->envelope ? envelope_step(explorer->envelope, explorer->fire, playhead) : 0;
    memcpy(state.heat, run->burn.heat, explorer->fire->area.height * sizeof *state.heat);
    memcpy(state.hidden, run->burn.hidden, sizeof state.hidden);
    memcpy(state.flipped, run->flipped, sizeof state.flipped);
    uint64_t hash = 0;
    for (size_t at = 0; at + sizeof hash <= offsetof(burn_state_t, flipped); at += sizeof hash) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)&state + at, sizeof word);
        hash = hash * 31 + word;
    }
    seen_state_t **bucket = &explorer->buckets[random_mix(hash, 0) % BUCKETS];
    for (const seen_state_t *seen = *bucket; seen; seen = seen->next)
        if (memcmp(&seen->state, &state, offsetof(burn_state_t, flipped) + sizeof state.flipped) == 0)
            return false;
    seen_state_t *seen = ARENA_NEW(explorer->arena, seen_state_t, 1);
    memcpy(&seen->state, &state, sizeof state);
    seen->next = *bucket;
    *bucket = seen;
    explorer->states++;
    return true;
}

// Runs to the start of the next scene, and leaves that to be explored. Nothing happens once the fire is cold.
static void burn_out(explorer_t *explorer, colored_burn_t *run) {
    playhead_t *playhead = &run->burn.playhead;
    while (playhead->stage->phase >= PHASE_BURNOUT) {
        const bool cold = sums_are_cold((const uint8_t *)run->burn.sums);
        if (cold && playhead->stage->phase == PHASE_DONE)
            return;
        const uint32_t skipped = cold ? playhead->stage->steps - playhead->stage_step - 1 : 0;
        playhead_skip(playhead, skipped);
        take_step(explorer, run);
        if (playhead->scene_step == 0)
            break;
    }
    if (is_new(explorer, run))
        ARRAY_PUSH(explorer->arena, &explorer->pending, *run);
}

// A cue that comes early is the same as one on the first step of the burn.
static void explore_scene(explorer_t *explorer, colored_burn_t *run) {
    const playhead_t *playhead = &run->burn.playhead;
    while (playhead->stage->phase < PHASE_BURNOUT && !gave_up(explorer)) {
        if (stage_waits_for_cue(playhead->stage)) {
            colored_burn_t cued = *run;
            cued.burn.playhead.cued = true;
            playhead_skip_ended(&cued.burn.playhead);
            burn_out(explorer, &cued);
        }
        take_step(explorer, run);
        if (playhead->stage->phase < PHASE_BURNOUT && scene_position(playhead) % CHECK_STEPS == 0 &&
            !is_new(explorer, run))
            return;
    }
    if (!gave_up(explorer))
        burn_out(explorer, run);
}

static void find_edges(const ramp_t *ramp, bit_edges_t *edges) {
    for (uint32_t sum = 1; sum < RAMP_SUMS; sum++)
        if ((ramp->charcodes[sum] ^ ramp->charcodes[sum - 1]) >> 7)
            edges->sums[edges->count++] = (uint8_t)sum;
}

const color_changes_t *changes_bound(arena_t *arena, const fire_t *fire, const heat_bounds_t *bounds,
                                     const colors_t *colors, bool recolored) {
    if (fire->settings->sync || fire_has_external_heat(fire))
        return NULL;
    arena_t *scratch = arena_child(arena);
    explorer_t *explorer = ARENA_NEW(scratch, explorer_t, 1);
    explorer->arena = scratch;
    explorer->fire = fire;
    explorer->top = fire->area.height;
    color_changes_t *changes = explorer->changes = ARENA_NEW(arena, color_changes_t, 1);
    explorer->envelope = bounds->envelope;
    changes->by_step = bounds->envelope ? ARENA_NEW(arena, uint32_t, bounds->envelope->count) : NULL;
    for (uint32_t y = 0; y < fire->area.height; y++) {
        for (uint32_t x = 0; x < fire->area.width; x++) {
            explorer->counted[y][x] = !fire->masked[y][x] &&
                                      bounds->color_sums[y][x] >= colors->first_colored_sum &&
                                      colors_follow_bit_7(fire, colors, bounds, x, y, recolored);
            explorer->top = explorer->counted[y][x] ? MIN(explorer->top, y) : explorer->top;
        }
    }
    for (size_t i = 0; i < fire->scenes.count; i++)
        find_edges(fire->scenes.items[i].ramp, &explorer->edges[i]);

    colored_burn_t run = {0};
    burn_init(&run.burn, fire);
    if (explorer->top < fire->area.height)
        ARRAY_PUSH(scratch, &explorer->pending, run);
    while (explorer->pending.count > 0 && !gave_up(explorer)) {
        run = explorer->pending.items[--explorer->pending.count];
        explore_scene(explorer, &run);
    }
    const bool complete = !gave_up(explorer);
    arena_reset(scratch);
    return complete ? changes : NULL;
}
