#include "raster/solid/mesh.h"

#include "base/random.h"

enum { ROUND_SIDES = 32 };
_Static_assert((int)ROUND_SIDES <= (int)SOLID_MAX_SIDES, "a round cylinder's corners must fit");

typedef struct {
    const body_t *body;
    const frustum_t *frustum;
    face_fn visit;
    void *context;
} mesher_t;

static vec3_t rotate(const body_t *body, vec3_t local) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(body->axes[0], local.x), body->axes[1], local.y),
                           body->axes[2], local.z);
}

static vec3_t place(const body_t *body, vec3_t local) {
    return vec3_add(body->origin, rotate(body, local));
}

static void visit_if_facing(const mesher_t *mesher, const face_t *face) {
    if (frustum_faces(mesher->frustum, face->normal, face->centre, 1e-9))
        mesher->visit(mesher->context, face);
}

// The level face at `height`, which looks up or down by the sign of `way`.
static void visit_cap(const mesher_t *mesher, const vec3_t *corners, const uint32_t *outcodes, size_t count,
                      double height, double way) {
    uint32_t all = UINT32_MAX, any = 0;
    for (size_t i = 0; i < count; i++) {
        all &= outcodes[i];
        any |= outcodes[i];
    }
    if (all)
        return;
    const body_t *body = mesher->body;
    const face_t face = {corners,
                         count,
                         vec3_scale(body->axes[2], way),
                         place(body, (vec3_t){0, 0, height}),
                         body->axes[0],
                         body->axes[1],
                         .u_scale = 1,
                         .crossed = any};
    visit_if_facing(mesher, &face);
}

// The outline of a box or a cylinder at its base and top: counter-clockwise from above, with the first
// corner repeated at the end.
typedef struct {
    size_t sides;
    vec3_t base[SOLID_MAX_SIDES + 1], top[SOLID_MAX_SIDES + 1];
    double height, bend;
} prism_t;

static void visit_prism(const mesher_t *mesher, const prism_t *prism) {
    const solid_t *solid = mesher->body->solid;
    double widths[SOLID_MAX_SIDES][2], girth = 0;
    for (size_t i = 0; i < prism->sides; i++) {
        widths[i][0] = vec3_distance(prism->base[i], prism->base[i + 1]);
        widths[i][1] = vec3_distance(prism->top[i], prism->top[i + 1]);
        girth += (widths[i][0] + widths[i][1]) / 2;
    }
    // The pattern is stretched to meet itself, unless it would take much stretching.
    // A cube of 1 m is half a period round, and the view's rounding errors must not decide such a tie.
    const double period = solid_grain(solid) * PATTERN_STONES, repeats = round(girth / period + 1e-6);
    const double stretch = repeats >= 1 ? repeats * period / girth : 1;
    uint32_t base[SOLID_MAX_SIDES + 1], top[SOLID_MAX_SIDES + 1];
    for (size_t i = 0; i <= prism->sides; i++) {
        base[i] = frustum_outcode(mesher->frustum, prism->base[i]);
        top[i] = frustum_outcode(mesher->frustum, prism->top[i]);
    }
    double around = 0;
    for (size_t i = 0; i < prism->sides; i++) {
        const double width = (widths[i][0] + widths[i][1]) / 2, middle = around + width / 2;
        around += width;
        if (base[i] & base[i + 1] & top[i] & top[i + 1])
            continue;
        const vec3_t corners[] = {prism->base[i], prism->base[i + 1], prism->top[i + 1], prism->top[i]};
        const vec3_t foot = vec3_lerp(corners[0], corners[1], 0.5),
                     head = vec3_lerp(corners[2], corners[3], 0.5);
        const double length = vec3_distance(foot, head);
        if (width <= 0 || length <= 0)
            continue;
        face_t face = {
            corners,
            COUNT_OF(corners),
            .centre = vec3_lerp(foot, head, 0.5),
            .u_axis = vec3_unit(vec3_add(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[3]))),
            .v_axis = vec3_unit(vec3_sub(head, foot)),
            .u_start = middle * stretch,
            .u_scale = stretch,
            .v_start = length / 2,
            .taper = (widths[i][1] - widths[i][0]) / (width * length),
            .crossed = base[i] | base[i + 1] | top[i] | top[i + 1]};
        // View space is left-handed.
        face.normal = vec3_cross(face.v_axis, face.u_axis);
        face.bend = prism->bend / width * prism->height / length;
        visit_if_facing(mesher, &face);
    }
    visit_cap(mesher, prism->base, base, prism->sides, 0, -1);
    visit_cap(mesher, prism->top, top, prism->sides, prism->height, 1);
}

static void visit_box(const mesher_t *mesher) {
    const vec3_t size = mesher->body->solid->size;
    static const double signs[][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 1}};
    prism_t prism = {.sides = 4, .height = size.z};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        prism.base[i] = place(mesher->body, (vec3_t){signs[i][0] * size.x / 2, signs[i][1] * size.y / 2, 0});
        prism.top[i] = vec3_add_scaled(prism.base[i], mesher->body->axes[2], size.z);
    }
    visit_prism(mesher, &prism);
}

