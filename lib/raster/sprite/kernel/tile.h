// A kernel's entry point: draws a tile's solids, then its sprites, and stores its pixels in the image.
#pragma once

#include "raster/sprite/kernel/develop.h"

// Premultiplied light and then cover, each from 0 to LIGHT_ONE.
typedef struct {
    pixel_plane_t planes[4];
} color_buffer_t;

typedef struct {
    canvas_t canvas;
    coarse_t coarse;
    color_buffer_t buffer, edge_buffer;
    pixel_plane_t edge_shares;
    solid_tile_t solids;
    // For a tile that is drawn in parts, which has to draw its edges at the same time as the rest.
    canvas_t edge_canvas;
    coarse_t edge_coarse;
    tile_pass_t pass, edge_pass;
    uint64_t edge_blocks;
} workspace_t;

// Where a row of a block starts in a tile that is stored row by row.
INLINE size_t row_start(size_t block, size_t row) {
    return (block / BLOCKS_ACROSS * BLOCK_HEIGHT + row) * TILE_WIDTH + block % BLOCKS_ACROSS * BLOCK_WIDTH;
}

// Rows are copied in pieces as large as a vector allows, so that loading the block need not wait for them.
INLINE void gather_block(void *block_pixels, const void *tile_pixels, size_t block, size_t pixel_bytes) {
    enum { PIECE_BYTES = MIN(VECTOR_BYTES, BLOCK_WIDTH * sizeof(float)) };
    typedef uint8_t piece_t __attribute__((vector_size(PIECE_BYTES), aligned(1), may_alias));
    const size_t row_bytes = BLOCK_WIDTH * pixel_bytes;
#pragma GCC unroll 4
    for (size_t row = 0; row < BLOCK_HEIGHT; row++) {
        uint8_t *to = (uint8_t *)block_pixels + row * row_bytes;
        const uint8_t *from = (const uint8_t *)tile_pixels + row_start(block, row) * pixel_bytes;
        if (row_bytes == PIECE_BYTES)
            *(piece_t *)to = *(const piece_t *)from;
        else
            memcpy(to, from, row_bytes);
    }
}

static void load_colors(color_buffer_t *buffer, const void *colors, uint64_t blocks, uint32_t headroom) {
    for (; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctzll(blocks);
        lanes_t pixels[2 * BLOCK_VECTORS];
        gather_block(pixels, colors, block, PIXELS_RGBA);
#pragma GCC unroll 4
        for (size_t i = 0; i < BLOCK_VECTORS; i++) {
            // Three zips undo the one that interleaved red and green with blue and alpha.
            zipped_t pairs = unzip_rows(pixels[2 * i], pixels[2 * i + 1]);
            pairs = zip_16(pairs.low, pairs.high);
            pairs = zip_16(pairs.low, pairs.high);
            pairs = zip_16(pairs.low, pairs.high);
            const size_t at = block * BLOCK_VECTORS + i;
            const int shift = LIGHT_SHIFT - (int)headroom;
            buffer->planes[0].vectors[at] = (pairs.low & 255) << shift;
            buffer->planes[1].vectors[at] = (lanes_t)((unsigned_lanes_t)pairs.low >> 8) << shift;
            buffer->planes[2].vectors[at] = (pairs.high & 255) << shift;
            buffer->planes[3].vectors[at] = (lanes_t)((unsigned_lanes_t)pairs.high >> 8) << LIGHT_SHIFT;
        }
    }
}

