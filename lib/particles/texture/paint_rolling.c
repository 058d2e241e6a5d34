// A rolling billow is a ball that buds at its front. Each bud swells as it travels to the rim, with buds of
// its own doing the same, and sinks again behind it. Wisps and tongues are noise that flows.
#include "particles/texture/rolling.h"

#include "base/clones.h"
#include "base/parallel.h"
#include "base/random.h"
#include "particles/texture/heap.h"
#include "particles/texture/paint.h"

const char *const rolling_names[] = {"puff", "flame", "wisp", "tongue", NULL};

// What a painter works from. The noises are the same for every frame.
typedef struct {
    arena_t *scratch;
    uint64_t seed;
    heightmap_t broad, fine;
    float time;         // round the loop, from 0 to 1
    float cosine, sine; // of that as an angle
} rolling_t;

// Noise that changes in place, and comes round again.
static heightmap_t boil(const rolling_t *rolling, heightmap_t noise) {
    const heightmap_t boiled = heightmap_create(rolling->scratch, noise.side);
    const int32_t side = (int32_t)noise.side;
    for (int32_t y = 0; y < side; y++) {
        const float *first = heightmap_at(noise, 0, y), *second = heightmap_at(noise, 0, y + side * 3 / 7);
        float *restrict row = heightmap_at(boiled, 0, y);
        for (int32_t x = 0; x < side; x++)
            row[x] = first[x] * rolling->cosine + second[side - 1 - x] * rolling->sine;
    }
    return boiled;
}

// A row is painted here, where the compiler can see that it overlaps nothing, and so use vectors.
typedef struct {
    uint32_t color[HEIGHTMAP_MAX_SIDE], relief[HEIGHTMAP_MAX_SIDE];
} painted_row_t;

static void store_row(const rolling_frame_t *frame, int32_t y, const painted_row_t *row) {
    // cppcheck-suppress ctuuninitvar ; only what was set is copied
    memcpy(image_pixel(&frame->color, 0, y), row->color, image_row_bytes(&frame->color));
    memcpy(image_pixel(&frame->relief, 0, y), row->relief, image_row_bytes(&frame->relief));
}

static inline uint32_t relief_texel(float tone, float across, float down) {
    const float unit = 0.5F / sqrtf(1 + across * across + down * down);
    return unit_byte(tone) << 8 * RELIEF_TONE | unit_byte(0.5F + across * unit) << 8 * RELIEF_X |
           unit_byte(0.5F + down * unit) << 8 * RELIEF_Y;
}

// `travel` is how far the sphere has come, and moves its own buds. Each lane of the first generation holds a
// bud for each loop, so that one has taken the place of the next when a loop ends.
static void roll_sphere(heap_t heap, billow_sphere_t sphere, vec3_t outward, double travel,
                        uint32_t generation, uint64_t key) {
    enum { GENERATIONS = 3, LANES = 9 };
    heap_add(heap, sphere);
    if (generation == GENERATIONS || sphere.radius < 0.08)
        return;
    const uint32_t in_lane = generation == 0 ? ROLLING_LOOPS : 1;
    const double pace = generation == 0 ? 1 : 0.45;
    for (uint32_t i = 0; i < LANES * in_lane; i++) {
        const uint32_t lane = i / in_lane;
        const uint64_t bud = random_mix(key, lane);
        const double start = (lane + 0.7 * random_unit(bud, 100)) / LANES + i % in_lane;
        const double along = fmod(start / in_lane + travel * pace, 1);
        const double angle =
            random_between(key, 100, 0, 2 * M_PI) + 2.4 * lane + random_between(bud, 101, -0.3, 0.3);
        const double tilt = 0.1 + along * (1.3 + 0.9 * along), swell = sqrt(sin(M_PI * along) + 0.01) - 0.1;
        const vec3_t way = vec3_unit(vec3_add_scaled(
            (vec3_t){cos(angle) * sin(tilt), sin(angle) * sin(tilt), cos(tilt)}, outward, 0.45));
        const double reach = sphere.radius * random_between(bud, 102, 0.8, 1.02) * (0.75 + 0.25 * swell);
        const double radius = sphere.radius * random_between(bud, 103, 0.37, 0.62) * swell;
        roll_sphere(heap, (billow_sphere_t){vec3_add_scaled(sphere.centre, way, reach), radius}, way, along,
                    generation + 1, bud);
    }
}

typedef struct {
    heightmap_t near, far, wide; // its height, blurred more and more
    heightmap_t thickness, haze, eddies, grain;
} rolled_t;

