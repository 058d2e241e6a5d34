#include "particles/scene/solid.h"

#include "particles/scene/instance.h"

#define ROCK_GRAIN 0.4 // of its radius

static solid_surface_t usual_surface(solid_shape_t shape) {
    if (shape == SOLID_GROUND)
        return SURFACE_EARTH;
    return shape == SOLID_BOX ? SURFACE_MASONRY : SURFACE_ROCK;
}

// Leans it towards +Y and then rotates it clockwise, as the product of two quaternions.
static void orient(solid_t *solid, double heading, double tilt) {
    const double heading_cos = cos(heading / 2), heading_sin = -sin(heading / 2);
    const double lean_cos = cos(tilt / 2), lean_sin = -sin(tilt / 2);
    const vec3_t axis = {heading_cos * lean_sin, heading_sin * lean_sin, heading_sin * lean_cos};
    solid->axis = vec3_unit(axis);
    solid->angle = 2 * atan2(vec3_length(axis), heading_cos * lean_cos);
}

static double opacity(const instance_t *instance, double time) {
    const double fade = instance_fade(instance, time), life = instance->end - instance->start;
    if (!debris_fades_by_default(instance->effect->settings) || life == 0)
        return fade;
    return fade * CLAMP((instance->end - time) / MIN(DEBRIS_FADE_SECONDS, life / 2), 0, 1);
}

solid_t instance_solid(const instance_t *instance, double time) {
    const effect_settings_t *effect = instance->effect->settings;
    const solid_settings_t *form = &effect->solid;
    const surface_settings_t *surface = &effect->surface;
    const pose_t pose = instance_pose(instance, time);
    solid_t solid = {
        .position = pose.position,
        .color = color_to_rgba(color_faded(surface->color, BLEND_ALPHA, opacity(instance, time))),
        .emissive = color_to_rgba(curve_color(surface->emissive, instance_progress(instance, time))),
        .roughness = surface->roughness,
        .grain = 1,
        .seed = instance->key,
    };
    if (instance->rock) {
        solid.shape = SOLID_ROCK;
        solid.radius = instance->rock->radius;
        solid.grain = ROCK_GRAIN * solid.radius;
        solid.axis = instance->rock->axis;
        solid.angle = rock_angle(instance->rock, time);
    } else {
        solid.shape = form->shape;
        solid.size = form->size;
        solid.radius = form->shape != SOLID_GROUND || form->has_radius ? form->radius : 0;
        solid.top_radius = solid_top_radius(form);
        solid.height = form->height;
        solid.sides = form->sides;
        solid.backdrop = form->backdrop;
        orient(&solid, pose.heading + radians(form->heading),
               form->shape == SOLID_GROUND ? 0 : radians(form->tilt));
    }
    solid.surface = surface->has_pattern ? surface->pattern : usual_surface(solid.shape);
    if (surface->has_grain)
        solid.grain = surface->grain;
    return solid;
}
