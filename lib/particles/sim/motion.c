#include "particles/sim/motion.h"

#include "base/clones.h"
#include "particles/scene/instance.h"
#include "particles/sim/flow.h"
#include "particles/sim/wander.h"

// A life under forces is cut into steps of about 1 / STEPS_A_SECOND, but into a bounded number of them.
enum { STEPS_A_SECOND = 12, MIN_LIFE_STEPS = 8, MAX_LIFE_STEPS = 48 };
#define SHORTEST_STEP 1e-3

// The velocity of the flows is measured over this share of a step.
#define PROBE (1.0 / 64)

struct mover {
    const scene_t *scene;
    const particle_settings_t *kind;
    vec3_t force; // gravity and wind
    const airflow_t *flows[PARTICLE_MAX_FORCES];
    double step;
    collider_t collider;
};

// Steps begin at multiples of this for every particle, so that neighbours take the same ones.
static double step_of(const scene_t *scene, double life) {
    const double steps = CLAMP(ceil(life * STEPS_A_SECOND), MIN_LIFE_STEPS, MAX_LIFE_STEPS);
    const double step = MAX(life / steps, SHORTEST_STEP);
    return scene->settings.loop && step < scene->duration ? scene->duration / floor(scene->duration / step)
                                                          : step;
}

const mover_t *const *movers_create(arena_t *arena, const scene_t *scene) {
    const scene_settings_t *settings = &scene->settings;
    const airflow_t **flows = ARENA_NEW(arena, const airflow_t *, settings->forces.count);
    for (size_t i = 0; i < settings->forces.count; i++)
        flows[i] = flow_create(arena, scene, &settings->forces.items[i]);
    const mover_t **movers = ARENA_NEW(arena, const mover_t *, settings->particles.count);
    wall_set_t walls = {0};
    for (size_t i = 0; i < settings->particles.count; i++) {
        const particle_settings_t *kind = &settings->particles.items[i];
        mover_t *mover = ARENA_NEW(arena, mover_t, 1);
        mover->scene = scene;
        mover->kind = kind;
        mover->force = vec3_add_scaled((vec3_t){0, 0, -GRAVITY * kind->gravity}, settings->wind, kind->wind);
        mover->step = step_of(scene, kind->life.high);
        for (size_t j = 0; j < kind->forces.count; j++)
            mover->flows[j] = flows[kind->forces.items[j].index];
        if (kind->collide != COLLIDE_NONE) {
            walls = walls.scene ? walls : walls_create(arena, scene);
            mover->collider = collider_create(walls, kind, scene->looks[i].settings);
        }
        movers[i] = mover;
    }
    return movers;
}

bool mover_flies_in_arcs(const mover_t *mover) {
    return mover->kind->forces.count == 0 && mover->kind->turbulence == 0;
}

// What stays the same for each particle as it flies.
typedef struct {
    column_t drag;
    vectors_t push;
} thrust_t;

// flight_terms_t for each particle.
typedef struct {
    column_t kept, coast, fall;
} glide_t;

static inline void glide_set(glide_t *glide, uint32_t i, flight_terms_t terms) {
    glide->kept[i] = terms.kept;
    glide->coast[i] = terms.coast;
    glide->fall[i] = terms.fall;
}

static void glide_for(const particle_batch_t *batch, const thrust_t *thrust, const double *seconds,
                      glide_t *restrict glide) {
    const uint32_t count = batch->count;
    if (batch->kind->drag.high == 0)
        for (uint32_t i = 0; i < count; i++)
            glide_set(glide, i, (flight_terms_t){1, seconds[i], seconds[i] * seconds[i] / 2});
    else
        for (uint32_t i = 0; i < count; i++)
            glide_set(glide, i, flight_terms(thrust->drag[i], seconds[i]));
}

static void fly(particle_batch_t *restrict batch, const thrust_t *thrust, const glide_t *glide) {
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        const vec3_t thrown = vectors_get(&batch->velocity, i), push = vectors_get(&thrust->push, i);
        const vec3_t coasted = vec3_add_scaled(vectors_get(&batch->position, i), thrown, glide->coast[i]);
        vectors_set(&batch->position, i, vec3_add_scaled(coasted, push, glide->fall[i]));
        vectors_set(&batch->velocity, i,
                    vec3_add_scaled(vec3_scale(thrown, glide->kept[i]), push, glide->coast[i]));
    }
}