// Drags a heap about: across by the eddies, and down by another part of them.
CLONED static heap_t tear_heap(arena_t *scratch, heap_t heap, heightmap_t eddies, heightmap_t grain) {
    const int32_t side = (int32_t)eddies.side;
    const heap_t torn = {heightmap_create(scratch, side), heightmap_create(scratch, side)};
    // Saying that the maps have one side lets them share the work of finding a place.
    const heightmap_t heights = {side, heap.height.values}, thicknesses = {side, heap.thickness.values};
    const float tear = (float)side / 64;
    for (int32_t y = 0; y < side; y++) {
        float down[HEIGHTMAP_MAX_SIDE], height[HEIGHTMAP_MAX_SIDE], thickness[HEIGHTMAP_MAX_SIDE];
        heightmap_read_row(eddies, side / 2, y + side / 3, down);
        const float *across = heightmap_at(eddies, 0, y), *grains = heightmap_at(grain, 0, y);
        for (int32_t x = 0; x < side; x++) {
            const float from_x = (float)x + tear * across[x], from_y = (float)y + tear * down[x];
            height[x] = heightmap_sample(heights, from_x, from_y) + 0.006F * grains[x];
            thickness[x] = heightmap_sample(thicknesses, from_x, from_y);
        }
        // cppcheck-suppress uninitvar ; only what was set is copied
        memcpy(heightmap_at(torn.height, 0, y), height, (size_t)side * sizeof *height);
        // cppcheck-suppress uninitvar ; only what was set is copied
        memcpy(heightmap_at(torn.thickness, 0, y), thickness, (size_t)side * sizeof *thickness);
    }
    return torn;
}

static rolled_t roll_billow(const rolling_t *rolling) {
    arena_t *scratch = rolling->scratch;
    const uint32_t side = rolling->broad.side;
    const heap_t heap = {heightmap_create(scratch, side), heightmap_create(scratch, side)};
    roll_sphere(heap, (billow_sphere_t){{0, 0, 0.12}, 0.6}, (vec3_t){0, 0, 0}, rolling->time / ROLLING_LOOPS,
                0, rolling->seed);
    rolled_t rolled = {.eddies = boil(rolling, rolling->broad), .grain = boil(rolling, rolling->fine)};
    const heap_t torn = tear_heap(scratch, heap, rolled.eddies, rolled.grain);
    rolled.thickness = torn.thickness;
    rolled.near = heightmap_blur(scratch, torn.height, side / 128);
    rolled.far = heightmap_blur(scratch, rolled.near, side / 24);
    rolled.wide = heightmap_blur(scratch, rolled.far, side / 20);
    rolled.haze = heightmap_blur(scratch, rolled.thickness, side / 24);
    return rolled;
}

// The slope of the whole billow at its cell's edge, under that of its buds.
#define DOME 0.5F

// One row of a billow.
typedef struct {
    float across[HEIGHTMAP_MAX_SIDE], down[HEIGHTMAP_MAX_SIDE]; // how it slopes
    float bulge[HEIGHTMAP_MAX_SIDE]; // how far it stands out from what is round it, -1 to 1
    float mass[HEIGHTMAP_MAX_SIDE];
    const float *haze, *eddies, *grain;
} billow_row_t;

// So that no cliff goes black.
static inline float softened(float slope) {
    return slope / (1 + 0.5F * fabsf(slope));
}

static void add_slopes(billow_row_t *restrict row, heightmap_t map, int32_t y, float weight) {
    float left[HEIGHTMAP_MAX_SIDE], right[HEIGHTMAP_MAX_SIDE];
    heightmap_read_row(map, -1, y, left);
    heightmap_read_row(map, 1, y, right);
    const float *above = heightmap_at(map, 0, y - 1), *below = heightmap_at(map, 0, y + 1);
    const float unit = (float)map.side / 4;
    for (size_t x = 0; x < map.side; x++) {
        row->across[x] += weight * softened((left[x] - right[x]) * unit);
        row->down[x] += weight * softened((above[x] - below[x]) * unit);
    }
}

