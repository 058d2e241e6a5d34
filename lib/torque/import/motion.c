// Where a cue is at a time, by the engine's rules for constraints, modifiers and paths.
#include "torque/import/importer.h"

#include "base/random.h"
#include "torque/engine/engine.h"

enum { TRANSFORM_WORK = 24 };
enum { MASK_POSITION = 1, MASK_ORIENTATION = 2 };

static void read_weight(modifier_t *modifier) {
    const datablock_t block = modifier->block;
    const double bias = datablock_number(block, "lifetimeBias"), life = datablock_number(block, "lifetime");
    modifier->delay = datablock_number(block, "delay");
    modifier->life = life < 0 ? PATH_MAX_SECONDS : life * bias;
    modifier->fade_in = MIN(datablock_number(block, "fadeInTime") * bias, modifier->life);
    modifier->fade_out = datablock_number(block, "fadeOutTime") * bias;
}

static double drawn_about(datablock_t block, uint64_t key, const char *mean, const char *variance) {
    const double spread = datablock_number(block, variance);
    return datablock_number(block, mean) + random_between(random_mix_text(key, mean), 0, -spread, spread);
}

static double drawn_between(datablock_t block, uint64_t key, const char *low, const char *high) {
    return random_between(random_mix_text(key, low), 0, datablock_number(block, low),
                          datablock_number(block, high));
}

static void read_tracks(importer_t *importer, const cue_t *cue, modifier_t *modifier) {
    const datablock_t block = modifier->block;
    const track_use_t use = {datablock_number(block, "pathMult"), datablock_number(block, "pathTimeOffset"),
                             cue->end - cue->zero};
    const datablock_list_t paths = datablock_links(block, "paths", CLASS_PATH);
    track_t track;
    for (size_t i = 0; i < paths.count && script_spend(importer->script, sizeof track); i++)
        if (track_read(importer, paths.items[i], use, &track))
            ARRAY_PUSH(importer->arena, &modifier->tracks, track);
    modifier->flag = datablock_flag(block, "orientToPath");
}

static void warn_of_modifier(datablock_t block) {
    script_warn(block.script, block.object->place, "import cannot follow this %.60s, so it is left out",
                block.object->class_name);
}

// An angle swings between min and max, but a position swings about min.
static void read_oscillation(modifier_t *modifier) {
    const datablock_t block = modifier->block;
    const int32_t mask = datablock_integer(block, "mask");
    if (mask != MASK_POSITION && mask != MASK_ORIENTATION) {
        warn_of_modifier(block);
        return;
    }
    modifier->vector = datablock_vector(block, "min");
    modifier->swing = vec3_sub(datablock_vector(block, "max"), modifier->vector);
    modifier->rate = datablock_number(block, "speed");
    modifier->flag = datablock_flag(block, "localOffset");
    modifier->rocks = mask == MASK_ORIENTATION;
    modifier->axis = datablock_vector(block, "axis");
    if (modifier->rocks) {
        modifier->swing = vec3_scale(modifier->swing, 0.5);
        modifier->vector = vec3_add(modifier->vector, modifier->swing);
    }
}

static modifier_t read_modifier(importer_t *importer, const cue_t *cue, datablock_t block, uint64_t key) {
    modifier_t modifier = {.block = block, .kind = datablock_kind(block)};
    read_weight(&modifier);
    switch (modifier.kind) {
    case CLASS_LOCAL_OFFSET:
    case CLASS_WORLD_OFFSET:
        modifier.vector =
            datablock_vector(block, modifier.kind == CLASS_LOCAL_OFFSET ? "localOffset" : "worldOffset");
        modifier.flag = datablock_flag(block, "offsetPos2");
        break;
    case CLASS_SPIN:
        modifier.axis = datablock_vector(block, "spinAxis");
        modifier.angle = drawn_about(block, key, "spinAngle", "spinAngleVariance");
        modifier.rate = tidy(drawn_about(block, key, "spinRate", "spinRateVariance"), 3);
        break;
    case CLASS_RANDOM_ROTATION:
        modifier.vector = direction_around(datablock_vector(block, "axis"),
                                           drawn_between(block, key, "thetaMin", "thetaMax"),
                                           drawn_between(block, key, "phiMin", "phiMax"));
        break;
    case CLASS_PATH_CONFORM: read_tracks(importer, cue, &modifier); break;
    case CLASS_OSCILLATE: read_oscillation(&modifier); break;
    case CLASS_AIM: modifier.flag = datablock_flag(block, "aimZOnly"); break;
    case CLASS_GROUND_CONFORM: modifier.vector.z = datablock_number(block, "height"); break;
    default:
        if (modifier.kind != CLASS_SCALE || datablock_kind(cue->effect) == CLASS_BILLBOARD)
            warn_of_modifier(block);
    }
    return modifier;
}

