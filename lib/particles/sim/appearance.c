#include "particles/sim/appearance.h"

#include "base/clones.h"
#include "particles/scene/curve.h"
#include "particles/sim/variation.h"

double look_spin(const look_settings_t *look, uint64_t key) {
    const double spin = draw_range(key, DRAW_SPIN, look->spin);
    return look->spin_either_way && random_below(key, DRAW_SPIN_SIDE, 2) ? -spin : spin;
}

static uint32_t animation_step(const particle_batch_t *batch, uint32_t i, uint32_t steps) {
    const look_settings_t *look = batch->look->settings;
    // The slack keeps an animation that matches the frame rate from stuttering on rounding errors.
    if (look->animation == ANIMATION_LIFE)
        return MIN((uint32_t)(batch->age[i] / batch->life[i] * steps + 1e-6), steps - 1);
    if (look->animation == ANIMATION_LOOP)
        return (uint32_t)(batch->age[i] * look->frame_rate + 1e-6) % steps;
    return random_below(batch->key[i], DRAW_CELL, steps);
}

static void pick_cells(particle_batch_t *batch) {
    const look_settings_t *look = batch->look->settings;
    const uint32_t first = batch->look->first_cell, count = batch->count;
    const uint32_t steps = look_steps(look, batch->look->cell_count);
    for (uint32_t i = 0; i < count; i++)
        batch->cell[i] = first;
    if (batch->look->cell_count == 1)
        return;
    for (uint32_t i = 0; i < count; i++)
        batch->cell[i] += look_cell(look, animation_step(batch, i, steps));
}

static inline void set_color(particle_batch_t *batch, uint32_t i, color_t color) {
    batch->r[i] = color.r;
    batch->g[i] = color.g;
    batch->b[i] = color.b;
    batch->a[i] = color.a;
}

static void paint(particle_batch_t *batch) {
    const look_settings_t look = *batch->look->settings;
    const uint32_t count = batch->count;
    const color_t first = look.color.items[0].value;
    if (look.color.count == 1)
        for (uint32_t i = 0; i < count; i++)
            set_color(batch, i, first);
    else
        for (uint32_t i = 0; i < count; i++)
            set_color(batch, i, curve_color(look.color, batch->age[i] / batch->life[i]));
    for (uint32_t i = 0; i < count; i++) {
        const double gain = look.brightness;
        const color_t color = {batch->r[i] * gain, batch->g[i] * gain, batch->b[i] * gain, batch->a[i]};
        set_color(batch, i, color_faded(color, look.blend, batch->fade[i]));
    }
}

CLONED void look_apply(particle_batch_t *batch) {
    const look_settings_t *look = batch->look->settings;
    const uint32_t count = batch->count;
    const double size = look->size.items[0].value;
    column_draw(batch->size, batch, DRAW_SCALE, look->scale);
    if (look->size.count == 1)
        for (uint32_t i = 0; i < count; i++)
            batch->size[i] *= size;
    else
        for (uint32_t i = 0; i < count; i++)
            batch->size[i] *= curve_number(look->size, batch->age[i] / batch->life[i]);
    column_draw(batch->angle, batch, DRAW_ANGLE, look->angle);
    if (look->spin.low != 0 || look->spin.high != 0)
        for (uint32_t i = 0; i < count; i++)
            batch->angle[i] += look_spin(look, batch->key[i]) * batch->age[i];
    paint(batch);
    variation_apply(batch);
    pick_cells(batch);
}