static void read_billow(billow_row_t *restrict row, const rolled_t *rolled, int32_t y) {
    const float *near = heightmap_at(rolled->near, 0, y), *far = heightmap_at(rolled->far, 0, y),
                *thickness = heightmap_at(rolled->thickness, 0, y), *haze = heightmap_at(rolled->haze, 0, y);
    for (size_t x = 0; x < rolled->near.side; x++) {
        const float bulge = near[x] - far[x];
        row->across[x] = row->down[x] = 0;
        row->bulge[x] = bulge / (fabsf(bulge) + 0.05F);
        row->mass[x] = mix(thickness[x], haze[x], 0.38F);
    }
    // Light spreads inside smoke, so large forms show more than small ones.
    add_slopes(row, rolled->near, y, 0.24F);
    add_slopes(row, rolled->far, y, 0.42F);
    add_slopes(row, rolled->wide, y, 0.7F);
    row->haze = haze;
    row->eddies = heightmap_at(rolled->eddies, 0, y);
    row->grain = heightmap_at(rolled->grain, 0, y);
}

typedef void (*billow_painter_fn)(painted_row_t *restrict row, const billow_row_t *billow,
                                  const image_t *image, int32_t y);

CLONED static void paint_puff_row(painted_row_t *restrict row, const billow_row_t *billow,
                                  const image_t *image, int32_t y) {
    for (int32_t x = 0; x < (int32_t)image->width; x++) {
        const float depth = billow->mass[x] * MAX(1 + 0.35F * billow->grain[x], 0.2F) * 2.9F;
        const float alpha = 1 - 1 / (1 + depth * (0.2F + depth * (0.8F + depth * 0.7F)));
        // Light passes through the thin rim, which shows little of the relief.
        const float solid = smoothstepf(0.1F, 0.95F, alpha);
        const float across = billow->across[x] * solid + DOME * texel_place(image, x),
                    down = billow->down[x] * solid + DOME * texel_place(image, y);
        const float tone = 0.88F + 0.13F * billow->bulge[x] * solid;
        const float facing = (0.4F - 0.3F * across - 0.85F * down) / sqrtf(1 + across * across + down * down);
        row->color[x] = grey_texel(tone * (0.68F + 0.4F * facing), alpha * vignette(image, x, y));
        row->relief[x] = relief_texel(tone, across, down);
    }
}

// Soot forms on the buds and is thickest where they are seen edge on, so fire lasts longest between them.
CLONED static void paint_flame_row(painted_row_t *restrict row, const billow_row_t *billow,
                                   const image_t *image, int32_t y) {
    for (int32_t x = 0; x < (int32_t)image->width; x++) {
        const float across = billow->across[x], down = billow->down[x];
        const float alpha = smoothstepf(0, 0.6F, billow->mass[x] * (1 + 0.3F * billow->grain[x]));
        const float core = smoothstepf(0.1F, 1.6F, billow->haze[x]),
                    flank = sqrtf(across * across + down * down);
        const float heat = 0.49F + 0.48F * core + (0.07F - 0.27F * core) * billow->bulge[x] - 0.3F * flank +
                           0.08F * billow->eddies[x] + 0.12F * billow->grain[x];
        row->color[x] = heat_texel(heat, alpha * vignette(image, x, y));
        row->relief[x] = relief_texel(heat, across * alpha + DOME * texel_place(image, x),
                                      down * alpha + DOME * texel_place(image, y));
    }
}

CLONED static void paint_billow(const rolled_t *rolled, const rolling_frame_t *frame,
                                billow_painter_fn paint) {
    for (int32_t y = 0; y < (int32_t)frame->color.height; y++) {
        billow_row_t billow;
        painted_row_t row;
        read_billow(&billow, rolled, y);
        paint(&row, &billow, &frame->color, y);
        store_row(frame, y, &row);
    }
}

static void roll_puff(const rolling_t *rolling, const rolling_frame_t *frame) {
    const rolled_t rolled = roll_billow(rolling);
    paint_billow(&rolled, frame, paint_puff_row);
}

static void roll_flame(const rolling_t *rolling, const rolling_frame_t *frame) {
    const rolled_t rolled = roll_billow(rolling);
    paint_billow(&rolled, frame, paint_flame_row);
}

// Sheets of smoke seen edge on: the creases of one noise, dragged about by another that boils.
CLONED static void roll_wisp(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const int32_t side = (int32_t)image->width;
    const heightmap_t eddies = boil(rolling, rolling->broad);
    const float drag = (float)side / 14;
    for (int32_t y = 0; y < side; y++) {
        painted_row_t row;
        float downs[HEIGHTMAP_MAX_SIDE];
        heightmap_read_row(eddies, side / 2, y + side / 3, downs);
        const float *acrosses = heightmap_at(eddies, 0, y);
        for (int32_t x = 0; x < side; x++) {
            const float across = acrosses[x], down = downs[x];
            const float sheet =
                -heightmap_sample(rolling->fine, (float)x + drag * across, (float)y + drag * down);
            const float u = texel_place(image, x) + 0.12F * across, v = texel_place(image, y) + 0.12F * down;
            const float density = saturate(0.48F + 0.3F * sheet), tone = 0.82F + 0.1F * sheet;
            const float body = smoothstepf(0.95F, 0.05F, sqrtf(u * u + v * v)) * vignette(image, x, y);
            row.color[x] = grey_texel(tone, body * (0.15F + 1.1F * density * density));
            row.relief[x] = relief_texel(tone, 1.5F * u + 0.3F * across, 1.5F * v + 0.3F * down);
        }
        store_row(frame, y, &row);
    }
}

