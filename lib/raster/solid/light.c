#include "raster/solid/light.h"

#include "base/clones.h"

static void add_daylight(const solid_frame_t *frame, size_t count, lit_points_t *p) {
    const float3_t sun = to_float3(frame->sun), zenith = to_float3(frame->zenith);
    const rgba_t sunlight = frame->scene.sunlight, ambient = frame->scene.ambient;
    for (size_t i = 0; i < count; i++) {
        const float facing = p->normal_x[i] * sun.x + p->normal_y[i] * sun.y + p->normal_z[i] * sun.z;
        const float direct = MAX(facing, 0);
        const float sky =
            0.7F + 0.3F * (p->normal_x[i] * zenith.x + p->normal_y[i] * zenith.y + p->normal_z[i] * zenith.z);
        p->r[i] = ambient.r * sky + sunlight.r * direct;
        p->g[i] = ambient.g * sky + sunlight.g * direct;
        p->b[i] = ambient.b * sky + sunlight.b * direct;
    }
}

// Wrap lighting: a fire is larger than a point, so it also lights faces that point a little away from it.
static void add_point_light(point_light_t light, size_t count, lit_points_t *p) {
    const float scale = 1 / light.radius;
    float squared[SOLID_TILE_WIDTH], ahead[SOLID_TILE_WIDTH];
    // In two loops, so that the processor can overlap more of the roots and divisions.
    for (size_t i = 0; i < count; i++) {
        const float x = light.position.x - p->x[i], y = light.position.y - p->y[i],
                    z = light.position.z - p->z[i];
        squared[i] = (x * x + y * y + z * z) * (scale * scale) + 1e-6F;
        ahead[i] = (x * p->normal_x[i] + y * p->normal_y[i] + z * p->normal_z[i]) * (0.65F * scale);
    }
    for (size_t i = 0; i < count; i++) {
        const float distance = sqrtf(squared[i]);
        const float share = light_falloff_over(squared[i], distance) * fmaxf(0.35F * distance + ahead[i], 0);
        p->r[i] += light.color.r * share;
        p->g[i] += light.color.g * share;
        p->b[i] += light.color.b * share;
    }
}

// Takes away a share of the daylight, whichever way the surface faces.
static void add_negative_light(point_light_t light, size_t count, lit_points_t *p) {
    const float scale = 1 / (light.radius * light.radius);
    for (size_t i = 0; i < count; i++) {
        const float x = light.position.x - p->x[i], y = light.position.y - p->y[i],
                    z = light.position.z - p->z[i];
        const float window = saturate(1 - (x * x + y * y + z * z) * scale), share = window * window;
        p->r[i] *= saturate(1 + light.color.r * share);
        p->g[i] *= saturate(1 + light.color.g * share);
        p->b[i] *= saturate(1 + light.color.b * share);
    }
}

// Bright light is compressed in all three channels alike. If red clipped first, firelight would turn lemon.
static void reflect(rgba_t color, size_t count, lit_points_t *p) {
    const float knee = 0.6F, headroom = 0.6F;
    for (size_t i = 0; i < count; i++) {
        const float r = p->r[i] * color.r, g = p->g[i] * color.g, b = p->b[i] * color.b;
        const float warm = MAX(r, g), brightest = MAX(warm, b), excess = MAX(brightest - knee, 0);
        const float scale =
            (knee * (headroom + excess) + excess * headroom) / ((headroom + excess) * (knee + excess));
        p->r[i] = r * scale;
        p->g[i] = g * scale;
        p->b[i] = b * scale;
    }
}

static float squared_gap(float_range_t range, float value) {
    const float gap = fmaxf(fmaxf(range.low - value, value - range.high), 0);
    return gap * gap;
}

CLONED void light_points(const solid_frame_t *frame, rgba_t color, pixel_rect_t tile, uint32_t runs,
                         lit_points_t *points) {
    const size_t count = (size_t)runs * SOLID_RUN;
    add_daylight(frame, count, points);
    const float_range_t x = range_of(points->x, count), y = range_of(points->y, count),
                        z = range_of(points->z, count);
    for (size_t word = 0; word < frame->light_sieve.words; word++)
        for (uint64_t bits = sieve_word(&frame->light_sieve, tile, word); bits; bits &= bits - 1) {
            const point_light_t *light = &frame->lights.items[64 * word + (size_t)__builtin_ctzll(bits)];
            if (squared_gap(x, light->position.x) + squared_gap(y, light->position.y) +
                    squared_gap(z, light->position.z) >=
                light->radius * light->radius)
                continue;
            if (light->color.r + light->color.g + light->color.b < 0)
                add_negative_light(*light, count, points);
            else
                add_point_light(*light, count, points);
        }
    reflect(color, count, points);
}
