// The places in a picture where the image shape gives birth.
#pragma once

#include "particles/scene/settings.h"
#include "preset/preset.h"

typedef struct {
    uint32_t before; // the weights of the spots before it, added up
    uint16_t x, y;
    uint8_t rgb[3];
} spot_t;

typedef struct {
    uint32_t width, height; // in spots
    uint32_t weight;        // of all
    LIST_OF(spot_t) spots;
} silhouette_t;

// Emitters that use a picture in the same way share its silhouette. Start with the first member.
typedef struct {
    preset_t *preset;
    ARRAY_OF(const emitter_settings_t *) users;
    ARRAY_OF(const silhouette_t *) made;
    size_t spots;
} silhouette_cache_t;

status_t silhouette_find(silhouette_cache_t *cache, const effect_settings_t *effect,
                         const silhouette_t **found, diag_t *diag);

// The spot that holds `weight`, which is less than the silhouette's.
const spot_t *silhouette_spot(const silhouette_t *silhouette, uint32_t weight);