// A drop on its round end, through which noise rises. The higher, the more it sways and splits into licks.
CLONED static void roll_tongue(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const float side = (float)image->width, risen = rolling->time * side;
    for (int32_t y = 0; y < (int32_t)image->height; y++) {
        painted_row_t row;
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const float rise = (1 - texel_place(image, y)) / 2, flow = (float)y * 0.62F + risen;
            const float u = texel_place(image, x) +
                            (0.03F + 0.22F * rise) * heightmap_sample(rolling->broad, (float)x * 0.6F, flow);
            const float lick = -heightmap_sample(rolling->fine, u * side * 0.8F, flow);
            const float across = u / (0.64F - 0.34F * rise);
            const float fuel =
                1 - across * across - 1.05F * rise * rise + (0.1F + 0.5F * rise) * (lick - 0.25F);
            const float foot = smoothstepf(0.02F, 0.34F, rise - 0.4F * u * u);
            const float rim = tongue_rim(image, x, rise);
            const float heat = 0.3F + 0.8F * fuel;
            row.color[x] =
                heat_texel(heat, smoothstepf(0, 0.3F, fuel) * saturate(0.95F + 0.15F * lick) * foot * rim);
            row.relief[x] = relief_texel(heat, across, 0.5F - 1.5F * rise);
        }
        store_row(frame, y, &row);
    }
}

// In the order of the names.
static const struct {
    void (*paint)(const rolling_t *rolling, const rolling_frame_t *frame);
    uint32_t side;
    noise_desc_t broad, fine;
    bool is_fire;
} painters[ROLLING_TEXTURES] = {
    {roll_puff, 256, {8, 64, 0.55F, 0}, {16, 128, 0.6F, 0.6F}, false},
    {roll_flame, 256, {8, 64, 0.58F, 0}, {16, 128, 0.55F, 1}, true},
    {roll_wisp, 128, {4, 16, 0.45F, 0}, {4, 64, 0.56F, 1}, false},
    {roll_tongue, 128, {4, 16, 0.55F, 0}, {4, 32, 0.5F, 0.7F}, true},
};
_Static_assert(COUNT_OF(painters) + 1 == COUNT_OF(rolling_names), "every name needs a painter");

bool rolling_is_fire(uint32_t index) {
    return painters[index].is_fire;
}

typedef struct {
    uint32_t painter, count;
    rolling_t shared;
    rolling_frame_t *frames;
} rolling_loop_t;

static void paint_frame(void *context, arena_t *scratch, uint32_t index) {
    const rolling_loop_t *loop = context;
    rolling_t rolling = loop->shared;
    rolling.scratch = scratch;
    rolling.time = (float)index / (float)loop->count;
    rolling.cosine = (float)cos(2 * M_PI * rolling.time);
    rolling.sine = (float)sin(2 * M_PI * rolling.time);
    painters[loop->painter].paint(&rolling, &loop->frames[index]);
}

const rolling_frame_t *rolling_paint(arena_t *arena, uint32_t index, uint32_t count, uint32_t threads) {
    const uint32_t side = painters[index].side;
    const image_t shape = {.width = side, .height = side, .format = PIXELS_RGBA};
    const uint64_t seed = random_mix_text(0, rolling_names[index]);
    arena_t *noises = arena_child(arena);
    rolling_loop_t loop = {
        index,
        count,
        {.seed = seed,
         .broad = heightmap_noise(noises, side, painters[index].broad, random_mix(seed, 1)),
         .fine = heightmap_noise(noises, side, painters[index].fine, random_mix(seed, 2))},
        ARENA_NEW(arena, rolling_frame_t, count)};
    for (uint32_t i = 0; i < count; i++)
        loop.frames[i] = (rolling_frame_t){image_create(arena, shape), image_create(arena, shape)};
    parallel_for_with_scratch(noises, threads, count, paint_frame, &loop);
    arena_reset(noises);
    return loop.frames;
}