static flight_t flight_of(const particle_batch_t *batch, const thrust_t *thrust, uint32_t i) {
    return (flight_t){vectors_get(&batch->position, i), vectors_get(&batch->velocity, i),
                      vectors_get(&thrust->push, i), thrust->drag[i]};
}

// A batch on its way from birth.
typedef struct {
    const mover_t *mover;
    particle_batch_t *batch;
    course_t *course;
    checkpoint_ring_t checkpoints;
    thrust_t thrust;
    bool ended[BATCH_SIZE];
    column_t room; // under forces, how much farther each is known to be from any wall
} journey_t;

// A particle's checkpoint, if it has one from before its present age.
static const checkpoint_t *last_checkpoint(const journey_t *journey, uint32_t i) {
    const particle_batch_t *batch = journey->batch;
    if (!journey->checkpoints.items)
        return NULL;
    const checkpoint_t *last = checkpoint_place(journey->checkpoints, batch->birth[i]);
    return last->is_set && last->birth == batch->birth[i] && last->from < batch->born[i] + batch->age[i]
               ? last
               : NULL;
}

// Hits are looked for up to the end of the life, so that an arc does not depend on the time that it is found
// at.
static checkpoint_t find_arc(const journey_t *journey, uint32_t i, double now) {
    const particle_batch_t *batch = journey->batch;
    const double death = MAX(batch->born[i] + batch->life[i], now);
    free_arc_t arc = {flight_of(batch, &journey->thrust, i), batch->born[i], death};
    const bool lives = collide_flight(&journey->mover->collider, &arc, now, journey->course);
    return (checkpoint_t){batch->birth[i], true, !lives, lives ? arc.from : now, {arc.until}, arc.flight};
}

static void fly_among_walls(journey_t *journey) {
    particle_batch_t *batch = journey->batch;
    for (uint32_t i = 0; i < batch->count; i++) {
        const double now = batch->born[i] + batch->age[i];
        const checkpoint_t *arc = last_checkpoint(journey, i);
        checkpoint_t found;
        if (!arc || now > arc->until) {
            found = find_arc(journey, i, now);
            if (journey->checkpoints.items)
                *checkpoint_place(journey->checkpoints, batch->birth[i]) = found;
            arc = &found;
        }
        flight_t flight = arc->flight;
        flight_advance(&flight, now - arc->from);
        journey->ended[i] = arc->has_died;
        vectors_set(&batch->position, i, flight.start);
        vectors_set(&batch->velocity, i, flight.velocity);
    }
}

// curve_number at each place, a key at a time, which vectorises.
static void column_curve(double *restrict values, number_curve_t curve, const double *places,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        values[i] = curve.items[0].value;
    for (const number_key_t *key = curve.items; key + 1 < curve.items + curve.count; key++) {
        const number_key_t from = key[0], to = key[1];
        const double pace = 1 / MAX(to.at - from.at, 1e-12);
        for (uint32_t i = 0; i < count; i++) {
            const double share = (places[i] - from.at) * pace;
            const double value =
                share >= 1 ? to.value : from.value + (to.value - from.value) * eased(to.ease, share);
            values[i] = share >= 0 ? value : values[i];
        }
    }
}

static void weigh_by_influence(const particle_batch_t *batch, const double *begun, const double *seconds,
                               double *restrict weighted) {
    const uint32_t count = batch->count;
    column_t ages;
    for (uint32_t i = 0; i < count; i++)
        ages[i] = (begun[i] + seconds[i] / 2 - batch->born[i]) / batch->life[i];
    column_curve(weighted, batch->kind->influence, ages, count);
    for (uint32_t i = 0; i < count; i++)
        weighted[i] *= seconds[i];
}

// `begun` and `seconds` are each particle's part of the step.
static void follow_flows(const journey_t *journey, flow_step_t step, const double *begun,
                         const double *seconds, vectors_t *positions) {
    const particle_batch_t *batch = journey->batch;
    const number_curve_t influence = batch->kind->influence;
    column_t weighted;
    if (influence.count == 1)
        for (uint32_t i = 0; i < step.count; i++)
            weighted[i] = seconds[i] * influence.items[0].value;
    else
        weigh_by_influence(batch, begun, seconds, weighted);
    step.begun = begun;
    step.lasts = seconds;
    step.seconds = weighted;
    for (size_t i = 0; i < batch->kind->forces.count; i++)
        flow_carry(journey->mover->flows[i], &step, positions);
}

