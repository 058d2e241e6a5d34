// Each round works out the engine's picture at the probes. Every probe is shared among its sprites by the
// light that each gives it, and a tone's gain moves by how much brighter its shares are in the preview.
#include "torque/bake/exposure.h"

#include "base/parallel.h"
#include "base/srgb.h"
#include "torque/bake/probe.h"

enum { ROUNDS = 14, SPRITES_A_TASK = 64, MAX_PARTICLES = 100000 };

#define MIN_GAIN (1.0 / 64)
#define MAX_GAIN 24.0
// Smoke that holds its own fire has texels at white already, so more gain would flatten the fire.
#define MAX_FIRE_GAIN 1.3
#define MIN_CONTRAST (1 / SRGB_GAMMA)
#define MAX_CONTRAST 1.8
#define MAX_PALLOR 2.5
#define DIM 0.05F
#define SPILL 0.02F
// Of Newton's step, since tones that overlap all move at once.
#define DAMPING 0.8
// Each round draws a gain this far towards its neighbours, or chance would make sprites pulse as they age.
#define SMOOTHING 0.2
// A texel weaker than this is the rim of its sprite.
#define RIM_STRENGTH 0.35F
// The share of a whole tone's tally that is added to each part of it, so that a part seldom seen follows the
// rest.
#define POOLED_SHARE 0.005

// Sums over some shares of probes: how much brighter the preview is, and how fast the engine catches up with
// the logarithm of its light.
typedef struct {
    double shortfall, slope;
} light_tally_t;

typedef struct {
    particle_keys_t keys;
    light_tally_t knots[TONE_KNOTS][3];
    light_tally_t parts[2]; // the rim, and the body
    light_tally_t hues[2];  // of a ramp: its strongest channel, and the others
    double strengths[2];    // weighted by the parts' slopes
    bool seen;
} type_tally_t;

// A probe in the engine.
typedef struct {
    float light[3], clear[3];             // so far, and the share of what lies behind that still shows
    float shortfall[3], slope[3];         // for each unit of light
    float dim_shortfall[3], dim_slope[3]; // the same, as `dim` sees it
} engine_pixel_t;

typedef struct {
    const group_set_t *groups;
    probe_set_t set;
    type_tally_t *tallies;
    engine_pixel_t *pixels;
    light_texel_t *texels; // of each fragment, in the tones of this round
    uint32_t threads;
} matcher_t;

// A sprite's share of the probes, before it is spread over the knots.
typedef struct {
    light_tally_t channels[3];
    type_tally_t *type;
} share_t;

static void count_fragment(share_t *share, const engine_pixel_t *pixel, const float light[3],
                           float strength) {
    const size_t part = strength >= RIM_STRENGTH;
    for (size_t i = 0; i < 3; i++) {
        const double slope = light[i] * pixel->dim_slope[i];
        share->channels[i].shortfall += light[i] * pixel->shortfall[i];
        share->channels[i].slope += light[i] * pixel->slope[i];
        share->type->parts[part].shortfall += light[i] * pixel->dim_shortfall[i];
        share->type->parts[part].slope += slope;
        share->type->strengths[part] += slope * strength;
    }
}

// Smoke keeps its hue however thick it is, so its channels are counted together.
static void count_share(share_t *share, const tone_t *tone, double at) {
    light_tally_t *rgb = share->channels;
    for (size_t i = 0; i < 3; i++) {
        light_tally_t *hue = &share->type->hues[tone_gain_channel(tone, i) != i];
        *hue = (light_tally_t){hue->shortfall + rgb[i].shortfall, hue->slope + rgb[i].slope};
    }
    if (tone->look->settings->blend == BLEND_ALPHA && tone->style != STYLE_TWO_PASS)
        rgb[0] = rgb[1] = rgb[2] = (light_tally_t){rgb[0].shortfall + rgb[1].shortfall + rgb[2].shortfall,
                                                   rgb[0].slope + rgb[1].slope + rgb[2].slope};
    // A glow of one colour has one gain.
    const bool steady = !tone->kind && tone->look->settings->color.count == 1;
    const double place = tone_knot(at);
    for (size_t knot = 0; knot < TONE_KNOTS; knot++)
        for (size_t i = 0; i < 3; i++) {
            const double weight = steady ? 1 : MAX(1 - fabs(place - (double)knot), 0);
            share->type->knots[knot][i].shortfall += weight * share->channels[i].shortfall;
            share->type->knots[knot][i].slope += weight * share->channels[i].slope;
        }
}