// Turns a float's bits into an integer that sorts as it does, and back. Unlike a float's, the least of
// several integers is something that compilers vectorise.
INLINE int32_t ordered(int32_t bits) {
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

static void load_depths(canvas_t *canvas, const float *depths) {
    for (uint64_t blocks = canvas->live; blocks; blocks &= blocks - 1) {
        const size_t block = (size_t)__builtin_ctzll(blocks);
        int32_t bits[BLOCK_PIXELS], least = INT32_MAX, most = INT32_MIN;
        gather_block(bits, depths, block, sizeof *depths);
        memcpy(&canvas->depth.pixels[block * BLOCK_PIXELS], bits, sizeof bits);
        for (size_t i = 0; i < BLOCK_PIXELS; i++) {
            least = MIN(least, ordered(bits[i]));
            most = MAX(most, ordered(bits[i]));
        }
        memcpy(&canvas->nearest.blocks[block], &(int32_t){ordered(least)}, sizeof(float));
        memcpy(&canvas->farthest.blocks[block], &(int32_t){ordered(most)}, sizeof(float));
    }
}

// Clears a canvas, to draw sprites in some of its blocks. `depths` may be NULL.
static tile_pass_t begin_pass(canvas_t *canvas, coarse_t *coarse, const tile_t *tile, const float *depths,
                              uint64_t blocks) {
    memset(canvas->light, 0, sizeof canvas->light);
    fill(&canvas->clear[0], SHARE_ONE);
    canvas->tinted = false;
    canvas->headroom = film_headroom(tile->frame->film);
    canvas->grid = &pixel_grid;
    canvas->live = blocks;
    canvas->changed = 0;
    canvas->has_depth = depths != NULL;
    if (depths)
        load_depths(canvas, depths);
    canvas->nearest_of_all = INFINITY;
    for (; depths && blocks; blocks &= blocks - 1)
        canvas->nearest_of_all = MIN(canvas->nearest_of_all, canvas->nearest.blocks[__builtin_ctzll(blocks)]);
    begin_coarse(coarse, canvas);
    return (tile_pass_t){.canvas = canvas,
                         .coarse = coarse,
                         .tile = tile,
                         .exact = tile->frame->exact || pixels_are_deep(tile->image->format)};
}

INLINE void lay_over(color_buffer_t *restrict buffer, const canvas_t *canvas, bool tinted, bool has_alpha) {
    const lanes_t one = splat(LIGHT_ONE), third = splat(SHARE_ONE / 3);
    for (size_t at = 0; at < TILE_PIXELS / LANES; at++) {
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++) {
            lanes_t *color = &buffer->planes[channel].vectors[at];
            const lanes_t sum = add_saturated(canvas->light[channel].vectors[at],
                                              scale(*color, canvas->clear[tinted ? channel : 0].vectors[at]));
            *color = one - sub_saturated(one, sum);
        }
        lanes_t clear = canvas->clear[0].vectors[at];
        if (tinted)
            clear = scale(clear, third) + scale(canvas->clear[1].vectors[at], third) +
                    scale(canvas->clear[2].vectors[at], third);
        lanes_t *cover = &buffer->planes[3].vectors[at];
        if (has_alpha)
            *cover = one - scale(one - *cover, clear);
    }
}

// Lays what has been drawn over a buffer. The usual case has a loop of its own.
static void end_pass(tile_pass_t *pass, color_buffer_t *buffer) {
    close_layer(pass);
    if (pass->canvas->tinted || pixels_have_alpha(pass->tile->image->format))
        lay_over(buffer, pass->canvas, pass->canvas->tinted, true);
    else
        lay_over(buffer, pass->canvas, false, false);
}

static void draw_over(color_buffer_t *buffer, workspace_t *space, const tile_t *tile, const float *depths,
                      uint64_t blocks) {
    if (tile->count == 0)
        return;
    tile_pass_t pass = begin_pass(&space->canvas, &space->coarse, tile, depths, blocks);
    draw_layers(&pass);
    end_pass(&pass, buffer);
}

// Returns the blocks that have an edge. Their other pixels take what lies behind, which is always set.
static uint64_t load_edges(pixel_plane_t *shares, solid_tile_t *solids) {
    uint64_t blocks = 0;
    for (size_t block = 0; block < TILE_BLOCKS; block++) {
        uint8_t covers[BLOCK_PIXELS];
        gather_block(covers, solids->edge_cover, block, 1);
        if (memcmp(covers, (uint8_t[BLOCK_PIXELS]){0}, sizeof covers) == 0)
            continue;
        blocks |= UINT64_C(1) << block;
        for (size_t i = 0; i < BLOCK_PIXELS; i++) {
            const size_t pixel = row_start(block, i / BLOCK_WIDTH) + i % BLOCK_WIDTH;
            shares->pixels[block * BLOCK_PIXELS + i] = (uint16_t)(covers[i] * 257 / 2);
            solids->edge_depth[pixel] = covers[i] ? solids->edge_depth[pixel] : solids->depth[pixel];
        }
    }
    return blocks;
}

