#include "particles/physics/wall.h"

#include "particles/scene/instance.h"
#include "particles/scene/solid.h"

enum { MAX_PLANES = SOLID_MAX_SIDES + 2 };

#define TOUCHING 1e-7 // metres

// A face of a wall. A rock touches it when plane_distance equals the rock's radius.
typedef struct {
    vec3_t normal; // outward; a floor's is lengthened to 1 / WALL_FLOOR_SHARE
    double offset;
} wall_plane_t;

struct wall {
    const instance_t *solid;
    vec3_t position;
    double reach; // across the ground from its position
    uint32_t count;
    wall_plane_t planes[MAX_PLANES];
};

// The plane is given in the solid's own axes.
static void add_plane(wall_t *wall, const solid_t *solid, vec3_t normal, double distance) {
    normal = vec3_rotate(normal, solid->axis, solid->angle);
    const double scale = normal.z > WALL_STEEPEST_FLOOR ? 1 / WALL_FLOOR_SHARE : 1;
    wall->planes[wall->count++] =
        (wall_plane_t){vec3_scale(normal, scale), (vec3_dot(normal, solid->position) + distance) * scale};
}

static void add_box(wall_t *wall, const solid_t *box) {
    for (int side = -1; side <= 1; side += 2) {
        add_plane(wall, box, (vec3_t){side, 0, 0}, box->size.x / 2);
        add_plane(wall, box, (vec3_t){0, side, 0}, box->size.y / 2);
    }
    wall->reach = hypot(box->size.x, box->size.y) / 2;
}

// Flat sides have their corners on the circle, and one of them faces +Y. A round cylinder gets the most
// sides, which touch the circle from outside.
static void add_cylinder(wall_t *wall, const solid_t *cylinder) {
    const uint32_t sides = cylinder->sides ? cylinder->sides : SOLID_MAX_SIDES;
    const double inner = cos(M_PI / sides), share = cylinder->sides ? inner : 1;
    const double base = share * cylinder->radius, top = share * cylinder->top_radius;
    const double slant = hypot(cylinder->height, base - top);
    const double out = cylinder->height / slant, up = (base - top) / slant;
    for (uint32_t i = 0; i < sides; i++) {
        const double angle = 2 * M_PI * i / sides;
        add_plane(wall, cylinder, (vec3_t){out * sin(angle), out * cos(angle), up}, out * base);
    }
    wall->reach = MAX(base, top) / inner;
}

static const wall_t *wall_create(arena_t *arena, const instance_t *instance) {
    const solid_t solid = instance_solid(instance, instance->start);
    const vec3_t up = {0, 0, 1};
    wall_t *wall = ARENA_NEW(arena, wall_t, 1);
    wall->solid = instance;
    wall->position = solid.position;
    if (solid.shape == SOLID_GROUND) {
        add_plane(wall, &solid, up, 0);
        wall->reach = INFINITY;
        return wall;
    }
    const double height = solid.shape == SOLID_BOX ? solid.size.z : solid.height;
    add_plane(wall, &solid, up, height);
    // A rock that is thrown from the ground under a solid starts inside it, not against its underside.
    add_plane(wall, &solid, (vec3_t){0, 0, -1}, 100 * TOUCHING);
    if (solid.shape == SOLID_BOX)
        add_box(wall, &solid);
    else
        add_cylinder(wall, &solid);
    const vec3_t leaning = vec3_rotate(up, solid.axis, solid.angle);
    wall->reach += height * hypot(leaning.x, leaning.y);
    return wall;
}

wall_set_t walls_create(arena_t *arena, const scene_t *scene) {
    wall_set_t set = {.scene = scene};
    for (size_t i = 0; i < scene->instances.count; i++)
        if (instance_is_wall(&scene->instances.items[i]))
            ARRAY_PUSH(arena, &set.walls, wall_create(arena, &scene->instances.items[i]));
    return set;
}

static double plane_distance(const wall_plane_t *plane, vec3_t point) {
    return vec3_dot(plane->normal, point) - plane->offset;
}

// Below 0 inside.
static double clearance(const wall_t *wall, vec3_t point) {
    double most = -INFINITY;
    for (uint32_t i = 0; i < wall->count; i++) {
        const double distance = plane_distance(&wall->planes[i], point);
        most = MAX(most, distance);
    }
    return most;
}

// When the flight comes down to `margin` above the plane; negative if it does not.
static double crossing_time(const wall_plane_t *plane, const flight_t *flight, double margin) {
    const double height = plane_distance(plane, flight->start) - margin;
    const double speed = vec3_dot(plane->normal, flight->velocity);
    const double pull = vec3_dot(plane->normal, flight->acceleration);
    const double discriminant = speed * speed - 2 * pull * height;
    if (discriminant < 0)
        return -1;
    if (speed < 0)
        return 2 * height / (sqrt(discriminant) - speed);
    return pull < 0 ? (speed + sqrt(discriminant)) / -pull : -1;
}

