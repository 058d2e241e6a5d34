// Runs are gathered a batch at a time, however thin the faces are.
#include "raster/solid/survey.h"

#include "base/clones.h"
#include "base/random.h"
#include "raster/solid/light.h"
#include "raster/solid/outline.h"

typedef enum { SUM_COVER, SUM_DEPTH, SUM_X, SUM_Y, SUM_Z, SUM_TONE, SUM_GLOW, SUM_COUNT } pixel_sum_t;

// Weighted by cover. X, Y and Z are the normal's.
typedef struct {
    _Alignas(32) float of[SUM_COUNT][SOLID_RUN];
} run_sums_t;

typedef struct {
    run_sums_t *sums; // set only for the runs that have been touched
    uint64_t touched[TILE_RUNS / 64];

    float cover[BATCH];
    lit_points_t points;
    pattern_places_t places;
    uint32_t runs[BATCH_RUNS], count; // that wait to be added

    const solid_frame_t *frame;
    const solid_t *solid;
    pixel_rect_t tile;
    frustum_t frustum;
} surveyor_t;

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

static void add_run(float *sums, bool is_new, const float *values, const float *cover) {
    const run_t weighted = *(const run_t *)values * *(const run_t *)cover;
    if (is_new)
        *(run_t *)sums = weighted;
    else
        *(run_t *)sums += weighted;
}

CLONED static void add_batch(surveyor_t *surveyor) {
    const solid_frame_t *frame = surveyor->frame;
    const solid_t *solid = surveyor->solid;
    const lit_points_t *points = &surveyor->points;
    float tone[BATCH], glow[BATCH], ones[SOLID_RUN];
    pattern_sample(frame->patterns, solid->surface, &surveyor->places, surveyor->count, tone,
                   solid_glows(solid) ? glow : NULL);
    if (!solid_glows(solid))
        memset(glow, 0, sizeof glow);

    // Less light reaches the foot of a wall.
    const float3_t zenith = to_float3(frame->zenith);
    const float eye_height =
        frame->ground ? (float)(frame->scene.view.eye.z - frame->ground->position.z) : SOLID_NO_DEPTH;
    const float foot = (float)solid_grain(solid), roughness = (float)solid->roughness;
    for (size_t i = 0; i < (size_t)surveyor->count * SOLID_RUN; i++) {
        const float height = eye_height + dot(zenith, (float3_t){points->x[i], points->y[i], points->z[i]});
        tone[i] = surface_tone(tone[i], roughness) * (1 - 0.35F * roughness * smoothstepf(foot, 0, height));
        glow[i] = vein_glow(glow[i], roughness);
    }
    for (size_t i = 0; i < SOLID_RUN; i++)
        ones[i] = 1;
    for (size_t i = 0, at = 0; i < surveyor->count; i++, at += SOLID_RUN) {
        const uint32_t run = surveyor->runs[i];
        const bool is_new = !(surveyor->touched[run / 64] >> run % 64 & 1);
        surveyor->touched[run / 64] |= UINT64_C(1) << run % 64;
        const float *const values[SUM_COUNT] = {
            ones,      points->z + at, points->normal_x + at, points->normal_y + at, points->normal_z + at,
            tone + at, glow + at};
#pragma GCC unroll 7
        for (size_t sum = 0; sum < SUM_COUNT; sum++)
            add_run(surveyor->sums[run].of[sum], is_new, values[sum], surveyor->cover + at);
    }
    surveyor->count = 0;
}

// Finds the surface under the waiting runs from `first_run` to `end_run`, whose x and y say where they look.
static void place_pixels(surveyor_t *surveyor, shading_t face, uint32_t first_run, uint32_t end_run) {
    const camera_view_t *view = &surveyor->frame->scene.view;
    lit_points_t *points = &surveyor->points;
    const float perspective = view->orthographic ? 0 : 1, flat = 1 - perspective;
    const float plane = dot(face.normal, face.centre), pixel_texels = face.texels / (float)view->scale;
    const size_t first = (size_t)first_run * SOLID_RUN, end = (size_t)end_run * SOLID_RUN;
    pattern_places_t *places = &surveyor->places;
    // In two loops, so that the processor can overlap more of their divisions.
    for (size_t i = first; i < end; i++) {
        const float sideways = face.normal.x * points->x[i] + face.normal.y * points->y[i];
        // A pixel's centre may miss the face, and then its plane can be any distance away.
        const float facing = fminf(perspective * sideways + face.normal.z, -1e-9F);
        const float z = fminf(fmaxf((plane - flat * sideways) / facing, face.nearest), face.farthest),
                    spread = perspective * z + flat;
        points->x[i] *= spread;
        points->y[i] *= spread;
        points->z[i] = z;
        places->footprint[i] = spread * (pixel_texels / (0.15F - facing));
    }
    for (size_t i = first; i < end; i++) {
        const float3_t offset = {points->x[i] - face.centre.x, points->y[i] - face.centre.y,
                                 points->z[i] - face.centre.z};
        const float up = dot(offset, face.v_axis), narrowing = 1 / fmaxf(1 + face.taper * up, 0.05F);
        const float side = dot(offset, face.u_axis) * narrowing, bend = fminf(fmaxf(side * face.bend, -1), 1);
        points->normal_x[i] = face.normal.x + face.u_axis.x * bend;
        points->normal_y[i] = face.normal.y + face.u_axis.y * bend;
        points->normal_z[i] = face.normal.z + face.u_axis.z * bend;
        places->u[i] = (face.u_start + side * face.u_scale) * face.texels;
        places->v[i] = (face.v_start + up) * face.texels;
        places->footprint[i] *= fmaxf(narrowing, 1);
    }
}

