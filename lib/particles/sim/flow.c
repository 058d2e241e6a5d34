#include "particles/sim/flow.h"

#include "base/clones.h"
#include "particles/sim/axes.h"

enum { WAVES = 6 };

// Each wave is this much shorter and slower than the one before.
#define WAVE_SHORTENING 0.8
#define WAVE_SLOWING 0.88

// Turbulence is a sum of plane waves, each of which flows across its own direction.
typedef struct {
    vec3_t turns; // of its phase, a metre
    vec3_t sway;  // the flow at its crest, as a share of the force's speed
    double phase, frequency;
} shear_wave_t;

struct flow {
    const force_settings_t *force;
    axes_t axes;
    double life;
    shear_wave_t waves[WAVES];
};

// The waves take turns among three axes, so that no seed leaves a direction calm.
static void draw_waves(const scene_t *scene, airflow_t *flow) {
    const force_settings_t *force = flow->force;
    const uint64_t key =
        random_mix_text(random_mix(scene->settings.seed, DRAW_TURBULENCE), force->origin.name);
    double length = 2 * force->size, strength = 1, power = 0;
    for (uint32_t i = 0; i < WAVES; i++) {
        const uint64_t own = random_mix(key, i), shared = random_mix(key, WAVES + i / 3);
        const axes_t axes = axes_about(flight_direction(random_between(shared, DRAW_HEADING, 0, 360),
                                                        random_between(shared, DRAW_ELEVATION, 25, 50)));
        const vec3_t three[] = {axes.across, axes.side, axes.axis}, along = three[i % 3];
        shear_wave_t *wave = &flow->waves[i];
        wave->turns = vec3_scale(along, 1 / length);
        wave->sway = vec3_scale(
            vec3_rotate(three[(i + 1 + i / 3) % 3], along, random_between(own, DRAW_ANGLE, -0.5, 0.5)),
            strength);
        wave->phase = random_unit(own, DRAW_PLACE);
        wave->frequency = force->rate * random_between(own, DRAW_SPEED, 0.6, 1.4) * (i % 2 ? -1 : 1) -
                          vec3_dot(wave->turns, force->drift);
        if (scene->settings.loop)
            wave->frequency = round(wave->frequency * scene->duration) / scene->duration;
        power += strength * strength / 2;
        length *= WAVE_SHORTENING;
        strength *= WAVE_SLOWING;
    }
    for (uint32_t i = 0; i < WAVES; i++)
        flow->waves[i].sway = vec3_scale(flow->waves[i].sway, 1 / sqrt(power));
}

const airflow_t *flow_create(arena_t *arena, const scene_t *scene, const force_settings_t *force) {
    airflow_t *flow = ARENA_NEW(arena, airflow_t, 1);
    flow->force = force;
    flow->axes = axes_about(vec3_unit(force->axis));
    flow->life = force->has_life ? force->life : MAX(scene->duration - force->delay, TIME_SLACK);
    if (force->type == FORCE_TURBULENCE)
        draw_waves(scene, flow);
    return flow;
}

// A force during one step.
typedef struct {
    vec3_t centre;
    double age, speed, radius;
    double climb, widening; // of a ring: metres a second, and shares of its radius a second
} flow_state_t;

// Floats hold only the way moved and a place in the flow, so they do, for twice as many particles at once.
typedef float float_column_t[BATCH_SIZE];

// A step's turn or pull is held to this, so that its powers fit a float too.
#define MAX_AMOUNT 100.0F

// An outward flow far too fast for its step is slowed to this, rather than thrown far past where it fades.
#define WIDEST_STEP (-2.0F)

// What a distance is multiplied by to shrink at the rate 1 for `amount` seconds: near exp(-amount), less 1.
static inline float shrinkage(float amount) {
    const float size = fabsf(amount), grown = size * (1 + size * (0.5F + size * (1.0F / 6)));
    return grown / (amount < 0 ? 1 : -1 - grown);
}

// The flow of a vortex or an attractor is 2 speed x / (1 + x^2), at x radii from its middle. This is that
// flow over the distance, where it is half-way through a step that draws in by `pull` times as much.
static inline float turned(float squared_radii, float amount, float pull) {
    const float drawn = pull * amount / (1 + squared_radii);
    const float turn = amount / (1 + squared_radii * (1 + shrinkage(CLAMP(drawn, -2, 2))));
    return CLAMP(turn, -MAX_AMOUNT, MAX_AMOUNT);
}

// Each particle's arm from the middle of a vortex or an attractor, or from its axis, and what its step turns
// it by.
typedef struct {
    vectors_t arms;
    float_column_t turns;
} swirl_t;

