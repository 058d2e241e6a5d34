#include "particles/view/density.h"

#include "graphics/shader_math.h"

#include <stdbool.h>

enum { AXES = 3, SIDE = 32 };

// The middle 7/10 of the cells span this many standard deviations each way.
#define SPREAD 2.0

struct density_grid {
    vec3_t axes[AXES]; // the first points away from the sun
    double weight, sums[AXES], squares[AXES];
    bool placed;
    float middle[AXES], scale[AXES];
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
        grid->middle[axis] = (float)mean;
        grid->scale[axis] = (float)(1 / (SPREAD * sqrt(MAX(variance, 1e-8))));
    }
    grid->placed = true;
}

// From 0 to SIDE.
static float cell_place(const density_grid_t *grid, int axis, double metres) {
    const float far = CLAMP(((float)metres - grid->middle[axis]) * grid->scale[axis], -1e6F, 1e6F);
    return SIDE / 2.0F * (1 + far / sqrtf(1 + far * far));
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
static void find_footprint(footprint_t *print, const density_grid_t *grid, int axis, const puff_t *puff) {
    const double centre = vec3_dot(puff->centre, grid->axes[axis]);
    const float low = cell_place(grid, axis, centre - puff->radius),
                high = cell_place(grid, axis, centre + puff->radius);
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
    for (int axis = 0; axis < AXES; axis++)
        find_footprint(&prints[axis], grid, axis, puff);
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
    int first[AXES];
    float shares[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        const float place = cell_place(grid, axis, vec3_dot(point, grid->axes[axis])) - 0.5F;
        first[axis] = CLAMP((int)place, 0, SIDE - 2);
        shares[axis] = saturate(place - (float)first[axis]);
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
