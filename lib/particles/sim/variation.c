#include "particles/sim/variation.h"

#include "particles/scene/curve.h"

void variation_apply(particle_batch_t *batch) {
    const look_settings_t *look = batch->look->settings;
    for (uint32_t i = 0; look->alpha.count > 0 && i < batch->count; i++) {
        const double alpha = curve_number(look->alpha, batch->age[i] / batch->life[i]);
        batch_tint(batch, i, color_faded((color_t){1, 1, 1, 1}, look->blend, alpha));
    }
    for (uint32_t i = 0; look->tint.count > 0 && i < batch->count; i++)
        batch_tint(batch, i, look_tint(look, random_unit(batch->key[i], DRAW_TINT)));
}
