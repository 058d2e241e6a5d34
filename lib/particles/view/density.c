#include "particles/view/density.h"

#include "graphics/shader_math.h"

#include <stdbool.h>

enum { AXES = 3, SIDE = 32 };

// The middle 7/10 of the cells span this many standard deviations each way.
#define SPREAD 2.0

// A value for each axis, and a spare one to fill the vector.
typedef float per_axis_t __attribute__((vector_size(4 * sizeof(float))));

struct density_grid {
    vec3_t axes[AXES]; // the first points away from the sun
    double weight, sums[AXES], squares[AXES];
    bool placed;
    vec3_t middle;
    per_axis_t scale;                  // of a metre, where 1 is SPREAD deviations
    per_axis_t from_x, from_y, from_z; // take a point to its distances from the middle, in those units
    density_t cells[SIDE][SIDE][SIDE];
};

density_grid_t *density_create(arena_t *arena, vec3_t sun, vec3_t other_axis) {
    density_grid_t *grid = ARENA_NEW(arena, density_grid_t, 1);
    grid->axes[0] = vec3_scale(sun, -1);
    grid->axes[1] = vec3_unit(vec3_cross(sun, other_axis));
    grid->axes[2] = vec3_cross(sun, grid->axes[1]);
    return grid;
}

static double area_of(const puff_t *puff) {
    return M_PI * puff->radius * puff->radius * puff->opacity;
}

void density_measure(density_grid_t *grid, const puff_t *puff) {
    const double weight = area_of(puff);
    grid->weight += weight;
    for (int axis = 0; axis < AXES; axis++) {
        const double place = vec3_dot(puff->centre, grid->axes[axis]);
        grid->sums[axis] += weight * place;
        grid->squares[axis] += weight * (place * place + puff->radius * puff->radius / 2);
    }
}

static void place_grid(density_grid_t *grid) {
    const double weight = MAX(grid->weight, 1e-30);
    for (int axis = 0; axis < AXES; axis++) {
        const double mean = grid->sums[axis] / weight, variance = grid->squares[axis] / weight - mean * mean;
        const double scale = 1 / (SPREAD * sqrt(MAX(variance, 1e-8)));
        grid->scale[axis] = (float)scale;
        grid->from_x[axis] = (float)(grid->axes[axis].x * scale);
        grid->from_y[axis] = (float)(grid->axes[axis].y * scale);
        grid->from_z[axis] = (float)(grid->axes[axis].z * scale);
        grid->middle = vec3_add_scaled(grid->middle, grid->axes[axis], mean);
    }
    grid->placed = true;
}

static inline per_axis_t distances_to(const density_grid_t *grid, vec3_t point) {
    const vec3_t arm = vec3_sub(point, grid->middle);
    return grid->from_x * (float)arm.x + grid->from_y * (float)arm.y + grid->from_z * (float)arm.z;
}

// From 0 to SIDE.
static inline per_axis_t cell_places(per_axis_t distances) {
    per_axis_t places = {0};
    for (int axis = 0; axis < 4; axis++) {
        const float far = CLAMP(distances[axis], -1e6F, 1e6F);
        places[axis] = SIDE / 2.0F * (1 + far / sqrtf(1 + far * far));
    }
    return places;
}

// 1 over the metres that a cell spans, at its middle.
static float cell_fineness(const density_grid_t *grid, int axis, int cell) {
    const float place = ((float)cell + 0.5F) * (2.0F / SIDE) - 1, room = 1 - place * place;
    return SIDE / 2.0F * grid->scale[axis] * room * sqrtf(room);
}

// The shares of a puff that fall in some cells of one axis.
typedef struct {
    int first, end;
    float shares[SIDE];
} footprint_t;

// A puff spans two cells at least, so that it passes smoothly from one to the next.
static void find_footprint(footprint_t *print, float low, float high) {
    const float reach = MAX((high - low) / 2, 1), from = (low + high) / 2 - reach, to = from + 2 * reach;
    print->first = MAX((int)from, 0);
    print->end = MIN((int)to + 1, SIDE);
    float before = smoothstepf(from, to, (float)print->first);
    for (int i = print->first; i < print->end; i++) {
        const float after = smoothstepf(from, to, (float)i + 1);
        print->shares[i] = after - before;
        before = after;
    }
}

void density_add(density_grid_t *grid, const puff_t *puff) {
    if (!grid->placed)
        place_grid(grid);
    footprint_t prints[AXES];
    const per_axis_t centre = distances_to(grid, puff->centre), radius = grid->scale * (float)puff->radius;
    const per_axis_t low = cell_places(centre - radius), high = cell_places(centre + radius);
    for (int axis = 0; axis < AXES; axis++)
        find_footprint(&prints[axis], low[axis], high[axis]);
    const float area = (float)area_of(puff);
    for (int i = prints[0].first; i < prints[0].end; i++)
        for (int j = prints[1].first; j < prints[1].end; j++) {
            const float row = area * prints[0].shares[i] * prints[1].shares[j];
            for (int k = prints[2].first; k < prints[2].end; k++)
                grid->cells[i][j][k].density += row * prints[2].shares[k];
        }
}

void density_finish(density_grid_t *grid) {
    if (!grid->placed)
        place_grid(grid);
    float fineness[AXES][SIDE], passed[SIDE][SIDE] = {{0}};
    for (int axis = 0; axis < AXES; axis++)
        for (int i = 0; i < SIDE; i++)
            fineness[axis][i] = cell_fineness(grid, axis, i);
    for (int i = 0; i < SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            for (int k = 0; k < SIDE; k++) {
                density_t *cell = &grid->cells[i][j][k];
                const float depth = cell->density * fineness[1][j] * fineness[2][k];
                *cell = (density_t){depth * fineness[0][i], passed[j][k] + depth / 2};
                passed[j][k] += depth;
            }
}

static density_t between(density_t a, density_t b, float share) {
    return (density_t){mix(a.density, b.density, share), mix(a.shade, b.shade, share)};
}

density_t density_at(const density_grid_t *grid, vec3_t point) {
    const per_axis_t places = cell_places(distances_to(grid, point)) - 0.5F;
    int32_t first[4];
    float shares[4];
    for (int axis = 0; axis < 4; axis++) {
        const float place = CLAMP(places[axis], 0, SIDE - 1);
        first[axis] = (int32_t)MIN(place, SIDE - 2);
        shares[axis] = place - (float)first[axis];
    }
    density_t planes[2];
    for (int i = 0; i < 2; i++) {
        const density_t *low = &grid->cells[first[0] + i][first[1]][first[2]];
        const density_t *high = &grid->cells[first[0] + i][first[1] + 1][first[2]];
        planes[i] =
            between(between(low[0], low[1], shares[2]), between(high[0], high[1], shares[2]), shares[1]);
    }
    return between(planes[0], planes[1], shares[0]);
}
