#include "particles/scene/instance.h"

#include "base/smoothstep.h"

enum { FLICKERS_A_SECOND = 8 };

// What ends a loop within this many metres of where it began is taken to go round.
#define CLOSED_GAP 1e-3

typedef struct {
    const scene_t *scene;
    instance_t *instances;
    size_t count;
} expansion_t;

// Moves to a point that is given, with its velocity, in the pose's own axes.
static void pose_move(pose_t *pose, vec3_t offset, vec3_t velocity) {
    const vec3_t arm = pose_rotate(pose, offset);
    pose->position = vec3_add(pose->position, arm);
    pose->velocity = vec3_add_scaled(vec3_add(pose->velocity, pose_rotate(pose, velocity)),
                                     (vec3_t){arm.y, -arm.x, 0}, pose->turn_rate);
}

pose_t instance_mount(const instance_t *instance, double time) {
    const instance_t *carrier = instance->carrier;
    pose_t pose = {.cosine = 1};
    if (carrier)
        pose = instance_pose(carrier, time);
    if (carrier && carrier->still)
        pose.velocity = (vec3_t){0}; // that of a hit or a death is only there to be inherited
    pose_move(&pose, instance->effect->settings->position, (vec3_t){0});
    return pose;
}

static pose_t compute_pose(const instance_t *instance, double time) {
    time = CLAMP(time, instance->start, instance->end);
    if (instance->rock)
        return rock_pose(instance->rock, time);
    pose_t pose = instance_mount(instance, time);
    const double age = time - instance->start;
    if (instance->heading != 0 || instance->spin != 0) {
        pose.heading += radians(instance->heading + instance->spin * age);
        pose.turn_rate += radians(instance->spin);
        pose.cosine = cos(pose.heading);
        pose.sine = sin(pose.heading);
    }
    if (instance->route)
        pose_move(&pose, route_position(instance->route, age), route_velocity(instance->route, age));
    return pose;
}

vec3_t instance_event_velocity(const instance_t *instance) {
    return instance->carrier ? instance_event_velocity(instance->carrier) : instance->pose.velocity;
}

pose_t instance_pose(const instance_t *instance, double time) {
    return instance->still ? instance->pose : compute_pose(instance, time);
}

pose_t instance_attachment(const scene_t *scene, const instance_t *instance, double time) {
    const instance_t *carrier = instance->carrier;
    if (time < instance->end || instance->still)
        return instance_pose(instance, time);
    if (instance->end > carrier->end - TIME_SLACK && instance_goes_round(scene, carrier))
        return instance_mount(instance, carrier->start + fmod(time - carrier->start, scene->duration));
    pose_t left = instance_pose(instance, time);
    left.velocity = (vec3_t){0};
    left.turn_rate = 0;
    return left;
}

static const route_list_t *mooring_routes(const scene_t *scene, const effect_settings_t *effect) {
    return effect->type == EFFECT_MOORING && effect->path.name ? &scene->routes[effect->path.index] : NULL;
}

static double end_of(const scene_t *scene, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const instance_t *carrier = instance->carrier;
    double life = INFINITY;
    if (effect->has_life)
        life = draw_range(instance->key, DRAW_LIFE, effect->life);
    else if (instance->route && instance->route->loop == LOOP_CONSTANT)
        life = instance->route->duration;
    else if (!carrier)
        life = scene->settings.loop ? scene->duration : scene->duration - instance->start;
    // A rock with a life of its own may outlast what threw it.
    const bool free = !carrier || (effect->type == EFFECT_DEBRIS && effect->has_life);
    const double end = free ? instance->start + life : MIN(instance->start + life, carrier->end);
    return MAX(end, instance->start);
}

static uint64_t births_within(double rate, double seconds) {
    return (uint64_t)ceil(rate * MAX(seconds - TIME_SLACK, 0));
}

// Copies take turns, or together they would pulse. This is k / n for copy k of n, with its carriers' copies
// multiplied out, or 0 where a random delay has spread them over the period already.
static double phase_of(const instance_t *instance, double period) {
    if (!instance)
        return 0;
    const range_t delay = instance->effect->settings->delay;
    if (delay.high - delay.low >= period)
        return 0;
    return (instance->copy + phase_of(instance->carrier, period)) / instance->copies;
}

