#include "particles/view/focus.h"

#include "base/random.h"

enum { MAX_CANDIDATES = 256, MAX_SAMPLES = 8192 };

double focus_sprite_size(sphere_list_t spheres) {
    double area = 0, moment = 0;
    for (size_t i = 0; i < spheres.count; i++) {
        const double radius = spheres.items[i].radius;
        area += radius * radius;
        moment += radius * radius * 2 * radius;
    }
    return area > 0 ? moment / area : 0;
}

// Spheres come in runs of one particle's life, so even steps could meet them all at one age.
static bounding_sphere_t sample(sphere_list_t spheres, size_t i, size_t most) {
    return spheres.items[spheres.count <= most ? i : random_below(most, i, (uint32_t)spheres.count)];
}

vec3_t focus_busiest(sphere_list_t spheres, double radius) {
    vec3_t busiest = spheres.items[0].centre;
    double most = 0;
    for (size_t i = 0; i < MIN(spheres.count, MAX_CANDIDATES); i++) {
        const vec3_t candidate = sample(spheres, i, MAX_CANDIDATES).centre;
        double area = 0;
        vec3_t moment = {0};
        for (size_t j = 0; j < MIN(spheres.count, MAX_SAMPLES); j++) {
            const bounding_sphere_t sphere = sample(spheres, j, MAX_SAMPLES);
            const vec3_t apart = vec3_sub(sphere.centre, candidate);
            const double weight =
                vec3_dot(apart, apart) <= radius * radius ? sphere.radius * sphere.radius : 0;
            area += weight;
            moment = vec3_add_scaled(moment, sphere.centre, weight);
        }
        if (area > most) {
            most = area;
            busiest = vec3_scale(moment, 1 / area);
        }
    }
    return busiest;
}