static void stop_at_walls(journey_t *journey, const vectors_t *before, const double *begun,
                          const double *seconds) {
    particle_batch_t *batch = journey->batch;
    const uint32_t count = batch->count;
    column_t reach;
    for (uint32_t i = 0; i < count; i++) {
        const flight_t flight = flight_of(batch, &journey->thrust, i);
        reach[i] =
            vec3_distance(vectors_get(before, i), flight.start) + collide_step_sag(&flight, seconds[i]);
        journey->room[i] -= reach[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        if (journey->room[i] > 0 || seconds[i] == 0 || journey->ended[i])
            continue;
        journey->room[i] = collide_room(&journey->mover->collider, vectors_get(before, i)) - reach[i];
        if (journey->room[i] > 0)
            continue;
        flight_t flight = flight_of(batch, &journey->thrust, i);
        journey->ended[i] = !collide_step(&journey->mover->collider, vectors_get(before, i), &flight,
                                          begun[i], begun[i] + seconds[i], journey->course);
        vectors_set(&batch->position, i, flight.start);
        vectors_set(&batch->velocity, i, flight.velocity);
    }
}

static void add_flow_velocity(journey_t *journey, flow_step_t step) {
    particle_batch_t *batch = journey->batch;
    const double moment = step.until - step.from;
    column_t now, seconds;
    vectors_t later;
    for (uint32_t i = 0; i < step.count; i++) {
        now[i] = batch->born[i] + batch->age[i];
        seconds[i] = moment;
        vectors_set(&later, i, vectors_get(&batch->position, i));
    }
    follow_flows(journey, step, now, seconds, &later);
    for (uint32_t i = 0; i < step.count; i++) {
        const vec3_t moved = vec3_sub(vectors_get(&later, i), vectors_get(&batch->position, i));
        vectors_set(&batch->velocity, i,
                    vec3_add_scaled(vectors_get(&batch->velocity, i), moved, 1 / moment));
    }
}

// Sets when each particle starts, and returns the earliest such time.
static double start_from_checkpoints(journey_t *journey, double time, double *restrict starts) {
    particle_batch_t *batch = journey->batch;
    double earliest = time;
    for (uint32_t i = 0; i < batch->count; i++) {
        const checkpoint_t *last = last_checkpoint(journey, i);
        starts[i] = batch->born[i];
        if (last && last->from <= time) {
            starts[i] = last->from;
            journey->ended[i] = last->has_died;
            journey->room[i] = last->room;
            vectors_set(&batch->position, i, last->flight.start);
            vectors_set(&batch->velocity, i, last->flight.velocity);
        }
        earliest = MIN(earliest, starts[i]);
    }
    return earliest;
}

// At the start of a step, for the particles that have come there without having a step cut short at their
// age.
static void leave_checkpoints(const journey_t *journey, const double *starts, double from) {
    const particle_batch_t *batch = journey->batch;
    for (uint32_t i = 0; i < batch->count; i++)
        if (starts[i] < from && batch->born[i] + batch->age[i] >= from)
            *checkpoint_place(journey->checkpoints, batch->birth[i]) =
                (checkpoint_t){batch->birth[i],
                               true,
                               journey->ended[i],
                               from,
                               {.room = journey->room[i]},
                               flight_of(batch, &journey->thrust, i)};
}

// The step that a time lies in, whichever way the division rounds.
static int64_t step_at(double time, double whole) {
    const int64_t index = (int64_t)floor(time / whole);
    return index + ((double)(index + 1) * whole <= time) - ((double)index * whole > time);
}

// Each step is half a flight, the flows, and the other half. A particle's first and last steps are cut short,
// so its place changes smoothly with its age.
CLONED static void fly_through_flows(journey_t *journey, const instance_t *emitter, double time) {
    particle_batch_t *batch = journey->batch;
    const uint32_t count = batch->count;
    const double whole = journey->mover->step, placed = batch->kind->attached ? time : emitter->start;
    flow_step_t step = {.count = count,
                        .emitter_place = instance_attachment(journey->mover->scene, emitter, placed).position,
                        .emitter_start = emitter->start};
    column_t starts, begun, seconds, glided; // `glide` is for half of `glided`
    glide_t glide;
    const double earliest = start_from_checkpoints(journey, time, starts);
    for (uint32_t i = 0; i < count; i++) {
        glided[i] = 0;
        glide_set(&glide, i, (flight_terms_t){1, 0, 0});
    }
    for (int64_t index = step_at(earliest, whole); (double)index * whole < time; index++) {
        const double next = (double)(index + 1) * whole;
        step.from = (double)index * whole;
        step.until = MIN(next, time);
        if (next >= time && journey->checkpoints.items)
            leave_checkpoints(journey, starts, step.from);
        int64_t changes = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double ended = MIN(batch->born[i] + batch->age[i], step.until);
            begun[i] = MAX(starts[i], step.from);
            seconds[i] = begun[i] == step.from && ended == next ? whole : MAX(ended - begun[i], 0);
            changes += glided[i] != seconds[i];
        }
        for (uint32_t i = 0; i < count && changes > 0; i++)
            if (glided[i] != seconds[i]) {
                glided[i] = seconds[i];
                glide_set(&glide, i, flight_terms(journey->thrust.drag[i], seconds[i] / 2));
            }
        vectors_t before;
        if (batch->kind->collide != COLLIDE_NONE)
            before = batch->position;
        fly(batch, &journey->thrust, &glide);
        follow_flows(journey, step, begun, seconds, &batch->position);
        fly(batch, &journey->thrust, &glide);
        if (batch->kind->collide != COLLIDE_NONE)
            stop_at_walls(journey, &before, begun, seconds);
    }
    step.from = time;
    step.until = time + PROBE * whole;
    add_flow_velocity(journey, step);
}

