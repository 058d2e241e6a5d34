// The value of a preset's curve at a point `at`: straight or eased between its keys, and level beyond them.
#pragma once

#include "base/smoothstep.h"
#include "preset/field.h"

#define LERP(a, b, share) ((a) + ((b) - (a)) * (share))

// How much of the way to a key has been made, after `share` of the time.
static inline double eased(ease_t ease, double share) {
    if (ease == EASE_LINEAR)
        return share;
    if (ease == EASE_IN)
        return share * share * share;
    if (ease == EASE_OUT)
        return 1 - (1 - share) * (1 - share) * (1 - share);
    return ease == EASE_IN_OUT ? smoothstep(share) : 0;
}

static inline double curve_number(number_curve_t curve, double at) {
    const number_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    return LERP(key->value, key[1].value, eased(key[1].ease, (at - key->at) / (key[1].at - key->at)));
}

static inline color_t curve_color(color_curve_t curve, double at) {
    const color_key_t *key = curve.items, *last = key + curve.count - 1;
    if (at >= last->at || at < key->at)
        return at < key->at ? key->value : last->value;
    while (key[1].at <= at)
        key++;
    const double share = eased(key[1].ease, (at - key->at) / (key[1].at - key->at));
    const color_t a = key->value, b = key[1].value;
    return (color_t){LERP(a.r, b.r, share), LERP(a.g, b.g, share), LERP(a.b, b.b, share),
                     LERP(a.a, b.a, share)};
}

#undef LERP

// Its mean from 0 to 1.
double curve_mean(number_curve_t curve);

// A curve with no ease that keeps within 0.3% of each rise or fall of this one.
number_curve_t curve_straightened(arena_t *arena, number_curve_t curve);

// Gives each `transparent` key the colour of the key beside it, so that only alpha changes between them. One
// between two colours becomes two keys at one time.
color_curve_t curve_resolve_transparent(arena_t *arena, color_curve_t curve);
