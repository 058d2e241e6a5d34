// The view is level, so a row of pixels sees a straight line on the ground at one depth. The surface is
// sampled at every pixel; light, haze and broad patches only at posts, one run apart.
#include "raster/solid_frame.h"

enum { RUNS = SOLID_TILE_WIDTH / SOLID_RUN, POSTS = RUNS + 1, ROW_RUNS = SOLID_TILE_HEIGHT / SOLID_RUN };
_Static_assert(SOLID_TILE_HEIGHT <= SOLID_TILE_WIDTH, "a column of posts is lit in one call");

// Patches are this many times the size of the surface's pattern, whose repeats they hide.
#define PATCH_SCALE 23.0
#define FARTHEST 1e7

// By post, and then by row.
typedef struct {
    float r[POSTS][SOLID_TILE_HEIGHT], g[POSTS][SOLID_TILE_HEIGHT], b[POSTS][SOLID_TILE_HEIGHT];
    float heat[POSTS][SOLID_TILE_HEIGHT];
} posts_t;

// Where a row meets the ground. `cover` is the share of the row below the horizon.
typedef struct {
    double depth, stride, cover;
} sighting_t;

static sighting_t sight_ground(const solid_view_t *view, double height, double up) {
    const double rise = view->up.z / view->scale; // from one row to the one above
    if (!view->orthographic) {
        const double fall = -view->forward.z - up * view->up.z;
        const double cover = CLAMP(0.5 + fall / MAX(rise, 1e-12), 0, 1);
        const double seen_fall = MAX(fall, rise * cover / 2) + 1e-12;
        const double depth = CLAMP(height / seen_fall, SOLID_NEAR, FARTHEST);
        return (sighting_t){depth, depth / view->scale / seen_fall, cover};
    }
    const double start = height + up * view->up.z;
    if (view->forward.z > -1e-3) // edge on, the ground is cut open
        return (sighting_t){0, FARTHEST, CLAMP(0.5 - start / rise, 0, 1)};
    return (sighting_t){start / -view->forward.z, 1 / view->scale / -view->forward.z, 1};
}

ground_rows_t ground_find(const solid_frame_t *frame, pixel_rect_t rect) {
    const solid_view_t *view = &frame->scene.view;
    ground_rows_t rows = {0};
    if (!frame->ground)
        return rows;
    rows.end = SOLID_TILE_HEIGHT;
    for (int32_t y = SOLID_TILE_HEIGHT - 1; y >= 0; y--) {
        const double up = view->height / 2.0 - (rect.top + y + 0.5);
        const sighting_t seen = sight_ground(view, view->eye.z - frame->ground->position.z, up / view->scale);
        if (seen.cover <= 0) {
            rows.first = y + 1;
            break;
        }
        const double step = pixel_span(view, seen.depth);
        vec3_t place = vec3_add_scaled(vec3_scale(view->forward, seen.depth), view->up, up * step);
        place = vec3_add_scaled(place, view->right, (rect.left + 0.5 - view->width / 2.0) * step);
        rows.x[y] = place.x;
        rows.y[y] = place.y;
        rows.step[y] = (float)step;
        rows.stride[y] = (float)MIN(seen.stride, FARTHEST);
        rows.depth[y] = (float)seen.depth;
        rows.cover[y] = (float)seen.cover;
    }
    return rows;
}

// Taken round the pattern in doubles, so that a float keeps its fraction however far away the place is.
static float wrap_texels(double texels) {
    return (float)(texels - (double)(int64_t)(texels / PATTERN_SIDE) * PATTERN_SIDE);
}

// Seen at a slant a pixel is longer than it is wide. Filtering by its length alone would smear the ground.
static float filter_span(const ground_rows_t *rows, int32_t y, float width) {
    return MAX(rows->stride[y] * 0.55F, width);
}