// A sphere on its flight, which begins at `start`.
typedef struct {
    flight_t flight;
    double start, radius;
} moving_sphere_t;

static hit_t touch(const wall_t *wall, const wall_plane_t *face, const moving_sphere_t *sphere,
                   double seconds, double wall_ends) {
    const vec3_t centre = flight_position(&sphere->flight, seconds);
    const vec3_t contact =
        vec3_add_scaled(centre, face->normal, -sphere->radius / vec3_dot(face->normal, face->normal));
    hit_t hit = {sphere->start + seconds, vec3_unit(face->normal), .wall_ends = wall_ends};
    for (const wall_plane_t *plane = wall->planes; plane < wall->planes + wall->count; plane++)
        if (plane_distance(plane, contact) > 10 * TOUCHING)
            hit.overhang = vec3_add(hit.overhang, (vec3_t){plane->normal.x, plane->normal.y, 0});
    return hit;
}

// Replaces `hit` if the sphere touches this wall earlier.
static void enter(wall_set_t *set, const wall_t *wall, const moving_sphere_t *sphere, hit_t *hit) {
    set->tests += wall->count;
    for (uint32_t i = 0; i < wall->count; i++) {
        const double time = crossing_time(&wall->planes[i], &sphere->flight, sphere->radius);
        if (time < 0 || sphere->start + time >= hit->time)
            continue;
        set->tests += wall->count;
        if (clearance(wall, flight_position(&sphere->flight, time)) <= sphere->radius + TOUCHING)
            *hit = touch(wall, &wall->planes[i], sphere, time, hit->wall_ends);
    }
}

// Gravity is vertical and friction only brakes, so the flight runs straight across the ground.
static bool passes_near(const wall_t *wall, const flight_t *flight, double radius, double seconds) {
    const vec3_t to = vec3_sub(wall->position, flight->start), run = flight->velocity;
    const double square = run.x * run.x + run.y * run.y;
    const double time = square > 0 ? CLAMP((to.x * run.x + to.y * run.y) / square, 0, seconds) : 0;
    const double x = to.x - run.x * time, y = to.y - run.y * time, reach = wall->reach + 2 * radius;
    return x * x + y * y <= reach * reach;
}

// Tries a wall that stands from `life.low` to `life.high`.
static void try_wall(wall_set_t *set, const wall_t *wall, range_t life, const moving_sphere_t *sphere,
                     hit_t *hit) {
    const double from = MAX(sphere->start, life.low), until = MIN(hit->time, life.high);
    set->tests += wall->count;
    if (from >= until)
        return;
    const flight_t *flight = &sphere->flight;
    moving_sphere_t rest = {{flight_position(flight, from - sphere->start),
                             flight_velocity(flight, from - sphere->start), flight->acceleration, 0},
                            from,
                            sphere->radius};
    hit_t nearer = {.time = until, .wall_ends = life.high};
    enter(set, wall, &rest, &nearer);
    // A sphere that already touches the wall may come no nearer.
    rest.radius = clearance(wall, rest.flight.start);
    if (rest.radius <= sphere->radius && rest.radius > -TOUCHING)
        enter(set, wall, &rest, &nearer);
    if (nearer.time < until)
        *hit = nearer;
}

bool walls_hit(wall_set_t *set, const flight_t *flight, double radius, double start, double until,
               hit_t *hit) {
    const scene_t *scene = set->scene;
    const moving_sphere_t sphere = {*flight, start, radius};
    hit->time = until;
    set->tests += set->walls.count;
    for (size_t i = 0; i < set->walls.count && set->tests <= WALL_MAX_TESTS; i++) {
        const wall_t *wall = set->walls.items[i];
        if (!passes_near(wall, flight, radius, hit->time - start))
            continue;
        const range_t life = {wall->solid->start, wall->solid->end};
        if (!scene->settings.loop) {
            try_wall(set, wall, life, &sphere, hit);
        } else if (life.high - life.low > scene->duration - TIME_SLACK) {
            try_wall(set, wall, (range_t){-INFINITY, INFINITY}, &sphere, hit);
        } else {
            double shift = ceil((start - life.high) / scene->duration) * scene->duration;
            while (life.low + shift < hit->time && set->tests <= WALL_MAX_TESTS) {
                try_wall(set, wall, (range_t){life.low + shift, life.high + shift}, &sphere, hit);
                shift += scene->duration;
            }
        }
    }
    return hit->time < until;
}
