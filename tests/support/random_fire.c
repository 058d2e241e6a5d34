#include "support/random_fire.h"

#include "base/buffer.h"
#include "base/random.h"

#include <stdbool.h>

typedef struct {
    uint64_t key, draws;
    buffer_t text;
    uint32_t width, height;
    bool foreseeable;
} dice_t;

#define SAY(dice, ...) buffer_printf(&(dice)->text, __VA_ARGS__)

static uint32_t roll(dice_t *dice, uint32_t low, uint32_t high) {
    return low + random_below(dice->key, dice->draws++, high - low + 1);
}

static bool one_in(dice_t *dice, uint32_t count) {
    return roll(dice, 1, count) == 1;
}

static void say_number(dice_t *dice, const char *before, uint32_t low, uint32_t high) {
    SAY(dice, "%s%u", before, roll(dice, low, high));
}

static void say_ramp(dice_t *dice) {
    const uint32_t stops = roll(dice, 2, 6);
    uint32_t at = one_in(dice, 4) ? 0 : roll(dice, 8, 48);
    SAY(dice, "'ramp': [");
    for (uint32_t i = 0; i < stops; i++) {
        const bool black = i == 0 && !one_in(dice, 3);
        SAY(dice, "%s{'at': %u, 'color': %u}", i ? ", " : "", at, black ? 0 : roll(dice, 0, 15));
        at += roll(dice, 1, 200 / stops);
    }
    SAY(dice, "]");
}

static void say_source(dice_t *dice) {
    const uint32_t hottest = roll(dice, 20, 63);
    say_number(dice, "'source': {'hold': ", 1, 3);
    if (!dice->foreseeable && one_in(dice, 3)) {
        SAY(dice, ", 'external': true}");
    } else if (one_in(dice, 3)) {
        const uint32_t rows = dice->width < 16 && one_in(dice, 4) ? roll(dice, 255, 258) : roll(dice, 1, 12);
        for (uint32_t i = 0; i < rows * dice->width; i++)
            say_number(dice, i == 0 ? ", 'rows': [[" : i % dice->width ? "," : "], [", 0, hottest);
        SAY(dice, "]]}");
    } else {
        say_number(dice, ", 'heat': [", 0, hottest);
        SAY(dice, ", %u]", hottest);
        say_number(dice, ", 'sides': 0.", 0, 9);
        say_number(dice, ", 'grain': ", 1, 3);
        SAY(dice, "}");
    }
}

static void say_scene(dice_t *dice) {
    say_number(dice, "{'ignite': ", 0, one_in(dice, 3) ? 0 : 20);
    if (!dice->foreseeable && one_in(dice, 2))
        SAY(dice, ", 'burn': 'until-cue'");
    else
        say_number(dice, ", 'burn': ", 1, dice->width < 16 && one_in(dice, 6) ? 600 : 40);
    say_number(dice, ", 'burnout': ", 0, one_in(dice, 3) ? 0 : 60);
    for (uint32_t part = 0; part < 2; part++) {
        if (one_in(dice, 2)) {
            SAY(dice, ", ");
            (part ? say_source : say_ramp)(dice);
        }
    }
    SAY(dice, "}");
}

// A few scattered cells and a box.
static void say_mask(dice_t *dice) {
    const uint32_t left = roll(dice, 0, dice->width - 1), right = roll(dice, left, dice->width);
    const uint32_t top = roll(dice, 0, dice->height - 1), bottom = roll(dice, top, dice->height);
    const uint32_t scatter = roll(dice, 3, 60);
    for (uint32_t y = 0; y < dice->height; y++) {
        SAY(dice, y ? "', '" : ", 'mask': ['");
        for (uint32_t x = 0; x < dice->width; x++)
            SAY(dice,
                (x >= left && x < right && y >= top && y < bottom) || one_in(dice, scatter) ? "#" : ".");
    }
    SAY(dice, "']");
}

static void say_wave(dice_t *dice) {
    if (one_in(dice, 4)) {
        SAY(dice, ", 'wave': false");
        return;
    }
    const uint32_t length = roll(dice, 1, 12);
    for (uint32_t i = 0; i < length; i++)
        say_number(dice, i ? ", " : ", 'wave': {'pattern': [", 0, 1);
    say_number(dice, "], 'every': ", 1, 4);
    SAY(dice, "}");
}

static void say_memory(dice_t *dice) {
    const uint32_t zero_page = roll(dice, 2, 251), reserved = roll(dice, 0x900, 0x8000);
    SAY(dice, ", 'memory': {'note': ''");
    if (one_in(dice, 2))
        SAY(dice, ", 'zeropage': [%u, %u]", zero_page, roll(dice, zero_page, 255));
    if (one_in(dice, 3))
        say_number(dice, ", 'bank': ", 0, 3);
    if (one_in(dice, 3))
        say_number(dice, ", 'code': ", 0x2000, 0x4FFF);
    if (one_in(dice, 6))
        SAY(dice, ", 'tables': %u", 0x100 * roll(dice, 0x09, 0x0F));
    if (one_in(dice, 3))
        SAY(dice, ", 'reserve': [[%u, %u]]", reserved, reserved + roll(dice, 0, 0x2000));
    SAY(dice, "}");
}

const char *random_fire(arena_t *arena, uint64_t seed) {
    dice_t dice = {.key = seed, .text.arena = arena};
    const bool large = one_in(&dice, 5);
    dice.width = large ? roll(&dice, 38, 40) : roll(&dice, 1, 24);
    dice.height = large ? roll(&dice, 23, 25) : roll(&dice, 1, 20);
    dice.foreseeable = !one_in(&dice, 3);
    say_number(&dice, "{'target': 'c64', 'seed': ", 0, 9999);
    say_number(&dice, ", 'area': {'x': ", 0, 40 - dice.width);
    say_number(&dice, ", 'y': ", 0, 25 - dice.height);
    SAY(&dice, ", 'width': %u, 'height': %u}, ", dice.width, dice.height);
    say_source(&dice);
    if (one_in(&dice, 2)) {
        SAY(&dice, ", ");
        say_ramp(&dice);
    }
    say_number(&dice, ", 'cooling': {'max': ", 0, one_in(&dice, 3) ? 15 : 4);
    SAY(&dice, "}");
    say_wave(&dice);
    if (one_in(&dice, 3))
        say_mask(&dice);
    say_memory(&dice);
    static const char *const options[] = {"'display': 'plain'", "'vic': 'host'", "'unroll': 'runtime'",
                                          "'repeat': false"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (one_in(&dice, 4))
            SAY(&dice, ", %s", options[i]);
    for (uint32_t scene = 0, scenes = roll(&dice, 1, 3); scene < scenes; scene++) {
        SAY(&dice, scene ? ", " : ", 'show': [");
        say_scene(&dice);
    }
    SAY(&dice, "]}");
    return buffer_text(&dice.text);
}