static void light_posts(const solid_frame_t *frame, pixel_rect_t rect, const ground_rows_t *rows,
                        posts_t *posts) {
    const solid_view_t *view = &frame->scene.view;
    const solid_t *ground = frame->ground;
    const vec3_t offset = vec3_sub(view->eye, ground->position);
    const float3_t right = to_float3(view->right), zenith = to_float3(frame->zenith);
    const float texels = (float)(PATTERN_TEXELS_A_STONE / (ground->grain * PATCH_SCALE));
    const float mottle = (float)ground->roughness,
                per_radius = ground->radius > 0 ? (float)(1 / MAX(ground->radius, SOLID_NEAR)) : 0;
    const extent_t extent = {rect, rows->depth[rows->end - 1], rows->depth[rows->first]};

    lit_points_t points;
    pattern_places_t places;
    float x[SOLID_TILE_HEIGHT], y[SOLID_TILE_HEIGHT], patch[SOLID_TILE_HEIGHT];
    for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
        points.y[i] = ((float)view->height / 2 - (float)(rect.top + i) - 0.5F) * rows->step[i];
        points.z[i] = rows->depth[i];
        points.normal_x[i] = zenith.x;
        points.normal_y[i] = zenith.y;
        points.normal_z[i] = zenith.z;
        places.footprint[i] = filter_span(rows, i, rows->step[i] * SOLID_RUN) * texels;
    }
    for (int32_t post = 0; post < POSTS; post++) {
        const float pixels = (float)(post * SOLID_RUN);
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            points.x[i] = ((float)rect.left + pixels + 0.5F - (float)view->width / 2) * rows->step[i];
            x[i] = (float)(rows->x[i] + offset.x) + pixels * rows->step[i] * right.x;
            y[i] = (float)(rows->y[i] + offset.y) + pixels * rows->step[i] * right.y;
            places.u[i] = (0.8F * x[i] + 0.6F * y[i]) * texels;
            places.v[i] = (0.8F * y[i] - 0.6F * x[i]) * texels;
        }
        light_points(frame, extent, ROW_RUNS, &points);
        pattern_sample(frame->patterns, PATTERN_PATCHES, &places, ROW_RUNS, patch);
        for (int32_t i = 0; i < SOLID_TILE_HEIGHT; i++) {
            // Pale patches are dry and warm, and dark ones a little green.
            const float pale = (patch[i] - 0.5F) * mottle,
                        clear = clearness(frame->thickness, rows->depth[i]);
            posts->r[post][i] = points.r[i] * ground->color.r * clear * (1 + 0.85F * pale);
            posts->g[post][i] = points.g[i] * ground->color.g * clear * (1 + 0.65F * pale);
            posts->b[post][i] = points.b[i] * ground->color.b * clear * (1 + 0.6F * pale);
            const float out = sqrtf(x[i] * x[i] + y[i] * y[i]) * per_radius;
            posts->heat[post][i] = clear * ease(1, 0.15F, out * (1 + MAX(pale, 0)));
        }
    }
}

// One row's pixels before they are rounded.
typedef struct {
    float r[SOLID_TILE_WIDTH], g[SOLID_TILE_WIDTH], b[SOLID_TILE_WIDTH];
} row_colors_t;

static inline float between_posts(const float posts[POSTS][SOLID_TILE_HEIGHT], int32_t run, int32_t y,
                                  int32_t pixel) {
    return mix(posts[run][y], posts[run + 1][y], (float)pixel / SOLID_RUN);
}

