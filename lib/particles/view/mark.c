#include "particles/view/mark.h"

#include "particles/texture/rolling.h"

// One cell is quicker to draw than two, so a faint particle that churns rests on each for a moment. One that
// shows clearly would judder, so the rest shrinks to nothing between these two strengths.
#define REST_SECONDS (1 / 30.0)
#define MAX_REST 0.8
#define FAINT 0.25
#define CLEAR 0.5

// `rest` is the share of the way from one cell to the next that is spent on either.
static double rested(double cells, double rest) {
    const double nearest = floor(cells + 0.5), past = cells - nearest;
    return fabs(past) <= rest / 2 ? nearest : nearest + (past - copysign(rest / 2, past)) / (1 - rest);
}

static double faintness(const particle_batch_t *batch, uint32_t i) {
    const double light = blend_ignores_alpha(batch->look->settings->blend)
                             ? MAX(MAX(batch->r[i], batch->g[i]), batch->b[i])
                             : 0;
    return CLAMP((CLEAR - MAX(batch->a[i], light)) / (CLEAR - FAINT), 0, 1);
}

static double churn_phase(const particle_batch_t *batch, uint32_t i, double age) {
    const double loops = batch->look->settings->material.churn * ROLLING_LOOPS,
                 phase = random_unit(batch->key[i], DRAW_CELL) + age * loops;
    if (!batch->kind || batch->life[i] <= 0)
        return phase;
    const double rest = MIN(loops * ROLLING_FRAMES * REST_SECONDS / batch->life[i], MAX_REST);
    return rested(phase * ROLLING_FRAMES, rest * faintness(batch, i)) / ROLLING_FRAMES;
}

// An animation over a life ends on its last cell.
static double animation_phase(const particle_batch_t *batch, uint32_t i, double age) {
    const look_settings_t *look = batch->look->settings;
    const double steps = look_steps(look, batch->look->cell_count);
    return look->animation == ANIMATION_LIFE ? age * (steps - 1) / steps
                                             : batch->age[i] * look->frame_rate / steps;
}

void mark_sprite(sprite_t *sprite, const particle_batch_t *batch, uint32_t i) {
    const double age = batch->life[i] > 0 ? CLAMP(batch->age[i] / batch->life[i], 0, 1) : 0;
    sprite->material = batch->look->material;
    sprite->age = (uint16_t)(age * UINT16_MAX + 0.5);
    const double phase = batch->look->settings->material.churn > 0 ? churn_phase(batch, i, age)
                                                                   : animation_phase(batch, i, age);
    sprite->phase = (uint16_t)(int64_t)(phase * PHASE_ONE + 0.5);
}