static void tone_fragments(void *context, uint32_t worker, uint32_t task) {
    (void)worker;
    const matcher_t *matcher = context;
    const probe_set_t *set = &matcher->set;
    const size_t first = (size_t)task * SPRITES_A_TASK;
    for (size_t i = first; i < MIN(first + SPRITES_A_TASK, set->sprites.count); i++) {
        const probed_sprite_t *sprite = &set->sprites.items[i];
        const tone_t *tone = &matcher->groups->types.items[sprite->type]->tone;
        for (uint32_t n = sprite->first_fragment; n < sprite->first_fragment + sprite->fragment_count; n++)
            matcher->texels[n] = tone_texel(tone, set->fragments.items[n].texel);
    }
}

// Draws a sprite behind what is there. `base` is NULL, or the colour of a two-pass pool's dark pass.
static void draw_sprite(const matcher_t *matcher, const probed_sprite_t *sprite, const float *base,
                        bool counts) {
    const tone_t *tone = &matcher->groups->types.items[sprite->type]->tone;
    share_t share = {.type = &matcher->tallies[sprite->type]};
    const particle_key_t key = keys_at(&share.type->keys, sprite->at);
    const double fade = tone_fade(tone, sprite->fade) * sprite->weight;
    const double gain = fade * (style_multiplies_alpha(tone->style) ? key.color[3] : 1);
    const float color[] = {(float)(key.color[0] * gain), (float)(key.color[1] * gain),
                           (float)(key.color[2] * gain)};
    const float alpha = base || tone->style == STYLE_PREMULTIPLIED ? (float)(key.color[3] * fade) : 0;
    const bool subtracts = tone->style == STYLE_SUBTRACTIVE;
    const probe_fragment_t *fragment = &matcher->set.fragments.items[sprite->first_fragment];
    for (uint32_t n = 0; n < sprite->fragment_count; n++, fragment++) {
        engine_pixel_t *pixel = &matcher->pixels[fragment->probe];
        const light_texel_t texel = matcher->texels[sprite->first_fragment + n];
        float light[3];
        for (size_t i = 0; i < 3; i++) {
            const float own = base ? base[i] * alpha * texel.cover : color[i] * texel.light[i];
            light[i] = subtracts ? 0 : own * pixel->clear[i];
            pixel->light[i] += light[i];
            pixel->clear[i] *= 1 - (subtracts ? own : alpha * texel.cover);
        }
        if (counts)
            count_fragment(&share, pixel, light, tone_strength(tone, fragment->texel));
    }
    if (counts)
        count_share(&share, tone, sprite->at);
}

static void draw_probes(const matcher_t *matcher, bool counts) {
    const probe_set_t *set = &matcher->set;
    for (size_t n = 0; n < set->probes.count; n++)
        for (size_t i = 0; i < 3; i++) {
            matcher->pixels[n].light[i] = 0;
            matcher->pixels[n].clear[i] = 1;
        }
    for (size_t n = 0; n < set->layers.count; n++) {
        const probed_layer_t *layer = &set->layers.items[n];
        for (size_t i = 0; i < layer->sprite_count; i++)
            draw_sprite(matcher, &set->sprites.items[layer->first_sprite + i], NULL, counts);
        const color_t shown = layer->group->pool->settings.base;
        const float base[] = {(float)srgb_to_linear(shown.r), (float)srgb_to_linear(shown.g),
                              (float)srgb_to_linear(shown.b)};
        for (size_t i = 0; layer->group->style == STYLE_TWO_PASS && i < layer->sprite_count; i++)
            draw_sprite(matcher, &set->sprites.items[layer->first_sprite + i], base, false);
    }
}

// The contrast is matched on a scale that favours dim pixels, since they make the outline.
static float dim(float shown) {
    return shown / (shown + DIM);
}

static void compare_probes(const matcher_t *matcher) {
    enum { LEVELS = 1024 };
    float shown[LEVELS + 1]; // by the root of the light
    for (size_t i = 0; i <= LEVELS; i++)
        shown[i] = (float)srgb_from_linear((double)(i * i) / (LEVELS * LEVELS));
    for (size_t n = 0; n < matcher->set.probes.count; n++) {
        const probe_t *probe = &matcher->set.probes.items[n];
        engine_pixel_t *pixel = &matcher->pixels[n];
        for (size_t i = 0; i < 3; i++) {
            const float light = pixel->light[i], weight = light > 1e-9F ? probe->weight / light : 0;
            const size_t level = (size_t)(sqrtf(MIN(light, 1)) * LEVELS + 0.5F), upper = MAX(level, 1);
            const float steps = weight * (float)upper / 2;
            // Light that spills past the outline is for the contrast to mend, not for a dimmer body.
            const float say = MIN((probe->shown[i] + SPILL) / (shown[level] + SPILL), 1);
            pixel->shortfall[i] = say * weight * (probe->shown[i] - shown[level]);
            pixel->slope[i] = say * steps * (shown[upper] - shown[upper - 1]);
            pixel->dim_shortfall[i] = weight * (dim(probe->shown[i]) - dim(shown[level]));
            pixel->dim_slope[i] = steps * (dim(shown[upper]) - dim(shown[upper - 1]));
        }
    }
}

