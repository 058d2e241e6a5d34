// Places a slice of a patch on a tile. Its mapping is exact at the centre of each block of samples, and is
// taken as even within one.
#pragma once

#include "raster/sprite/kernel/large.h"

// Every layout's window holds a block whose positions span this much, with this much from column to column.
#define WINDOW_SPAN (PATCH_MAX_SPAN * TEXEL_ONE)
#define WINDOW_STEP (1.25F * TEXEL_ONE)

// With more blocks than this, it pays to drop those that lie outside before packing them.
enum { MANY_BLOCKS = COARSE_BLOCKS };

// The fraction bits of a pixel's place along a segment.
enum { ALONG_SHIFT = 11, ALONG_ONE = 1 << ALONG_SHIFT };

// From pixel to pixel in each block, in both halves of a word.
typedef struct {
    block_ints_t across, down;
} block_steps_t;

// The rows of a block's samples lie closer than its pixels', so that each set of four fits one window.
typedef struct {
    block_ints_t origins[2], windows;
    block_steps_t steps[2];
} sample_set_t;

// In pixels, on the canvas's grid.
typedef struct {
    float across, down;
} sample_spacing_t;

// The blocks are packed, so that a small or thin slice fills few vectors. Each member has them in that order.
typedef struct {
    sample_spacing_t spacing;
    block_ints_t blocks; // their places in the tile
    uint64_t shown;
    uint64_t inner; // the blocks in which its edges do not show
    uint64_t tall;  // see TALL_SPAN
    sample_set_t samples[PATCH_MAX_SAMPLES];
    block_ints_t along; // of a strip, at each block's first pixel
    block_steps_t along_steps;
    block_ints_t edges[PATCH_EDGES]; // there too, in the units of EDGE_ONE
} patch_placement_t;

// Something at the centres of a vector of blocks, and its change from sample to sample.
typedef struct {
    floats_t at, across, down;
} gradient_t;

INLINE floats_t line_values(screen_line_t line, floats_t x, floats_t y) {
    return line.at + line.down * y + line.across * x;
}

INLINE gradient_t gradient_of(screen_line_t line, floats_t x, floats_t y, sample_spacing_t spacing) {
    return (gradient_t){line_values(line, x, y), splat_float(line.across * spacing.across),
                        splat_float(line.down * spacing.down)};
}

INLINE gradient_t rescaled(gradient_t value, float gain, float offset) {
    return (gradient_t){value.at * gain + offset, value.across * gain, value.down * gain};
}

INLINE gradient_t quotient(gradient_t value, gradient_t divisor, float least) {
    const floats_t inverse = 1 / greater_floats(divisor.at, splat_float(least)),
                   at = clamp_floats(value.at * inverse, -1e4F, 1e4F);
    return (gradient_t){at, (value.across - at * divisor.across) * inverse,
                        (value.down - at * divisor.down) * inverse};
}

INLINE ints_t paired(floats_t values) {
    return twice_over((ints_t)(values + ROUNDER));
}

// Returns the blocks that the patch's edges leave something of.
INLINE uint64_t place_edges_of(patch_placement_t *placement, const patch_t *patch, int vector, floats_t x,
                               floats_t y) {
    floats_t most = splat_float(1), least = most;
#pragma GCC unroll 4
    for (size_t i = 0; i < PATCH_EDGES; i++) {
        const screen_line_t edge = patch->edges[i];
        const float sideways = edge.across * placement->spacing.across * ((BLOCK_WIDTH - 1) / 2.0F),
                    downwards = edge.down * placement->spacing.down * ((BLOCK_HEIGHT - 1) / 2.0F);
        const float radius = fabsf(sideways) + fabsf(downwards) + (patch->is_joint[i] ? 1 / 32.0F : 0.5F);
        const floats_t centres = line_values(edge, x, y);
        most = lesser_floats(most, centres + radius);
        least = lesser_floats(least, centres - radius);
        placement->edges[i].vectors[vector] = paired(
            (clamp_floats(centres, -EDGE_MAX_HALF, EDGE_MAX_HALF) - (sideways + downwards)) * EDGE_ONE);
    }
    placement->inner |= less_bits(splat_float(0), least) << vector * FLOAT_LANES;
    return less_bits(splat_float(0), most);
}

