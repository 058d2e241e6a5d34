#include "raster/sprite/mipmap.h"

#include "raster/sprite/gaps.h"
#include "raster/sprite/shrink.h"

#include <pthread.h>
#include <string.h>

// Levels with no side longer than this come in every shape, which keeps thin streaks tapered.
enum { SMALL_SIDE = 24 };

struct mip_builder {
    pthread_mutex_t lock;
    arena_t *arena, *scratch;
    image_t image;
    texel_rect_t cell;
    blend_t blend;
    sheet_use_t use;
    mip_layout_t layout;
    uint32_t small; // the first step at which the cell is small
};

// The first channel is the low byte.
static uint32_t load_texel(const uint8_t *bytes) {
    uint32_t texel;
    memcpy(&texel, bytes, sizeof texel);
    return texel;
}

// The cell as light (colour times alpha) and cover (how much it hides). Filtering light that is already
// weighted by alpha leaves no dark fringe.
static image_t weigh_cell(arena_t *arena, const image_t *image, texel_rect_t cell, blend_t blend) {
    const image_t weighed =
        image_create(arena, (image_t){.width = cell.width, .height = cell.height, .format = PIXELS_RGBA});
    const uint32_t unweighted = blend_ignores_alpha(blend) ? 255 : 0,
                   cover = blend_covers(blend) ? 0xFF000000 : 0;
    for (uint32_t y = 0; y < cell.height; y++) {
        const uint8_t *restrict from = image_pixel(image, cell.x, cell.y + y);
        uint8_t *restrict to = image_pixel(&weighed, 0, y);
        for (size_t x = 0; x < cell.width; x++) {
            const uint32_t texel = load_texel(&from[4 * x]), weight = texel >> 24 | unweighted;
            // Two channels at a time, each divided by 255 and rounded.
            const uint32_t red_blue = (texel & 0xFF00FF) * weight + 0x800080,
                           green = (texel >> 8 & 255) * weight + 128;
            const uint32_t result = ((red_blue + (red_blue >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF) |
                                    ((green + (green >> 8)) & 0xFF00) | (texel & cover);
            memcpy(&to[4 * x], &result, sizeof result);
        }
    }
    return weighed;
}

// Finds the fewest planes that hold the image, and moves them to the first channels.
static uint32_t gather_planes(const image_t *image, bool covers) {
    const size_t bytes = image_row_bytes(image) * image->height;
    uint8_t *texels = image->pixels;
    uint32_t differences = 0; // of each channel from the next
    for (size_t i = 0; i < bytes; i += 4)
        differences |= load_texel(&texels[i]) ^ load_texel(&texels[i]) >> 8;
    if (differences & 0xFFFF)
        return covers ? 4 : 3;
    if (!covers || !(differences & 0xFF0000))
        return 1;
    for (size_t i = 0; i < bytes; i += 4)
        memcpy(&texels[i], &(uint32_t){load_texel(&texels[i]) >> 16}, 4);
    return 2;
}

// `shown` has the bits of the planes that count.
static bool is_clear(const uint8_t *texel, uint32_t shown) {
    return (load_texel(texel) & shown) == 0;
}

static bool has_rim(const mip_level_t *level, const image_t *texels, uint32_t shown) {
    bool clear = true;
    for (uint32_t x = 0; x < level->width; x++)
        clear &= is_clear(image_pixel(texels, x, 0), shown) &&
                 is_clear(image_pixel(texels, x, level->height - 1), shown);
    for (uint32_t y = 0; y < level->height; y++)
        clear &= is_clear(image_pixel(texels, 0, y), shown) &&
                 is_clear(image_pixel(texels, level->width - 1, y), shown);
    return !clear;
}

static float clear_radius(const mip_level_t *level, const image_t *texels, uint32_t shown) {
    const float column = 2 / (float)level->width, row = 2 / (float)level->height;
    float farthest = 0;
    for (uint32_t y = 0; y < level->height; y++) {
        uint32_t x = 0;
        while (2 * x < level->width && is_clear(image_pixel(texels, x, y), shown) &&
               is_clear(image_pixel(texels, level->width - 1 - x, y), shown))
            x++;
        // Filtering spreads a texel as far as the centres of its neighbours.
        const float across = 1 - ((float)x - 0.5F) * column, down = fabsf(((float)y + 0.5F) * row - 1) + row;
        if (2 * x < level->width)
            farthest = MAX(farthest, across * across + down * down);
    }
    return sqrtf(farthest);
}

static void lay_out_pairs(arena_t *arena, mip_level_t *level, const image_t *texels) {
    const uint32_t columns = level->width + MIP_PADDING;
    uint8_t *to = arena_alloc_aligned(arena, (size_t)columns * level->rows, level->pair_bytes);
    level->texels = to;
    for (uint32_t x = 0; x < columns; x++)
        for (uint32_t y = 0; y < level->rows; y++, to += level->pair_bytes) {
            const uint8_t *from = image_pixel(texels, x, y);
            for (size_t plane = 0; plane < level->pair_bytes / 2; plane++) {
                to[2 * plane] = from[plane];
                to[2 * plane + 1] = from[4 + plane];
            }
        }
}

static void copy_plane(uint8_t *restrict to, const uint8_t *restrict texels, size_t count, uint32_t plane) {
    for (size_t i = 0; i < count; i++)
        to[i] = (uint8_t)(load_texel(&texels[4 * i]) >> 8 * plane);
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

static const tiny_level_t *lay_out_tiny(arena_t *arena, const mip_level_t *level, const image_t *texels) {
    if (level->width > TINY_MAX_WIDTH || level->width * (level->height - 1) >= TINY_BYTES)
        return NULL;
    tiny_level_t *tiny = arena_alloc_aligned(arena, 1, sizeof *tiny);
    tiny->width = level->width * 0x10001;
    tiny->last[0] = (level->width - 1) * TEXEL_ONE * 0x10001;
    // There is no room to start a sample on the last row.
    tiny->last[1] = (MAX((level->height - 1) * TEXEL_ONE, 1) - 1) * 0x10001;
    for (uint32_t plane = 0; plane < level->planes; plane++)
        for (uint32_t y = 0; y < level->height; y++)
            copy_plane(&tiny->planes[plane][y * level->width], image_pixel(texels, 0, y), level->width,
                       plane);
    return tiny;
}

static void separate(arena_t *arena, mip_level_t *level, const image_t *texels) {
    if (MAX(level->width, level->height) > SEPARATED_MAX_SIDE)
        return;
    separated_level_t separated = {.last =
                                       (int32_t)((level->width - 1) | (level->height - 1) << 16) * TEXEL_ONE};
    const uint8_t *rows[SEPARATED_MAX_TERMS];
    uint32_t count = 0;
    for (uint32_t y = 0; y < level->height; y++) {
        const uint8_t *row = image_pixel(texels, 0, y);
        uint32_t term = 0;
        while (term < count && memcmp(rows[term], row, (size_t)level->width * PIXELS_RGBA) != 0)
            term++;
        if (term == SEPARATED_MAX_TERMS)
            return;
        rows[term] = row;
        count = MAX(count, term + 1);
        for (uint32_t plane = 0; plane < level->planes; plane++) {
            copy_plane(separated.terms[plane][term], row, level->width, plane);
            separated.terms[plane][term][SEPARATED_MAX_SIDE + y] = SEPARATED_ONE;
        }
    }
    // A crowd is quicker in one loop than in two, so only a texture whose rows come twice gets the shortest.
    const bool is_mirrored = count <= MIN(DIVIDE_UP(level->height, 2), MIRRORED_TERMS);
    level->traits.terms = is_mirrored ? MIRRORED_TERMS : count <= FEW_TERMS ? FEW_TERMS : SEPARATED_MAX_TERMS;
    level->separated = memcpy(arena_alloc_aligned(arena, 1, sizeof separated), &separated, sizeof separated);
}

static const mip_level_t *build(const mip_builder_t *builder, uint32_t width, uint32_t height) {
    const blend_t blend = builder->blend;
    const sheet_use_t use = builder->use;
    const image_t source =
        use.planes ? builder->image : weigh_cell(builder->scratch, &builder->image, builder->cell, blend);
    const uint32_t planes = use.planes ? use.planes : gather_planes(&source, blend_covers(blend));
    const uint32_t shown = use.planes ? (uint32_t)((UINT64_C(1) << 8 * use.shown) - 1) : UINT32_MAX;
    const image_t texels = image_create(
        builder->scratch,
        (image_t){.width = width + STRIP_WIDTH, .height = height + MIP_PADDING, .format = PIXELS_RGBA});
    shrink_image(builder->scratch, &source, width, height, &texels);

    mip_level_t *level = ARENA_NEW(builder->arena, mip_level_t, 1);
    *level = (mip_level_t){.traits = {.columns = (float)width,
                                      .rows = (float)height,
                                      .weighs = blend_ignores_alpha(blend) ? 0 : -1,
                                      .covers = blend_covers(blend) ? -1 : 0},
                           .subtracts = blend == BLEND_SUBTRACT,
                           .width = width,
                           .height = height,
                           .rows = texels.height,
                           .planes = planes,
                           .pair_bytes = !use.planes && planes <= 2 ? GREY_PAIR_BYTES : PAIR_BYTES};
    level->has_rim = has_rim(level, &texels, shown);
    level->radius = clear_radius(level, &texels, shown);
    level->gaps[0] = level->gaps[1] = gaps_map(builder->arena, builder->scratch,
                                               &(gaps_desc_t){&texels, width, height, shown, level->radius});
    level->roughness = roughness_measure(&texels, width, height, use.planes ? use.shown : MIP_MAX_PLANES);
    separate(builder->arena, level, &texels);
    level->tiny = lay_out_tiny(builder->arena, level, &texels);
    level->traits.is_tiny = level->tiny ? -1 : 0;
    (builder->layout == LAYOUT_PAIRS ? lay_out_pairs : lay_out_strips)(builder->arena, level, &texels);
    arena_reset(builder->scratch);
    return level;
}

mip_steps_t mip_shared_steps(const raster_texture_t *texture, uint32_t across, uint32_t down) {
    const uint32_t small = texture->builder->small;
    return (mip_steps_t){texture->across.steps[texture->across.sides[MAX(across, MIN(down, small))]],
                         texture->down.steps[texture->down.sides[MAX(down, MIN(across, small))]]};
}

size_t mip_level_bytes(const raster_texture_t *texture, mip_steps_t steps) {
    enum { BOOKKEEPING = 256 };
    const size_t width = texture->across.sides[steps.across],
                 rows = texture->down.sides[steps.down] + MIP_PADDING;
    const size_t pairs = (width + MIP_PADDING) * PAIR_BYTES,
                 strips = DIVIDE_UP(width, STRIP_STEP) * STRIP_WIDTH * MIP_MAX_PLANES;
    return rows * (MAX(pairs, strips) + gaps_along(gaps_along((uint32_t)width))) + BOOKKEEPING;
}

const mip_level_t *mip_build_level(const raster_texture_t *texture, uint32_t across, uint32_t down) {
    mip_builder_t *builder = texture->builder;
    const mip_steps_t own = mip_shared_steps(texture, across, down);
    const uint32_t width = texture->across.sides[own.across], height = texture->down.sides[own.down];
    const size_t shared = own.down * texture->stride + own.across;
    pthread_mutex_lock(&builder->lock);
    if (!texture->levels[shared])
        texture->levels[shared] = build(builder, width, height);
    const mip_level_t *level = texture->levels[shared];
    texture->levels[down * texture->stride + across] = level;
    pthread_mutex_unlock(&builder->lock);
    return level;
}

const mip_level_t *mip_level_within(const raster_texture_t *texture, float width, float height,
                                    uint32_t max_side) {
    const float largest = mip_largest_sprite(max_side);
    return mip_level(texture, MIN(width, largest), MIN(height, largest));
}

static mip_chain_t chain_of(arena_t *arena, uint32_t side) {
    side = MIN(side, MIP_MAX_SIDE);
    uint8_t *steps = ARENA_NEW(arena, uint8_t, side + 1);
    mip_chain_t chain = {.largest = (float)side, .steps = steps, .sides = {side}};
    for (int step = 1; step < MIP_MAX_STEPS; step++) {
        const uint32_t larger = chain.sides[step - 1];
        chain.sides[step] = mip_next_side(larger);
        if (larger > 1)
            memset(steps, step, larger);
    }
    return chain;
}

const raster_texture_t *mip_texture_create(arena_t *arena, mip_layout_t layout, const image_t *image,
                                           texel_rect_t cell, blend_t blend, sheet_use_t use) {
    mip_builder_t *builder = ARENA_NEW(arena, mip_builder_t, 1);
    *builder = (mip_builder_t){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .arena = arena_child(arena),
                               .scratch = arena_child(arena),
                               .image = *image,
                               .cell = cell,
                               .blend = blend,
                               .use = use,
                               .layout = layout};
    raster_texture_t *texture = ARENA_NEW(arena, raster_texture_t, 1);
    *texture = (raster_texture_t){
        .across = chain_of(arena, cell.width), .down = chain_of(arena, cell.height), .builder = builder};
    texture->stride = texture->across.steps[0] + 1U;
    texture->levels = arena_alloc(arena, (texture->down.steps[0] + 1U) * texture->stride, sizeof(void *));
    while (MAX(texture->across.sides[builder->small], texture->down.sides[builder->small]) > SMALL_SIDE)
        builder->small++;
    return texture;
}
