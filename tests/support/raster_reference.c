#include "support/raster_reference.h"

float_image_t float_image_create(arena_t *arena, uint32_t width, uint32_t height) {
    return (float_image_t){width, height, arena_alloc(arena, (size_t)width * height, sizeof(float[4]))};
}

double float_image_psnr(const float_image_t *exact, const image_t *image) {
    const size_t pixels = (size_t)image->width * image->height;
    double squares = 0;
    for (size_t i = 0; i < pixels; i++)
        for (size_t c = 0; c < image->format; c++) {
            const double error =
                image->pixels[i * image->format + c] / 255.0 - CLAMP(exact->pixels[i][c], 0, 1);
            squares += error * error;
        }
    return -10 * log10(squares / (double)(pixels * image->format));
}

static uint32_t side_after(uint32_t side, uint32_t steps) {
    for (side = MIN(side, 2048); steps > 0; steps--)
        side = (uint32_t)lround(side / 1.4);
    return side;
}

void reference_level_size(const reference_texture_t *texture, const float sides[2], uint32_t size[2]) {
    const uint32_t full[] = {texture->cell.width, texture->cell.height};
    uint32_t steps[2] = {0}, small = 0;
    for (int axis = 0; axis < 2; axis++)
        while ((float)side_after(full[axis], steps[axis]) > fmaxf(sides[axis], 1) * 1.17F)
            steps[axis]++;
    while (side_after(MAX(full[0], full[1]), small) > 24)
        small++;
    for (int axis = 0; axis < 2; axis++)
        size[axis] = side_after(full[axis], MAX(steps[axis], MIN(steps[1 - axis], small)));
}

// The share of texel `to` of `count` that texel `from` of `total` fills.
static double filled(uint32_t to, uint32_t count, uint32_t from, uint32_t total) {
    const double ratio = (double)count / total;
    return fmin(to + 1, (from + 1) * ratio) - fmax(to, from * ratio);
}

float_image_t reference_level(arena_t *arena, const reference_texture_t *texture, const uint32_t size[2]) {
    const float_image_t level = float_image_create(arena, size[0], size[1]);
    const texel_rect_t cell = texture->cell;
    const bool weighted = texture->blend == BLEND_ALPHA || texture->blend == BLEND_ADD;
    for (uint32_t y = 0; y < cell.height; y++)
        for (uint32_t x = 0; x < cell.width; x++) {
            const uint8_t *texel = image_pixel(&texture->image, cell.x + x, cell.y + y);
            for (uint32_t row = y * size[1] / cell.height; row * cell.height < (y + 1) * size[1]; row++)
                for (uint32_t column = x * size[0] / cell.width; column * cell.width < (x + 1) * size[0];
                     column++) {
                    const double area =
                        filled(column, size[0], x, cell.width) * filled(row, size[1], y, cell.height);
                    for (int c = 0; c < 4; c++)
                        level.pixels[row * size[0] + column][c] +=
                            (float)(area * texel[c] / 255 * (c < 3 && weighted ? texel[3] / 255.0 : 1));
                }
        }
    return level;
}

// A sprite's light and cover at one pixel.
typedef struct {
    const sprite_t *sprite;
    blend_t blend;
    float_image_t level;
    double cosine, sine;
} reference_sprite_t;

static double texel_at(const float_image_t *level, double x, double y, int channel) {
    const uint32_t column = (uint32_t)CLAMP(x, 0, level->width - 1),
                   row = (uint32_t)CLAMP(y, 0, level->height - 1);
    return level->pixels[row * level->width + column][channel];
}

static double unit(double value) {
    return CLAMP(value, 0, 1);
}

