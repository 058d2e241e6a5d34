#include "c64/model/training.h"

#include "c64/model/burn.h"
#include "c64/model/display.h"
#include "c64/model/multicolor.h"
#include "c64/model/ramp_shape.h"

#include <math.h>
#include <string.h>

enum {
    // For all scenes together: the steps that are run at most, and about how many of those are looked at.
    RUN_STEPS = 16384,
    SAMPLE_STEPS = 512,
    CUED_STEPS = 256, // of an until-cue burn

    // Each level takes a page for each shape. 24 levels look no better than 16, and with fewer than the least
    // a
    // slope is a worse guess than none.
    MAX_LEVELS = 16,
    MIN_LEVELS = 4,
    MAX_PAGES = 24,
    UNSEEN_ABOVE =
        50, // times that every sum is taken to lie above a sloped cell, besides those in the sample

    // Cells that the sample lacks may still come, from a host's heat. So every few sums count as a part of
    // one.
    SEEN_WEIGHT = 8,
    UNSEEN_SPACING = 4,
};

typedef struct {
    cell_grid_t sums;
    size_t shape;
} sample_step_t;

// The cells of the sample that one entry of a table serves.
typedef struct {
    uint32_t count, above_total, own_total;
    glyph_profile_t profile;
    uint8_t background;
} table_entry_t;

typedef struct {
    ramp_shape_t shape;
    table_entry_t (*pages)[RAMP_SUMS]; // one for each level, and then one for flat cells
} trained_shape_t;

typedef struct {
    arena_t *scratch;
    fire_t *fire;
    uint8_t dark_sum;
    uint8_t bits[MULTICOLOR_VALUES]; // for each value of a pixel
    ARRAY_OF(trained_shape_t) shapes;
    size_t scene_shapes[SHOW_MAX_SCENES];
    ARRAY_OF(sample_step_t) steps;
    glyph_set_t glyphs;
} trainer_t;

static void find_shapes(trainer_t *trainer) {
    const fire_t *fire = trainer->fire;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        trained_shape_t trained = {0};
        ramp_shape_build(settings_stops(fire->settings, i), fire->scenes.items[i].ramp,
                         trainer->glyphs.values, trainer->bits, &trained.shape);
        size_t index = 0;
        while (index < trainer->shapes.count &&
               memcmp(&trainer->shapes.items[index].shape, &trained.shape, sizeof trained.shape) != 0)
            index++;
        if (index == trainer->shapes.count)
            ARRAY_PUSH(trainer->scratch, &trainer->shapes, trained);
        trainer->scene_shapes[i] = index;
    }
}

// Each scene burns alone, at full heat from its start.
static void sample_scene(trainer_t *trainer, size_t index) {
    const fire_t *fire = trainer->fire;
    const uint32_t scenes = (uint32_t)fire->scenes.count;
    fire_scene_t scene = fire->scenes.items[index];
    scene.burn = CLAMP(scene.ignite + scene.burn + scene.until_cue * CUED_STEPS, 1, RUN_STEPS / scenes);
    scene.ignite = scene.burnout = 0;
    scene.until_cue = false;
    // An odd number does not keep to one phase of the usual waves and holds.
    const uint32_t every = scene.burn * scenes / SAMPLE_STEPS | 1;
    burn_t burn;
    burn_init(&burn, fire_with_scenes(trainer->scratch, fire, &scene, 1));
    for (uint32_t t = 0; t < scene.burn; t++) {
        burn_step(&burn);
        if (t % every != 0)
            continue;
        ARRAY_PUSH(trainer->scratch, &trainer->steps, (sample_step_t){.shape = trainer->scene_shapes[index]});
        memcpy(trainer->steps.items[trainer->steps.count - 1].sums, burn.sums, sizeof burn.sums);
    }
}

// A host's graphics in a masked cell are no part of the flame below it.
static bool may_slope(const fire_t *fire, uint32_t x, uint32_t y) {
    return y > 0 && y < fire->area.height && x < fire->area.width && !fire->masked[y][x] &&
           !fire->masked[y - 1][x];
}

// Takes the cells that differ most from those above them, and of equal ones the lowest. Returns how many.
static uint32_t choose_cells(const trainer_t *trainer) {
    fire_t *fire = trainer->fire;
    uint64_t gains[SCREEN_CELLS] = {0};
    for (const sample_step_t *step = trainer->steps.items; step < trainer->steps.items + trainer->steps.count;
         step++) {
        const uint16_t *places = trainer->shapes.items[step->shape].shape.places;
        for (uint32_t y = 1; y < fire->area.height; y++) {
            for (uint32_t x = 0; x < fire->area.width; x++) {
                const uint32_t above = places[step->sums[y - 1][x]], own = places[step->sums[y][x]];
                gains[y * SCREEN_COLUMNS + x] += MAX(above, own) - MIN(above, own);
            }
        }
    }
    for (uint32_t cell = 0; cell < SCREEN_CELLS; cell++)
        gains[cell] = may_slope(fire, cell % SCREEN_COLUMNS, cell / SCREEN_COLUMNS)
                          ? gains[cell] * SCREEN_CELLS + cell
                          : 0;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < SCREEN_CELLS; cell++) {
        uint32_t better = 0;
        for (uint32_t other = 0; other < SCREEN_CELLS; other++)
            better += gains[other] > gains[cell];
        if (gains[cell] > 0 && better < fire->settings->slopes) {
            fire->slopes.cells[cell / SCREEN_COLUMNS][cell % SCREEN_COLUMNS] = UINT8_MAX;
            count++;
        }
    }
    return count;
}

