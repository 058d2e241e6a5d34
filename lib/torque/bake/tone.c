#include "torque/bake/tone.h"

#include "base/srgb.h"

enum { EVEN_SAMPLES = 17, SURVEY_SIDE = 32 };

// Smoke is seldom alone, so it starts between what suits one puff and what suits a thick cloud.
#define SMOKE_CONTRAST 0.7
// Below this alpha a key is too faint to have a say in the scale.
#define FAINT_ALPHA 0.1
// How much brighter than its usual colour smoke can be.
#define WIDEST_KEY_RANGE 16
#define DARKEST_LIGHT 0.01
#define COVER_FADE_POWER 1.4

static blend_t blend_of(const tone_t *tone) {
    return tone->look->settings->blend;
}

static double brightest(const double rgb[3]) {
    return fmax(rgb[0], fmax(rgb[1], rgb[2]));
}

// What the preview multiplies a texel's light by. Returns what it multiplies its cover by.
static double preview_color(const tone_t *tone, double at, double light[3]) {
    const look_settings_t *look = tone->look->settings;
    const color_t color = look_mean_color(look, at);
    const double weight = tone->style == STYLE_TWO_PASS ? tone->pool->settings.weight : 1;
    const double gain = look->brightness * weight * weight * (blend_ignores_alpha(look->blend) ? 1 : color.a);
    light[0] = color.r * gain;
    light[1] = color.g * gain;
    light[2] = color.b * gain;
    return blend_covers(look->blend) ? color.a : 0;
}

// The steps of the life that are worth a sample. A jump in a curve needs the step before it too.
static size_t list_steps(const look_settings_t *look, uint32_t *steps) {
    bool wanted[KEY_STEPS + 1] = {false};
    for (size_t i = 0; i <= EVEN_SAMPLES; i++)
        wanted[i * KEY_STEPS / EVEN_SAMPLES] = true;
    double before = -1;
    for (size_t i = 0; i < look->size.count + look->color.count; i++) {
        const double at =
            i < look->size.count ? look->size.items[i].at : look->color.items[i - look->size.count].at;
        const double step = CLAMP(at, 0, 1) * KEY_STEPS;
        wanted[lround(at == before ? ceil(step) : step)] = true;
        if (at == before && step > 0)
            wanted[lround(ceil(step)) - 1] = true;
        before = at;
    }
    for (size_t i = 0; i < look->alpha.count; i++)
        wanted[lround(look->alpha.items[i].at * KEY_STEPS)] = true;
    size_t count = 0;
    for (uint32_t step = 0; step <= KEY_STEPS; step++)
        if (wanted[step])
            steps[count++] = step;
    return count;
}

static float raw_strength(const tone_t *tone, light_texel_t texel) {
    const float warm = MAX(texel.light[0], texel.light[1]);
    return blend_of(tone) == BLEND_ALPHA ? texel.cover : MAX(warm, texel.light[2]);
}

static void survey_texels(tone_t *tone, const texture_cell_t *cells) {
    double total = 1e-9;
    tone->strongest = 1.0 / 255;
    for (uint32_t i = 0; i < tone->look->cell_count; i++) {
        const texel_rect_t rect = cells[i].rect;
        for (uint32_t y = 0; y < rect.height; y += DIVIDE_UP(rect.height, SURVEY_SIDE))
            for (uint32_t x = 0; x < rect.width; x += DIVIDE_UP(rect.width, SURVEY_SIDE)) {
                const light_texel_t texel = texel_read(&cells[i], (int32_t)x, (int32_t)y);
                const double strength = raw_strength(tone, texel);
                tone->strongest = fmax(tone->strongest, strength);
                total += strength;
                for (size_t channel = 0; channel < 3; channel++)
                    tone->typical[channel] += strength * texel.light[channel];
            }
    }
    for (size_t channel = 0; channel < 3; channel++)
        tone->typical[channel] = fmax(tone->typical[channel] / total, 0.01);
}

static void survey_colors(tone_t *tone) {
    uint32_t steps[KEY_STEPS + 1];
    double shown = 0, covered = 1e-9;
    for (size_t i = list_steps(tone->look->settings, steps); i-- > 0;) {
        double light[3];
        const double alpha = preview_color(tone, (double)steps[i] / KEY_STEPS, light);
        for (size_t channel = 0; channel < 3; channel++)
            tone->peak[channel] = fmax(tone->peak[channel], light[channel]);
        tone->peak_alpha = fmax(tone->peak_alpha, alpha);
        shown += brightest(light) * brightest(tone->typical);
        covered += alpha * tone->strongest;
    }
    const color_t base = tone->pool->settings.base;
    const double brightness =
        tone->style == STYLE_TWO_PASS ? brightest((double[]){base.r, base.g, base.b}) : shown / covered;
    // One curve for all three channels, at the smoke's usual brightness, keeps its hue from its core to its
    // rim.
    if (blend_of(tone) == BLEND_ALPHA)
        tone->peak[0] = tone->peak[1] = tone->peak[2] =
            fmax(shown / covered * tone->strongest / brightest(tone->typical) * tone->peak_alpha, 0.01);
    tone->darkness = CLAMP(1 - 2 * brightness, 0, 1);
}

