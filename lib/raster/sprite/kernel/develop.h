// Takes a tile's light through the film: gathers and adds its bloom, and rolls it off to white.
#pragma once

#include "raster/sprite/kernel/layers.h"

enum { CELLS_ACROSS = TILE_WIDTH / BLOOM_CELL, CELLS_A_BLOCK = BLOCK_WIDTH / BLOOM_CELL };
_Static_assert((int)BLOOM_CELL == (int)BLOCK_HEIGHT, "a row of blocks is a row of cells");

// What one unit of a plane comes to when exposed.
INLINE float exposed_unit(film_t film) {
    return film.exposure * (float)(1U << film_headroom(film)) / LIGHT_ONE;
}

INLINE lanes_t brightest_at(const pixel_plane_t planes[3], size_t at) {
    return greater(greater(planes[0].vectors[at], planes[1].vectors[at]), planes[2].vectors[at]);
}

// The mean light of each of a block's cells that is past the threshold. It keeps its hue.
static void find_excess(bloom_cell_t cells[CELLS_A_BLOCK], const pixel_plane_t planes[3], size_t block,
                        lanes_t threshold) {
    block_pixels_t excess[3];
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const size_t at = block * BLOCK_VECTORS + i;
        const lanes_t brightest = brightest_at(planes, at);
        lanes_t shares[3] = {sub_saturated(brightest, threshold)};
        divide_lights(shares, brightest, LIGHT_ONE);
        for (int channel = 0; channel < 3; channel++)
            excess[channel].vectors[i] = scale(planes[channel].vectors[at], light_to_share(shares[0]));
    }
    for (int channel = 0; channel < 3; channel++) {
        int32_t sums[BLOCK_WIDTH] = {0};
        for (size_t row = 0; row < BLOCK_HEIGHT; row++)
            for (size_t x = 0; x < BLOCK_WIDTH; x++)
                sums[x] += excess[channel].pixels[row * BLOCK_WIDTH + x];
        for (size_t x = 0; x < BLOCK_WIDTH; x += BLOOM_CELL)
            cells[x / BLOOM_CELL][channel] =
                (float)(sums[x] + sums[x + 1] + sums[x + 2] + sums[x + 3]) / (BLOOM_CELL * BLOOM_CELL);
    }
}

static void gather_bloom(const pixel_plane_t planes[3], const tile_t *tile) {
    const bloom_level_t *level = &tile->bloom->levels[0];
    const film_t film = tile->frame->film;
    const lanes_t threshold = splat(nearest(MIN(film.threshold / exposed_unit(film), LIGHT_ONE)));
    for (size_t block = 0; block < TILE_BLOCKS; block++) {
        lanes_t below = {0};
        for (size_t at = block * BLOCK_VECTORS; at < (block + 1) * BLOCK_VECTORS; at++)
            below |= threshold - brightest_at(planes, at);
        bloom_cell_t cells[CELLS_A_BLOCK] = {{0}};
        if (any_negative(below))
            find_excess(cells, planes, block, threshold);
        const size_t x = tile->x / BLOOM_CELL + block % BLOCKS_ACROSS * CELLS_A_BLOCK,
                     y = tile->y / BLOOM_CELL + block / BLOCKS_ACROSS;
        for (size_t i = 0; i < CELLS_A_BLOCK && x + i < level->width && y < level->height; i++)
            level->cells[y * level->width + x + i] = cells[i];
    }
}

// Enlarges a row of cells to a row of pixels for each channel, which each row of a block repeats.
static void stretch_cells(block_pixels_t blocks[3][BLOCKS_ACROSS], const tile_t *tile, int32_t row) {
    const bloom_level_t *level = &tile->bloom->levels[0];
    const bloom_cell_t *cells = bloom_row(level, (int32_t)(tile->y / BLOOM_CELL) + row);
    int16_t values[3][CELLS_ACROSS + 2];
    for (int32_t i = 0; i < CELLS_ACROSS + 2; i++) {
        const int32_t column = (int32_t)(tile->x / BLOOM_CELL) + i - 1;
        const bloom_cell_t cell = cells[CLAMP(column, 0, (int32_t)level->width - 1)];
        for (int channel = 0; channel < 3; channel++)
            values[channel][i] = (int16_t)(MIN(cell[channel], LIGHT_ONE) + 0.5F);
    }
    // The shares of the cell on the right, for pixels that lie 5, 7, 1 and 3 eighths of the way to it.
    const lanes_t eighths = (pixel_columns.vectors[0] * 2 + 5) & 7,
                  pair = (pixel_columns.vectors[0] + 2) >> 2;
    for (int channel = 0; channel < 3; channel++)
        for (size_t block = 0; block < BLOCKS_ACROSS; block++) {
            const int16_t *at = &values[channel][block * CELLS_A_BLOCK];
            lanes_t left = {0}, right = {0};
#pragma GCC unroll 3
            for (int16_t i = 0; i < 3; i++) {
                left |= splat(at[i]) & (pair == i);
                right |= splat(at[i + 1]) & (pair == i);
            }
            for (int i = 0; i < BLOCK_VECTORS; i++)
                blocks[channel][block].vectors[i] = left + scale(right - left, eighths << 12);
        }
}