// How far along the ramps each sum is. The fourth root makes common sums count for more, as they should for
// the least error, and is rounded alike on every computer.
static void weigh_places(const trainer_t *trainer, uint32_t places[RAMP_SUMS]) {
    const fire_t *fire = trainer->fire;
    uint32_t counts[RAMP_SUMS] = {0};
    for (size_t i = 0; i < trainer->steps.count; i++)
        for (uint32_t y = 1; y < fire->area.height; y++)
            for (uint32_t x = 0; x < fire->area.width; x++)
                counts[trainer->steps.items[i].sums[y - 1][x]] += fire->slopes.cells[y][x] != 0;
    places[0] = 0;
    for (uint32_t sum = 1; sum < RAMP_SUMS; sum++) {
        uint32_t change = 0;
        for (size_t i = 0; i < trainer->shapes.count; i++)
            change += (uint32_t)(trainer->shapes.items[i].shape.places[sum] -
                                 trainer->shapes.items[i].shape.places[sum - 1]);
        places[sum] = places[sum - 1] + (uint32_t)(16 * change * sqrt(sqrt(counts[sum] + UNSEEN_ABOVE)));
    }
}

// Above level 0, each level covers an equal stretch of those places.
static void choose_levels(const trainer_t *trainer, uint32_t most) {
    slopes_t *slopes = &trainer->fire->slopes;
    uint32_t places[RAMP_SUMS];
    weigh_places(trainer, places);
    const uint32_t length = places[RAMP_SUMS - 1] + 1;
    memset(slopes->middles, trainer->dark_sum, sizeof slopes->middles);
    slopes->level_count = 1;
    for (uint32_t first = trainer->dark_sum + 1U, end; first < RAMP_SUMS; first = end) {
        uint32_t last_change = first;
        for (end = first + 1;
             end < RAMP_SUMS && places[end] * (most - 1) / length == places[first] * (most - 1) / length;
             end++)
            last_change = places[end] > places[end - 1] ? end : last_change;
        memset(slopes->levels + first, (int)slopes->level_count++, end - first);
        memset(slopes->middles + first, (int)(first + (end < RAMP_SUMS ? end - 1 : last_change)) / 2,
               end - first);
    }
}

static bool colors_follow_codes(const fire_t *fire) {
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_t *ramp = fire->scenes.items[i].ramp;
        for (uint32_t sum = 0; sum < RAMP_SUMS; sum++)
            if (ramp_color_of_code(ramp, ramp->charcodes[sum]) != ramp->colcodes[sum])
                return false;
    }
    return true;
}

static void choose_slopes(const trainer_t *trainer) {
    fire_t *fire = trainer->fire;
    const uint32_t levels = MIN(MAX_LEVELS, MAX_PAGES / (uint32_t)trainer->shapes.count);
    if (levels < MIN_LEVELS || choose_cells(trainer) == 0)
        return;
    choose_levels(trainer, levels);
    fire->slopes.colors_by_code = display_rules(fire)->writes_colors && colors_follow_codes(fire);
}

// The entry of the highest dark sum stands for all of them.
static void count_cells(const trainer_t *trainer) {
    const fire_t *fire = trainer->fire;
    const slopes_t *slopes = &fire->slopes;
    for (const sample_step_t *step = trainer->steps.items; step < trainer->steps.items + trainer->steps.count;
         step++) {
        for (uint32_t y = 0; y < fire->area.height; y++) {
            for (uint32_t x = 0; x < fire->area.width; x++) {
                const uint8_t own = step->sums[y][x], above = step->sums[y - (y > 0)][x];
                const uint32_t page = slopes->cells[y][x] ? slopes->levels[above] : slopes->level_count;
                table_entry_t *entry =
                    &trainer->shapes.items[step->shape].pages[page][MAX(own, trainer->dark_sum)];
                if (fire->masked[y][x])
                    continue;
                entry->count++;
                entry->above_total += above;
                entry->own_total += own;
            }
        }
    }
}

// The mean in parts of SUM_UNIT, with one more cell that has `guess`.
static uint32_t mean_of(uint32_t total, uint32_t count, uint8_t guess) {
    return (uint32_t)(((uint64_t)total + guess) * SUM_UNIT / (count + 1));
}