void tone_start(tone_t *tone, const scene_t *scene) {
    survey_texels(tone, &scene->cells.items[tone->look->first_cell]);
    survey_colors(tone);
    tone->contrast = blend_of(tone) == BLEND_ALPHA && tone->kind ? SMOKE_CONTRAST : 1;
    tone->pallor = 1;
    for (size_t knot = 0; knot < TONE_KNOTS; knot++)
        tone->gain[knot][0] = tone->gain[knot][1] = tone->gain[knot][2] = 1;
    tone_update(tone);
}

double tone_knot(double at) {
    return (TONE_KNOTS - 1) * sqrt(CLAMP(at, 0, 1));
}

// The hues of a ramp are all in the texels, and a tint on top would turn its yellows green. So every channel
// takes the gain and the fade of the strongest.
size_t tone_gain_channel(const tone_t *tone, size_t channel) {
    if (!tone->look->settings->material.is_baked_fire)
        return channel;
    const size_t warm = tone->typical[1] > tone->typical[0];
    return tone->typical[2] > tone->typical[warm] ? 2 : warm;
}

// The light of a sprite as a share of what its peak colour would give.
static void relative_light(const tone_t *tone, double at, double light[3]) {
    const double place = tone_knot(at);
    const size_t knot = (size_t)MIN(place, TONE_KNOTS - 2);
    const double cover = preview_color(tone, at, light);
    // Thin smoke has the hue of thick smoke, which the foot of the sRGB curve would wash out.
    const double thinness = blend_of(tone) == BLEND_ALPHA && cover > 0 ? cover : 1;
    const double level = brightest(light) * brightest(tone->typical) + 1e-9;
    const double thinned = srgb_to_linear(level) / srgb_to_linear(level / thinness);
    for (size_t i = 0; i < 3; i++) {
        const size_t own = tone_gain_channel(tone, i);
        const double gain = tone->gain[knot][own] +
                            (tone->gain[knot + 1][own] - tone->gain[knot][own]) * (place - (double)knot);
        if (tone->peak[i] > 0 && tone->style == STYLE_SUBTRACTIVE)
            light[i] /= tone->peak[i];
        else if (tone->peak[i] > 0)
            light[i] = gain * thinned * srgb_to_linear(light[i] / thinness * tone->typical[own]) /
                       srgb_to_linear(tone->peak[i] * tone->typical[own]);
    }
}

// The alpha of a key. Where it hides nothing but multiplies the light, it takes the root of the brightness:
// two ramps multiplied make a fade that looks even.
static double key_alpha(const tone_t *tone, double at, const double light[3]) {
    double unused[3];
    const double cover = tone->peak_alpha > 0 ? preview_color(tone, at, unused) / tone->peak_alpha : 0;
    if (!style_multiplies_alpha(tone->style) || blend_of(tone) == BLEND_ALPHA)
        return cover;
    return fmax(cover, sqrt(fmin(brightest(light), 1)));
}

// The engine rounds each channel of a key to a few levels when it is dark, which would tint smoke. So the
// texels take the hue that the smoke has when it is dark, and its keys are grey there. A flash far brighter
// than its usual light is cut short.
static void favour_usual_color(tone_t *tone, const double usual[3]) {
    double wanted = 1, room = WIDEST_KEY_RANGE;
    for (size_t i = 0; i < 3; i++) {
        wanted = fmax(wanted, tone->peak[i] > 0 ? tone->scale[i] / usual[i] : 0);
        // A channel that was clipped in the texels would tint it too.
        room = fmin(room, 1 / (usual[i] * srgb_to_linear(tone->peak[i] * tone->typical[i]) + 1e-9));
    }
    for (size_t i = 0; i < 3; i++)
        tone->scale[i] = fmin(wanted, fmax(room, 1)) * usual[i];
}

static void set_scale(tone_t *tone) {
    uint32_t steps[KEY_STEPS + 1];
    const bool smoke = blend_of(tone) == BLEND_ALPHA;
    double hue[3] = {0}, log_light = 0, weights = 0;
    tone->scale[0] = tone->scale[1] = tone->scale[2] = 1e-9;
    for (size_t i = list_steps(tone->look->settings, steps); i-- > 0;) {
        const double at = (double)steps[i] / KEY_STEPS;
        double light[3];
        relative_light(tone, at, light);
        const double alpha = key_alpha(tone, at, light);
        const double divisor = smoke && tone->style == STYLE_TWO_PASS ? fmax(alpha, FAINT_ALPHA) : 1;
        const double weight =
            smoke && steps[i] % (KEY_STEPS / EVEN_SAMPLES) == 0 ? fmin(alpha / FAINT_ALPHA, 1) : 0;
        const double most = brightest(light) / divisor + DARKEST_LIGHT;
        weights += weight;
        log_light += weight * log(most);
        for (size_t channel = 0; channel < 3; channel++) {
            tone->scale[channel] = fmax(tone->scale[channel], light[channel] / divisor);
            hue[channel] += weight * (light[channel] / divisor + DARKEST_LIGHT / 10) / (most * most);
        }
    }
    // Brightening the texels of smoke that holds its own fire would clip the fire.
    if (weights == 0 || tone->look->settings->material.is_baked_fire)
        return;
    const double unit = exp(log_light / weights) / brightest(hue);
    favour_usual_color(tone, (double[]){hue[0] * unit, hue[1] * unit, hue[2] * unit});
}

