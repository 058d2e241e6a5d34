// The value of a preset's curve at a point `at`: linear between its keys, and level beyond them.
#pragma once

#include "preset/field.h"

#define LERP(a, b, share) ((a) + ((b) - (a)) * (share))

static inline double curve_number(number_curve_t curve, double at) {
    const number_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    return LERP(key->value, key[1].value, (at - key->at) / (key[1].at - key->at));
}

static inline color_t curve_color(color_curve_t curve, double at) {
    const color_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    const double share = (at - key->at) / (key[1].at - key->at);
    const color_t a = key->value, b = key[1].value;
    return (color_t){LERP(a.r, b.r, share), LERP(a.g, b.g, share), LERP(a.b, b.b, share),
                     LERP(a.a, b.a, share)};
}

#undef LERP

// Gives each `transparent` key the colour of the key beside it, so that only alpha changes between them. One
// between two colours becomes two keys at one time.
color_curve_t curve_resolve_transparent(arena_t *arena, color_curve_t curve);
