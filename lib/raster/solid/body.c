// Lights a body's survey, and lays it over what the tile holds.
#include "raster/solid/body.h"

#include "base/clones.h"
#include "base/prefetch.h"
#include "raster/solid/light.h"
#include "raster/solid/memo.h"
#include "raster/solid/pixel.h"
#include "raster/solid/survey.h"

#define OPAQUE 0.995F
#define CLEAR 0.002F

static void roll_off_points(lit_points_t *points) {
    for (size_t i = 0; i < BATCH; i++) {
        const rgba_t color = roll_off(points->r[i], points->g[i], points->b[i]);
        points->r[i] = color.r;
        points->g[i] = color.g;
        points->b[i] = color.b;
    }
}

static void shade_batch(const solid_frame_t *frame, const body_t *body, pixel_rect_t tile,
                        const survey_batch_t *restrict batch, lit_points_t *restrict points) {
    const tile_aim_t aim = aim_tile(&frame->scene.view, tile);
    for (size_t run = 0; run < BATCH_RUNS; run++)
        aim_run(aim, batch->starts[run], points->x + run * SOLID_RUN, points->y + run * SOLID_RUN);
    const float unit = 1.0F / SURVEY_ONE, perspective = frame->scene.view.orthographic ? 0 : 1;
    for (size_t i = 0; i < BATCH; i++) {
        const float spread = perspective * batch->depth[i] + (1 - perspective);
        points->x[i] *= spread;
        points->y[i] *= spread;
        points->z[i] = batch->depth[i];
    }
    for (size_t i = 0; i < BATCH; i++) {
        points->normal_x[i] = (float)batch->normal[0][i] * unit;
        points->normal_y[i] = (float)batch->normal[1][i] * unit;
        points->normal_z[i] = (float)batch->normal[2][i] * unit;
    }
    light_points(frame, body->solid->color, tile, BATCH_RUNS, points);
    const rgba_t emissive = body->solid->emissive, air = frame->air;
    const float thickness = frame->thickness;
    int32_t too_bright = 0;
    for (size_t i = 0; i < BATCH; i++) {
        const float tone = (float)batch->tone[i] * unit, glow = (float)batch->glow[i] * unit;
        const float clear = clearness(thickness, points->z[i]);
        points->r[i] = mix(air.r, points->r[i] * tone + emissive.r * glow, clear);
        points->g[i] = mix(air.g, points->g[i] * tone + emissive.g * glow, clear);
        points->b[i] = mix(air.b, points->b[i] * tone + emissive.b * glow, clear);
        too_bright |= (points->r[i] > 1) | (points->g[i] > 1) | (points->b[i] > 1);
    }
    if (too_bright)
        roll_off_points(points);
}

// For a pixel that a body covers in part. `span` is its width in metres.
static void merge_part(solid_tile_t *tile, size_t pixel, rgba_t color, float depth, float span) {
    // If no sprite fits between the two surfaces, they need no edge.
    if (tile->depth[pixel] - depth < 8 * span)
        tile_blend(tile, pixel, color);
    else
        tile_add_edge(tile, pixel, color, depth);
}

static void merge_batch(const solid_frame_t *frame, float opacity, const survey_batch_t *restrict batch,
                        size_t runs, const lit_points_t *restrict points, solid_tile_t *restrict tile) {
    const float flat_span = (float)pixel_span(&frame->scene.view, 0);
    const float span_rate = (float)pixel_span(&frame->scene.view, 1) - flat_span;
    _Alignas(32) float depths[BATCH], covers[BATCH];
    _Alignas(32) uint32_t colors[BATCH];
    for (size_t run = 0; run < BATCH_RUNS; run++) {
        copy_run(depths + run * SOLID_RUN, tile->depth + batch->starts[run]);
        copy_run(colors + run * SOLID_RUN, tile->color + batch->starts[run]);
    }
    int32_t any_parts = 0;
    for (size_t i = 0; i < BATCH; i++) {
        // Surfaces less than a pixel's width apart share it, which smooths the line where two bodies cut
        // through each other.
        const float depth = batch->depth[i], span = flat_span + span_rate * depth + 1e-20F,
                    gap = depths[i] - depth;
        const float near = MIN(gap, span), cover = (float)batch->cover[i] * (opacity / SURVEY_ONE) *
                                                   saturate(0.5F + 0.5F * near / span);
        const uint32_t color = pack_pixel(points->r[i], points->g[i], points->b[i]);
        const uint32_t replaced = cover >= OPAQUE ? UINT32_MAX : 0;
        colors[i] = (color & replaced) | (colors[i] & ~replaced);
        depths[i] = MIN(depths[i], cover >= OPAQUE ? depth : SOLID_NO_DEPTH);
        covers[i] = cover;
        any_parts |= (cover > CLEAR) & (cover < OPAQUE);
    }
    for (size_t run = 0; run < runs; run++) {
        copy_run(tile->depth + batch->starts[run], depths + run * SOLID_RUN);
        copy_run(tile->color + batch->starts[run], colors + run * SOLID_RUN);
    }
    for (size_t run = 0; tile->has_edges && run < runs; run++) {
        const size_t start = batch->starts[run];
        if (memcmp(tile->edge_cover + start, (const uint8_t[SOLID_RUN]){0}, SOLID_RUN) == 0)
            continue;
        for (size_t x = 0, i = run * SOLID_RUN; x < SOLID_RUN; x++, i++)
            if (covers[i] >= OPAQUE && tile->edge_cover[start + x] > 0 &&
                tile->edge_depth[start + x] >= depths[i])
                tile->edge_cover[start + x] = 0;
    }
    if (!any_parts)
        return;
    uint64_t parts = 0;
    for (size_t i = 0; i < runs * SOLID_RUN; i++)
        parts |= (uint64_t)((covers[i] > CLEAR) & (covers[i] < OPAQUE)) << i;
    for (; parts; parts &= parts - 1) {
        const size_t i = (size_t)__builtin_ctzll(parts);
        merge_part(tile, batch->starts[i / SOLID_RUN] + i % SOLID_RUN,
                   (rgba_t){points->r[i], points->g[i], points->b[i], covers[i]}, batch->depth[i],
                   flat_span + span_rate * batch->depth[i]);
    }
}

CLONED void body_draw(const solid_frame_t *frame, const body_t *body, pixel_rect_t rect, solid_tile_t *tile) {
    body_survey_t fresh;
    const body_survey_t *survey = memo_find(frame->memo, body->key, rect);
    if (!survey) {
        memo_keep(frame->memo, body->key, rect, &fresh, survey_body(frame, body, rect, &fresh));
        survey = &fresh;
    }
    for (uint32_t first = 0; first < survey->runs; first += BATCH_RUNS) {
        const survey_batch_t *batch = &survey->batches[first / BATCH_RUNS];
        lit_points_t points;
        if (first + BATCH_RUNS < survey->runs)
            prefetch(batch + 1, sizeof *batch);
        shade_batch(frame, body, rect, batch, &points);
        merge_batch(frame, body->solid->color.a, batch, MIN(survey->runs - first, BATCH_RUNS), &points, tile);
    }
}
