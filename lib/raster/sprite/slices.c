#include "raster/sprite/slices.h"

#include "raster/sprite/wide.h"

// A plane takes twice the samples once it is squeezed this much more down the image than across it.
#define TOLERATED_SQUEEZE 1.6F

// The samples of a sparse plane may lie this many times further apart down the image than across it.
#define SPARSE_SPACING 1.5F

enum { MAX_SPARSE_SAMPLES = 2 };

// A band reads the sprites out of order, so it asks for them, and then for their patches, this far ahead.
enum { SPRITES_AHEAD = 16, PATCHES_AHEAD = 8, CACHE_LINE = 64 };

// Two patches are stacked if their bounds are less than this many pixels apart, all told.
#define STACK_GAP 4.0F

// One level serves rows whose depths differ by this share.
#define TOLERATED_RECESSION 0.1F

// The rows of pixels from `top` up to `bottom`, and the part of them that a patch may touch.
typedef struct {
    float top, bottom, left, right;
} slice_box_t;

static slice_box_t box_of(const patch_t *patch, uint32_t first_row, uint32_t rows) {
    slice_box_t box = {MAX((float)first_row, patch->top), MIN((float)(first_row + rows), patch->bottom),
                       patch->left, patch->right};
    if (box.right - box.left <= TILE_WIDTH / 2.0F)
        return box;
    for (const screen_line_t *edge = patch->edges; edge < patch->edges + PATCH_EDGES; edge++) {
        const float most = edge->at + 0.5F + MAX(edge->down * box.top, edge->down * box.bottom);
        if (edge->across > 0)
            box.left = MAX(box.left, -most / edge->across);
        else if (edge->across < 0)
            box.right = MIN(box.right, -most / edge->across);
    }
    return box;
}

static float w_at(const patch_t *patch, float x, float y) {
    const float w = (float)screen_line_at(patch->w, x, y);
    return CLAMP(w, patch->least_w, patch->most_w);
}

static bool is_even(const patch_t *patch) {
    return patch->most_w <= patch->least_w * (1 + TOLERATED_RECESSION / 2);
}

// The sides of the sprite that has the right level.
typedef struct {
    float sides[2];
    uint32_t samples;
    float steps[2]; // as a slice's
} slice_detail_t;

