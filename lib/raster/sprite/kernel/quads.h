// Turns sprites into quads, a vector of them at a time. Only IEEE sums, products and quotients are used, so
// every instruction set gives the same quads.
#pragma once

#include "raster/sprite/kernel/simd.h"
#include "raster/sprite/wide.h"

#include <stddef.h>

// A band reads the sprites out of order, so it asks for the next so many while it works on these.
enum { QUADS_AT_ONCE = 32 };

// The limits of a small quad: what small_shape_t can hold, and a kernel can look up at once.
enum { SMALL_MAX_HALF = 10, SMALL_MAX_COLUMNS = 16, SMALL_MAX_ROWS = 8 };

_Static_assert(2 * SMALL_MAX_HALF <= WIDE_MIN_SIDE, "a wide quad is large");

// Half a pixel, and enough more that no rounding in a small quad's ramps can show outside its bounds.
#define EDGE_REACH (0.5F + 1 / 64.0F)

// A vector for each 32-bit member of a sprite_t up to its age and then of a mip_traits_t, or of a
// sprite_quad_t up to its level.
enum { RECORD_WORDS = 16, CHUNK_BYTES = 16, RECORD_CHUNKS = 4, SPRITE_CHUNKS = 3 };
typedef union {
    struct {
        floats_t x, y, width, height, angle, depth, softness, r, g, b, a, texture;
        floats_t columns, rows;
        ints_t blends, layouts; // each a pair of traits
    } sprites;
    struct {
        ints_t shape[8], tint[2];
        floats_t depth, fade_rate, glow;
        words_t layer, columns, bytes;
    } quads;
    lanes_t words[RECORD_WORDS];
} records_t;
_Static_assert(offsetof(sprite_t, age) + sizeof(mip_traits_t) == RECORD_WORDS * sizeof(float),
               "a record is 16 words");
_Static_assert(offsetof(sprite_quad_t, level) == RECORD_WORDS * sizeof(float), "a record is 16 words");

// Where four words of one record stand before a transposition, or after one.
INLINE uint8_t *chunk_of(records_t *records, size_t record, size_t chunk) {
    return (uint8_t *)&records->words[4 * chunk + record % 4] + record / 4 * CHUNK_BYTES;
}

INLINE void transpose(records_t *records, size_t first_chunk, size_t end_chunk) {
#pragma GCC unroll 4
    for (size_t chunk = first_chunk; chunk < end_chunk; chunk++) {
        lanes_t *words = &records->words[4 * chunk];
        const zipped_t first = zip_32(words[0], words[1]), second = zip_32(words[2], words[3]);
        const zipped_t low = zip_64(first.low, second.low), high = zip_64(first.high, second.high);
        words[0] = low.low, words[1] = low.high, words[2] = high.low, words[3] = high.high;
    }
}

INLINE floats_t rounded(floats_t values) {
    return values + ROUNDER - ROUNDER;
}

// The low 16 bits of two rounded values, side by side.
INLINE ints_t pair_of(floats_t first, floats_t second) {
    return (ints_t)(((words_t)(first + ROUNDER) & UINT16_MAX) | (words_t)(second + ROUNDER) << 16);
}

INLINE words_t twice(ints_t half) {
    return (words_t)half | (words_t)half << 16;
}

INLINE ints_t first_of(ints_t pair) {
    return (ints_t)((words_t)pair << 16) >> 16;
}

INLINE ints_t second_of(ints_t pair) {
    return pair >> 16;
}

// As large_shape_t, with the pixels of the band that the sprites may touch.
typedef struct {
    floats_t x, y, cosine, sine, half_width, half_height;
    ints_t left, top, right, bottom; // the last two are not included
    ints_t drawn_bottom;             // past the image it ends a block, which every kernel then fills alike
} shapes_t;