// A pixel on a solid's outline sees two surfaces, and different sprites in front of each. Drawing both and
// mixing the results keeps the outline smooth, however much smoke lies between them.
static void mix_edges(workspace_t *space) {
    for (uint64_t blocks = space->edge_blocks; blocks; blocks &= blocks - 1)
        for (int i = 0; i < BLOCK_VECTORS; i++) {
            const size_t at = (size_t)__builtin_ctzll(blocks) * BLOCK_VECTORS + i;
            for (int channel = 0; channel < 4; channel++) {
                lanes_t *color = &space->buffer.planes[channel].vectors[at];
                *color += scale(space->edge_buffer.planes[channel].vectors[at] - *color,
                                space->edge_shares.vectors[at]);
            }
        }
}

// Converts to straight alpha. Fire has light but no cover, so alpha rises to the brightest channel.
static void unpremultiply(color_buffer_t *buffer) {
    pixel_plane_t *planes = buffer->planes;
    for (size_t at = 0; at < TILE_PIXELS / LANES; at++) {
        lanes_t colors[] = {planes[0].vectors[at], planes[1].vectors[at], planes[2].vectors[at]};
        planes[3].vectors[at] =
            greater(greater(colors[0], colors[1]), greater(colors[2], planes[3].vectors[at]));
        divide_lights(colors, planes[3].vectors[at], LIGHT_ONE);
#pragma GCC unroll 3
        for (int channel = 0; channel < 3; channel++)
            planes[channel].vectors[at] = colors[channel];
    }
}

INLINE unsigned_lanes_t rounded_light(const color_buffer_t *buffer, int channel, size_t at) {
    return (unsigned_lanes_t)buffer->planes[channel].vectors[at] + (1 << LIGHT_SHIFT >> 1);
}

// Two channels of a vector of pixels, as pairs of bytes.
INLINE lanes_t byte_pairs(const color_buffer_t *buffer, int first, size_t at) {
    const unsigned_lanes_t low = rounded_light(buffer, first, at),
                           high = rounded_light(buffer, first + 1, at);
    return (lanes_t)(low >> LIGHT_SHIFT | (high << (8 - LIGHT_SHIFT) & 0xFF00));
}

// Writes a whole tile, and with RGB four bytes past the end of each row. 16 bytes of a vector are a block's
// row.
INLINE void store_pixels(const color_buffer_t *buffer, uint8_t *pixels, size_t row_bytes,
                         pixel_format_t format) {
    for (size_t strip = 0; strip < STRIPS; strip++, pixels += VECTOR_ROWS * row_bytes)
#pragma GCC unroll 8
        for (size_t block = 0; block < BLOCKS_ACROSS; block++) {
            const size_t at = first_in_strip(strip) + block * BLOCK_VECTORS;
            const lanes_t blue = (lanes_t)(rounded_light(buffer, 2, at) >> LIGHT_SHIFT);
            zipped_t halves =
                zip_16(byte_pairs(buffer, 0, at), format == PIXELS_RGB ? blue : byte_pairs(buffer, 2, at));
            if (format == PIXELS_RGB)
                halves = (zipped_t){drop_alphas(halves.low), drop_alphas(halves.high)};
            uint8_t *to = pixels + block * BLOCK_WIDTH * format;
#pragma GCC unroll 4
            for (size_t row = 0; row < VECTOR_ROWS; row++, to += row_bytes) {
                memcpy(to, (const uint8_t *)&halves.low + 16 * row, 16);
                memcpy(to + 4 * (size_t)format, (const uint8_t *)&halves.high + 16 * row, 16);
            }
        }
}