// The blocks that come within `radius` of the texture's centre, where 1 is half its side.
INLINE uint64_t within_disc(const gradient_t places[2], float spacing, float radius) {
    floats_t squares = {0};
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        const floats_t gaps =
            greater_floats(absolute(2 * places[axis].at - 1) - absolute(places[axis].across) * BLOCK_WIDTH -
                               absolute(places[axis].down) * (BLOCK_HEIGHT * spacing),
                           splat_float(0));
        squares += gaps * gaps;
    }
    return less_bits(squares, splat_float(radius * radius));
}

INLINE void map_strip(patch_placement_t *placement, const strip_mapping_t *strip, int vector, floats_t x,
                      floats_t y, gradient_t places[2]) {
    const gradient_t along =
        quotient(gradient_of(strip->along, x, y, placement->spacing),
                 gradient_of(strip->length, x, y, placement->spacing), strip->least_length);
    const gradient_t widths = rescaled(along, strip->widths[1] - strip->widths[0], strip->widths[0]);
    places[0] = rescaled(along, strip->u[1] - strip->u[0], strip->u[0]);
    places[1] = rescaled(quotient(gradient_of(strip->aside, x, y, placement->spacing), widths,
                                  MAX(MIN(strip->widths[0], strip->widths[1]) / 2, 1)),
                         1, 0.5F);
    // These limits keep a lane within 16 bits. They matter only to a segment of a pixel or so.
    const floats_t across = clamp_floats(along.across, -1, 1) * ALONG_ONE,
                   down = clamp_floats(along.down, -1, 1) * ALONG_ONE;
    placement->along_steps.across.vectors[vector] = paired(across);
    placement->along_steps.down.vectors[vector] = paired(down);
    placement->along.vectors[vector] =
        paired(clamp_floats(along.at, -8, 8) * ALONG_ONE - across * ((BLOCK_WIDTH - 1) / 2.0F) -
               down * ((BLOCK_HEIGHT - 1) / 2.0F));
}

// One axis of a set of samples, for a vector of blocks. Positions are in the units of TEXEL_ONE.
typedef struct {
    ints_t across, down; // as block_steps_t has them
    floats_t lowest, span;
    ints_t first;   // from the lowest position to that of the first sample
    floats_t below; // how much further the set below lies
} level_axis_t;

// The rows of the samples are `spacing` of a pixel apart.
INLINE level_axis_t place_axis(gradient_t place, float texels, float spacing) {
    const float scale = texels * TEXEL_ONE;
    const floats_t across = clamp_floats(place.across * scale, -WINDOW_STEP, WINDOW_STEP) + ROUNDER - ROUNDER;
    const floats_t wide = absolute(across) * (BLOCK_WIDTH - 1),
                   room = (WINDOW_SPAN - wide) * (1.0F / (BLOCK_HEIGHT - 1)),
                   step = place.down * (scale * spacing);
    const floats_t down = lesser_floats(greater_floats(step, -room), room) + ROUNDER - ROUNDER;
    const floats_t span = wide + absolute(down) * (BLOCK_HEIGHT - 1);
    return (level_axis_t){paired(across),
                          paired(down),
                          place.at * scale + TEXEL_OFFSET * TEXEL_ONE - span * 0.5F,
                          span,
                          __builtin_convertvector(
                              (span - across * (BLOCK_WIDTH - 1) - down * (BLOCK_HEIGHT - 1)) * 0.5F, ints_t),
                          step * BLOCK_HEIGHT};
}

// Of a set that lies `shift` sets down the image.
INLINE ints_t lowest_position(const level_axis_t *axis, float texels, float shift) {
    const floats_t lowest = axis->lowest + axis->below * shift;
    return __builtin_convertvector(
        clamp_floats(lowest, -TEXEL_MAX_DISTANCE * TEXEL_ONE, (texels - 1) * TEXEL_ONE), ints_t);
}