// Sine and cosine, by Taylor series about the nearest right angle.
INLINE void set_rotation(shapes_t *shapes, floats_t angles) {
    angles = clamp_floats(angles, -1e8F, 1e8F);
    const floats_t quarters = rounded(angles * (1 / 90.0F));
    const floats_t x = (angles - quarters * 90) * (float)(M_PI / 180), xx = x * x;
    const floats_t sine = x + x * xx * (-1 / 6.0F + xx * (1 / 120.0F - xx * (1 / 5040.0F)));
    const floats_t cosine = 1 + xx * (-0.5F + xx * (1 / 24.0F + xx * (-1 / 720.0F + xx * (1 / 40320.0F))));
    const ints_t quarter = __builtin_convertvector(quarters, ints_t), odd = (quarter & 1) != 0;
    const floats_t sign = choose((quarter & 2) != 0, splat_float(-1), splat_float(1));
    shapes->cosine = choose(odd, -sine, cosine) * sign;
    shapes->sine = choose(odd, cosine, sine) * sign;
}

// The first pixel whose centre lies past `at`.
INLINE ints_t pixel_after(floats_t at, uint32_t low, uint32_t high) {
    return __builtin_convertvector(clamp_floats(at + 0.5F, (float)low, (float)high), ints_t);
}

INLINE shapes_t place_sprites(const records_t *in, const image_t *image, uint32_t band) {
    shapes_t shapes = {.x = in->sprites.x,
                       .y = in->sprites.y,
                       .half_width = clamp_floats(in->sprites.width, 1, QUAD_MAX_SIDE) * 0.5F,
                       .half_height = clamp_floats(in->sprites.height, 1, QUAD_MAX_SIDE) * 0.5F};
    shapes.cosine = splat_float(1);
    if (less_bits(splat_float(0), absolute(in->sprites.angle)))
        set_rotation(&shapes, in->sprites.angle);
    const floats_t along = shapes.half_width + EDGE_REACH, across = shapes.half_height + EDGE_REACH;
    const floats_t reach_x = absolute(shapes.cosine) * along + absolute(shapes.sine) * across;
    const floats_t reach_y = absolute(shapes.sine) * along + absolute(shapes.cosine) * across;
    const uint32_t top = band * TILE_HEIGHT, bottom = MIN(top + TILE_HEIGHT, image->height);
    shapes.left = pixel_after(shapes.x - reach_x, 0, image->width);
    shapes.right = pixel_after(shapes.x + reach_x, 0, image->width);
    shapes.top = pixel_after(shapes.y - reach_y, top, bottom);
    shapes.bottom = pixel_after(shapes.y + reach_y, top, bottom);
    shapes.drawn_bottom = shapes.bottom + ((shapes.bottom == (int32_t)image->height) &
                                           (int32_t)(-image->height % BLOCK_HEIGHT));
    return shapes;
}

// Sets a texel pair or an edge pair of small_shape_t's ramps. They are exact at a pixel near the quad's
// centre, so the rounding of their steps does little.
INLINE void set_ramps(ints_t *words, const shapes_t *shapes, const floats_t scales[2],
                      const floats_t centres[2]) {
    const ints_t x = (shapes->left + shapes->right) >> 1, y = (shapes->top + shapes->bottom - 1) >> 1;
    const floats_t dx = __builtin_convertvector(x, floats_t) + 0.5F - shapes->x;
    const floats_t dy = __builtin_convertvector(y, floats_t) + 0.5F - shapes->y;
    const floats_t across[] = {shapes->cosine * scales[0], shapes->sine * scales[1]};
    const floats_t down[] = {-shapes->sine * scales[0], shapes->cosine * scales[1]};
    const ints_t values =
        pair_of(centres[0] + dx * across[0] + dy * down[0], centres[1] + dx * across[1] + dy * down[1]);
    const ints_t column = x - shapes->left, row = y - (shapes->top & -VECTOR_ROWS);
    words[2] = pair_of(across[0], across[1]);
    words[4] = pair_of(down[0], down[1]);
    words[0] =
        (ints_t)((unsigned_lanes_t)values - (unsigned_lanes_t)twice(column) * (unsigned_lanes_t)words[2] -
                 (unsigned_lanes_t)twice(row) * (unsigned_lanes_t)words[4]);
}