// Carries a row's running sum on through a run, and returns it.
static inline float cover_run(const float *restrict changes, float sum, float *restrict cover) {
    if (memcmp((const uint8_t *)changes, (const uint8_t[sizeof(run_t)]){0}, sizeof(run_t)) == 0) {
        for (size_t i = 0; i < SOLID_RUN; i++)
            cover[i] = fabsf(sum);
        return sum;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < SOLID_RUN; i++) {
        sum += changes[i];
        cover[i] = fabsf(sum);
    }
    return sum;
}

CLONED static void add_outline(surveyor_t *surveyor, const outline_t *outline, const shading_t *shading) {
    const tile_aim_t aim = aim_tile(&surveyor->frame->scene.view, surveyor->tile);
    uint32_t unplaced = surveyor->count;
    for (int32_t row = outline->first_row; row < outline->end_row; row++) {
        float sum = 0;
        for (int32_t x = outline->first[row] / SOLID_RUN * SOLID_RUN; x < outline->end[row]; x += SOLID_RUN) {
            const uint32_t at = surveyor->count * SOLID_RUN, start = row * SOLID_TILE_WIDTH + x;
            sum = cover_run(outline->changes[row] + x, sum, surveyor->cover + at);
            aim_run(aim, start, surveyor->points.x + at, surveyor->points.y + at);
            surveyor->runs[surveyor->count++] = start / SOLID_RUN;
            if (surveyor->count == BATCH_RUNS) {
                place_pixels(surveyor, *shading, unplaced, BATCH_RUNS);
                add_batch(surveyor);
                unplaced = 0;
            }
        }
    }
    place_pixels(surveyor, *shading, unplaced, surveyor->count);
}

static void add_face(void *context, const face_t *face) {
    surveyor_t *surveyor = context;
    const solid_t *solid = surveyor->solid;
    outline_t outline;
    if (!outline_face(surveyor->frame, face, surveyor->tile, &surveyor->frustum, &outline))
        return;
    const shading_t shading = {
        to_float3(face->normal),
        to_float3(face->centre),
        to_float3(face->u_axis),
        to_float3(face->v_axis),
        .u_start = (float)(face->u_start + solid_grain(solid) * random_below(solid->seed, 0, PATTERN_STONES)),
        .u_scale = (float)face->u_scale,
        .v_start = (float)(face->v_start + solid_grain(solid) * random_below(solid->seed, 1, PATTERN_STONES)),
        .taper = (float)face->taper,
        .bend = (float)MIN(face->bend, 1e9),
        .texels = (float)(PATTERN_TEXELS_A_STONE / solid_grain(solid)),
        .nearest = outline.nearest,
        .farthest = outline.farthest,
    };
    add_outline(surveyor, &outline, &shading);
}

CLONED static void take_means(const surveyor_t *surveyor, const uint32_t *runs, size_t count,
                              survey_batch_t *restrict batch) {
    _Alignas(32) float sums[SUM_COUNT][BATCH];
    for (size_t i = 0; i < BATCH_RUNS; i++) {
        const uint32_t run = runs[MIN(i, count - 1)];
        batch->starts[i] = (uint16_t)(run * SOLID_RUN);
#pragma GCC unroll 7
        for (size_t sum = 0; sum < SUM_COUNT; sum++)
            copy_run(sums[sum] + i * SOLID_RUN, surveyor->sums[run].of[sum]);
    }
    for (size_t i = 0; i < BATCH; i++) {
        const float cover = sums[SUM_COVER][i], share = 1 / fmaxf(cover, 1e-6F), units = share * SURVEY_ONE;
        batch->cover[i] = (int16_t)(fminf(cover, 1) * SURVEY_ONE + 0.5F);
        batch->depth[i] = sums[SUM_DEPTH][i] * share;
        batch->normal[0][i] = (int16_t)(sums[SUM_X][i] * units);
        batch->normal[1][i] = (int16_t)(sums[SUM_Y][i] * units);
        batch->normal[2][i] = (int16_t)(sums[SUM_Z][i] * units);
        batch->tone[i] = (int16_t)(sums[SUM_TONE][i] * units + 0.5F);
        batch->glow[i] = (int16_t)(sums[SUM_GLOW][i] * units + 0.5F);
    }
}

size_t survey_body(const solid_frame_t *frame, const body_t *body, pixel_rect_t tile, body_survey_t *survey) {
    run_sums_t sums[TILE_RUNS];
    surveyor_t surveyor = {
        .sums = sums, .frame = frame, .solid = body->solid, .tile = tile, .frustum = frustum_of(frame, tile)};
    mesh_visit_seen(body, &surveyor.frustum, add_face, &surveyor);
    add_batch(&surveyor);

    uint32_t runs[TILE_RUNS], count = 0;
    for (uint32_t word = 0; word < COUNT_OF(surveyor.touched); word++)
        for (uint64_t bits = surveyor.touched[word]; bits; bits &= bits - 1)
            runs[count++] = 64 * word + (uint32_t)__builtin_ctzll(bits);
    for (uint32_t first = 0; first < count; first += BATCH_RUNS)
        take_means(&surveyor, runs + first, count - first, &survey->batches[first / BATCH_RUNS]);
    survey->runs = count;
    return offsetof(body_survey_t, batches) + DIVIDE_UP(count, BATCH_RUNS) * sizeof(survey_batch_t);
}