// Eases count as straight.
static double weight_at(const modifier_t *modifier, double clock) {
    const double age = clock - modifier->delay, after = age - modifier->life;
    if (age < 0 || after >= modifier->fade_out)
        return 0;
    return age < modifier->fade_in ? age / modifier->fade_in : after > 0 ? 1 - after / modifier->fade_out : 1;
}

// The integral of the weight.
static double weighted_time(const modifier_t *modifier, double clock) {
    const double age = clock - modifier->delay;
    const double rising = CLAMP(age, 0, modifier->fade_in),
                 falling = CLAMP(age - modifier->life, 0, modifier->fade_out);
    return (rising > 0 ? rising * rising / (2 * modifier->fade_in) : 0) + CLAMP(age, 0, modifier->life) -
           rising + (falling > 0 ? falling - falling * falling / (2 * modifier->fade_out) : 0);
}

static void conform(const modifier_t *modifier, double clock, transform_t *transform) {
    for (size_t i = 0; i < modifier->tracks.count; i++) {
        const vec3_t point = route_position(&modifier->tracks.items[i].route, clock);
        transform->position = vec3_add_scaled(transform->position, mat3_apply(transform->rotation, point),
                                              weight_at(modifier, clock));
    }
    if (modifier->flag && modifier->tracks.count > 0)
        transform->rotation = mat3_multiply(
            transform->rotation, mat3_look_along(route_velocity(&modifier->tracks.items[0].route, clock)));
}

static void oscillate(const modifier_t *modifier, double clock, transform_t *transform) {
    const vec3_t value =
        vec3_scale(vec3_add_scaled(modifier->vector, modifier->swing, sin(modifier->rate * clock)),
                   weight_at(modifier, clock));
    if (modifier->rocks)
        transform->rotation = mat3_multiply(transform->rotation, mat3_rotation(modifier->axis, value.x));
    else
        transform->position =
            vec3_add(transform->position, modifier->flag ? mat3_apply(transform->rotation, value) : value);
}

static void modify(const modifier_t *modifier, double clock, transform_t *transform, vec3_t *aim) {
    const double weight = weight_at(modifier, clock);
    vec3_t *moved = modifier->flag ? aim : &transform->position;
    vec3_t sight = vec3_sub(*aim, transform->position);
    switch (modifier->kind) {
    case CLASS_LOCAL_OFFSET:
        *moved = vec3_add_scaled(
            *moved, mat3_apply(modifier->flag ? MAT3_IDENTITY : transform->rotation, modifier->vector),
            weight);
        break;
    case CLASS_WORLD_OFFSET: *moved = vec3_add_scaled(*moved, modifier->vector, weight); break;
    case CLASS_SPIN:
        transform->rotation = mat3_multiply(
            transform->rotation,
            mat3_rotation(modifier->axis, modifier->angle + modifier->rate * weighted_time(modifier, clock)));
        break;
    case CLASS_RANDOM_ROTATION: transform->rotation = mat3_look_along(modifier->vector); break;
    case CLASS_PATH_CONFORM: conform(modifier, clock, transform); break;
    case CLASS_OSCILLATE: oscillate(modifier, clock, transform); break;
    case CLASS_AIM:
        sight.z = modifier->flag ? 0 : sight.z;
        if (weight > 0)
            transform->rotation = mat3_look_along(vec3_lerp(transform->rotation.y, vec3_unit(sight), weight));
        break;
    case CLASS_GROUND_CONFORM:
        transform->position.z += (modifier->vector.z - transform->position.z) * weight;
        break;
    default: break;
    }
}

static transform_t anchor_transform(importer_t *importer, const anchor_t *anchor, double time) {
    transform_t transform = anchor->cue ? cue_transform(importer, anchor->cue, time, SIZE_MAX)
                                        : (transform_t){.rotation = MAT3_IDENTITY};
    transform.position = vec3_add(transform.position, anchor->point);
    return transform;
}

transform_t cue_transform(importer_t *importer, const cue_t *cue, double time, size_t modifiers) {
    if (!script_spend(importer->script, TRANSFORM_WORK))
        return (transform_t){.rotation = MAT3_IDENTITY};
    // Debris and explosions stay where they start: a rock's flight is the preset's own affair.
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
        modify(&cue->modifiers.items[i], time - cue->zero, &transform, &aim);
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
    datablock_warn_of_losses(wrapper);
    for (uint32_t i = 0; wrapper.object && i < ENGINE_MAX_MODIFIERS; i++) {
        const datablock_t block =
            datablock_link(wrapper, datablock_item(wrapper, "xfmModifiers", i), CLASS_OTHER, CLASS_SCALE);
        if (!block.object || !script_spend(importer->script, 2 * sizeof(modifier_t)))
            break;
        const modifier_t modifier = read_modifier(importer, cue, block, random_mix(key, i));
        ARRAY_PUSH(importer->arena, &cue->modifiers, modifier);
    }
    const class_kind_t kind = datablock_kind(cue->effect);
    if (kind == CLASS_PROJECTILE || kind == CLASS_MISSILE)
        launch(importer, cue);
}