// Returns which quads are small.
INLINE ints_t set_shapes(records_t *out, const records_t *in, const shapes_t *shapes) {
    const floats_t columns = in->sprites.columns * TEXEL_ONE, rows = in->sprites.rows * TEXEL_ONE;
    ints_t *words = out->quads.shape;
    set_ramps(
        &words[0], shapes, (floats_t[]){columns / (2 * shapes->half_width), rows / (2 * shapes->half_height)},
        (floats_t[]){columns * 0.5F + TEXEL_OFFSET * TEXEL_ONE, rows * 0.5F + TEXEL_OFFSET * TEXEL_ONE});
    set_ramps(&words[1], shapes, (floats_t[]){splat_float(EDGE_ONE), splat_float(EDGE_ONE)},
              (floats_t[]){{0}, {0}});
    const ints_t top = shapes->top & (TILE_HEIGHT - 1);
    words[7] = (ints_t)((words_t)(shapes->left & 255) | (words_t)(shapes->right & 255) << 8 |
                        (words_t)(top & -VECTOR_ROWS) << 16 |
                        (words_t)(shapes->drawn_bottom - shapes->top + top) << 24);
    words[6] =
        pair_of(shapes->half_width * EDGE_ONE + EDGE_MARGIN, shapes->half_height * EDGE_ONE + EDGE_MARGIN);

    const ints_t small = (greater_floats(shapes->half_width, shapes->half_height) <= SMALL_MAX_HALF) &
                         (in->sprites.columns <= SMALL_MAX_COLUMNS) & (in->sprites.rows <= SMALL_MAX_ROWS);
    if (!any_negative(~(lanes_t)small))
        return small;
    const floats_t large[] = {shapes->x,    shapes->y,          shapes->cosine,
                              shapes->sine, shapes->half_width, shapes->half_height};
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(large); i++)
        words[i] = (ints_t)choose(small, (floats_t)words[i], large[i]);
    return small;
}

INLINE floats_t shares_of(floats_t values) {
    return clamp_floats(values, 0, 1) * SHARE_ONE;
}

// Returns the doublings.
INLINE ints_t set_colors(records_t *out, const records_t *in, const layer_t *layer) {
    const bool two_pass = layer->mode == LAYER_TWO_PASS;
    const ints_t weighs = first_of(in->sprites.blends), covers = second_of(in->sprites.blends);
    const floats_t one = splat_float(1), zero = {0};
    // A sprite thinner than a pixel is drawn a pixel wide and fainter, so that it neither flickers nor
    // vanishes.
    const floats_t presence = lesser_floats(in->sprites.width, one) * lesser_floats(in->sprites.height, one);
    const floats_t alpha = presence * in->sprites.a,
                   cover = choose(covers, alpha * (two_pass ? layer->base.a : 1), zero);
    const floats_t brightest = greater_floats(greater_floats(in->sprites.r, in->sprites.g), in->sprites.b);
    const ints_t matte = weighs & covers & (brightest <= 1) & (two_pass ? 0 : -1),
                 subtracts = ~(weighs | covers);
    floats_t light = choose(weighs, alpha, presence);
    const floats_t glow =
        choose(matte | subtracts, zero, clamp_floats(brightest * light, 0, SPRITE_MAX_BRIGHTNESS));
    ints_t doublings = {0};
    for (int limit = 1; less_bits(splat_float((float)limit), glow); limit *= 2) {
        doublings -= glow > (float)limit;
        light = choose(glow > (float)limit, light * 0.5F, light);
    }
    out->quads.tint[0] = pair_of(shares_of(in->sprites.r * light), shares_of(in->sprites.g * light));
    out->quads.tint[1] = pair_of(shares_of(in->sprites.b * light), shares_of(cover));
    out->quads.depth = in->sprites.depth;
    out->quads.fade_rate = SHARE_ONE / clamp_floats(in->sprites.softness, 1e-6F, 1e12F);
    out->quads.glow = glow;
    return doublings;
}

