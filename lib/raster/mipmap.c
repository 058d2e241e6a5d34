#include "raster/mipmap.h"

#include "raster/kernel.h"
#include "raster/shrink.h"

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

static bool is_clear(const uint8_t *texel) {
    return (texel[0] | texel[1] | texel[2] | texel[3]) == 0;
}

static bool has_rim(const mip_level_t *level, const image_t *texels) {
    bool clear = true;
    for (uint32_t x = 0; x < level->width; x++)
        clear &= is_clear(image_pixel(texels, x, 0)) && is_clear(image_pixel(texels, x, level->height - 1));
    for (uint32_t y = 0; y < level->height; y++)
        clear &= is_clear(image_pixel(texels, 0, y)) && is_clear(image_pixel(texels, level->width - 1, y));
    return !clear;
}

static float clear_radius(const mip_level_t *level, const image_t *texels) {
    const float column = 2 / (float)level->width, row = 2 / (float)level->height;
    float most = 0;
    for (uint32_t y = 0; y < level->height; y++) {
        uint32_t x = 0;
        while (2 * x < level->width && is_clear(image_pixel(texels, x, y)) &&
               is_clear(image_pixel(texels, level->width - 1 - x, y)))
            x++;
        // Filtering spreads a texel as far as the centres of its neighbours.
        const float across = 1 - ((float)x - 0.5F) * column, down = fabsf(((float)y + 0.5F) * row - 1) + row;
        if (2 * x < level->width)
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

static void copy_plane(uint8_t *restrict to, const uint8_t *restrict texels, size_t count, uint32_t plane) {
    for (size_t i = 0; i < count; i++) {
        uint32_t texel;
        memcpy(&texel, &texels[4 * i], sizeof texel);
        to[i] = (uint8_t)(texel >> 8 * plane);
    }
}

static void lay_out_strips(arena_t *arena, mip_level_t *level, const image_t *texels) {
    level->plane_bytes = DIVIDE_UP(level->width, STRIP_STEP) * level->rows * STRIP_WIDTH;
    uint8_t *to = arena_alloc_aligned(arena, level->planes, level->plane_bytes);
    level->texels = to;
    for (uint32_t plane = 0; plane < level->planes; plane++)
        for (uint32_t left = 0; left < level->width; left += STRIP_STEP)
            for (uint32_t y = 0; y < level->rows; y++, to += STRIP_WIDTH)
                copy_plane(to, image_pixel(texels, left, y), STRIP_WIDTH, plane);
}

// Builds levels of one height.
static const mip_level_t *build_levels(const builder_t *builder, uint32_t height, const uint32_t *widths,
                                       size_t count) {
    image_t texels[MIP_MOST_STEPS];
    for (size_t i = 0; i < count; i++)
        texels[i] = image_create(builder->scratch, (image_t){.width = widths[i] + STRIP_WIDTH,
                                                             .height = height + MIP_PADDING,
                                                             .format = PIXELS_RGBA});
    shrink_image(builder->scratch, &builder->source, height, widths, texels, count);
    mip_level_t *levels = ARENA_NEW(builder->arena, mip_level_t, count);
    for (size_t i = 0; i < count; i++) {
        levels[i] = (mip_level_t){.traits = {(float)widths[i], (float)height, -blend_weighs(builder->blend),
                                             -blend_covers(builder->blend)},
                                  .subtracts = builder->blend == BLEND_SUBTRACT,
                                  .width = widths[i],
                                  .height = height,
                                  .rows = texels[i].height,
                                  .planes = builder->planes};
        levels[i].has_rim = has_rim(&levels[i], &texels[i]);
        levels[i].radius = clear_radius(&levels[i], &texels[i]);
        (builder->layout == LAYOUT_PAIRS ? lay_out_pairs : lay_out_strips)(builder->arena, &levels[i],
                                                                           &texels[i]);
    }
    arena_reset(builder->scratch);
    return levels;
}

// Lists the side of each step, and returns the table that finds the first step no longer than a side.
static const uint8_t *list_steps(arena_t *arena, uint32_t side, uint32_t sides[MIP_MOST_STEPS]) {
    uint8_t *steps = ARENA_NEW(arena, uint8_t, side + 1);
    for (int step = 0; step < MIP_MOST_STEPS; step++) {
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
    // Large levels keep the cell's shape, until a side is down to one texel. Small ones take every shape.
    const uint32_t last_across = texture->column_steps[1], last_down = texture->row_steps[1];
    for (uint32_t down = 0; down <= last_down; down++) {
        const uint32_t first = MIN(MIN(down, small), last_across);
        const uint32_t last = down >= small || down == last_down ? last_across : first;
        const mip_level_t *levels = build_levels(&builder, heights[down], &widths[first], last - first + 1);
        for (uint32_t across = first; across <= last; across++)
            texture->levels[across][down] = &levels[across - first];
    }
    // Any other shape shares the next smaller one.
    for (uint32_t across = 0; across <= last_across; across++)
        for (uint32_t down = 0; down <= last_down; down++)
            texture->levels[across][down] = texture->levels[MIN(MAX(across, MIN(down, small)), last_across)]
                                                           [MIN(MAX(down, MIN(across, small)), last_down)];
    arena_reset(source_arena);
    return texture;
}
