#include "raster/sprite/shaded.h"

#include "raster/sprite/wide.h"

#include <string.h>

// No pixel takes more of a lamp than this.
#define LAMP_MAX 1.25F

// An erosion's edge spans at least this much of the noise, so that its steps do not show.
#define MIN_EDGE (1 / 64.0F)

// About how much faster a ramp's colour changes than its heat, and how much noise changes in a texel.
#define RAMP_STEEPNESS 1.5F
#define NOISE_SLOPE 0.02F

enum { SPRITES_AT_ONCE = 64 };

// The cells of an animation all fit in the cache if they are no wider.
enum { MAX_CACHED_WIDTH = 32 };

static lane_pair_t to_pair(int32_t value) {
    return (lane_pair_t)((uint16_t)value * 0x10001U);
}

static lane_pair_t to_share(float value) {
    return to_pair((int32_t)(CLAMP(value, -1, 1) * SHARE_ONE + copysignf(0.5F, value)));
}

static void set_color(lane_pair_t shares[3], rgba_t color, float gain) {
    shares[0] = to_share(color.r * gain);
    shares[1] = to_share(color.g * gain);
    shares[2] = to_share(color.b * gain);
}

static float brightest(rgba_t color) {
    return MAX(MAX(color.r, color.g), color.b);
}

// The brightest byte in the part of a ramp that this heat reaches.
static uint32_t ramp_reach(const heat_ramp_t *ramp, float heat) {
    const uint8_t steps = (uint8_t)ceilf(CLAMP(heat, 0, 1) * (HEAT_STEPS - 1));
    uint8_t most = 0;
    for (uint8_t step = 0; step < (uint8_t)HEAT_STEPS; step++) {
        const uint8_t red = ramp->channels[0][step], green = ramp->channels[1][step],
                      blue = ramp->channels[2][step];
        const uint8_t reached = step <= steps ? MAX(MAX(red, green), blue) : 0;
        most = MAX(most, reached);
    }
    return most;
}

// The most light that a pixel can have, but for its ramp's.
static float peak_of(const sprite_shading_t *shading) {
    if (!shading->planes.has_normals)
        return brightest(shading->color);
    float peak = 0;
    for (int i = 0; i < SHADING_LAMPS; i++)
        peak += LAMP_MAX * brightest(shading->lamps[i].color);
    return peak;
}

static void add_lamp(shaded_level_t *shaded, const sprite_lamp_t *lamp, float gain) {
    if (brightest(lamp->color) <= 0)
        return;
    const float unit = 1 / (LAMP_MAX * (1 + lamp->wrap));
    const float light = LAMP_MAX * gain;
    const float values[] = {(lamp->z + lamp->wrap) * unit,
                            lamp->x * unit,
                            lamp->y * unit,
                            -NORMAL_DROP * lamp->z * unit,
                            LAMP_THROUGH * MAX(-lamp->z, 0) * unit,
                            lamp->color.r * light,
                            lamp->color.g * light,
                            lamp->color.b * light};
    // In the order of the members, so that they can be converted as a vector.
    lane_pair_t shares[COUNT_OF(values)];
    _Static_assert(sizeof shares == sizeof(quad_lamp_t), "a lamp has these members");
    for (size_t i = 0; i < COUNT_OF(values); i++)
        shares[i] = to_share(values[i]);
    memcpy(&shaded->lamps[shaded->lamp_count++], shares, sizeof shares);
}

static roughness_t rougher(roughness_t a, roughness_t b) {
    return (roughness_t){MAX(a.across, b.across), MAX(a.down, b.down), MAX(a.rim, b.rim)};
}

static void set_sheets(shaded_level_t *shaded, const raster_frame_t *frame, const sprite_t *sprite,
                       const sprite_shading_t *shading) {
    const uint32_t max_side = frame_level_side(frame);
    for (uint32_t cell = 0; cell < (shaded->mix ? 2 : 1); cell++)
        for (uint32_t sheet = 0; sheet < planes_sheets(shaded->planes); sheet++) {
            const mip_level_t *level = mip_level_within(frame->textures[shading->sheets[cell][sheet]],
                                                        sprite->width, sprite->height, max_side);
            if (cell == 0 && sheet == 0)
                shaded->level = *level;
            if (cell == 1 && sheet == 0) {
                shaded->level.gaps[0] = level->gaps[0] ? shaded->level.gaps[0] : NULL;
                shaded->level.gaps[1] = level->gaps[0];
            }
            shaded->level.has_rim |= level->has_rim;
            shaded->level.radius = MAX(shaded->level.radius, level->radius);
            shaded->level.roughness = rougher(shaded->level.roughness, level->roughness);
            shaded->sheets[cell][sheet] =
                cell == 0 || level->texels != shaded->sheets[0][sheet] ? level->texels : NULL;
        }
    shaded->level.planes = SHADED_PLANES;
    shaded->prefetches = shaded->level.width > MAX_CACHED_WIDTH;
}

static quad_ageing_t ageing_of(const sprite_shading_t *shading, float edge) {
    return (quad_ageing_t){.cooling = to_pair((int32_t)(MAX(1 - shading->heat, 0) * LIGHT_ONE)),
                           .heat = to_share(MAX(shading->heat, 1) * (HEAT_STEPS - 1) / 255),
                           .cut =
                               to_share((shading->erosion * (1 + edge) - edge) * LIGHT_ONE / SHARE_ONE / 2)};
}

static bool cools_to_black(const heat_ramp_t *ramp) {
    return ramp && ramp->opaque && !(ramp->channels[0][0] | ramp->channels[1][0] | ramp->channels[2][0]);
}