static void drop_ended(particle_batch_t *batch, const bool *ended) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < batch->count; i++)
        if (!ended[i])
            batch_move(batch, i, kept++);
    batch->count = kept;
}

static void find_thrust(thrust_t *restrict thrust, const mover_t *mover, const particle_batch_t *batch) {
    const vec3_t force = mover->force;
    const double acceleration = mover->kind->acceleration;
    column_draw(thrust->drag, batch, DRAW_DRAG, mover->kind->drag);
    for (uint32_t i = 0, count = batch->count; i < count; i++)
        vectors_set(&thrust->push, i, vec3_add_scaled(force, vectors_get(&batch->velocity, i), acceleration));
}

CLONED static void fly_freely(const mover_t *mover, particle_batch_t *batch) {
    thrust_t thrust;
    glide_t glide;
    find_thrust(&thrust, mover, batch);
    glide_for(batch, &thrust, batch->age, &glide);
    fly(batch, &thrust, &glide);
}

static void advance(const mover_t *mover, const instance_t *emitter, double time, particle_batch_t *batch,
                    course_t *course, checkpoint_ring_t checkpoints) {
    const particle_settings_t *kind = mover->kind;
    if (kind->forces.count == 0 && kind->collide == COLLIDE_NONE && !course) {
        fly_freely(mover, batch);
        wander_apply(batch);
        return;
    }
    journey_t journey = {mover, batch, course, .checkpoints = checkpoints};
    find_thrust(&journey.thrust, mover, batch);
    if (kind->forces.count > 0)
        fly_through_flows(&journey, emitter, time);
    else
        fly_among_walls(&journey);
    if (kind->collide == COLLIDE_DIE)
        drop_ended(batch, journey.ended);
    if (kind->turbulence > 0 && kind->collide != COLLIDE_NONE)
        wander_among_walls(&mover->collider, batch);
    else
        wander_apply(batch);
}

void motion_advance(const mover_t *mover, const instance_t *emitter, double time, particle_batch_t *batch,
                    course_t *course) {
    advance(mover, emitter, time, batch, course, (checkpoint_ring_t){0});
}

void motion_resume(const mover_t *mover, const instance_t *emitter, double time, particle_batch_t *batch,
                   checkpoint_ring_t checkpoints) {
    advance(mover, emitter, time, batch, NULL, checkpoints);
}
