#include "torque/import/motion.h"

#include "base/random.h"
#include "torque/engine/engine.h"
#include "torque/import/modifier.h"

enum { TRANSFORM_WORK = 24 };

static transform_t anchor_transform(importer_t *importer, const anchor_t *anchor, double time) {
    transform_t transform = anchor->cue ? cue_transform(importer, anchor->cue, time, SIZE_MAX)
                                        : (transform_t){.rotation = MAT3_IDENTITY};
    transform.position = vec3_add(transform.position, anchor->point);
    return transform;
}

transform_t cue_transform(importer_t *importer, const cue_t *cue, double time, size_t modifiers) {
    if (!script_spend(importer->script, TRANSFORM_WORK))
        return (transform_t){.rotation = MAT3_IDENTITY};
    // Debris and explosions stay where they start here, because the preset simulates a rock's flight itself.
    const class_kind_t kind = datablock_kind(cue->effect);
    time = kind == CLASS_DEBRIS || kind == CLASS_EXPLOSION
               ? cue->start
               : CLAMP(time, cue->start, MAX(cue->end, cue->start));
    if (cue->flies)
        return (transform_t){flight_position(&cue->flight, time - cue->start),
                             mat3_look_along(flight_velocity(&cue->flight, time - cue->start))};
    transform_t transform = anchor_transform(importer, &cue->position, time);
    if (cue->orientation.cue != cue->position.cue)
        transform.rotation = anchor_transform(importer, &cue->orientation, time).rotation;
    vec3_t aim = anchor_transform(importer, &cue->aim, time).position;
    for (size_t i = 0; i < MIN(modifiers, cue->modifiers.count); i++) {
        script_spend(importer->script, TRANSFORM_WORK * (1 + cue->modifiers.items[i].tracks.count));
        modifier_apply(&cue->modifiers.items[i], time - cue->clock_start, &transform, &aim);
    }
    return transform;
}

// A missile goes straight to its target. A projectile that falls ends on the ground.
static void launch(importer_t *importer, cue_t *cue) {
    static const char *const methods[] = {"towardPos2Constraint", "orientConstraint", "launchDirField", NULL};
    const datablock_t effect = cue->effect;
    const bool guided = datablock_kind(effect) == CLASS_MISSILE;
    const transform_t transform = cue_transform(importer, cue, cue->start, SIZE_MAX);
    const vec3_t sight =
        vec3_sub(anchor_transform(importer, &cue->aim, cue->start).position, transform.position);
    const vec3_t directions[] = {vec3_unit(sight), transform.rotation.z, UP};
    const vec3_t direction = vec3_add(directions[datablock_choice(effect, "launchDirMethod", methods, 0)],
                                      datablock_vector(effect, "launchDirBias"));
    const bool falls = !guided && datablock_flag(effect, "isBallistic");
    cue->flies = true;
    cue->flight = (flight_t){
        .start = transform.position,
        .velocity = vec3_scale(vec3_unit(direction), datablock_number(effect, "muzzleVelocity")),
        .acceleration.z = falls ? -GRAVITY * datablock_number(effect, "gravityMod") : 0,
    };
    double landing = 0;
    if (falls && flight_landing_time(&cue->flight, MIN(transform.position.z, 0), &landing) && landing > 0.01)
        cue->end = MIN(cue->end, cue->start + landing);
}

void cue_prepare(importer_t *importer, cue_t *cue) {
    const datablock_t wrapper = cue->wrapper;
    const uint64_t key = random_mix(importer->desc->script.seed, wrapper.copy);
    datablock_warn_of_unsupported(wrapper);
    for (uint32_t i = 0; wrapper.object && i < ENGINE_MAX_MODIFIERS; i++) {
        const datablock_t block =
            datablock_link(wrapper, datablock_item(wrapper, "xfmModifiers", i), CLASS_OTHER, CLASS_SCALE);
        if (!block.object || !script_spend(importer->script, 2 * sizeof(modifier_t)))
            break;
        const modifier_t modifier = modifier_read(importer, cue, block, random_mix(key, i));
        ARRAY_PUSH(importer->arena, &cue->modifiers, modifier);
    }
    const class_kind_t kind = datablock_kind(cue->effect);
    if (kind == CLASS_PROJECTILE || kind == CLASS_MISSILE)
        launch(importer, cue);
}

transform_t cue_shown_at(importer_t *importer, const cue_t *cue, double time, size_t modifiers) {
    transform_t transform = cue_transform(importer, cue, time, modifiers);
    if (datablock_kind(cue->effect) == CLASS_ZODIAC)
        transform.position.z = 0;
    return transform;
}
