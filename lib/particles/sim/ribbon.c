#include "particles/sim/ribbon.h"

#include "particles/scene/instance.h"
#include "particles/sim/appearance.h"

// Such a ribbon has no beginning: its tail is where the head was in the round before.
static bool is_endless(const scene_t *scene, const instance_t *instance) {
    return instance->effect->longest <= scene->duration && instance_goes_round(scene, instance);
}

// A loop holds a whole number of them.
static double seamless(const scene_t *scene, const instance_t *instance, double period) {
    return is_endless(scene, instance)
               ? scene->duration / MAX(floor(scene->duration / period + TIME_SLACK), 1)
               : period;
}

// Of one copy of a repeated texture, or else of one segment.
static double period_of(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    return seamless(scene, instance,
                    effect->ribbon.length /
                        (effect->ribbon.repeat ? effect->ribbon.repeat : ribbon_segments(effect)));
}

double ribbon_cycle_place(const scene_t *scene, const instance_t *instance, double time, double period) {
    return fmod(MAX(time - instance->start, 0) / seamless(scene, instance, period) + TIME_SLACK, 1);
}

double ribbon_texture_place(const scene_t *scene, const instance_t *instance, double time, double age,
                            double life) {
    if (!instance->effect->settings->ribbon.repeat)
        return 1 - age / life;
    return (time - age - instance->start) / period_of(scene, instance);
}

// The points between the ends are left at fixed times, so that they do not slide along a curve.
void ribbon_visit(const scene_t *scene, const instance_t *instance, double time, batch_fn visit,
                  void *context) {
    const ribbon_settings_t *ribbon = &instance->effect->settings->ribbon;
    const bool endless = is_endless(scene, instance);
    // These count from its start.
    const double now = time - instance->start, laying = instance->end - instance->start;
    const double head = MIN(now, laying),
                 tail = endless ? now - ribbon->length : MAX(now - ribbon->length, 0);
    if (head - tail <= TIME_SLACK || (endless && now >= laying - TIME_SLACK))
        return;
    const double step =
        period_of(scene, instance) /
        (ribbon->repeat ? DIVIDE_UP(ribbon_segments(instance->effect->settings), ribbon->repeat) : 1);
    const double before = floor((tail + TIME_SLACK) / step);
    const uint32_t count = (uint32_t)CLAMP(ceil((head - TIME_SLACK) / step) - before + 1, 2,
                                           ribbon_points(instance->effect->settings));
    particle_batch_t batch;
    batch.look = &instance->effect->look;
    batch.kind = NULL;
    for (uint32_t done = 0; done < count; done += batch.count) {
        batch.count = MIN(count - done, BATCH_SIZE);
        for (uint32_t i = 0; i < batch.count; i++) {
            const uint32_t point = done + i;
            const double left = point == 0 ? tail : point == count - 1 ? head : (before + point) * step;
            const double then = instance->start + (left < 0 ? left + laying : left);
            batch.birth[i] = point;
            batch.key[i] = instance->key;
            batch.age[i] = now - left;
            batch.life[i] = now - tail;
            batch.fade[i] = instance_fade(instance, then);
            vectors_set(&batch.position, i, instance_pose(instance, then).position);
            vectors_set(&batch.velocity, i, (vec3_t){0});
        }
        look_apply(&batch);
        visit(context, &batch);
    }
}