// Fills the sprites' part of `in`.
INLINE void load_sprites(records_t *in, const sprite_t *sprites, const uint32_t *indices) {
#pragma GCC unroll 16
    for (uint32_t i = 0; i < FLOAT_LANES; i++) {
        const sprite_t *sprite = &sprites[indices[i]], *ahead = &sprites[indices[i + QUADS_AT_ONCE]];
        __builtin_prefetch(&ahead->x);
        __builtin_prefetch(&ahead->texture);
#pragma GCC unroll 3
        for (size_t chunk = 0; chunk < SPRITE_CHUNKS; chunk++)
            memcpy(chunk_of(in, i, chunk), (const uint8_t *)sprite + chunk * CHUNK_BYTES, CHUNK_BYTES);
    }
}

// A crowd is drawn from few levels, so the latest are kept by their texture and size.
enum { RECENT_LEVELS = 64, RECENT_MAX_TEXELS = 127 };
typedef struct {
    uint32_t keys[RECENT_LEVELS]; // 0 for none
    const mip_level_t *levels[RECENT_LEVELS];
} recent_levels_t;

INLINE words_t texels_along(floats_t sides) {
    return (words_t) __builtin_convertvector(clamp_floats(sides * MIP_MAX_DENSITY, 0, RECENT_MAX_TEXELS),
                                             ints_t);
}

// Fills the rest of `in`, and sets the quads' levels.
INLINE void load_levels(records_t *in, const raster_frame_t *frame, recent_levels_t *recent,
                        sprite_quad_t *quads) {
    const words_t columns = texels_along(in->sprites.width), rows = texels_along(in->sprites.height),
                  textures = (words_t)in->sprites.texture & UINT16_MAX;
    words_t keys = textures << 16 | columns << 8 | rows | 128,
            slots = (textures * 11 + columns * 8 + rows) % RECENT_LEVELS;
    const ints_t is_kept = (columns < RECENT_MAX_TEXELS) & (rows < RECENT_MAX_TEXELS);
    // Hides where they came from: scalar loads are cheaper than lane extractions.
    __asm__("" : "+m"(keys), "+m"(slots));
#pragma GCC unroll 16
    for (uint32_t i = 0; i < FLOAT_LANES; i++) {
        const size_t slot = slots[i];
        if (__builtin_expect(recent->keys[slot] != keys[i], 0)) {
            recent->keys[slot] = is_kept[i] ? keys[i] : 0;
            recent->levels[slot] = mip_level_within(frame->textures[textures[i]], in->sprites.width[i],
                                                    in->sprites.height[i], frame_level_side(frame));
        }
        const mip_level_t *level = recent->levels[slot];
        quads[i].level = level;
        memcpy(chunk_of(in, i, SPRITE_CHUNKS), &level->traits, CHUNK_BYTES);
    }
}

// A shaded sprite's quad is finished by its maker.
static void finish_wide(const sprite_run_t *run, uint32_t band, uint32_t place, sprite_quad_t *quads,
                        bin_span_t *tiles) {
    const raster_frame_t *frame = run->frame;
    const sprite_t *sprite = &run->pick.sprites[run->pick.indices[place]];
    if (!sprite->material)
        wide_quad_finish(quads, tiles, place,
                         mip_level_within(frame->textures[sprite->texture], sprite->width * COARSE_SCALE,
                                          sprite->height * COARSE_SCALE, frame_level_side(frame)),
                         band);
}

INLINE void store_quads(sprite_quad_t *quads, records_t *out) {
    transpose(out, 0, RECORD_CHUNKS);
#pragma GCC unroll 16
    for (uint32_t i = 0; i < FLOAT_LANES; i++)
#pragma GCC unroll 4
        for (size_t chunk = 0; chunk < RECORD_CHUNKS; chunk++)
            memcpy((uint8_t *)&quads[i] + chunk * CHUNK_BYTES, chunk_of(out, i, chunk), CHUNK_BYTES);
}