static void find_profile(const trainer_t *trainer, const ramp_shape_t *shape, uint32_t page, uint8_t own,
                         table_entry_t *entry) {
    const slopes_t *slopes = &trainer->fire->slopes;
    if (page == slopes->level_count || (page == 0 && own == trainer->dark_sum)) {
        entry->background = ramp_shape_profile(shape, own * SUM_UNIT, own * SUM_UNIT, own, &entry->profile);
        return;
    }
    const uint8_t above =
        slopes->middles[(const uint8_t *)memchr(slopes->levels, (int)page, RAMP_SUMS) - slopes->levels];
    entry->background = ramp_shape_profile(shape, mean_of(entry->above_total, entry->count, above),
                                           mean_of(entry->own_total, entry->count, own),
                                           slopes_color_sum(slopes, above, own), &entry->profile);
}

static void train_glyphs(trainer_t *trainer) {
    glyph_samples_t samples = {0};
    for (trained_shape_t *trained = trainer->shapes.items;
         trained < trainer->shapes.items + trainer->shapes.count; trained++) {
        for (uint32_t page = 0; page <= trainer->fire->slopes.level_count; page++) {
            for (uint32_t own = trainer->dark_sum; own < RAMP_SUMS; own++) {
                table_entry_t *entry = &trained->pages[page][own];
                find_profile(trainer, &trained->shape, page, (uint8_t)own, entry);
                const uint32_t weight =
                    entry->count * SEEN_WEIGHT + ((RAMP_SUMS - 1 - own) % UNSEEN_SPACING == 0);
                if (weight > 0)
                    ARRAY_PUSH(trainer->scratch, &samples, (glyph_sample_t){entry->profile, weight});
            }
        }
    }
    glyphs_train(trainer->scratch, &samples, &trainer->glyphs);
    glyphs_dither(&trainer->glyphs, trainer->fire->dither, trainer->bits, trainer->fire->charset);
}

// The pages of the levels, and then that of flat cells.
static const ramp_page_t *look_up_codes(arena_t *arena, const trainer_t *trainer,
                                        const trained_shape_t *trained) {
    const uint32_t count = trainer->fire->slopes.level_count + 1;
    ramp_page_t *pages = ARENA_NEW(arena, ramp_page_t, count);
    for (uint32_t page = 0; page < count; page++) {
        for (uint32_t own = 0; own < RAMP_SUMS; own++) {
            const table_entry_t *entry = &trained->pages[page][MAX(own, trainer->dark_sum)];
            pages[page].codes[own] =
                (uint8_t)(entry->background | glyphs_nearest(&trainer->glyphs, &entry->profile));
        }
    }
    return pages;
}

static void replace_ramps(arena_t *arena, const trainer_t *trainer, fire_scene_t *scenes) {
    const fire_t *fire = trainer->fire;
    const ramp_page_t *pages[SHOW_MAX_SCENES] = {0};
    for (size_t i = 0; i < trainer->shapes.count; i++)
        pages[i] = look_up_codes(arena, trainer, &trainer->shapes.items[i]);
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const ramp_page_t *codes = pages[trainer->scene_shapes[i]];
        ramp_t *ramp = ARENA_NEW(arena, ramp_t, 1);
        memcpy(ramp, scenes[i].ramp, sizeof *ramp);
        memcpy(ramp->charcodes, codes[fire->slopes.level_count].codes, sizeof ramp->charcodes);
        ramp->slope_pages = fire->slopes.level_count > 0 ? codes : NULL;
        if (display_rules(fire)->multicolor) {
            const uint8_t bits = multicolor_bits(ramp, ramp->first_color);
            const glyph_profile_t solid = profile_solid(
                (uint32_t)((const uint8_t *)memchr(trainer->bits, bits, MULTICOLOR_VALUES) - trainer->bits));
            ramp->blank_code = (uint8_t)glyphs_nearest(&trainer->glyphs, &solid);
        }
        scenes[i].ramp = ramp;
    }
}

void training_run(arena_t *arena, fire_t *fire, fire_scene_t *scenes) {
    const display_rules_t *rules = display_rules(fire);
    arena_t *scratch = arena_child(arena);
    trainer_t *trainer = ARENA_NEW(scratch, trainer_t, 1);
    *trainer =
        (trainer_t){.scratch = scratch,
                    .fire = fire,
                    .dark_sum = RAMP_SUMS - 1,
                    .bits = {0, 1},
                    .glyphs = {.count = rules->glyphs, .values = rules->multicolor ? MULTICOLOR_VALUES : 2}};
    if (rules->multicolor)
        multicolor_order(settings_stops(fire->settings, 0), scenes[0].ramp, trainer->bits);
    find_shapes(trainer);
    for (size_t i = 0; i < trainer->shapes.count; i++)
        while (trainer->shapes.items[i].shape.places[trainer->dark_sum] > 0)
            trainer->dark_sum--;
    for (size_t i = 0; i < fire->scenes.count; i++)
        sample_scene(trainer, i);
    choose_slopes(trainer);
    for (size_t i = 0; i < trainer->shapes.count; i++)
        trainer->shapes.items[i].pages =
            arena_alloc(scratch, fire->slopes.level_count + 1, sizeof *trainer->shapes.items[i].pages);
    count_cells(trainer);
    train_glyphs(trainer);
    replace_ramps(arena, trainer, scenes);
    arena_reset(scratch);
}