static void add_bloom(pixel_plane_t planes[3], const tile_t *tile) {
    block_pixels_t rows[3][3][BLOCKS_ACROSS]; // three rows of cells, used in turn
    stretch_cells(rows[0], tile, -1);
    stretch_cells(rows[1], tile, 0);
    for (int32_t row = 0; row < BLOCKS_DOWN; row++) {
        stretch_cells(rows[(row + 2) % 3], tile, row + 1);
        for (int channel = 0; channel < 3; channel++)
            for (size_t block = 0; block < BLOCKS_ACROSS; block++)
                for (int i = 0; i < BLOCK_VECTORS; i++) {
                    // In eighths of a cell, from the centre of this row's.
                    const lanes_t down = pixel_rows.vectors[i] * 2 - 3, above = down < 0;
                    const lanes_t own = rows[(row + 1) % 3][channel][block].vectors[i];
                    const lanes_t other = (rows[row % 3][channel][block].vectors[i] & above) |
                                          (rows[(row + 2) % 3][channel][block].vectors[i] & ~above);
                    lanes_t *light =
                        &planes[channel].vectors[((size_t)row * BLOCKS_ACROSS + block) * BLOCK_VECTORS + i];
                    *light = add_saturated(*light, own + scale(other - own, magnitude(down) << 12));
                }
    }
}

// Leaves light under the knee as it is, and bends the rest towards 1.
INLINE floats_t shoulder(floats_t light) {
    const floats_t excess = greater_floats(light - FILM_KNEE, splat_float(0));
    return light - excess * excess / (excess + (1 - FILM_KNEE));
}

// Light under the knee comes out exactly as it went in, so skipping this for it changes no pixel.
INLINE void roll_to_white(floats_t light[3]) {
    const floats_t high = greater_floats(greater_floats(light[0], light[1]), light[2]);
    const floats_t heat = clamp_floats((high - 1) * (1 / (FILM_WHITE - 1)), 0, 1), whiteness = heat * heat;
    const floats_t hue = FILM_HUE_KEPT * (1 - heat);
    const floats_t dimming = shoulder(high) / greater_floats(high, splat_float(1e-9F));
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; channel++) {
        const floats_t alone = shoulder(light[channel]),
                       rolled = alone + (light[channel] * dimming - alone) * hue;
        light[channel] = rolled + (1 - rolled) * whiteness;
    }
}

static void expose(pixel_plane_t planes[3], film_t film) {
    const float unit = exposed_unit(film);
    const lanes_t knee = splat((int32_t)MIN(FILM_KNEE / unit, LIGHT_ONE) - 1);
    for (size_t at = 0; at < TILE_PIXELS / LANES; at++) {
        // Bloom can carry light into the sign bit.
        const lanes_t all = planes[0].vectors[at] | planes[1].vectors[at] | planes[2].vectors[at];
        const bool hot = any_negative(all | (knee - (brightest_at(planes, at) & SHARE_ONE)));
        words_t results[3] = {{0}, {0}, {0}};
#pragma GCC unroll 2
        for (int shift = 0; shift < 32; shift += 16) {
            floats_t light[3];
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++)
                light[channel] =
                    unit * __builtin_convertvector((ints_t)planes[channel].vectors[at] >> shift & UINT16_MAX,
                                                   floats_t);
            if (hot)
                roll_to_white(light);
#pragma GCC unroll 3
            for (int channel = 0; channel < 3; channel++)
                results[channel] |=
                    (words_t) __builtin_convertvector(light[channel] * LIGHT_ONE + 0.5F, ints_t) << shift;
        }
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            planes[channel].vectors[at] = (lanes_t)results[channel];
    }
}