// The seam is at the back, and a side faces +Y, so that four sides line up with a box.
static void visit_cylinder(const mesher_t *mesher) {
    const solid_t *solid = mesher->body->solid;
    const bool is_round = solid->sides < 3;
    prism_t prism = {.sides = is_round ? ROUND_SIDES : MIN(solid->sides, SOLID_MAX_SIDES),
                     .height = solid->height};
    const double step = 2 * M_PI / (double)prism.sides, cosine = cos(step), sine = sin(step);
    prism.bend = is_round ? step : 0;
    double x = sin(step / 2), y = cos(step / 2);
    for (size_t i = 0; i < prism.sides; i++) {
        prism.base[i] = place(mesher->body, (vec3_t){x * solid->radius, y * solid->radius, 0});
        prism.top[i] =
            place(mesher->body, (vec3_t){x * solid->top_radius, y * solid->top_radius, solid->height});
        const double next_x = x * cosine - y * sine;
        y = y * cosine + x * sine;
        x = next_x;
    }
    prism.base[prism.sides] = prism.base[0];
    prism.top[prism.sides] = prism.top[0];
    visit_prism(mesher, &prism);
}

typedef struct {
    vec3_t place;
    uint32_t outcode;
} rock_corner_t;

// A rock is an octahedron with each face cut in four and each corner jittered. A corner is named by its
// place on the regular shape: whole numbers whose absolute values add up to 2.
static rock_corner_t rock_corner(const mesher_t *mesher, int32_t x, int32_t y, int32_t z) {
    const body_t *body = mesher->body;
    const uint64_t key = random_mix(body->solid->seed, ((x + 2) * 5 + y + 2) * 5 + z + 2);
    const vec3_t jitter = {random_unit(key, 0) - 0.5, random_unit(key, 1) - 0.5, random_unit(key, 2) - 0.5};
    const vec3_t way = vec3_unit(vec3_add_scaled((vec3_t){x, y, z}, jitter, 0.6));
    const double reach = body->solid->radius * random_between(key, 3, 0.8, 1);
    const vec3_t corner = place(body, (vec3_t){way.x * reach, way.y * reach * 0.92, way.z * reach * 0.82});
    return (rock_corner_t){corner, frustum_outcode(mesher->frustum, corner)};
}

// The pattern is projected along whichever of the rock's axes is nearest the face's normal, so it runs on
// across most edges.
static void visit_triangle(const mesher_t *mesher, const rock_corner_t *first, const rock_corner_t *second,
                           const rock_corner_t *third) {
    if (first->outcode & second->outcode & third->outcode)
        return;
    const body_t *body = mesher->body;
    const vec3_t a = first->place, b = second->place, c = third->place;
    const vec3_t corners[] = {a, b, c}, arm = vec3_sub(a, body->origin);
    vec3_t normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    if (vec3_dot(normal, arm) < 0)
        normal = vec3_scale(normal, -1);
    if (!frustum_faces(mesher->frustum, normal, a, 0))
        return;
    normal = vec3_unit(normal);
    size_t square = 0;
    for (size_t i = 1; i < 3; i++)
        if (fabs(vec3_dot(normal, body->axes[i])) > fabs(vec3_dot(normal, body->axes[square])))
            square = i;
    const vec3_t u_axis = body->axes[(square + 1) % 3], v_axis = body->axes[(square + 2) % 3];
    const face_t face = {corners,
                         COUNT_OF(corners),
                         normal,
                         a,
                         u_axis,
                         v_axis,
                         .u_start = vec3_dot(arm, u_axis),
                         .u_scale = 1,
                         .v_start = vec3_dot(arm, v_axis),
                         .crossed = first->outcode | second->outcode | third->outcode};
    visit_if_facing(mesher, &face);
}

static void visit_rock(const mesher_t *mesher) {
    // By the signs of their coordinates.
    rock_corner_t tips[3][2], xy[2][2], yz[2][2], zx[2][2];
    for (int32_t i = 0, one = -1; i < 2; i++, one = 1) {
        tips[0][i] = rock_corner(mesher, 2 * one, 0, 0);
        tips[1][i] = rock_corner(mesher, 0, 2 * one, 0);
        tips[2][i] = rock_corner(mesher, 0, 0, 2 * one);
        for (int32_t j = 0, other = -1; j < 2; j++, other = 1) {
            xy[i][j] = rock_corner(mesher, one, other, 0);
            yz[i][j] = rock_corner(mesher, 0, one, other);
            zx[i][j] = rock_corner(mesher, other, 0, one);
        }
    }
    for (size_t octant = 0; octant < 8; octant++) {
        const size_t x = octant & 1, y = octant >> 1 & 1, z = octant >> 2;
        visit_triangle(mesher, &xy[x][y], &yz[y][z], &zx[z][x]);
        visit_triangle(mesher, &xy[x][y], &zx[z][x], &tips[0][x]);
        visit_triangle(mesher, &yz[y][z], &xy[x][y], &tips[1][y]);
        visit_triangle(mesher, &zx[z][x], &yz[y][z], &tips[2][z]);
    }
}

void mesh_visit_seen(const body_t *body, const frustum_t *frustum, face_fn visit, void *context) {
    const mesher_t mesher = {body, frustum, visit, context};
    if (body->solid->shape == SOLID_BOX)
        visit_box(&mesher);
    else if (body->solid->shape == SOLID_CYLINDER)
        visit_cylinder(&mesher);
    else
        visit_rock(&mesher);
}

void mesh_visit(const body_t *body, face_fn visit, void *context) {
    mesh_visit_seen(body, &(frustum_t){.sees_backs = true}, visit, context);
}
