#include "effect/project.h"

#define USUAL_SOFTNESS 0.25 // of a sprite's size

// Metres a second across the view, at the particle's own depth.
static vec3_t apparent_velocity(const solid_view_t *view, vec3_t point, vec3_t velocity) {
    velocity = view_turn(view, velocity);
    return view->orthographic ? velocity : vec3_add_scaled(velocity, point, -velocity.z / point.z);
}

static double near_fade(double depth, double fade_depth) {
    const double share = (depth / fade_depth - CAMERA_FADED) / (1 - CAMERA_FADED);
    return share * share * (3 - 2 * share);
}

static inline bool project(const solid_view_t *view, const camera_settings_t *camera,
                           const particle_t *particle, sprite_t *sprite) {
    const look_settings_t *look = particle->look->settings;
    const vec3_t point = view_point(view, particle->position);
    const double fade_depth = camera_fade_depth(camera, particle->size);
    if (point.z <= CAMERA_FADED * fade_depth || particle->size <= 0)
        return false;
    const double pixels = view->orthographic ? view->scale : view->scale / point.z;
    double width = particle->size * pixels, angle = particle->angle;
    const double height = width * look->aspect;
    if (particle->kind && (particle->kind->align || particle->kind->stretch > 0)) {
        const vec3_t velocity = apparent_velocity(view, point, particle->velocity);
        width += sqrt(velocity.x * velocity.x + velocity.y * velocity.y) * particle->kind->stretch * pixels;
        angle = degrees(atan2(velocity.y, velocity.x));
    }
    // Half the diagonal at most, and the pixel that smooths the edge.
    const double x = point.x * pixels, y = point.y * pixels, reach = M_SQRT1_2 * MAX(width, height) + 1;
    const double half_width = view->width / 2.0, half_height = view->height / 2.0;
    if (fabs(x) > half_width + reach || fabs(y) > half_height + reach)
        return false;
    color_t color = particle->color;
    if (point.z < fade_depth)
        color = color_faded(color, look->blend, near_fade(point.z, fade_depth));
    *sprite = (sprite_t){
        .x = (float)(half_width + x),
        .y = (float)(half_height - y),
        .width = (float)width,
        .height = (float)height,
        .angle = (float)(fabs(angle) < 360 ? angle : angle - 360 * (double)(int64_t)(angle / 360)),
        .depth = (float)point.z,
        .softness = (float)(look->has_softness ? look->softness : USUAL_SOFTNESS * particle->size),
        .r = (float)color.r,
        .g = (float)color.g,
        .b = (float)color.b,
        .a = (float)color.a,
        .texture = particle->picture,
    };
    return true;
}

uint32_t project_particles(const solid_view_t *view, const camera_settings_t *camera,
                           const particle_t *particles, uint32_t count, sprite_t *sprites) {
    uint32_t shown = 0;
    for (uint32_t i = 0; i < count; i++)
        shown += project(view, camera, &particles[i], &sprites[shown]);
    return shown;
}