static void store_deep(const color_buffer_t *buffer, const tile_t *tile) {
    const image_t *image = tile->image;
    for (size_t block = 0; block < TILE_BLOCKS; block++) {
        const uint32_t x = tile->x + (uint32_t)(block % BLOCKS_ACROSS * BLOCK_WIDTH),
                       y = tile->y + (uint32_t)(block / BLOCKS_ACROSS * BLOCK_HEIGHT);
        if (x >= image->width || y >= image->height)
            continue;
        uint16_t samples[BLOCK_PIXELS][4];
        for (size_t i = 0; i < BLOCK_PIXELS; i++)
#pragma GCC unroll 4
            for (size_t channel = 0; channel < 4; channel++) {
                // LIGHT_ONE x 257 / 128 is 65535.
                const uint16_t light =
                    MIN(buffer->planes[channel].pixels[block * BLOCK_PIXELS + i], LIGHT_ONE);
                // Rounding leaves a cover of 1 where nothing has been drawn.
                const uint16_t sample =
                    channel == 3 && light == 1 ? 0 : (uint16_t)(2 * light + (light >> LIGHT_SHIFT));
                samples[i][channel] = (uint16_t)(sample << 8 | sample >> 8);
            }
        for (uint32_t row = 0; row < MIN(image->height - y, BLOCK_HEIGHT); row++)
            memcpy(image_pixel(image, x, y + row), samples[row * BLOCK_WIDTH],
                   MIN(image->width - x, BLOCK_WIDTH) * sizeof samples[0]);
    }
}

// A thread draws a band from left to right, so what is written past one tile is put right by the next.
INLINE bool stores_directly(const tile_t *tile) {
    return tile->x + TILE_WIDTH + 2 <= tile->image->width && tile->y + TILE_HEIGHT <= tile->image->height;
}

static void store_buffer(const color_buffer_t *buffer, const tile_t *tile) {
    const image_t *image = tile->image;
    if (image->format == PIXELS_RGBA16) {
        store_deep(buffer, tile);
        return;
    }
    uint8_t spare[TILE_HEIGHT][TILE_WIDTH * PIXELS_RGBA];
    const bool direct = stores_directly(tile);
    uint8_t *pixels = direct ? image_pixel(image, tile->x, tile->y) : (uint8_t *)spare;
    const size_t row_bytes = direct ? image_row_bytes(image) : sizeof spare[0];
    if (image->format == PIXELS_RGB)
        store_pixels(buffer, pixels, row_bytes, PIXELS_RGB);
    else
        store_pixels(buffer, pixels, row_bytes, PIXELS_RGBA);
    for (uint32_t y = 0; !direct && y < MIN(image->height - tile->y, TILE_HEIGHT); y++)
        memcpy(image_pixel(image, tile->x, tile->y + y), spare[y],
               (size_t)MIN(image->width - tile->x, TILE_WIDTH) * image->format);
}

// Fills the buffers with what lies behind the sprites, once any solids are drawn. Returns its depths, or NULL
// if it has none.
static const float *load_scenery(workspace_t *space, const tile_t *tile) {
    const raster_frame_t *frame = tile->frame;
    const uint32_t headroom = film_headroom(frame->film);
    space->edge_blocks = 0;
    if (!frame->solids) {
        const rgba_t color = frame->background;
        const float light = color.a / (float)(1U << headroom);
        const float channels[] = {color.r * light, color.g * light, color.b * light, color.a};
        for (int channel = 0; channel < 4; channel++)
            fill(&space->buffer.planes[channel], splat_light(channels[channel])[0]);
        return NULL;
    }
    load_colors(&space->buffer, space->solids.color, UINT64_MAX, headroom);
    if (!space->solids.has_depth)
        return NULL;
    if (space->solids.has_edges)
        space->edge_blocks = load_edges(&space->edge_shares, &space->solids);
    load_colors(&space->edge_buffer, space->solids.edge_color, space->edge_blocks, headroom);
    return space->solids.depth;
}

static void store_tile(color_buffer_t *buffer, const tile_t *tile) {
    if (tile->frame->film.exposure > 0)
        expose(buffer->planes, tile->frame->film);
    if (tile->image->format == PIXELS_RGBA && !tile->frame->premultiplied)
        unpremultiply(buffer);
    store_buffer(buffer, tile);
}