// Sets the level after this one to its coarse level. A ramp and an erosion sharpen what is in the sheets.
// `fire` is the ramp's share of its light.
static void add_coarse_level(shaded_level_t *shaded, const raster_frame_t *frame, sprite_t sprite,
                             const sprite_shading_t *shading, float fire) {
    sprite.width *= COARSE_SCALE;
    sprite.height *= COARSE_SCALE;
    shaded[1] = shaded[0];
    set_sheets(&shaded[1], frame, &sprite, shading);
    const float gain = 1 + fire * (RAMP_STEEPNESS * MAX(shading->heat, 1) - 1);
    const float cut =
        shading->planes.has_noise && shading->erosion > 0 ? NOISE_SLOPE / MAX(shading->edge, MIN_EDGE) : 0;
    for (size_t i = 0; i < 2; i++) {
        roughness_t *roughness = &shaded[i].level.roughness;
        *roughness =
            (roughness_t){roughness->across * gain + cut, roughness->down * gain + cut, roughness->rim};
    }
}

static size_t levels_for(const sprite_t *sprite) {
    return sprite->material ? 1 + sprite_is_wide(sprite) : 0;
}

// Leaves the sprite as a grey one that is as bright as its brightest pixel can be.
static void shade(shaded_level_t *shaded, const raster_frame_t *frame, const sprite_t *whole,
                  sprite_t *sprite) {
    const sprite_shading_t shading = frame->shade(frame->shader, whole), *first = &shading;
    const patch_t *patch = sprite_patch(frame->patches, whole);
    sprite_shading_t at_joint;
    if (patch && patch->kind == PATCH_STRIP && (shading.ramp || shading.planes.has_noise)) {
        sprite_t other = *whole;
        other.age = patch->strip.first_age;
        at_joint = frame->shade(frame->shader, &other);
        first = &at_joint;
    }
    const float edge = CLAMP(shading.edge, MIN_EDGE, 1), sharpness = ceilf(1 / edge);
    *shaded = (shaded_level_t){
        .ramp = shading.ramp,
        .planes = shading.planes,
        .cools_to_black = cools_to_black(shading.ramp),
        .mix = to_share(shading.mix),
        .ageing = ageing_of(&shading, edge),
        .slope = to_share(1 / (edge * sharpness)),
        .edge = to_pair(LIGHT_ONE / 2 / (int32_t)sharpness),
        .sharpness = to_pair((int32_t)(2 * sharpness)),
    };
    shaded->first_ageing = first == &shading ? shaded->ageing : ageing_of(first, edge);
    shaded->planes.has_noise &= MAX(shading.erosion, first->erosion) > 0;
    // The tighter the bound on its light, the sooner what lies behind smoke is dropped or drawn coarsely.
    const uint32_t reach = shading.ramp ? ramp_reach(shading.ramp, MAX(shading.heat, first->heat)) : 0,
                   boost = 255 / MAX(reach, 1);
    const float ramp_unit = reach ? shading.ramp->peak / (float)boost : 0,
                fire = ramp_unit * brightest(shading.glow);
    const float peak = peak_of(&shading) + fire, gain = 1 / MAX(peak, 1e-6F);
    set_sheets(shaded, frame, sprite, &shading);
    shaded->boost = to_pair((int32_t)boost);
    if (shading.ramp)
        set_color(shaded->glow, shading.glow, ramp_unit * gain);
    set_color(shaded->color, shading.color, gain);
    for (int i = 0; shading.planes.has_normals && i < SHADING_LAMPS; i++)
        add_lamp(shaded, &shading.lamps[i], gain);
    if (sprite_is_wide(sprite))
        add_coarse_level(shaded, frame, *sprite, &shading, fire * gain);
    sprite->r = sprite->g = sprite->b =
        MIN(peak, SPRITE_MAX_BRIGHTNESS) * (shaded->level.traits.weighs ? 1 : 1 - shading.faded);
    sprite->a *= 1 - shading.faded;
    sprite->texture = (uint16_t)shading.sheets[0][0];
}

void make_shaded_quads(const raster_kernel_t *kernel, const sprite_run_t *run, uint32_t band,
                       sprite_quad_t *quads, bin_span_t *tiles, arena_t *arena) {
    sprite_t sprites[SPRITES_AT_ONCE];
    uint32_t indices[SPRITES_AT_ONCE];
    sprite_run_t part = *run;
    for (uint32_t first = 0; first < run->pick.count; first += SPRITES_AT_ONCE) {
        part.pick = (sprite_pick_t){sprites, indices, MIN(run->pick.count - first, SPRITES_AT_ONCE)};
        size_t count = 0;
        for (uint32_t i = 0; i < part.pick.count; i++) {
            indices[i] = i;
            sprites[i] = run->pick.sprites[run->pick.indices[first + i]];
            count += levels_for(&sprites[i]);
        }
        shaded_level_t *levels = count ? arena_resize(arena, NULL, count, sizeof *levels) : NULL;
        for (size_t i = 0, next = 0; next < count; next += levels_for(&sprites[i++]))
            if (sprites[i].material)
                shade(&levels[next], run->frame, run->wholes ? run->wholes[first + i] : &sprites[i],
                      &sprites[i]);
        kernel->make_quads(&part, band, quads + first, tiles + first);
        for (size_t i = 0, next = 0; next < count; next += levels_for(&sprites[i++])) {
            if (sprites[i].material)
                quads[first + i].level = &levels[next].level;
            if (sprites[i].material && sprite_is_wide(&sprites[i]))
                wide_quad_finish(quads, tiles, first + i, &levels[next + 1].level, band);
        }
    }
}
