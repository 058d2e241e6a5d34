#include "particles/scene/ramp.h"

#include "graphics/shader_math.h"

const char *const ramp_names[] = {"blackbody", "ember", "blue", "green", "violet", "white", NULL};

enum { NAMED_KEYS = 6 };

// From cold to hot, in the order of the names. The hot end is past white, as fire is to a camera. A black
// body's blue rises last and fastest, so it runs from red through orange and yellow.
static const float named[][NAMED_KEYS][3] = {
    {{0, 0, 0},
     {0.36F, 0.065F, 0.008F},
     {0.95F, 0.29F, 0.025F},
     {1.45F, 0.66F, 0.1F},
     {2.1F, 1.3F, 0.36F},
     {3.2F, 2.5F, 1.3F}},
    {{0, 0, 0},
     {0.2F, 0.015F, 0},
     {0.55F, 0.06F, 0.01F},
     {0.95F, 0.18F, 0.02F},
     {1.35F, 0.4F, 0.05F},
     {1.8F, 0.75F, 0.15F}},
    {{0, 0, 0},
     {0.02F, 0.03F, 0.38F},
     {0.04F, 0.2F, 0.95F},
     {0.12F, 0.58F, 1.45F},
     {0.45F, 1.15F, 2},
     {1.4F, 2.1F, 2.8F}},
    {{0, 0, 0},
     {0, 0.2F, 0.07F},
     {0.04F, 0.6F, 0.12F},
     {0.25F, 1.1F, 0.18F},
     {0.8F, 1.7F, 0.4F},
     {1.9F, 2.6F, 1.3F}},
    {{0, 0, 0},
     {0.13F, 0.01F, 0.34F},
     {0.44F, 0.07F, 0.88F},
     {0.95F, 0.24F, 1.35F},
     {1.6F, 0.65F, 1.9F},
     {2.5F, 1.6F, 2.8F}},
    {{0, 0, 0},
     {0.16F, 0.18F, 0.25F},
     {0.48F, 0.52F, 0.64F},
     {0.95F, 1, 1.1F},
     {1.7F, 1.7F, 1.75F},
     {2.8F, 2.8F, 2.8F}},
};
_Static_assert(COUNT_OF(named) + 1 == COUNT_OF(ramp_names), "every name needs its colours");

// Light is mixed weighted by alpha, so that a transparent key takes the colour of its neighbour.
static heat_ramp_t tabulate(const color_t *keys, size_t count) {
    heat_ramp_t ramp = {.peak = 1, .opaque = true};
    for (size_t i = 0; i < count; i++) {
        ramp.peak = MAX(ramp.peak, (float)MAX(MAX(keys[i].r, keys[i].g), keys[i].b));
        ramp.opaque &= keys[i].a == 1;
    }
    for (size_t step = 0; step < HEAT_STEPS; step++) {
        const double place = (double)(step * (count - 1)) / (HEAT_STEPS - 1);
        const size_t first = MIN((size_t)place, count - 2);
        const color_t cold = keys[first], hot = keys[first + 1];
        const double share = place - (double)first, alpha = cold.a + (hot.a - cold.a) * share;
        const float weight = (float)(alpha > 0 ? hot.a * share / alpha : hot.a > 0);
        ramp.channels[0][step] = (uint8_t)unit_byte(mix((float)cold.r, (float)hot.r, weight) / ramp.peak);
        ramp.channels[1][step] = (uint8_t)unit_byte(mix((float)cold.g, (float)hot.g, weight) / ramp.peak);
        ramp.channels[2][step] = (uint8_t)unit_byte(mix((float)cold.b, (float)hot.b, weight) / ramp.peak);
        ramp.channels[3][step] = (uint8_t)unit_byte((float)alpha);
    }
    return ramp;
}

// To a sprite that only adds the ramp's light, clear is black. Alpha would also hide what lost_light gives
// back.
static heat_ramp_t over_black(heat_ramp_t ramp) {
    for (size_t step = 0; step < HEAT_STEPS; step++)
        for (size_t channel = 0; channel < 4; channel++) {
            uint8_t *value = &ramp.channels[channel][step];
            *value = channel < 3 ? (uint8_t)((*value * ramp.channels[3][step] + 127) / 255) : UINT8_MAX;
        }
    ramp.opaque = true;
    return ramp;
}

heat_ramp_t ramp_of(const material_settings_t *settings, blend_t blend) {
    if (!settings->has_ramp_name) {
        const heat_ramp_t own = tabulate(settings->ramp_colors.items, settings->ramp_colors.count);
        return blend == BLEND_ADD && !settings->lit ? over_black(own) : own;
    }
    color_t keys[NAMED_KEYS];
    for (size_t i = 0; i < NAMED_KEYS; i++) {
        const float *key = named[settings->ramp_name][i];
        keys[i] = (color_t){key[0], key[1], key[2], 1};
    }
    return tabulate(keys, NAMED_KEYS);
}
