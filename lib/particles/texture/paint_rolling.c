// A rolling billow is a ball that buds at its front. Each bud swells as it travels to the rim, with buds of
// its own doing the same, and sinks again behind it. Wisps and tongues are noise that flows.
#include "particles/texture/rolling.h"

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

static inline void set_relief(const rolling_frame_t *frame, int32_t x, int32_t y, float tone, float across,
                              float down) {
    const float unit = 0.5F / sqrtf(1 + across * across + down * down);
    uint8_t *texel = image_pixel(&frame->relief, x, y);
    texel[RELIEF_TONE] = (uint8_t)unit_byte(tone);
    texel[RELIEF_X] = (uint8_t)unit_byte(0.5F + across * unit);
    texel[RELIEF_Y] = (uint8_t)unit_byte(0.5F + down * unit);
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

static rolled_t roll_billow(const rolling_t *rolling) {
    arena_t *scratch = rolling->scratch;
    const int32_t side = (int32_t)rolling->broad.side;
    const heap_t heap = {heightmap_create(scratch, side), heightmap_create(scratch, side)};
    roll_sphere(heap, (billow_sphere_t){{0, 0, 0.12}, 0.6}, (vec3_t){0, 0, 0}, rolling->time / ROLLING_LOOPS,
                0, rolling->seed);
    const heightmap_t eddies = boil(rolling, rolling->broad), height = heightmap_create(scratch, side);
    rolled_t rolled = {.thickness = heightmap_create(scratch, side),
                       .eddies = eddies,
                       .grain = boil(rolling, rolling->fine)};
    const float tear = (float)side / 64;
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++) {
            const float from_x = (float)x + tear * *heightmap_at(eddies, x, y);
            const float from_y = (float)y + tear * *heightmap_at(eddies, x + side / 2, y + side / 3);
            *heightmap_at(height, x, y) =
                heightmap_sample(heap.height, from_x, from_y) + 0.006F * *heightmap_at(rolled.grain, x, y);
            *heightmap_at(rolled.thickness, x, y) = heightmap_sample(heap.thickness, from_x, from_y);
        }
    rolled.near = heightmap_blur(scratch, height, side / 128);
    rolled.far = heightmap_blur(scratch, rolled.near, side / 24);
    rolled.wide = heightmap_blur(scratch, rolled.far, side / 20);
    rolled.haze = heightmap_blur(scratch, rolled.thickness, side / 24);
    return rolled;
}

// The slope of the whole billow at its cell's edge, under that of its buds.
#define DOME 0.5F

// One place on a billow.
typedef struct {
    float across, down; // how it slopes
    float bulge;        // how far it stands out from what is round it, -1 to 1
    float mass, haze, grain;
} billow_place_t;

// Softened, so that no cliff goes black.
static inline float slope_in(heightmap_t map, int32_t x, int32_t y, int32_t right, int32_t down) {
    const float slope = (*heightmap_at(map, x - right, y - down) - *heightmap_at(map, x + right, y + down)) *
                        ((float)map.side / 4);
    return slope / (1 + 0.5F * fabsf(slope));
}

// Light spreads inside smoke, so large forms show more than small ones.
static inline float slope_of(const rolled_t *rolled, int32_t x, int32_t y, int32_t right, int32_t down) {
    return 0.24F * slope_in(rolled->near, x, y, right, down) +
           0.42F * slope_in(rolled->far, x, y, right, down) +
           0.7F * slope_in(rolled->wide, x, y, right, down);
}

static inline billow_place_t billow_at(const rolled_t *rolled, int32_t x, int32_t y) {
    const float bulge = *heightmap_at(rolled->near, x, y) - *heightmap_at(rolled->far, x, y);
    const float haze = *heightmap_at(rolled->haze, x, y);
    return (billow_place_t){slope_of(rolled, x, y, 1, 0),
                            slope_of(rolled, x, y, 0, 1),
                            bulge / (fabsf(bulge) + 0.05F),
                            mix(*heightmap_at(rolled->thickness, x, y), haze, 0.38F),
                            haze,
                            *heightmap_at(rolled->grain, x, y)};
}

