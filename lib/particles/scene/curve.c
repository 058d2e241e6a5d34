#include "particles/scene/curve.h"

static color_key_t cleared(const color_key_t *key, const color_key_t *model) {
    return (color_key_t){key->at, .value = {model->value.r, model->value.g, model->value.b, 0}};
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