// A plane is foreshortened only down the image. So it is sampled several times down each pixel, from a level
// that is fine enough for what lies across it.
static slice_detail_t detail_of(const patch_t *patch, const raster_texture_t *texture, slice_box_t box) {
    const screen_line_t lines[] = {patch->plane.u, patch->plane.v};
    const float largest[] = {texture->across.largest, texture->down.largest};
    // The squares of the most that u and v change from pixel to pixel, and of the least that is worth having.
    float across[2] = {0}, down[2] = {0}, least[2];
    for (uint32_t corner = 0; corner < (is_even(patch) ? 1 : 4); corner++) {
        const float x = corner & 1 ? box.right : box.left, y = corner & 2 ? box.bottom : box.top,
                    inverse = 1 / w_at(patch, x, y);
        for (size_t i = 0; i < 2; i++) {
            const float value = (float)screen_line_at(lines[i], x, y) * inverse,
                        sideways = lines[i].across * inverse,
                        downwards = (lines[i].down - CLAMP(value, 0, 1) * patch->w.down) * inverse;
            across[i] = MAX(across[i], sideways * sideways);
            down[i] = MAX(down[i], downwards * downwards);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        const float step = 1 / MIN(largest[i], patch->plane.finest[i]);
        least[i] = step * step;
    }
    const bool sparse = patch->plane.is_sparse;
    const float spacing = sparse ? SPARSE_SPACING : 1, tolerance = TOLERATED_SQUEEZE * spacing;
    const uint32_t most = sparse ? MAX_SPARSE_SAMPLES : PATCH_MAX_SAMPLES;
    slice_detail_t detail = {.samples = 1, .steps = {sqrtf(across[0] + down[0]), sqrtf(across[1] + down[1])}};
    const float enough = MAX(across[0] + across[1], MIN(least[0], least[1])) * tolerance * tolerance;
    for (; detail.samples < most && MAX(down[0], down[1]) > enough; detail.samples *= 2) {
        down[0] /= 4;
        down[1] /= 4;
    }
    for (size_t i = 0; i < 2; i++) {
        const float span = (BLOCK_WIDTH - 1) * sqrtf(across[i]) + (BLOCK_HEIGHT - 1) * sqrtf(down[i]);
        const float step = sqrtf(MAX(across[i] + down[i] * (1 / (spacing * spacing)), least[i]));
        detail.sides[i] = 1 / MAX(step, span * (MIP_MAX_DENSITY / PATCH_MAX_SPAN));
    }
    return detail;
}

// A segment shows only a part of the texture.
static slice_detail_t segment_detail(const patch_t *patch, const sprite_t *sprite) {
    const float length = sprite->width / MAX(fabsf(patch->strip.u[1] - patch->strip.u[0]), 1e-6F);
    return (slice_detail_t){{length, sprite->height}, 1, {1 / MAX(length, 1), 1 / MAX(sprite->height, 1)}};
}

static bool same_detail(const raster_texture_t *texture, const sprite_t *sprite, const sprite_t *other) {
    return mip_step(&texture->across, sprite->width) == mip_step(&texture->across, other->width) &&
           mip_step(&texture->down, sprite->height) == mip_step(&texture->down, other->height);
}

static slice_t slice_of(const patch_t *patch, slice_box_t box, const slice_detail_t *detail) {
    slice_t slice = {.shape = {patch, INFINITY, -INFINITY, .samples = detail->samples},
                     .steps = {detail->steps[0], detail->steps[1]},
                     .left = (uint16_t)((uint32_t)box.left / BLOCK_WIDTH),
                     .right = (uint16_t)(((uint32_t)ceilf(box.right) - 1) / BLOCK_WIDTH),
                     .top = (uint8_t)((uint32_t)box.top % TILE_HEIGHT / BLOCK_HEIGHT),
                     .bottom = (uint8_t)(((uint32_t)ceilf(box.bottom) - 1) % TILE_HEIGHT / BLOCK_HEIGHT)};
    // In perspective, depths are a constant over w.
    if (is_even(patch) && patch->depth.across == 0 && patch->depth.down == 0) {
        slice.shape.nearest = patch->depth.at / patch->most_w;
        slice.shape.farthest = patch->depth.at / patch->least_w;
        return slice;
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float x = corner & 1 ? box.right : box.left, y = corner & 2 ? box.bottom : box.top;
        const float depth = (float)screen_line_at(patch->depth, x, y) / w_at(patch, x, y);
        slice.shape.nearest = MIN(slice.shape.nearest, depth);
        slice.shape.farthest = MAX(slice.shape.farthest, depth);
    }
    return slice;
}

static void join(slice_t *slice, const slice_t *below) {
    slice->left = MIN(slice->left, below->left);
    slice->right = MAX(slice->right, below->right);
    slice->bottom = below->bottom;
    slice->shape.is_near |= below->shape.is_near;
    for (size_t i = 0; i < 2; i++)
        slice->steps[i] = MAX(slice->steps[i], below->steps[i]);
    slice->shape.nearest = MIN(slice->shape.nearest, below->shape.nearest);
    slice->shape.farthest = MAX(slice->shape.farthest, below->shape.farthest);
}

static uint32_t rows_a_slice(const patch_t *patch, uint32_t band) {
    uint32_t rows = TILE_HEIGHT;
    if (patch->kind == PATCH_STRIP || is_even(patch))
        return rows;
    const float w = MIN(w_at(patch, patch->left, (float)(band * TILE_HEIGHT)),
                        w_at(patch, patch->left, (float)((band + 1) * TILE_HEIGHT)));
    while (rows > BLOCK_HEIGHT && (float)rows * fabsf(patch->w.down) > TOLERATED_RECESSION * w)
        rows /= 2;
    return rows;
}

static void cut_patch(slice_room_t *room, const raster_frame_t *frame, sprite_t sprite, uint32_t band) {
    const patch_t *patch = sprite_patch(frame->patches, &sprite);
    const raster_texture_t *texture = frame->textures[sprite.texture];
    const size_t first = room->slices.count;
    const uint32_t rows = rows_a_slice(patch, band);
    sprite.softness = patch->softness;
    for (uint32_t row = band * TILE_HEIGHT; row < (band + 1) * TILE_HEIGHT; row += rows) {
        const slice_box_t box = box_of(patch, row, rows);
        if (box.top >= box.bottom || box.left >= box.right)
            continue;
        const slice_detail_t detail =
            patch->kind == PATCH_PLANE ? detail_of(patch, texture, box) : segment_detail(patch, &sprite);
        sprite.width = MAX(detail.sides[0], 1);
        sprite.height = MAX(detail.sides[1], 1);
        slice_t slice = slice_of(patch, box, &detail);
        slice.shape.is_near = patch->kind == PATCH_PLANE && slice.shape.nearest < patch->plane.fade[1];
        slice.shape.nearest -= patch->sink;
        slice.shape.farthest -= patch->sink;
        slice_t *above = room->slices.count > first ? &room->slices.items[room->slices.count - 1] : NULL;
        if (above && above->shape.samples == detail.samples &&
            same_detail(texture, &sprite, &room->sprites.items[above->place])) {
            join(above, &slice);
            continue;
        }
        slice.place = (uint32_t)room->sprites.count;
        ARRAY_PUSH(room->arena, &room->slices, slice);
        ARRAY_PUSH(room->arena, &room->sprites, sprite);
    }
}

static const sprite_t *picked(const sprite_pick_t *pick, uint32_t place) {
    return &pick->sprites[pick->indices[MIN(place, pick->count - 1)]];
}

static bool has_patch(const patch_t *patches, const sprite_pick_t *pick) {
    for (uint32_t i = 0; patches && i < pick->count; i++)
        if (sprite_patch(patches, picked(pick, i)))
            return true;
    return false;
}

static inline __attribute__((always_inline)) void look_ahead(const patch_t *patches,
                                                             const sprite_pick_t *pick, uint32_t place) {
    const sprite_t *sprite = picked(pick, place + SPRITES_AHEAD);
    __builtin_prefetch(&sprite->x);
    __builtin_prefetch(&sprite->phase);
    const uint8_t *patch = (const uint8_t *)sprite_patch(patches, picked(pick, place + PATCHES_AHEAD));
    for (size_t at = 0; patch && at < sizeof(patch_t) + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch(patch + MIN(at, sizeof(patch_t) - 1));
}

void slices_cut(slice_room_t *room, sprite_run_t *run, uint32_t band) {
    const raster_frame_t *frame = run->frame;
    const sprite_pick_t pick = run->pick;
    room->sprites.count = room->wholes.count = room->slices.count = 0;
    if (!has_patch(frame->patches, &pick))
        return;
    for (uint32_t i = 0; i < pick.count; i++) {
        look_ahead(frame->patches, &pick, i);
        const sprite_t *sprite = picked(&pick, i);
        if (sprite_patch(frame->patches, sprite))
            cut_patch(room, frame, *sprite, band);
        else
            ARRAY_PUSH(room->arena, &room->sprites, *sprite);
        while (frame->shade && room->wholes.count < room->sprites.count)
            ARRAY_PUSH(room->arena, &room->wholes, sprite);
    }
    while (room->indices.count < room->sprites.count) {
        const uint32_t index = (uint32_t)room->indices.count;
        ARRAY_PUSH(room->arena, &room->indices, index);
    }
    run->wholes = room->wholes.items;
    run->pick = (sprite_pick_t){room->sprites.items, room->indices.items, (uint32_t)room->sprites.count};
}

// Of the texels that lie between two coarse samples.
static float coarse_step(const slice_t *slice, const mip_level_t *level, size_t axis) {
    return slice->steps[axis] * (axis ? level->traits.rows : level->traits.columns) / COARSE_SCALE;
}

// A coarse segment beside a sharp one leaves a seam of up to half its strength, which is easy to see. So only
// faint strips are drawn coarsely, or hidden ones.
static float joint_error(const sprite_quad_t *quad) {
    return 2 * sqrtf(MAX(quad->glow, (float)quad->tint[3] * (1.0F / SHARE_ONE)));
}

// A patch may be drawn coarsely as a wide sprite may. `smaller` is the coarse level of the sprite that stood
// in for it, if that has one. The errors of a `stack` of patches add up.
static void allow_coarse(sprite_quad_t *quad, const slice_t *slice, const mip_level_t *smaller,
                         uint32_t stack) {
    const patch_t *patch = slice->shape.patch;
    // A blurred one is drawn from so few texels that it needs no smaller level.
    const bool is_enlarged =
        MAX(coarse_step(slice, quad->level, 0), coarse_step(slice, quad->level, 1)) <= MIP_MAX_DENSITY;
    const mip_level_t *level = quad->patch.coarse_level = is_enlarged ? quad->level : smaller;
    if (!level || slice->shape.is_near || MAX(slice->steps[0], slice->steps[1]) * WIDE_MIN_SIDE >= 1) {
        quad->coarse_error = NEVER_COARSE;
        return;
    }
    // The stand-in's error is that of the smaller level, and this is that of the squeeze.
    const float squeeze =
        roughness_error(level->roughness, coarse_step(slice, level, 0), coarse_step(slice, level, 1));
    const float error =
        COARSE_ERROR_ONE * (float)stack * MAX(squeeze, patch->kind == PATCH_STRIP ? joint_error(quad) : 0);
    quad->coarse_error = (uint16_t)CLAMP(error, is_enlarged ? 0 : quad->coarse_error, NEVER_COARSE - 1);
}

static bool lies_on(const patch_t *a, const patch_t *b) {
    return fabsf(a->left - b->left) + fabsf(a->top - b->top) + fabsf(a->right - b->right) +
               fabsf(a->bottom - b->bottom) <
           STACK_GAP;
}

void slices_shape(const slice_room_t *room, sprite_quad_t *quads, bin_span_t *tiles) {
    uint32_t stack = 1;
    for (size_t i = 0; i < room->slices.count; i++) {
        const slice_t *slice = &room->slices.items[i];
        sprite_quad_t *quad = &quads[slice->place];
        const mip_level_t *smaller = quad->coarse_error == NEVER_COARSE ? NULL : quad->large.coarse_level;
        quad->form = QUAD_PATCH;
        quad->patch = slice->shape;
        if (i > 0 && slice[-1].shape.patch != slice->shape.patch)
            stack = lies_on(slice->shape.patch, slice[-1].shape.patch) ? stack + 1 : 1;
        allow_coarse(quad, slice, smaller, stack);
        quad->depth = slice->shape.patch->order;
        quad->left = slice->left;
        quad->right = slice->right;
        quad->top = slice->top;
        quad->bottom = slice->bottom;
        tiles[slice->place] = (bin_span_t){slice->left / BLOCKS_ACROSS, slice->right / BLOCKS_ACROSS + 1};
    }
}