static void add_heat(const solid_frame_t *frame, const posts_t *posts, int32_t y,
                     const pattern_places_t *places, row_colors_t *row) {
    const solid_color_t emissive = frame->ground->emissive;
    const float roughness = (float)frame->ground->roughness;
    float heat = 0;
    for (int32_t post = 0; post < POSTS; post++)
        heat += posts->heat[post][y];
    if (heat == 0)
        return;
    float veins[SOLID_TILE_WIDTH];
    pattern_sample(frame->patterns, PATTERN_VEINS, places, RUNS, veins);
    for (int32_t run = 0; run < RUNS; run++)
        for (int32_t pixel = 0; pixel < SOLID_RUN; pixel++) {
            const int32_t x = run * SOLID_RUN + pixel;
            const float glow = between_posts(posts->heat, run, y, pixel) * vein_glow(veins[x], roughness);
            row->r[x] += emissive.r * glow;
            row->g[x] += emissive.g * glow;
            row->b[x] += emissive.b * glow;
        }
}

static void color_row(const solid_frame_t *frame, const ground_rows_t *rows, int32_t y, const posts_t *posts,
                      const float *light, row_colors_t *row) {
    const solid_t *ground = frame->ground;
    const vec3_t offset = vec3_sub(frame->scene.view.eye, ground->position), right = frame->scene.view.right;
    const double texels = PATTERN_TEXELS_A_STONE / ground->grain;
    const float u = wrap_texels((rows->x[y] + offset.x) * texels),
                v = wrap_texels((rows->y[y] + offset.y) * texels);
    const float step_u = (float)(rows->step[y] * right.x * texels),
                step_v = (float)(rows->step[y] * right.y * texels);
    const float footprint = filter_span(rows, y, rows->step[y]) * (float)texels;
    pattern_places_t places;
    for (int32_t x = 0; x < SOLID_TILE_WIDTH; x++) {
        places.u[x] = u + (float)x * step_u;
        places.v[x] = v + (float)x * step_v;
        places.footprint[x] = footprint;
    }
    float tone[SOLID_TILE_WIDTH];
    pattern_sample(frame->patterns, ground->surface, &places, RUNS, tone);
    for (int32_t x = 0; x < SOLID_TILE_WIDTH; x++)
        tone[x] = surface_tone(tone[x], (float)ground->roughness);
    for (int32_t x = 0; light && x < SOLID_TILE_WIDTH; x++)
        tone[x] *= light[x];

    const float haze = 1 - clearness(frame->thickness, rows->depth[y]);
    const solid_color_t air = {frame->air.r * haze, frame->air.g * haze, frame->air.b * haze, 1};
    for (int32_t run = 0; run < RUNS; run++)
        for (int32_t pixel = 0; pixel < SOLID_RUN; pixel++) {
            const int32_t x = run * SOLID_RUN + pixel;
            row->r[x] = between_posts(posts->r, run, y, pixel) * tone[x] + air.r;
            row->g[x] = between_posts(posts->g, run, y, pixel) * tone[x] + air.g;
            row->b[x] = between_posts(posts->b, run, y, pixel) * tone[x] + air.b;
        }
    if (solid_glows(ground))
        add_heat(frame, posts, y, &places, row);
}

void ground_draw(const solid_frame_t *frame, pixel_rect_t rect, const ground_rows_t *rows,
                 solid_tile_t *tile) {
    posts_t posts;
    light_posts(frame, rect, rows, &posts);
    float light[SOLID_TILE_PIXELS];
    const bool shadowed = shadows_draw(frame, rows, light);
    const float opacity = frame->ground->color.a;
    for (int32_t y = rows->first; y < rows->end; y++) {
        const size_t start = (size_t)y * SOLID_TILE_WIDTH;
        row_colors_t row;
        color_row(frame, rows, y, &posts, shadowed ? light + start : NULL, &row);
        const float cover = rows->cover[y] * opacity;
        if (cover < 1)
            for (size_t x = 0; x < SOLID_TILE_WIDTH; x++)
                tile_add_edge(tile, start + x, (solid_color_t){row.r[x], row.g[x], row.b[x], cover},
                              rows->depth[y]);
        else
            for (size_t x = 0; x < SOLID_TILE_WIDTH; x++)
                set_pixel(tile->color[start + x], row.r[x], row.g[x], row.b[x]);
    }
}