// A late copy makes the time up at its end if it can.
static void stagger_births(const scene_t *scene, instance_t *instance, double rate) {
    const double life = instance->end - instance->start;
    // With a period longer than its life, it is meant to give one birth, and within that life.
    const bool ends_early = scene->settings.loop || instance->end < scene->duration - TIME_SLACK;
    const double period = ends_early ? MIN(1 / rate, life) : 1 / rate;
    instance->lag = period * phase_of(instance, period);
    if (instance->lag == 0)
        return;
    if (instance->effect->settings->has_life)
        instance->end =
            MIN(instance->end + instance->lag, instance->carrier ? instance->carrier->end : INFINITY);
    instance->births =
        MIN(instance->births, births_within(rate, instance->end - instance->start - instance->lag));
}

// Each birth is in the middle of its turn, so that there is none while the rate is still 0.
static void pace_births(instance_t *instance, double rate) {
    const double life = instance->end - instance->start;
    instance->births = (uint64_t)round(rate * life);
    if (instance->births == 0)
        return;
    instance->interval = life / (double)instance->births;
    double turns = 1;
    for (const instance_t *copy = instance; copy; copy = copy->carrier)
        turns *= copy->copies;
    instance->lag = instance->interval * (phase_of(instance, instance->interval) + 0.5 / turns);
}

static void time_births(const scene_t *scene, instance_t *instance) {
    const double rate = emitter_rate(&instance->effect->settings->emitter);
    const double life = instance->end - instance->start;
    instance->burst = draw_count(instance->key, DRAW_BURST, instance->effect->settings->emitter.burst);
    if (instance->effect->pace) {
        pace_births(instance, rate);
        return;
    }
    instance->births = births_within(rate, life);
    if (instance->births == 0)
        return;
    if (instance_fills_loop(scene, instance)) {
        instance->interval = life / (double)instance->births;
        instance->lag = instance->interval * phase_of(instance, instance->interval);
        return;
    }
    instance->interval = instance->births > 1 ? 1 / rate : life;
    stagger_births(scene, instance, rate);
}

static void init_instance(const scene_t *scene, instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    const instance_t *carrier = instance->carrier;
    instance->end = end_of(scene, instance);
    instance->burst = effect->type == EFFECT_GLOW;
    if (effect->type == EFFECT_EMITTER)
        time_births(scene, instance);
    if (effect->type == EFFECT_MOORING) {
        instance->heading = draw_range(instance->key, DRAW_HEADING, effect->mooring.heading);
        instance->spin = draw_range(instance->key, DRAW_SPIN, effect->mooring.spin);
        if (instance_fills_loop(scene, instance))
            instance->spin = seamless_turn_rate(scene, instance->spin);
    }
    instance->still = (!carrier || carrier->still) && !instance->route && instance->spin == 0 &&
                      effect->type != EFFECT_DEBRIS;
    instance->fades = (carrier && carrier->fades) || effect->fade_in > 0 || effect->fade_out > 0;
    if (instance->still)
        instance->pose = compute_pose(instance, instance->start);
}

static void expand(expansion_t *expansion, const effect_t *effect, const instance_t *carrier) {
    const scene_t *scene = expansion->scene;
    const route_list_t *routes = mooring_routes(scene, effect->settings);
    const size_t route_count = routes ? routes->count : 1;
    const uint64_t key = random_mix(carrier ? carrier->key : scene->settings.seed, effect->key);
    const size_t copies = effect->settings->count * route_count;
    for (size_t i = 0; i < copies; i++) {
        instance_t instance = {
            .effect = effect,
            .carrier = carrier,
            .key = random_mix(random_mix(key, i / route_count), i % route_count),
            .route = routes ? &routes->items[i % route_count] : NULL,
            .copy = (uint32_t)i,
            .copies = (uint32_t)copies,
        };
        instance.start =
            (carrier ? carrier->start : 0) + draw_range(instance.key, DRAW_DELAY, effect->settings->delay);
        if (carrier && instance.start > carrier->end + TIME_SLACK)
            continue;
        init_instance(scene, &instance);
        instance_t *kept = &expansion->instances[expansion->count++];
        *kept = instance;
        for (size_t j = 0; j < effect->carried.count; j++)
            expand(expansion, &effect->carried.items[j], kept);
    }
}

