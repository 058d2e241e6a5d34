// The pixels of a body's faces are gathered and shaded a batch at a time, however
// thin the faces are, and added up by their cover, so that no seam shows between them.
#include "raster/solid/body.h"

#include "base/random.h"
#include "raster/solid/light.h"
#include "raster/solid/outline.h"
#include "raster/solid/pixel.h"

enum { BATCH = SOLID_TILE_WIDTH };

// Weighted by cover, which is the colour's alpha.
typedef struct {
    rgba_t color;
    float depth;
} pixel_sum_t;

typedef struct {
    const solid_frame_t *frame;
    const body_t *body;
    pixel_rect_t rect; // the part of the tile that the body may cover
    bool touched;      // until then `sums` is not cleared
    pixel_sum_t sums[SOLID_TILE_PIXELS];

    int32_t count; // of the pixels that wait to be shaded
    int32_t pixel[BATCH];
    float cover[BATCH];
    lit_points_t points;
    pattern_places_t places;
} body_painter_t;

// What a face's pixels need, in floats.
typedef struct {
    float3_t normal, centre, u_axis, v_axis;
    float u_start, u_scale, v_start, taper, bend;
    float texels; // to a metre
    float nearest, farthest;
} shading_t;

static inline float dot(float3_t a, float3_t b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void roll_off_points(lit_points_t *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const rgba_t color = roll_off(points->r[i], points->g[i], points->b[i]);
        points->r[i] = color.r;
        points->g[i] = color.g;
        points->b[i] = color.b;
    }
}

static void shade_batch(body_painter_t *painter, int32_t count) {
    const solid_frame_t *frame = painter->frame;
    const solid_t *solid = painter->body->solid;
    lit_points_t *points = &painter->points;
    const uint32_t runs = DIVIDE_UP((uint32_t)count, SOLID_RUN);
    float tone[BATCH], veins[BATCH] = {0};
    pattern_sample(frame->patterns, solid->surface, &painter->places, runs, tone);
    if (solid_glows(solid))
        pattern_sample(frame->patterns, PATTERN_VEINS, &painter->places, runs, veins);
    light_points(frame, solid->color,
                 (extent_t){painter->rect, painter->body->extent.nearest, painter->body->extent.farthest},
                 runs, points);

    // Less light reaches the foot of a wall.
    const float3_t zenith = to_float3(frame->zenith);
    const float eye_height =
        frame->ground ? (float)(frame->scene.view.eye.z - frame->ground->position.z) : SOLID_NO_DEPTH;
    const float foot = (float)solid_grain(solid), roughness = (float)solid->roughness,
                thickness = frame->thickness;
    const rgba_t emissive = solid->emissive, air = frame->air;
    int32_t too_bright = 0;
    for (size_t i = 0; i < (size_t)runs * SOLID_RUN; i++) {
        const float height = eye_height + dot(zenith, (float3_t){points->x[i], points->y[i], points->z[i]});
        const float lit =
            surface_tone(tone[i], roughness) * (1 - 0.35F * roughness * smoothstepf(foot, 0, height));
        const float glow = vein_glow(veins[i], roughness), clear = clearness(thickness, points->z[i]);
        points->r[i] = mix(air.r, points->r[i] * lit + emissive.r * glow, clear);
        points->g[i] = mix(air.g, points->g[i] * lit + emissive.g * glow, clear);
        points->b[i] = mix(air.b, points->b[i] * lit + emissive.b * glow, clear);
        too_bright |= (points->r[i] > 1) | (points->g[i] > 1) | (points->b[i] > 1);
    }
    if (too_bright)
        roll_off_points(points, (size_t)runs * SOLID_RUN);
    for (int32_t i = 0; i < count; i++) {
        pixel_sum_t *sum = &painter->sums[painter->pixel[i]];
        const float cover = painter->cover[i];
        sum->color.r += points->r[i] * cover;
        sum->color.g += points->g[i] * cover;
        sum->color.b += points->b[i] * cover;
        sum->color.a += cover;
        sum->depth += points->z[i] * cover;
    }
}

// Finds the surface under the waiting pixels from `first` to `end`, whose x and y say where they look.
static void place_pixels(body_painter_t *painter, shading_t face, int32_t first, int32_t end) {
    const camera_view_t *view = &painter->frame->scene.view;
    lit_points_t *points = &painter->points;
    const float perspective = view->orthographic ? 0 : 1, flat = 1 - perspective;
    const float plane = dot(face.normal, face.centre), pixel_texels = face.texels / (float)view->scale;
    for (int32_t i = first; i < end; i++) {
        const float sideways = face.normal.x * points->x[i] + face.normal.y * points->y[i];
        // A pixel's centre may miss the face, and then its plane can be any distance away.
        const float facing = MIN(perspective * sideways + face.normal.z, -1e-9F);
        const float on_plane = (plane - flat * sideways) / facing, beyond = MAX(on_plane, face.nearest);
        const float z = MIN(beyond, face.farthest), spread = perspective * z + flat;
        const float x = points->x[i] * spread, y = points->y[i] * spread;
        const float3_t offset = {x - face.centre.x, y - face.centre.y, z - face.centre.z};
        const float up = dot(offset, face.v_axis), narrowing = 1 / MAX(1 + face.taper * up, 0.05F);
        const float side = dot(offset, face.u_axis) * narrowing, bend = side * face.bend;
        points->x[i] = x;
        points->y[i] = y;
        points->z[i] = z;
        points->normal_x[i] = face.normal.x + face.u_axis.x * bend;
        points->normal_y[i] = face.normal.y + face.u_axis.y * bend;
        points->normal_z[i] = face.normal.z + face.u_axis.z * bend;
        painter->places.u[i] = (face.u_start + side * face.u_scale) * face.texels;
        painter->places.v[i] = (face.v_start + up) * face.texels;
        painter->places.footprint[i] = spread * pixel_texels * MAX(narrowing, 1) / (0.15F - facing);
    }
}

