#include "particles/scene/curve.h"

enum { LINES_AN_EASE = 16 };

double curve_mean(number_curve_t curve) {
    static const double means[] = {
        [EASE_LINEAR] = 0.5, [EASE_IN] = 0.25, [EASE_OUT] = 0.75, [EASE_IN_OUT] = 0.5, [EASE_STEP] = 0};
    const number_key_t *key = curve.items, *last = key + curve.count - 1;
    double sum = key->value * key->at + last->value * (1 - last->at);
    for (; key < last; key++)
        sum += (key[1].at - key->at) * (key->value + (key[1].value - key->value) * means[key[1].ease]);
    return sum;
}

number_curve_t curve_straightened(arena_t *arena, number_curve_t curve) {
    ARRAY_OF(number_key_t) keys = {0};
    for (size_t i = 0; i < curve.count; i++) {
        const number_key_t *key = &curve.items[i];
        if (key->ease == EASE_STEP)
            ARRAY_PUSH(arena, &keys, (number_key_t){.at = key->at, .value = key[-1].value});
        for (uint32_t line = 1; key->ease != EASE_LINEAR && key->ease != EASE_STEP && line < LINES_AN_EASE;
             line++) {
            const double at = key[-1].at + (key->at - key[-1].at) * line / LINES_AN_EASE;
            ARRAY_PUSH(arena, &keys,
                       (number_key_t){.at = at, .value = curve_number((number_curve_t){key - 1, 2}, at)});
        }
        ARRAY_PUSH(arena, &keys, (number_key_t){.at = key->at, .value = key->value});
    }
    return (number_curve_t){keys.items, keys.count};
}

static color_key_t cleared(const color_key_t *key, const color_key_t *model) {
    return (color_key_t){key->at, .value = {model->value.r, model->value.g, model->value.b, 0},
                         .ease = key->ease};
}

color_curve_t curve_resolve_transparent(arena_t *arena, color_curve_t curve) {
    size_t colored = 0;
    while (colored < curve.count && !curve.items[colored].colorless)
        colored++;
    if (colored == curve.count)
        return curve;
    ARRAY_OF(color_key_t) keys = {0};
    for (size_t i = 0; i < curve.count; i++) {
        const color_key_t *key = &curve.items[i];
        const bool from_before = key->colorless && i > 0 && !key[-1].colorless;
        const bool from_after = key->colorless && i + 1 < curve.count && !key[1].colorless;
        if (from_before)
            ARRAY_PUSH(arena, &keys, cleared(key, key - 1));
        if (from_after)
            ARRAY_PUSH(arena, &keys, cleared(key, key + 1));
        if (!from_before && !from_after)
            ARRAY_PUSH(arena, &keys, *key);
    }
    return (color_curve_t){keys.items, keys.count};
}