// Sets the light and the cover that a sprite has at a point in front of a surface. False if it has none.
static bool shade(const reference_sprite_t *shape, double x, double y, double surface, double out[4]) {
    const sprite_t *sprite = shape->sprite;
    const double width = MAX(sprite->width, 1), height = MAX(sprite->height, 1);
    const double across = (x - sprite->x) * shape->cosine - (y - sprite->y) * shape->sine;
    const double down = (x - sprite->x) * shape->sine + (y - sprite->y) * shape->cosine;
    double share = unit((width + 1) / 2 - fabs(across)) * unit((height + 1) / 2 - fabs(down));
    if (share == 0)
        return false;
    share *= sprite->width / width * sprite->height / height;
    share *= unit((surface - sprite->depth) / MAX(sprite->softness, 1e-6));

    const float_image_t *level = &shape->level;
    const double u = (across / width + 0.5) * level->width - 0.5,
                 v = (down / height + 0.5) * level->height - 0.5;
    const double left = floor(u), top = floor(v), right_share = u - left, bottom_share = v - top;
    const double light = shape->blend == BLEND_ALPHA || shape->blend == BLEND_ADD ? sprite->a : 1;
    const double tint[] = {sprite->r * light, sprite->g * light, sprite->b * light,
                           shape->blend == BLEND_ADD ? 0 : sprite->a};
    for (int c = 0; c < 4; c++) {
        const double above = texel_at(level, left, top, c) * (1 - right_share) +
                             texel_at(level, left + 1, top, c) * right_share;
        const double below = texel_at(level, left, top + 1, c) * (1 - right_share) +
                             texel_at(level, left + 1, top + 1, c) * right_share;
        out[c] = (above * (1 - bottom_share) + below * bottom_share) * tint[c] * share;
    }
    return true;
}

// One pixel of one surface. What lies behind shows in each channel by its share in `clear`.
typedef struct {
    double x, y, depth;
    double light[3], clear[3];
} reference_point_t;

static void cover(reference_point_t *point, const double light[3], double alpha) {
    for (int c = 0; c < 3; c++) {
        point->light[c] = light[c] + point->light[c] * (1 - alpha);
        point->clear[c] *= 1 - alpha;
    }
}

static void blend(reference_point_t *point, const reference_sprite_t *shape) {
    double source[4];
    if (!shade(shape, point->x, point->y, point->depth, source))
        return;
    if (shape->blend != BLEND_SUBTRACT) {
        cover(point, source, source[3]);
        return;
    }
    for (int c = 0; c < 3; c++) {
        point->light[c] *= 1 - source[c];
        point->clear[c] *= 1 - source[c];
    }
}

static void blend_two_pass(reference_point_t *point, const layer_t *layer, const reference_sprite_t *shapes) {
    double added[3] = {0}, source[4];
    for (uint32_t i = 0; i < layer->count; i++) {
        if (shapes[i].blend == BLEND_SUBTRACT || !shade(&shapes[i], point->x, point->y, point->depth, source))
            continue;
        const double alpha = source[3] * layer->base.a;
        cover(point, (double[]){layer->base.r * alpha, layer->base.g * alpha, layer->base.b * alpha}, alpha);
        for (int c = 0; c < 3; c++)
            added[c] += source[c];
    }
    cover(point, added, 0);
}

static void blend_soft(reference_point_t *point, const layer_t *layer, const reference_sprite_t *shapes) {
    double clear = 1, visible = 1, depth = -INFINITY, weight = 0, matte[3] = {0}, glow[3] = {0}, source[4];
    for (uint32_t i = layer->count; i-- > 0;) {
        if (shapes[i].blend == BLEND_SUBTRACT || !shade(&shapes[i], point->x, point->y, point->depth, source))
            continue;
        visible = clear + (visible - clear) * exp((depth - shapes[i].sprite->depth) / layer->blur);
        depth = shapes[i].sprite->depth;
        for (int c = 0; c < 3; c++) {
            matte[c] += visible * fmin(source[c], source[3]);
            glow[c] += visible * fmax(source[c] - source[3], 0);
        }
        weight += visible * source[3];
        clear *= 1 - source[3];
    }
    for (int c = 0; c < 3 && weight > 0; c++)
        glow[c] += matte[c] / weight * (1 - clear);
    cover(point, glow, 1 - clear);
}