static void draw_face(void *context, const face_t *face) {
    body_painter_t *painter = context;
    const camera_view_t *view = &painter->frame->scene.view;
    const solid_t *solid = painter->body->solid;
    const pixel_rect_t rect = painter->rect;
    outline_t outline;
    if (!outline_face(painter->frame, face, rect, &outline))
        return;
    const int32_t width = rect.right - rect.left;
    if (!painter->touched)
        memset(painter->sums, 0, sizeof(pixel_sum_t) * width * (rect.bottom - rect.top));
    painter->touched = true;

    const shading_t shading = {
        to_float3(face->normal),
        to_float3(face->centre),
        to_float3(face->u_axis),
        to_float3(face->v_axis),
        .u_start = (float)(face->u_start + solid_grain(solid) * random_below(solid->seed, 0, PATTERN_STONES)),
        .u_scale = (float)face->u_scale,
        .v_start = (float)(face->v_start + solid_grain(solid) * random_below(solid->seed, 1, PATTERN_STONES)),
        .taper = (float)face->taper,
        .bend = (float)face->bend,
        .texels = (float)(PATTERN_TEXELS_A_STONE / solid_grain(solid)),
        .nearest = outline.nearest,
        .farthest = outline.farthest,
    };
    const float scale = (float)(1 / view->scale), left = (float)rect.left + 0.5F - (float)view->width / 2;
    int32_t count = painter->count, unplaced = count;
    for (int32_t row = outline.first_row; row < outline.end_row; row++) {
        const float y = ((float)view->height / 2 - (float)(rect.top + row) - 0.5F) * scale;
        float cover = 0;
        for (int32_t column = outline.first[row]; column < outline.end[row]; column++) {
            cover += outline.changes[row][column];
            painter->pixel[count] = row * width + column;
            painter->cover[count] = fabsf(cover);
            painter->points.x[count] = (left + (float)column) * scale;
            painter->points.y[count] = y;
            if (++count == BATCH) {
                place_pixels(painter, shading, unplaced, count);
                shade_batch(painter, count);
                count = unplaced = 0;
            }
        }
    }
    place_pixels(painter, shading, unplaced, count);
    painter->count = count;
}

// `span` is the pixel's width in metres. Surfaces less than that apart share the pixel, which smooths the
// line where two bodies cut through each other.
static void merge_pixel(solid_tile_t *tile, size_t pixel, rgba_t color, float depth, float span) {
    const float gap = tile->depth[pixel] - depth;
    if (gap < span)
        color.a *= saturate(0.5F + 0.5F * gap / span);
    if (color.a >= 0.995F) {
        set_pixel(tile->color[pixel], color.r, color.g, color.b);
        tile->depth[pixel] = depth;
        if (tile->has_edges && tile->edge_cover[pixel] > 0 && tile->edge_depth[pixel] >= depth)
            tile->edge_cover[pixel] = 0;
    } else if (color.a > 0.002F && gap < 8 * span) {
        // No sprite fits between the two, so they need no edge.
        tile_blend(tile, pixel, color);
    } else if (color.a > 0.002F) {
        tile_add_edge(tile, pixel, color, depth);
    }
}

void body_draw(const solid_frame_t *frame, const body_t *body, pixel_rect_t rect, solid_tile_t *tile) {
    body_painter_t painter;
    painter.frame = frame;
    painter.body = body;
    painter.rect = rect_overlap(rect, body->extent.rect);
    painter.touched = false;
    painter.count = 0;
    memset(&painter.points, 0, sizeof painter.points);
    memset(&painter.places, 0, sizeof painter.places);
    mesh_visit(body, draw_face, &painter);
    if (!painter.touched)
        return;
    shade_batch(&painter, painter.count);

    const float flat_span = (float)pixel_span(&frame->scene.view, 0);
    const float span_rate = (float)pixel_span(&frame->scene.view, 1) - flat_span;
    const pixel_sum_t *sum = painter.sums;
    for (int32_t y = painter.rect.top - rect.top; y < painter.rect.bottom - rect.top; y++)
        for (int32_t x = painter.rect.left - rect.left; x < painter.rect.right - rect.left; x++, sum++) {
            if (sum->color.a < 1e-3F)
                continue;
            const float share = 1 / sum->color.a, depth = sum->depth * share;
            const rgba_t color = {sum->color.r * share, sum->color.g * share, sum->color.b * share,
                                  MIN(sum->color.a, 1) * body->solid->color.a};
            merge_pixel(tile, (size_t)y * SOLID_TILE_WIDTH + x, color, depth, flat_span + span_rate * depth);
        }
}