// Places `count` sets, one below another, with `places` at the middle of them all. Returns the tall blocks.
INLINE uint64_t place_samples(sample_set_t *sets, uint32_t count, const mip_level_t *level, int vector,
                              const gradient_t places[2], float spacing) {
    const level_axis_t u = place_axis(places[0], level->traits.columns, spacing),
                       v = place_axis(places[1], level->traits.rows, spacing);
#pragma GCC unroll 2
    for (uint32_t i = 0; i < count; i++) {
        sample_set_t *set = &sets[i];
        const float shift = (float)i - (float)(count - 1) / 2;
        const ints_t left = lowest_position(&u, level->traits.columns, shift),
                     top = lowest_position(&v, level->traits.rows, shift), rows = whole_texels(top);
        const texel_windows_t windows = windows_at(level, whole_texels(left), rows);
        set->windows.vectors[vector] = windows.offsets;
        set->origins[0].vectors[vector] = twice_over(left + u.first - windows.columns * TEXEL_ONE);
        set->origins[1].vectors[vector] = twice_over(top + v.first - rows * TEXEL_ONE);
        set->steps[0].across.vectors[vector] = u.across;
        set->steps[0].down.vectors[vector] = u.down;
        set->steps[1].across.vectors[vector] = v.across;
        set->steps[1].down.vectors[vector] = v.down;
    }
    return less_bits(splat_float(TALL_SPAN - 1), v.span);
}

// Returns the blocks in which its texture is not clear. The sets share a mapping, `together` at a time.
INLINE uint64_t map_plane(patch_placement_t *placement, const sprite_quad_t *quad, int vector, floats_t x,
                          floats_t y, uint32_t samples, uint32_t together) {
    const patch_t *patch = quad->patch.patch;
    const float spacing = 1 / (float)samples, height = (float)together * spacing;
    uint64_t shown = 0;
    for (uint32_t i = 0; i < samples; i += together) {
        const floats_t middle =
            y + ((float)i * spacing + height / 2 - 0.5F) * BLOCK_HEIGHT * placement->spacing.down;
        const gradient_t w = gradient_of(patch->w, x, middle, placement->spacing);
        const gradient_t places[] = {
            quotient(gradient_of(patch->plane.u, x, middle, placement->spacing), w, patch->least_w / 2),
            quotient(gradient_of(patch->plane.v, x, middle, placement->spacing), w, patch->least_w / 2)};
        shown |= within_disc(places, height, quad->level->radius);
        placement->tall |=
            place_samples(&placement->samples[i], together, quad->level, vector, places, spacing)
            << vector * FLOAT_LANES;
    }
    return shown;
}

// The centres of a vector of blocks.
typedef struct {
    floats_t x, y;
} block_centres_t;

// A block is 2 to the power `size` times as wide and high as on the grid of pixels.
INLINE block_centres_t centres_of(const tile_t *tile, floats_t columns, floats_t rows, uint32_t size) {
    return (block_centres_t){(columns + 0.5F) * (float)(BLOCK_WIDTH << size) + (float)tile->x,
                             (rows + 0.5F) * (float)(BLOCK_HEIGHT << size) + (float)tile->y};
}

INLINE block_centres_t packed_centres(const patch_placement_t *placement, const tile_t *tile, int vector) {
    const ints_t blocks = placement->blocks.vectors[vector];
    const uint32_t size = placement->spacing.across > 1;
    const int32_t across = BLOCKS_ACROSS >> size;
    return centres_of(tile, __builtin_convertvector(blocks & (across - 1), floats_t),
                      __builtin_convertvector(blocks >> __builtin_ctz(across), floats_t), size);
}

