// The row below the area, which feeds the fire. Its rules are chosen to be cheap on a 6502.
#pragma once

#include "c64/model/settings.h"
#include "c64/model/vic.h"

enum { SOURCE_LEVELS = 16, SOURCE_NOISE_SIZE = 256 + SCREEN_COLUMNS - 1 };

// The rows after which a generated source starts again: over a minute at 25 steps/s and a hold of 2, yet
// short enough to simulate an endless burn until its state repeats.
enum { SOURCE_PERIOD = 1024 };

typedef enum { SOURCE_GENERATED, SOURCE_ROWS, SOURCE_EXTERNAL } source_kind_t;

// A generated row is a window into a table of noise, at a random offset:
//
//     row[x] = levels[x][noise[(random & 255) + grain_of[x]]]
//
// which is `ldy noise+grain,x` for a grain, and `lda levels,y` and `sta` for a cell.
typedef struct {
    source_kind_t kind;
    uint32_t width;
    uint32_t hold; // steps a row, 1-255
    uint8_t peak;  // no cell is hotter

    // Generated. An external source has them too, as a stand-in for previews.
    uint8_t noise[SOURCE_NOISE_SIZE];              // the same for every source of a fire
    uint8_t grain_of[SCREEN_COLUMNS];              // rises from 0
    uint8_t levels[SCREEN_COLUMNS][SOURCE_LEVELS]; // rising; columns that mirror each other are mostly equal

    const uint8_t *rows; // row_count rows of `width` cells
    uint32_t row_count;
} fire_source_t;

status_t source_build(arena_t *arena, const source_settings_t *settings, uint32_t width, uint32_t seed,
                      fire_source_t *source, diag_t *diag);

// The `random` of the next row: a xorshift whose shifts (7, 9, 8) take a 6502 eleven instructions.
static inline uint16_t source_next_random(uint16_t random) {
    random ^= (uint16_t)(random << 7);
    random ^= random >> 9;
    return random ^ (uint16_t)(random << 8);
}

// Writes the `width` cells of the row with this number and random value.
void source_row(const fire_source_t *source, uint32_t number, uint16_t random, uint8_t *row);
