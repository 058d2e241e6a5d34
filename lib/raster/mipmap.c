#include "raster/mipmap.h"

#include "raster/kernel.h"

#include <string.h>

// Levels with no side longer than this come in every shape.
enum { SMALL_SIDE = 24 };

typedef struct {
    arena_t *arena, *scratch;
    mip_layout_t layout;
    blend_t blend;
    uint32_t planes;
    image_t source; // a plane to a channel
} builder_t;

static bool blend_weighs(blend_t blend) {
    return blend == BLEND_ALPHA || blend == BLEND_ADD;
}

static bool blend_covers(blend_t blend) {
    return blend == BLEND_ALPHA || blend == BLEND_PREMULTIPLIED;
}

// The cell's light and cover. Filtering light that is already weighted by alpha leaves no dark fringe.
static image_t weigh_cell(arena_t *arena, const image_t *image, texel_rect_t cell, blend_t blend) {
    const image_t weighed =
        image_create(arena, (image_t){.width = cell.width, .height = cell.height, .format = PIXELS_RGBA});
    const bool weighted = blend_weighs(blend);
    for (uint32_t y = 0; y < cell.height; y++) {
        const uint8_t *from = image_pixel(image, cell.x, cell.y + y);
        uint8_t *to = image_pixel(&weighed, 0, y);
        for (uint32_t x = 0; x < cell.width; x++, from += 4, to += 4) {
            for (int c = 0; c < 3; c++)
                to[c] = weighted ? (uint8_t)((from[c] * from[3] + 127) / 255) : from[c];
            to[3] = blend_covers(blend) ? from[3] : 0;
        }
    }
    return weighed;
}

// Finds the fewest planes that hold the image, and moves them to the first channels.
static uint32_t gather_planes(const image_t *image, bool covers) {
    uint8_t *const end = image_pixel(image, 0, image->height);
    bool grey = true, white = true;
    for (const uint8_t *texel = image->pixels; texel < end; texel += 4) {
        grey &= texel[0] == texel[1] && texel[0] == texel[2];
        white &= texel[0] == texel[3];
    }
    if (!grey)
        return covers ? 4 : 3;
    for (uint8_t *texel = image->pixels; texel < end; texel += 4)
        texel[1] = texel[3];
    return covers && !white ? 2 : 1;
}

// Texel `index` of `count` covers a run of the source's `total`. Lengths are in 1/count of a source texel.
static float overlap(uint32_t index, uint32_t count, uint32_t source, uint32_t total) {
    return (float)(MIN((index + 1) * total, (source + 1) * count) - MAX(index * total, source * count));
}

static void add_row(float *restrict sums, const uint8_t *restrict row, size_t count, float weight) {
    for (size_t i = 0; i < count; i++)
        sums[i] += weight * (float)row[i];
}

// The area average of the source, with its last column and row repeated as far as the layouts reach.
static image_t shrink(arena_t *arena, const image_t *source, uint32_t width, uint32_t height) {
    const image_t level = image_create(
        arena,
        (image_t){.width = width + STRIP_WIDTH, .height = height + MIP_PADDING, .format = PIXELS_RGBA});
    const size_t values = image_row_bytes(source);
    float *row = ARENA_NEW(arena, float, values);
    const float scale = 1 / ((float)source->width * (float)source->height);
    for (uint32_t y = 0; y < height; y++) {
        memset(row, 0, values * sizeof *row);
        for (uint32_t from = y * source->height / height; from * height < (y + 1) * source->height; from++)
            add_row(row, image_pixel(source, 0, from), values,
                    overlap(y, height, from, source->height) * scale);
        uint8_t *texel = image_pixel(&level, 0, y);
        for (uint32_t x = 0, from = 0; x < width; x++, texel += 4) {
            float sum[4] = {0.5F, 0.5F, 0.5F, 0.5F};
            for (from -= from * width > x * source->width; from * width < (x + 1) * source->width; from++)
                for (int c = 0; c < 4; c++)
                    sum[c] += row[4 * from + c] * overlap(x, width, from, source->width);
            for (int c = 0; c < 4; c++)
                texel[c] = (uint8_t)sum[c];
        }
        for (uint32_t x = width; x < level.width; x++, texel += 4)
            memcpy(texel, texel - 4, 4);
    }
    for (uint32_t y = height; y < level.height; y++)
        memcpy(image_pixel(&level, 0, y), image_pixel(&level, 0, y - 1), image_row_bytes(&level));
    return level;
}

static float clear_radius(const mip_level_t *level, const image_t *texels) {
    static const uint8_t clear[4];
    const float column = 2 / (float)level->width, row = 2 / (float)level->height;
    float most = 0;
    for (uint32_t y = 0; y < level->height; y++)
        for (uint32_t x = 0; x < level->width; x++) {
            if (memcmp(image_pixel(texels, x, y), clear, sizeof clear) == 0)
                continue;
            // Filtering spreads a texel as far as the centres of its neighbours.
            const float across = fabsf(((float)x + 0.5F) * column - 1) + column;
            const float down = fabsf(((float)y + 0.5F) * row - 1) + row;
            most = MAX(most, across * across + down * down);
        }
    return sqrtf(most);
}

