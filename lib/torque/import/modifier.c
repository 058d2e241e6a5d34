#include "torque/import/modifier.h"

#include "base/random.h"
#include "torque/import/cue.h"
#include "torque/import/round.h"
#include "torque/import/track.h"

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
                             cue->end - cue->clock_start};
    const datablock_list_t paths = datablock_links(block, "paths", CLASS_PATH);
    track_t track;
    for (size_t i = 0; i < paths.count && script_spend(importer->script, sizeof track); i++)
        if (track_read(importer, paths.items[i], use, &track))
            ARRAY_PUSH(importer->arena, &modifier->tracks, track);
    modifier->orient_to_path = datablock_flag(block, "orientToPath");
}

static void warn_of_modifier(datablock_t block) {
    script_warn(block.script, block.object->place, "import cannot follow this %.60s, so it is left out",
                block.object->class_name);
}

// An angle oscillates between min and max, but a position oscillates about min.
static void read_oscillation(modifier_t *modifier) {
    const datablock_t block = modifier->block;
    const int32_t mask = datablock_integer(block, "mask");
    if (mask != MASK_POSITION && mask != MASK_ORIENTATION) {
        warn_of_modifier(block);
        return;
    }
    modifier->vector = datablock_vector(block, "min");
    modifier->amplitude = vec3_sub(datablock_vector(block, "max"), modifier->vector);
    modifier->rate = datablock_number(block, "speed");
    modifier->local_offset = datablock_flag(block, "localOffset");
    modifier->oscillates_angle = mask == MASK_ORIENTATION;
    modifier->axis = datablock_vector(block, "axis");
    if (modifier->oscillates_angle) {
        modifier->amplitude = vec3_scale(modifier->amplitude, 0.5);
        modifier->vector = vec3_add(modifier->vector, modifier->amplitude);
    }
}

modifier_t modifier_read(importer_t *importer, const cue_t *cue, datablock_t block, uint64_t key) {
    modifier_t modifier = {.block = block, .kind = datablock_kind(block)};
    read_weight(&modifier);
    switch (modifier.kind) {
    case CLASS_LOCAL_OFFSET:
    case CLASS_WORLD_OFFSET:
        modifier.vector =
            datablock_vector(block, modifier.kind == CLASS_LOCAL_OFFSET ? "localOffset" : "worldOffset");
        modifier.offsets_aim = datablock_flag(block, "offsetPos2");
        break;
    case CLASS_SPIN:
        modifier.axis = datablock_vector(block, "spinAxis");
        modifier.angle = drawn_about(block, key, "spinAngle", "spinAngleVariance");
        modifier.rate = round_number(drawn_about(block, key, "spinRate", "spinRateVariance"), 3);
        break;
    case CLASS_RANDOM_ROTATION:
        modifier.vector = direction_around(datablock_vector(block, "axis"),
                                           drawn_between(block, key, "thetaMin", "thetaMax"),
                                           drawn_between(block, key, "phiMin", "phiMax"));
        break;
    case CLASS_PATH_CONFORM: read_tracks(importer, cue, &modifier); break;
    case CLASS_OSCILLATE: read_oscillation(&modifier); break;
    case CLASS_AIM: modifier.aims_level = datablock_flag(block, "aimZOnly"); break;
    case CLASS_GROUND_CONFORM: modifier.vector.z = datablock_number(block, "height"); break;
    default:
        if (modifier.kind != CLASS_SCALE || class_is_glow(datablock_kind(cue->effect)))
            warn_of_modifier(block);
    }
    return modifier;
}

// The engine's eased fades are taken as linear.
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
    if (modifier->orient_to_path && modifier->tracks.count > 0)
        transform->rotation = mat3_multiply(
            transform->rotation, mat3_look_along(route_velocity(&modifier->tracks.items[0].route, clock)));
}

static void oscillate(const modifier_t *modifier, double clock, transform_t *transform) {
    const vec3_t value =
        vec3_scale(vec3_add_scaled(modifier->vector, modifier->amplitude, sin(modifier->rate * clock)),
                   weight_at(modifier, clock));
    if (modifier->oscillates_angle)
        transform->rotation = mat3_multiply(transform->rotation, mat3_rotation(modifier->axis, value.x));
    else
        transform->position = vec3_add(
            transform->position, modifier->local_offset ? mat3_apply(transform->rotation, value) : value);
}

void modifier_apply(const modifier_t *modifier, double clock, transform_t *transform, vec3_t *aim) {
    const double weight = weight_at(modifier, clock);
    vec3_t *moved = modifier->offsets_aim ? aim : &transform->position;
    vec3_t sight = vec3_sub(*aim, transform->position);
    switch (modifier->kind) {
    case CLASS_LOCAL_OFFSET:
        *moved = vec3_add_scaled(
            *moved, mat3_apply(modifier->offsets_aim ? MAT3_IDENTITY : transform->rotation, modifier->vector),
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
        sight.z = modifier->aims_level ? 0 : sight.z;
        if (weight > 0)
            transform->rotation = mat3_look_along(vec3_lerp(transform->rotation.y, vec3_unit(sight), weight));
        break;
    case CLASS_GROUND_CONFORM:
        transform->position.z += (modifier->vector.z - transform->position.z) * weight;
        break;
    default: break;
    }
}