// The change to the logarithm of the light.
static double step_for(light_tally_t part, light_tally_t whole) {
    const double step =
        (part.shortfall + POOLED_SHARE * whole.shortfall) / (part.slope + POOLED_SHARE * whole.slope + 1e-15);
    return DAMPING * CLAMP(step, -1, 1);
}

static void adjust(tone_t *tone, const type_tally_t *tally) {
    const light_tally_t *rim = &tally->parts[0], *body = &tally->parts[1];
    const double most =
        tone->look->settings->material.is_baked_fire && tone->look->settings->blend == BLEND_ALPHA
            ? MAX_FIRE_GAIN
            : MAX_GAIN;
    const light_tally_t whole = {rim->shortfall + body->shortfall, rim->slope + body->slope};
    for (size_t i = 0; i < 3; i++) {
        light_tally_t channel = {0};
        for (size_t knot = 0; knot < TONE_KNOTS; knot++)
            channel = (light_tally_t){channel.shortfall + tally->knots[knot][i].shortfall,
                                      channel.slope + tally->knots[knot][i].slope};
        double levels[TONE_KNOTS];
        for (size_t knot = 0; knot < TONE_KNOTS; knot++)
            levels[knot] = log(tone->gain[knot][i]) + step_for(tally->knots[knot][i], channel);
        for (size_t knot = 0; knot < TONE_KNOTS; knot++) {
            const double around = (levels[MAX(knot, 1) - 1] + levels[MIN(knot + 1, TONE_KNOTS - 1)]) / 2;
            const double gain = exp(levels[knot] + (around - levels[knot]) * SMOOTHING);
            tone->gain[knot][i] = CLAMP(gain, MIN_GAIN, most);
        }
    }
    if (tally->strengths[0] > 0 && tally->strengths[1] > 0) {
        const double apart = (tally->strengths[0] / rim->slope) / (tally->strengths[1] / body->slope);
        const double contrast = tone->contrast + (step_for(*rim, whole) - step_for(*body, whole)) /
                                                     (SRGB_GAMMA * log(fmin(apart, 0.5)));
        tone->contrast = CLAMP(contrast, MIN_CONTRAST, MAX_CONTRAST);
    }
    // Orange that piles up turns yellow in the preview, and far less so in linear light.
    if (tally->hues[1].slope > 0) {
        const double step = step_for(tally->hues[1], whole) - step_for(tally->hues[0], whole);
        tone->pallor = CLAMP(tone->pallor * exp(step), 1 / MAX_PALLOR, MAX_PALLOR);
    }
    tone_update(tone);
}

static void run_round(matcher_t *matcher) {
    const size_t count = matcher->groups->types.count;
    for (size_t i = 0; i < count; i++) {
        const tone_t *tone = &matcher->groups->types.items[i]->tone;
        particle_key_t samples[KEY_STEPS + 1];
        if (matcher->tallies[i].seen)
            matcher->tallies[i] = (type_tally_t){
                keys_choose(samples, tone_sample(tone, samples), style_multiplies_alpha(tone->style)),
                .seen = true};
    }
    parallel_for(matcher->threads, (uint32_t)DIVIDE_UP(matcher->set.sprites.count, SPRITES_A_TASK),
                 tone_fragments, matcher);
    draw_probes(matcher, false);
    compare_probes(matcher);
    draw_probes(matcher, true);
    for (size_t i = 0; i < count; i++)
        if (matcher->tallies[i].seen)
            adjust(&matcher->groups->types.items[i]->tone, &matcher->tallies[i]);
}

void exposure_match(arena_t *arena, const scene_t *scene, const scene_t *shaded, const group_set_t *groups,
                    uint32_t threads) {
    // The engine could not draw so many, and the export says so.
    if (groups->types.count == 0 || scene->max_particles > MAX_PARTICLES)
        return;
    arena_t *scratch = arena_child(arena);
    matcher_t matcher = {groups, probes_take(scratch, scene, shaded, groups, threads),
                         .tallies = ARENA_NEW(scratch, type_tally_t, groups->types.count),
                         .threads = threads};
    matcher.texels = ARENA_NEW(scratch, light_texel_t, matcher.set.fragments.count);
    matcher.pixels = ARENA_NEW(scratch, engine_pixel_t, matcher.set.probes.count);
    for (size_t i = 0; i < matcher.set.sprites.count; i++)
        matcher.tallies[matcher.set.sprites.items[i].type].seen = true;
    for (uint32_t round = 0; round < ROUNDS; round++)
        run_round(&matcher);
    arena_reset(scratch);
}