// Adds `share` of what is seen in front of a surface to `pixel`.
static void add_view(float pixel[4], double share, reference_point_t point, const double surface[4],
                     const raster_frame_t *frame, reference_sprite_t *const *shapes) {
    for (int c = 0; c < 3; c++) {
        point.light[c] = surface[c];
        point.clear[c] = 1 - surface[3];
    }
    for (size_t i = 0; i < frame->layers.count; i++) {
        const layer_t *layer = &frame->layers.items[i];
        for (uint32_t j = 0; j < layer->count; j++)
            if (layer->mode == LAYER_SORTED || shapes[i][j].blend == BLEND_SUBTRACT)
                blend(&point, &shapes[i][j]);
        if (layer->mode != LAYER_SORTED)
            (layer->mode == LAYER_SOFT ? blend_soft : blend_two_pass)(&point, layer, shapes[i]);
    }
    for (int c = 0; c < 3; c++) {
        pixel[c] += (float)(share * unit(point.light[c]));
        pixel[3] += (float)(share * (1 - point.clear[c]) / 3);
    }
}

static reference_sprite_t *list_shapes(arena_t *arena, const layer_t *layer,
                                       const reference_texture_t *textures) {
    reference_sprite_t *shapes = ARENA_NEW(arena, reference_sprite_t, layer->count);
    for (uint32_t i = 0; i < layer->count; i++) {
        const sprite_t *sprite = &layer->sprites[layer->order ? layer->order[i] : i];
        const reference_texture_t *texture = &textures[sprite->texture];
        uint32_t size[2];
        reference_level_size(texture, (float[]){sprite->width, sprite->height}, size);
        shapes[i] = (reference_sprite_t){sprite, texture->blend, reference_level(arena, texture, size),
                                         cos(radians(sprite->angle)), sin(radians(sprite->angle))};
    }
    return shapes;
}

static void add_solid_views(float pixel[4], reference_point_t point, const solid_tile_t *tile, size_t at,
                            const raster_frame_t *frame, reference_sprite_t *const *shapes) {
    const double edge = tile->has_depth && tile->has_edges ? tile->edge_cover[at] / 255.0 : 0;
    for (int side = 0; side < (edge > 0 ? 2 : 1); side++) {
        const uint8_t *color = side ? tile->edge_color[at] : tile->color[at];
        if (tile->has_depth)
            point.depth = side ? tile->edge_depth[at] : tile->depth[at];
        add_view(pixel, side ? edge : 1 - edge, point,
                 (double[]){color[0] / 255.0, color[1] / 255.0, color[2] / 255.0, color[3] / 255.0}, frame,
                 shapes);
    }
}

float_image_t reference_draw(arena_t *arena, const raster_frame_t *frame, const reference_texture_t *textures,
                             uint32_t width, uint32_t height) {
    const float_image_t image = float_image_create(arena, width, height);
    reference_sprite_t **shapes = ARENA_NEW(arena, reference_sprite_t *, frame->layers.count);
    for (size_t i = 0; i < frame->layers.count; i++)
        shapes[i] = list_shapes(arena, &frame->layers.items[i], textures);
    const rgba_t sky = frame->background;
    solid_tile_t *tiles = arena_alloc_aligned(arena, DIVIDE_UP(width, SOLID_TILE_WIDTH), sizeof *tiles);
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            float *pixel = image.pixels[y * width + x];
            const reference_point_t point = {.x = x + 0.5, .y = y + 0.5, .depth = INFINITY};
            solid_tile_t *tile = &tiles[x / SOLID_TILE_WIDTH];
            const size_t at = y % SOLID_TILE_HEIGHT * SOLID_TILE_WIDTH + x % SOLID_TILE_WIDTH;
            if (frame->solids && at == 0)
                solid_draw_tile(frame->solids, x, y, tile);
            if (frame->solids)
                add_solid_views(pixel, point, tile, at, frame, shapes);
            else
                add_view(pixel, 1, point, (double[]){sky.r * sky.a, sky.g * sky.a, sky.b * sky.a, sky.a},
                         frame, shapes);
        }
    return image;
}