// Dark smoke has to hide more of the linear light to darken what is shown by as much.
static double linear_cover(const tone_t *tone, double texel_alpha) {
    const double base_alpha = tone->style == STYLE_TWO_PASS ? tone->pool->settings.base.a : 1;
    const double cover = fmin(texel_alpha * tone->peak_alpha * base_alpha, 1);
    return cover + (1 - pow(1 - cover, SRGB_GAMMA) - cover) * tone->darkness;
}

void tone_update(tone_t *tone) {
    set_scale(tone);
    // The light of smoke follows its cover, or each puff would have a dark rim.
    const bool follows_cover = blend_of(tone) == BLEND_ALPHA && tone->style != STYLE_TWO_PASS;
    const double fullest = fmax(linear_cover(tone, tone->strongest), 1e-9);
    const double most = tone->look->settings->material.is_baked_fire ? INFINITY : 1;
    for (size_t level = 0; level <= TONE_LEVELS; level++) {
        const double share = (double)level / TONE_LEVELS;
        const double shape = follows_cover ? linear_cover(tone, share * tone->strongest) / fullest : share;
        tone->shaped[level] = (float)pow(shape, tone->contrast);
        tone->covers[level] = (float)linear_cover(tone, share);
        for (size_t i = 0; i < 3; i++) {
            const double shown = tone->peak[i] * share;
            tone->lights[i][level] = (float)(tone->style == STYLE_SUBTRACTIVE
                                                 ? 1 - srgb_to_linear(fmax(1 - shown, 0))
                                                 : fmin(tone->scale[i] * srgb_to_linear(shown), most));
        }
    }
}

static inline float look_up(const float table[TONE_LEVELS + 1], float share) {
    const float place = MIN(share, 1) * TONE_LEVELS;
    const int32_t level = MIN((int32_t)place, TONE_LEVELS - 1);
    return table[level] + (table[level + 1] - table[level]) * (place - (float)level);
}

float tone_strength(const tone_t *tone, light_texel_t texel) {
    const float strength = raw_strength(tone, texel) / (float)tone->strongest;
    return MIN(strength, 1);
}

// No channel passes the strongest, so yellow never turns green.
static void set_pallor(float light[3], float pallor) {
    const float most = MAX(MAX(light[0], light[1]), MAX(light[2], 1e-9F));
    for (size_t i = 0; i < 3; i++)
        light[i] *= pallor / (1 + (pallor - 1) * light[i] / most);
}

light_texel_t tone_texel(const tone_t *tone, light_texel_t texel) {
    const float strength = tone_strength(tone, texel);
    const float lift = strength > 0 ? look_up(tone->shaped, strength) / strength : 0;
    float excess = 1;
    for (size_t i = 0; i < 3; i++) {
        texel.light[i] = look_up(tone->lights[i], texel.light[i] * lift);
        excess = MAX(excess, texel.light[i]);
    }
    // Baked fire that is too bright keeps its hue. With its red clipped alone, a dim key would make it olive.
    for (size_t i = 0; i < 3; i++)
        texel.light[i] /= excess;
    if (tone->pallor != 1)
        set_pallor(texel.light, (float)tone->pallor);
    texel.cover = look_up(tone->covers, texel.cover);
    return texel;
}

// One factor scales both light and cover, so for what covers it is a compromise.
double tone_fade(const tone_t *tone, double fade) {
    if (tone->style == STYLE_SUBTRACTIVE)
        return fade;
    return pow(fade, tone->peak_alpha > 0 ? COVER_FADE_POWER : SRGB_GAMMA);
}

size_t tone_sample(const tone_t *tone, particle_key_t *samples) {
    uint32_t steps[KEY_STEPS + 1];
    const size_t count = list_steps(tone->look->settings, steps);
    for (size_t i = 0; i < count; i++) {
        particle_key_t *key = &samples[i];
        key->at = (double)steps[i] / KEY_STEPS;
        key->size = curve_number(tone->look->settings->size, key->at);
        relative_light(tone, key->at, key->color);
        for (size_t channel = 0; channel < 3; channel++)
            key->color[channel] /= tone->scale[channel];
        key->color[3] = key_alpha(tone, key->at, key->color);
        const double divisor = style_multiplies_alpha(tone->style) ? fmax(key->color[3], 1e-9) : 1;
        const double excess = fmax(brightest(key->color) / divisor, 1);
        for (size_t channel = 0; channel < 3; channel++)
            key->color[channel] /= divisor * excess;
    }
    return count;
}
