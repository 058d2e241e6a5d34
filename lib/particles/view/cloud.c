#include "particles/view/cloud.h"

#include "particles/view/project.h"

#define BLUR_PER_SIZE 0.2
#define MIN_EXTENT 1e-4 // metres

static bool takes_fades(const effect_settings_t *effect) {
    return effect->emitter.depth_fade || effect->emitter.radial_fade;
}

static double distance_from_camera(const camera_view_t *view, vec3_t point) {
    return view->orthographic ? point.z : vec3_length(point);
}

void cloud_measure(cloud_t *cloud, const camera_view_t *view, const effect_settings_t *effect,
                   const particle_batch_t *batch) {
    cloud_t part = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        const double area = batch->size[i] * batch->size[i], weight = batch->a[i] * area;
        const double distance =
            distance_from_camera(view, view_point(view, vectors_get(&batch->position, i)));
        part.weight += weight;
        part.size += weight * batch->size[i];
        part.distance += weight * distance;
        // A puff has a depth of its own, so that even one makes a cloud.
        part.squared_distance += weight * (distance * distance + area / 16);
    }
    part.faded_weight = part.weight;
    if (!takes_fades(effect))
        part = (cloud_t){.weight = part.weight, .size = part.size};
    cloud_merge(cloud, &part);
}

void cloud_merge(cloud_t *cloud, const cloud_t *part) {
    cloud->weight += part->weight;
    cloud->size += part->size;
    cloud->faded_weight += part->faded_weight;
    cloud->distance += part->distance;
    cloud->squared_distance += part->squared_distance;
}

float cloud_blur(const cloud_t *cloud) {
    const double blur = cloud->weight > 0 ? BLUR_PER_SIZE * cloud->size / cloud->weight : 0;
    return (float)MAX(blur, MIN_EXTENT);
}

void cloud_light(const cloud_t *cloud, const camera_view_t *view, const pool_t *pool,
                 const effect_settings_t *effect, sprite_t *sprites, const uint32_t *indices,
                 uint32_t count) {
    // The cloud runs from two standard deviations before its mean distance to two after it.
    double middle = 0, radius = 0;
    if (cloud->faded_weight > 0) {
        middle = cloud->distance / cloud->faded_weight;
        radius = 2 * sqrt(fmax(cloud->squared_distance / cloud->faded_weight - middle * middle, 0));
    }
    const bool by_depth = effect->emitter.depth_fade && radius > MIN_EXTENT;
    const bool by_radius = effect->emitter.radial_fade && radius > MIN_EXTENT;
    const vec3_t core = view_point(view, pool->core);
    for (uint32_t i = 0; i < count; i++) {
        sprite_t *sprite = &sprites[indices[i]];
        const vec3_t point = sprite_point(view, sprite);
        double factor = pool->settings.weight;
        if (by_depth) {
            const double ahead = (middle + radius - distance_from_camera(view, point)) / radius;
            factor *= CLAMP(ahead, 0, 1);
        }
        if (by_radius) {
            const vec3_t arm = vec3_sub(point, core);
            const double out = vec3_dot(arm, arm) / (radius * radius);
            factor *= MIN(out, 1);
        }
        // Torque3D scales both colour and alpha by the factor. The base pass needs alpha as it is.
        const float light = (float)(factor * factor);
        sprite->r = MIN(sprite->r * light, SPRITE_MAX_BRIGHTNESS);
        sprite->g = MIN(sprite->g * light, SPRITE_MAX_BRIGHTNESS);
        sprite->b = MIN(sprite->b * light, SPRITE_MAX_BRIGHTNESS);
    }
}