static void roll_puff(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const rolled_t rolled = roll_billow(rolling);
    for (int32_t y = 0; y < (int32_t)image->height; y++)
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const billow_place_t place = billow_at(&rolled, x, y);
            const float depth = place.mass * MAX(1 + 0.35F * place.grain, 0.2F) * 2.9F;
            const float alpha = 1 - 1 / (1 + depth * (0.2F + depth * (0.8F + depth * 0.7F)));
            // Light passes through the thin rim, which shows little of the relief.
            const float solid = smoothstepf(0.1F, 0.95F, alpha), u = texel_place(image, x),
                        v = texel_place(image, y);
            const float across = place.across * solid + DOME * u, down = place.down * solid + DOME * v;
            const float tone = 0.88F + 0.13F * place.bulge * solid;
            const float facing =
                (0.4F - 0.3F * across - 0.85F * down) / sqrtf(1 + across * across + down * down);
            paint_grey(image, x, y, tone * (0.68F + 0.4F * facing), alpha * vignette(image, x, y));
            set_relief(frame, x, y, tone, across, down);
        }
}

// Soot forms on the buds and is thickest where they are seen edge on, so fire lasts longest between them.
static void roll_flame(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const rolled_t rolled = roll_billow(rolling);
    for (int32_t y = 0; y < (int32_t)image->height; y++)
        for (int32_t x = 0; x < (int32_t)image->width; x++) {
            const billow_place_t place = billow_at(&rolled, x, y);
            const float alpha = smoothstepf(0, 0.6F, place.mass * (1 + 0.3F * place.grain));
            const float core = smoothstepf(0.1F, 1.6F, place.haze);
            const float flank = sqrtf(place.across * place.across + place.down * place.down);
            const float heat = 0.49F + 0.48F * core + (0.07F - 0.27F * core) * place.bulge - 0.3F * flank +
                               0.08F * *heightmap_at(rolled.eddies, x, y) + 0.12F * place.grain;
            paint_heat(image, x, y, heat, alpha * vignette(image, x, y));
            set_relief(frame, x, y, heat, place.across * alpha + DOME * texel_place(image, x),
                       place.down * alpha + DOME * texel_place(image, y));
        }
}

// Sheets of smoke seen edge on: the creases of one noise, dragged about by another that boils.
static void roll_wisp(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const int32_t side = (int32_t)image->width;
    const heightmap_t eddies = boil(rolling, rolling->broad);
    const float drag = (float)side / 14;
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++) {
            const float across = *heightmap_at(eddies, x, y),
                        down = *heightmap_at(eddies, x + side / 2, y + side / 3);
            const float sheet =
                -heightmap_sample(rolling->fine, (float)x + drag * across, (float)y + drag * down);
            const float u = texel_place(image, x) + 0.12F * across, v = texel_place(image, y) + 0.12F * down;
            const float density = saturate(0.48F + 0.3F * sheet), tone = 0.82F + 0.1F * sheet;
            const float body = smoothstepf(0.95F, 0.05F, sqrtf(u * u + v * v)) * vignette(image, x, y);
            paint_grey(image, x, y, tone, body * (0.15F + 1.1F * density * density));
            set_relief(frame, x, y, tone, 1.5F * u + 0.3F * across, 1.5F * v + 0.3F * down);
        }
}

// A drop on its round end, through which noise rises. The higher, the more it sways and splits into licks.
static void roll_tongue(const rolling_t *rolling, const rolling_frame_t *frame) {
    const image_t *image = &frame->color;
    const float side = (float)image->width, risen = rolling->time * side;
    for (int32_t y = 0; y < (int32_t)image->height; y++)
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
            paint_heat(image, x, y, heat,
                       smoothstepf(0, 0.3F, fuel) * saturate(0.95F + 0.15F * lick) * foot * rim);
            set_relief(frame, x, y, heat, across, 0.5F - 1.5F * rise);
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