instance_t *instance_expand(arena_t *arena, scene_t *scene, size_t max_count) {
    expansion_t expansion = {scene, ARENA_NEW(arena, instance_t, max_count), 0};
    for (size_t i = 0; i < scene->effects.count; i++)
        expand(&expansion, &scene->effects.items[i], NULL);
    scene->instances.items = expansion.instances;
    scene->listed_instances = scene->instances.count = expansion.count;
    return expansion.instances;
}

void instance_add_carrier(scene_t *scene, instance_t *instances, instance_t carrier, trigger_t trigger) {
    instance_t *kept = &instances[scene->instances.count];
    expansion_t expansion = {scene, instances, scene->instances.count + 1};
    *kept = carrier;
    for (size_t i = 0; i < carrier.effect->carried.count; i++)
        if (carrier.effect->carried.items[i].settings->on == trigger)
            expand(&expansion, &carrier.effect->carried.items[i], kept);
    scene->instances.count = expansion.count;
}

double instance_fade(const instance_t *instance, double time) {
    double fade = 1;
    for (; instance && instance->fades; instance = instance->rock ? NULL : instance->carrier) {
        const effect_settings_t *effect = instance->effect->settings;
        if (effect->fade_in > 0)
            fade *= CLAMP((time - instance->start) / effect->fade_in, 0, 1);
        if (effect->fade_out > 0)
            fade *= CLAMP((instance->end - time) / effect->fade_out, 0, 1);
        if (instance->source)
            fade *= instance_fade(instance->source, MIN(time, instance->source_until));
    }
    return fade;
}

double instance_brightness(const scene_t *scene, const instance_t *instance, double time) {
    const double flicker = instance->effect->settings->flicker, fade = instance_fade(instance, time);
    if (flicker == 0)
        return fade;
    double place = MAX(time - instance->start, 0) * FLICKERS_A_SECOND;
    uint64_t knots = UINT64_MAX;
    if (instance_fills_loop(scene, instance)) {
        knots = (uint64_t)ceil(scene->duration * FLICKERS_A_SECOND);
        place *= (double)knots / (scene->duration * FLICKERS_A_SECOND);
    }
    const uint64_t key = random_mix(instance->key, DRAW_FLICKER), knot = (uint64_t)place;
    const double from = random_unit(key, knot % knots), to = random_unit(key, (knot + 1) % knots);
    return fade * (1 - flicker * (from + (to - from) * smoothstep(place - (double)knot)));
}

bool instance_fills_loop(const scene_t *scene, const instance_t *instance) {
    return scene->settings.loop && fabs(instance->end - instance->start - scene->duration) < TIME_SLACK;
}

bool instance_goes_round(const scene_t *scene, const instance_t *instance) {
    return instance_fills_loop(scene, instance) &&
           vec3_distance(instance_pose(instance, instance->start).position,
                         instance_pose(instance, instance->end).position) < CLOSED_GAP;
}

double seamless_turn_rate(const scene_t *scene, double rate) {
    return round(rate * scene->duration / 360) * 360 / scene->duration;
}

double instance_gone(const instance_t *instance) {
    const bool only_bursts = instance->effect->settings->type == EFFECT_EMITTER && instance->births == 0;
    return (only_bursts ? instance->start : instance->end) + instance->effect->longest;
}

rounds_t instance_rounds(const scene_t *scene, const instance_t *instance, double time) {
    const double from = instance->start - TIME_SLACK - time;
    const double until = instance_gone(instance) - TIME_SLACK - time;
    if (!scene->settings.loop)
        return (rounds_t){time, from <= 0 && until > 0};
    const double first = ceil(from / scene->duration), after = ceil(until / scene->duration);
    return (rounds_t){time + (after - 1) * scene->duration, (uint32_t)(after - first)};
}