static void lay_out_pairs(arena_t *arena, mip_level_t *level, const image_t *texels) {
    const uint32_t columns = level->width + MIP_PADDING;
    uint8_t *to = arena_alloc_aligned(arena, (size_t)columns * level->rows, PAIR_BYTES);
    level->texels = to;
    for (uint32_t x = 0; x < columns; x++)
        for (uint32_t y = 0; y < level->rows; y++, to += PAIR_BYTES) {
            const uint8_t *from = image_pixel(texels, x, y);
            for (int plane = 0; plane < MIP_MOST_PLANES; plane++) {
                to[2 * plane] = from[plane];
                to[2 * plane + 1] = from[4 + plane];
            }
        }
}

static void lay_out_strips(arena_t *arena, mip_level_t *level, const image_t *texels) {
    const uint32_t planes = level->planes;
    level->plane_bytes = DIVIDE_UP(level->width, STRIP_STEP) * level->rows * STRIP_WIDTH;
    uint8_t *to = arena_alloc_aligned(arena, planes, level->plane_bytes);
    level->texels = to;
    for (uint32_t plane = 0; plane < planes; plane++)
        for (uint32_t left = 0; left < level->width; left += STRIP_STEP)
            for (uint32_t y = 0; y < level->rows; y++) {
                const uint8_t *from = image_pixel(texels, left, y) + plane;
                for (int x = 0; x < STRIP_WIDTH; x++)
                    *to++ = from[4 * x];
            }
}

static const mip_level_t *build_level(const builder_t *builder, uint32_t width, uint32_t height) {
    mip_level_t *level = ARENA_NEW(builder->arena, mip_level_t, 1);
    const image_t texels = shrink(builder->scratch, &builder->source, width, height);
    *level = (mip_level_t){
        .traits = {(float)width, (float)height, -blend_weighs(builder->blend), -blend_covers(builder->blend)},
        .subtracts = builder->blend == BLEND_SUBTRACT,
        .width = width,
        .height = height,
        .rows = texels.height,
        .planes = builder->planes};
    level->radius = clear_radius(level, &texels);
    (builder->layout == LAYOUT_PAIRS ? lay_out_pairs : lay_out_strips)(builder->arena, level, &texels);
    arena_reset(builder->scratch);
    return level;
}

// Lists the side of each step, and returns the table that finds the first step no longer than a side.
static const uint8_t *list_steps(arena_t *arena, uint32_t side, uint32_t sides[MIP_MOST_STEPS]) {
    uint8_t *steps = ARENA_NEW(arena, uint8_t, side + 1);
    for (uint8_t step = 0; step < MIP_MOST_STEPS; step++) {
        sides[step] = side;
        const uint32_t next = (side * 5 + 3) / 7;
        if (step == 0 || side < sides[step - 1])
            memset(steps, step, step == 0 ? side + 1 : sides[step - 1]);
        side = next;
    }
    steps[0] = steps[1];
    return steps;
}

const raster_texture_t *raster_texture_create(arena_t *arena, const raster_kernel_t *kernel,
                                              const image_t *image, texel_rect_t cell, blend_t blend) {
    arena_t *source_arena = arena_child(arena);
    builder_t builder = {
        .arena = arena, .scratch = arena_child(source_arena), .layout = kernel->layout, .blend = blend};
    builder.source = weigh_cell(source_arena, image, cell, blend);
    builder.planes = gather_planes(&builder.source, blend_covers(blend));

    raster_texture_t *texture = ARENA_NEW(arena, raster_texture_t, 1);
    uint32_t widths[MIP_MOST_STEPS], heights[MIP_MOST_STEPS];
    texture->column_steps = list_steps(arena, MIN(cell.width, MIP_MOST_SIDE), widths);
    texture->row_steps = list_steps(arena, MIN(cell.height, MIP_MOST_SIDE), heights);
    texture->width = (float)widths[0];
    texture->height = (float)heights[0];

    uint32_t small = 0;
    while (MAX(widths[small], heights[small]) > SMALL_SIDE)
        small++;
    for (uint32_t across = 0; across <= texture->column_steps[1]; across++)
        for (uint32_t down = 0; down <= texture->row_steps[1]; down++) {
            // A shape that is not kept shares the next smaller one that is.
            const uint32_t width = widths[MAX(across, MIN(down, small))];
            const uint32_t height = heights[MAX(down, MIN(across, small))];
            const mip_level_t **kept =
                &texture->levels[texture->column_steps[width]][texture->row_steps[height]];
            if (!*kept)
                *kept = build_level(&builder, width, height);
            texture->levels[across][down] = *kept;
        }
    arena_reset(source_arena);
    return texture;
}
