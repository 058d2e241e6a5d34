#include "particles/view/mark.h"

#include "particles/texture/rolling.h"

// An animation over a life ends on its last cell.
static double phase_of(const particle_batch_t *batch, uint32_t i, double age) {
    const look_settings_t *look = batch->look->settings;
    const double steps = look->cells.count ? (double)look->cells.count : batch->look->cell_count;
    if (look->material.churn > 0)
        return random_unit(batch->key[i], DRAW_CELL) + age * look->material.churn * ROLLING_LOOPS;
    return look->animation == ANIMATION_LIFE ? age * (steps - 1) / steps
                                             : batch->age[i] * look->frame_rate / steps;
}

void mark_sprite(sprite_t *sprite, const particle_batch_t *batch, uint32_t i) {
    const double age = batch->life[i] > 0 ? CLAMP(batch->age[i] / batch->life[i], 0, 1) : 0;
    sprite->material = batch->look->material;
    sprite->age = (uint16_t)(age * UINT16_MAX + 0.5);
    sprite->phase = (uint16_t)(int64_t)(phase_of(batch, i, age) * PHASE_ONE + 0.5);
}