// Of `blocks`, those that come within a block's radius of the patch's edges.
static uint64_t blocks_near(const patch_t *patch, const tile_t *tile, uint64_t blocks) {
    uint64_t near = 0;
    for (int i = first_vector(blocks); i <= last_vector(blocks); i++) {
        const block_centres_t at = centres_of(tile, block_columns.vectors[i], block_rows.vectors[i], 0);
        floats_t least = splat_float(0);
#pragma GCC unroll 4
        for (size_t edge = 0; edge < PATCH_EDGES; edge++)
            least = lesser_floats(least, line_values(patch->edges[edge], at.x, at.y));
        near |= less_bits(splat_float(-BLOCK_RADIUS - 0.5F), least) << i * FLOAT_LANES;
    }
    return blocks & near;
}

// Returns the vectors that they fill.
INLINE int pack_blocks(patch_placement_t *placement, uint64_t blocks) {
    const int count = __builtin_popcountll(blocks);
    placement->blocks.vectors[MAX(count - 1, 0) / FLOAT_LANES] = (ints_t){0};
    for (int i = 0; i < count; i++, blocks &= blocks - 1)
        placement->blocks.blocks[i] = __builtin_ctzll(blocks);
    placement->shown = count == TILE_BLOCKS ? UINT64_MAX : (UINT64_C(1) << count) - 1;
    return DIVIDE_UP(count, FLOAT_LANES);
}

// Each of these places one vector of blocks, and returns those that show. They stand apart because most
// slices have one vector, for which a loop's invariants would cost more than its body.
static __attribute__((noinline)) uint64_t place_rims(patch_placement_t *restrict placement,
                                                     const patch_t *patch, const tile_t *tile, int vector) {
    const block_centres_t at = packed_centres(placement, tile, vector);
    return place_edges_of(placement, patch, vector, at.x, at.y);
}

static __attribute__((noinline)) uint64_t place_plane(patch_placement_t *restrict placement,
                                                      const sprite_quad_t *quad, const tile_t *tile,
                                                      int vector) {
    const block_centres_t at = packed_centres(placement, tile, vector);
    const uint32_t samples = quad->patch.samples;
    if (samples == 1)
        return map_plane(placement, quad, vector, at.x, at.y, 1, 1);
    return samples == 2 ? map_plane(placement, quad, vector, at.x, at.y, 2, 2)
                        : map_plane(placement, quad, vector, at.x, at.y, samples, 2);
}

static __attribute__((noinline)) uint64_t place_strip(patch_placement_t *restrict placement,
                                                      const sprite_quad_t *quad, const tile_t *tile,
                                                      int vector) {
    const block_centres_t at = packed_centres(placement, tile, vector);
    gradient_t places[2];
    map_strip(placement, &quad->patch.patch->strip, vector, at.x, at.y, places);
    placement->tall |= place_samples(placement->samples, 1, quad->level, vector, places, 1)
                       << vector * FLOAT_LANES;
    return within_disc(places, 1, quad->level->radius);
}

INLINE void place_patch(patch_placement_t *restrict placement, const sample_grid_t *grid,
                        const sprite_quad_t *quad, const tile_t *tile, uint64_t blocks) {
    const patch_t *patch = quad->patch.patch;
    const bool is_plane = patch->kind == PATCH_PLANE, is_rimless = is_plane && !quad->level->has_rim;
    // A clear border hides a plane's edges, unless it comes near the horizon, past which its mapping fails.
    const bool has_edges = !is_rimless || patch->most_w > 2 * patch->least_w;
    if (has_edges && __builtin_popcountll(blocks) > MANY_BLOCKS)
        blocks = blocks_near(patch, tile, blocks);
    placement->spacing = (sample_spacing_t){grid->across / grid->scale, grid->down / grid->scale};
    placement->tall = 0;
    placement->inner = is_rimless ? UINT64_MAX : 0;
    uint64_t shown = 0;
    for (int i = 0, vectors = pack_blocks(placement, blocks); i < vectors; i++) {
        const uint64_t mapped =
            is_plane ? place_plane(placement, quad, tile, i) : place_strip(placement, quad, tile, i);
        shown |= (has_edges ? mapped & place_rims(placement, patch, tile, i) : mapped) << i * FLOAT_LANES;
    }
    placement->shown &= shown;
}