static inline void measure_swirl(swirl_t *restrict swirl, flow_state_t state, const flow_step_t *step,
                                 const vectors_t *positions, vec3_t axis, float pull) {
    const uint32_t count = step->count;
    const double rate = 2 * state.speed / state.radius, per_area = 1 / (state.radius * state.radius);
    float_column_t squares;
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t arm = vec3_sub(vectors_get(positions, i), state.centre),
                     out = vec3_add_scaled(arm, axis, -vec3_dot(arm, axis));
        vectors_set(&swirl->arms, i, out);
        squares[i] = (float)(vec3_dot(out, out) * per_area);
        swirl->turns[i] = (float)(rate * step->seconds[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        swirl->turns[i] = turned(squares[i], swirl->turns[i], pull);
}

static void whirl(const airflow_t *flow, flow_state_t state, const flow_step_t *step,
                  vectors_t *restrict positions) {
    const uint32_t count = step->count;
    const vec3_t axis = flow->axes.axis;
    const float pull = (float)(state.speed < 0 ? -flow->force->pull : flow->force->pull);
    swirl_t swirl;
    measure_swirl(&swirl, state, step, positions, axis, pull);
    float_column_t around, outward; // in arms
    for (uint32_t i = 0; i < count; i++) {
        // The tangent of half the angle gives a true rotation, even where its series falls short.
        const float angle = swirl.turns[i], square = angle * angle,
                    half = angle * (0.5F + square * (1.0F / 24 + square * (1.0F / 240)));
        const float sine = 2 * half / (1 + half * half), drawn = shrinkage(MAX(pull * angle, WIDEST_STEP));
        around[i] = sine * (1 + drawn);
        outward[i] = drawn - half * around[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t out = vectors_get(&swirl.arms, i);
        vectors_set(positions, i,
                    vec3_add_scaled(vec3_add_scaled(vectors_get(positions, i), out, outward[i]),
                                    vec3_cross(axis, out), around[i]));
    }
}

static void attract(flow_state_t state, const flow_step_t *step, vectors_t *restrict positions) {
    const uint32_t count = step->count;
    swirl_t swirl;
    measure_swirl(&swirl, state, step, positions, (vec3_t){0}, 1);
    for (uint32_t i = 0; i < count; i++)
        vectors_set(positions, i,
                    vec3_add_scaled(vectors_get(positions, i), vectors_get(&swirl.arms, i),
                                    shrinkage(MAX(swirl.turns[i], WIDEST_STEP))));
}

// A place in a ring's bubble, which has the radius 1: how far up the axis, and how many times as far out from
// it as at the start of the step.
typedef struct {
    float out, up;
} meridian_t;

// Nothing moves this many radii from a ring, and the squares of it fit a float.
#define FAR_FROM_RING 1e4

// 1 in the bubble, falling smoothly outside it. `beyond` is the squared distance from its centre, less 1.
static inline float ring_hold(float beyond) {
    const float outside = (beyond + fabsf(beyond)) / 2;
    return 1 / (1 + outside * outside);
}

// Hill's spherical vortex, with its stream function multiplied by the square of ring_hold.
static inline meridian_t ring_flow(meridian_t at, float first_squared_out, float reach) {
    const float squared_out = at.out * at.out * first_squared_out, beyond = squared_out + at.up * at.up - 1;
    const float hold = ring_hold(beyond), strength = reach * hold * hold, slope = strength * (3 - 4 * hold);
    return (meridian_t){-at.out * at.up * slope, squared_out * slope - beyond * strength};
}

// By the classic Runge-Kutta method, which is stable while a step reaches no farther than 1.
static void roll(const airflow_t *flow, flow_state_t state, const flow_step_t *step,
                 vectors_t *restrict positions) {
    const uint32_t count = step->count;
    const vec3_t axis = flow->axes.axis;
    const double bubble = M_SQRT2 * state.radius, per_area = 1 / (bubble * bubble);
    const double half_height = bubble * flow->force->aspect, per_height = 1 / half_height;
    float_column_t up, square, reach, wider, higher, held;
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t arm = vec3_sub(vectors_get(positions, i), state.centre);
        const double height = vec3_dot(arm, axis),
                     out = fabs(vec3_dot(arm, arm) - height * height) * per_area;
        up[i] = (float)CLAMP(height * per_height, -FAR_FROM_RING, FAR_FROM_RING);
        square[i] = (float)MIN(out, FAR_FROM_RING * FAR_FROM_RING);
        reach[i] = (float)CLAMP(state.speed * per_height * step->seconds[i], -1, 1);
    }
    float_column_t last_out, last_up;
    for (uint32_t i = 0; i < count; i++) {
        last_out[i] = last_up[i] = wider[i] = higher[i] = 0;
        held[i] = ring_hold(2 * (square[i] + up[i] * up[i] - 1));
    }
    // Each stage has its own loop, so that no particle waits for its own divisions.
    static const struct {
        float lead, weight;
    } stages[] = {{0, 1.0F / 6}, {0.5F, 1.0F / 3}, {0.5F, 1.0F / 3}, {1, 1.0F / 6}};
    for (size_t stage = 0; stage < COUNT_OF(stages); stage++) {
        const float lead = stages[stage].lead, weight = stages[stage].weight;
        for (uint32_t i = 0; i < count; i++) {
            const meridian_t way = ring_flow((meridian_t){1 + lead * last_out[i], up[i] + lead * last_up[i]},
                                             square[i], reach[i]);
            last_out[i] = way.out;
            last_up[i] = way.up;
            wider[i] += weight * way.out;
            higher[i] += weight * way.up;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const vec3_t at = vectors_get(positions, i), arm = vec3_sub(at, state.centre);
        const double height = vec3_dot(arm, axis), raised = higher[i] * half_height;
        const double seconds = step->seconds[i] * held[i], grown = seconds * state.widening;
        const vec3_t spread =
            vec3_add_scaled(at, vec3_add_scaled(arm, axis, -height), wider[i] + (1 + wider[i]) * grown);
        vectors_set(
            positions, i,
            vec3_add_scaled(spread, axis, raised + (height + raised) * grown + seconds * state.climb));
    }
}

// Within 0.02 of the cosine of this many turns, and with no corner. Adding 1.5 x 2^23 rounds a float.
static inline float quick_cosine(float turns) {
    const float shifted = turns + 0x1.8p23F, part = fabsf(turns - (shifted - 0x1.8p23F));
    const float folded = 1 - 4 * (part < 0.5F ? part : 0.5F);
    return folded * (1.5F - 0.5F * folded * folded);
}

static void stir(const airflow_t *flow, flow_state_t state, const flow_step_t *step,
                 vectors_t *restrict positions) {
    const uint32_t count = step->count;
    const double size = flow->force->size, per_size = 1 / size;
    float_column_t x, y, z, dx, dy, dz, half;
    for (uint32_t i = 0; i < count; i++) {
        x[i] = (float)((positions->x[i] - state.centre.x) * per_size);
        y[i] = (float)((positions->y[i] - state.centre.y) * per_size);
        z[i] = (float)((positions->z[i] - state.centre.z) * per_size);
        half[i] = (float)(state.speed * per_size / 2 * step->seconds[i]);
        dx[i] = dy[i] = dz[i] = 0;
    }
    // There and back again, which cancels the error of taking the waves one by one.
    for (uint32_t pass = 0; pass < 2 * WAVES - 1; pass++) {
        const shear_wave_t *wave = &flow->waves[pass < WAVES ? pass : 2 * WAVES - 2 - pass];
        const vec3_t turns = vec3_scale(wave->turns, size),
                     sway = vec3_scale(wave->sway, pass == WAVES - 1 ? 2 : 1);
        const double phase = wave->phase + wave->frequency * state.age;
        const float kx = (float)turns.x, ky = (float)turns.y, kz = (float)turns.z,
                    shift = (float)(phase - floor(phase));
        const float sx = (float)sway.x, sy = (float)sway.y, sz = (float)sway.z;
        for (uint32_t i = 0; i < count; i++) {
            const float moved = half[i] * quick_cosine(kx * (x[i] + dx[i]) + ky * (y[i] + dy[i]) +
                                                       kz * (z[i] + dz[i]) + shift);
            dx[i] += sx * moved;
            dy[i] += sy * moved;
            dz[i] += sz * moved;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        vectors_set(positions, i,
                    vec3_add_scaled(vectors_get(positions, i), (vec3_t){dx[i], dy[i], dz[i]}, size));
}

// For a step in which a force starts or stops: each particle takes only what it shares with the force's life.
static void cut_seconds(const flow_step_t *step, double start, double stop, double *restrict seconds) {
    for (uint32_t i = 0; i < step->count; i++) {
        const double shared = MIN(step->begun[i] + step->lasts[i], stop) - MAX(step->begun[i], start);
        seconds[i] = shared > 0 ? step->seconds[i] * shared / step->lasts[i] : 0;
    }
}

CLONED void flow_carry(const airflow_t *flow, const flow_step_t *step, vectors_t *positions) {
    const force_settings_t *force = flow->force;
    const double start = force->delay + (force->local ? step->emitter_start : 0);
    const double from = MAX(step->from - start, 0),
                 until = MIN(step->until - start, force->has_life ? force->life : INFINITY);
    if (from >= until)
        return;
    column_t shared;
    flow_step_t cut;
    if (from > step->from - start || until < step->until - start) {
        cut_seconds(step, start + from, start + until, shared);
        cut = *step;
        cut.seconds = shared;
        step = &cut;
    }
    const double seconds = until - from;
    const double first = from / flow->life, last = until / flow->life, middle = (first + last) / 2;
    flow_state_t state = {
        .centre = force->local ? vec3_add(force->position, step->emitter_place) : force->position,
        .age = (from + until) / 2,
        .speed = curve_number(force->speed, middle),
    };
    if (force->type == FORCE_TURBULENCE) {
        stir(flow, state, step, positions);
    } else if (force->type == FORCE_RING) {
        const double rise = curve_number(force->rise, first);
        state.centre = vec3_add_scaled(state.centre, flow->axes.axis, rise);
        state.radius = curve_number(force->radius, first);
        state.climb = (curve_number(force->rise, last) - rise) / seconds;
        state.widening = (curve_number(force->radius, last) / state.radius - 1) / seconds;
        roll(flow, state, step, positions);
    } else {
        state.radius = curve_number(force->radius, middle);
        if (force->type == FORCE_VORTEX)
            whirl(flow, state, step, positions);
        else
            attract(state, step, positions);
    }
}