INLINE void make_vector(const sprite_run_t *run, const records_t *in, const shapes_t *shapes,
                        sprite_quad_t *quads, bin_span_t *tiles) {
    records_t out;
    const ints_t small = set_shapes(&out, in, shapes);
    // The word of the texture holds the material too.
    const ints_t terms = second_of(in->sprites.layouts);
    const ints_t is_simple = small & (in->sprites.blends != 0) & ((words_t)in->sprites.texture >> 16 == 0);
    const ints_t dot = is_simple & (terms > 0) & (in->sprites.angle == 0),
                 speck = (is_simple & first_of(in->sprites.layouts)) | dot;
    const ints_t short_dot = dot & (terms <= FEW_TERMS) & (shapes->right - shapes->left <= BLOCK_WIDTH) &
                             (shapes->drawn_bottom - (shapes->top & -VECTOR_ROWS) <= PAIRED_ROWS);
    const ints_t doublings = set_colors(&out, in, &run->frame->layers.items[run->layer]);
    const words_t left = (words_t)shapes->left / BLOCK_WIDTH,
                  right = ((words_t)shapes->right - 1) / BLOCK_WIDTH;
    const words_t top = (words_t)shapes->top % TILE_HEIGHT / BLOCK_HEIGHT,
                  bottom = ((words_t)shapes->bottom - 1) % TILE_HEIGHT / BLOCK_HEIGHT;
    out.quads.layer = (words_t){0} + (run->layer | (uint32_t)NEVER_COARSE << 16);
    out.quads.columns = left | right << 16;
    out.quads.bytes =
        top | bottom << 8 | (words_t)(doublings << 16 | -(small + speck + dot + short_dot) << 24);
    store_quads(quads, &out);
    const ints_t spans = (ints_t)(left / BLOCKS_ACROSS | (right / BLOCKS_ACROSS + 1) << 16) &
                         (shapes->left < shapes->right) & (shapes->top < shapes->bottom);
    memcpy(tiles, &spans, sizeof spans);
}

// Each step has its own loop over a few vectors, so that the processor can overlap their long chains.
static void make_quads(const sprite_run_t *run, uint32_t band, sprite_quad_t *quads, bin_span_t *tiles) {
    enum { VECTORS = QUADS_AT_ONCE / FLOAT_LANES };
    recent_levels_t recent;
    memset(recent.keys, 0, sizeof recent.keys);
    for (uint32_t first = 0; first < run->pick.count; first += QUADS_AT_ONCE) {
        const uint32_t count = MIN(run->pick.count - first, QUADS_AT_ONCE),
                       vectors = DIVIDE_UP(count, FLOAT_LANES);
        records_t in[VECTORS];
        shapes_t shapes[VECTORS];
        uint64_t wide = 0;
        uint32_t padded[2 * QUADS_AT_ONCE];
        const uint32_t *indices = run->pick.indices + first, left = run->pick.count - first;
        if (left < COUNT_OF(padded)) {
            for (uint32_t i = 0; i < QUADS_AT_ONCE + vectors * FLOAT_LANES; i++)
                padded[i] = indices[MIN(i, left - 1)];
            indices = padded;
        }
        for (uint32_t i = 0; i < vectors; i++)
            load_sprites(&in[i], run->pick.sprites, indices + i * FLOAT_LANES);
        for (uint32_t i = 0; i < vectors; i++) {
            transpose(&in[i], 0, SPRITE_CHUNKS);
            load_levels(&in[i], run->frame, &recent, quads + first + i * FLOAT_LANES);
        }
        for (uint32_t i = 0; i < vectors; i++) {
            transpose(&in[i], SPRITE_CHUNKS, RECORD_CHUNKS);
            shapes[i] = place_sprites(&in[i], run->image, band);
            wide |= less_bits(splat_float(WIDE_MIN_SIDE),
                              lesser_floats(in[i].sprites.width, in[i].sprites.height))
                    << i * FLOAT_LANES;
        }
        for (uint32_t i = 0; i < vectors; i++)
            make_vector(run, &in[i], &shapes[i], quads + first + i * FLOAT_LANES,
                        tiles + first + i * FLOAT_LANES);
        for (wide &= (UINT64_C(1) << count) - 1; wide; wide &= wide - 1)
            finish_wide(run, band, first + (uint32_t)__builtin_ctzll(wide), quads, tiles);
    }
}
