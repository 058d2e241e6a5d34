#include "particles/scene/pace.h"

#include "particles/scene/curve.h"

#include <math.h>

const pace_t *pace_create(arena_t *arena, number_curve_t rate) {
    if (rate.count < 2 || curve_mean(rate) == 0)
        return NULL;
    const number_curve_t straight = curve_straightened(arena, rate);
    const size_t count = straight.count + 2;
    number_key_t *keys = ARENA_NEW(arena, number_key_t, count);
    double *born = ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = straight.items[CLAMP(i, 1, straight.count) - 1];
    keys[0].at = 0;
    keys[count - 1].at = 1;
    for (size_t i = 1; i < count; i++)
        born[i] = born[i - 1] + (keys[i].at - keys[i - 1].at) * (keys[i].value + keys[i - 1].value) / 2;
    const double mean = born[count - 1];
    if (mean == 0)
        return NULL;
    pace_t *pace = ARENA_NEW(arena, pace_t, 1);
    *pace = (pace_t){{keys, count}, born, 0};
    for (size_t i = 0; i < count; i++) {
        keys[i].value /= mean;
        born[i] /= mean;
        pace->peak = MAX(pace->peak, keys[i].value);
    }
    return pace;
}

double pace_born_by(const pace_t *pace, double at) {
    if (at >= 1)
        return at;
    const number_key_t *key = pace->rate.items;
    while (key[1].at <= at)
        key++;
    const double since = at - key->at, share = since / (key[1].at - key->at);
    return pace->born[key - pace->rate.items] +
           since * (key->value + (key[1].value - key->value) * share / 2);
}

double pace_time_of(const pace_t *pace, double born) {
    size_t low = 0, high = pace->rate.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(pace->born[middle] < born ? &low : &high) = middle;
    }
    const number_key_t *key = &pace->rate.items[low];
    const double span = key[1].at - key->at, more = born - pace->born[low];
    if (span == 0 || more <= 0)
        return key->at;
    const double last_rate =
        sqrt(fmax(key->value * key->value + 2 * more * (key[1].value - key->value) / span, 0));
    return key->at + fmin(2 * more / (key->value + last_rate), span);
}