static color_buffer_t *kept_buffer(const tile_t *tile) {
    _Static_assert(sizeof(color_buffer_t) == KEPT_TILE_BYTES, "a kept tile is a buffer");
    const size_t index = (size_t)tile->y / TILE_HEIGHT * tile->bloom->columns + tile->x / TILE_WIDTH;
    return (color_buffer_t *)tile->bloom->tiles + index;
}

static void finish_tile(workspace_t *space, const tile_t *tile) {
    mix_edges(space);
    if (!tile->bloom) {
        store_tile(&space->buffer, tile);
        return;
    }
    gather_bloom(space->buffer.planes, tile);
    *kept_buffer(tile) = space->buffer;
}

static void develop_tile(const tile_t *tile) {
    add_bloom(kept_buffer(tile)->planes, tile);
    store_tile(kept_buffer(tile), tile);
}

static void draw_solids(workspace_t *space, const tile_t *tile) {
    if (tile->frame->solids)
        solid_draw_tile(tile->frame->solids, tile->x, tile->y, &space->solids);
}

// Most tiles hold nothing but scenery, whose bytes are often the image's already. Returns whether they were.
static bool store_solids(const solid_tile_t *solids, const tile_t *tile) {
    if (tile->count > 0 || !tile->frame->solids || solids->has_edges || tile->frame->film.exposure > 0 ||
        tile->image->format != PIXELS_RGB || !stores_directly(tile))
        return false;
    const lanes_t *from = (const lanes_t *)solids->color;
    uint8_t *row = image_pixel(tile->image, tile->x, tile->y);
    const size_t row_bytes = image_row_bytes(tile->image);
    for (size_t y = 0; y < TILE_HEIGHT; y++, row += row_bytes)
#pragma GCC unroll 16
        for (size_t x = 0; x < TILE_WIDTH; x += FLOAT_LANES) {
            const lanes_t packed = drop_alphas(*from++);
#pragma GCC unroll 4
            for (size_t part = 0; part < FLOAT_LANES / 4; part++)
                memcpy(row + (x + 4 * part) * PIXELS_RGB, (const uint8_t *)&packed + 16 * part, 16);
        }
    return true;
}

static void draw_tile(void *workspace, const tile_t *tile) {
    workspace_t *space = workspace;
    draw_solids(space, tile);
    if (store_solids(&space->solids, tile))
        return;
    draw_over(&space->buffer, space, tile, load_scenery(space, tile), UINT64_MAX);
    if (space->edge_blocks)
        draw_over(&space->edge_buffer, space, tile, space->solids.edge_depth, space->edge_blocks);
    finish_tile(space, tile);
}

static void begin_tile(void *workspace, const tile_t *tile, double glow) {
    workspace_t *space = workspace;
    draw_solids(space, tile);
    space->pass = begin_pass(&space->canvas, &space->coarse, tile, load_scenery(space, tile), UINT64_MAX);
    space->edge_pass = begin_pass(&space->edge_canvas, &space->edge_coarse, tile, space->solids.edge_depth,
                                  space->edge_blocks);
    space->pass.glow = space->edge_pass.glow = glow;
}

static part_result_t draw_part(void *workspace, const tile_t *tile, layer_stage_t stage) {
    workspace_t *space = workspace;
    tile_pass_t *const passes[] = {&space->pass, &space->edge_pass};
    bool left = false;
    for (size_t i = 0; i < (space->edge_blocks ? 2 : 1); i++) {
        passes[i]->tile = tile;
        if (stage == LAYER_STAGE_BLEND)
            left |= blend_layer(passes[i], tile->order, tile->order + tile->count);
        else
            darken_behind(passes[i], tile->order, tile->order + tile->count);
    }
    if (!space->canvas.live && !space->edge_canvas.live)
        return PART_FINISHES;
    return left ? PART_DARKENS : PART_DRAWN;
}

static void end_tile(void *workspace, const tile_t *tile) {
    workspace_t *space = workspace;
    space->pass.tile = space->edge_pass.tile = tile;
    end_pass(&space->pass, &space->buffer);
    end_pass(&space->edge_pass, &space->edge_buffer);
    finish_tile(space, tile);
}
