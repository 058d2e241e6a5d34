#include "particles/view/memory.h"

#include "particles/scene/instance.h"
#include "particles/sim/checkpoint.h"
#include "raster/sprite/bloom.h"

#define MEGABYTE 1e6
#define GOAL (1000 * MEGABYTE)
#define PROGRAM (40 * MEGABYTE) // its code, libraries and built-in textures
#define MIN_LEVELS (64 * MEGABYTE)
#define MAX_SCENERY (160 * MEGABYTE)
#define MAX_CHECKPOINTS (128 * MEGABYTE)

// What an array that grows from frame to frame may hold in reserve.
#define SLACK 1.125

// The bytes that each of these takes.
enum {
    KEPT_PARTICLE = 80,   // its sprite, its place in the order, and the room to sort and bin it
    UNKEPT_PARTICLE = 12, // the same with a depth for a sprite
    PATCH = 240,
    QUAD = 100,
    SHADED_QUAD = 800, // more
    TILE = 400000,     // of a crowded band
    EMITTER = 120,
    PROP = 450,
    EFFECT = 2500, // with its settings and their JSON
    CELL = 5000,
    PATH_POINT = 80,
    KEPT_PIXEL = 32, // of scenery, with a body over the ground and its shadows
};

// Up to this many, particles get their memory before the mip levels do.
enum { ALWAYS_KEPT = 1 << 21, MAX_QUADS = 1 << 19, PIXELS_A_TILE = 64 };

static double effect_bytes(effect_list_t effects) {
    double bytes = 0;
    for (size_t i = 0; i < effects.count; i++)
        bytes += EFFECT + effect_bytes(effects.items[i].effects);
    return bytes;
}

static double scene_bytes(const scene_t *scene) {
    double bytes = effect_bytes(scene->settings.effects) + (double)scene->texture_bytes +
                   (double)(scene->cells.count * CELL + scene->instances.count * sizeof(instance_t));
    for (size_t i = 0; i < scene->settings.paths.count; i++)
        bytes += (double)(scene->routes[i].count * sizeof(route_t) +
                          path_point_count(&scene->settings.paths.items[i]) * PATH_POINT);
    for (size_t i = 0; i < scene->settings.particles.count; i++) {
        const look_settings_t *look = scene->looks[i].settings;
        bytes += effect_bytes(scene->settings.particles.items[i].effects);
        bytes += (double)(2 * EFFECT + look->cells.count * sizeof(uint32_t) +
                          look->size.count * sizeof(number_key_t) + look->color.count * sizeof(color_key_t));
    }
    for (size_t i = 0; i < scene->instances.count; i++) {
        const rock_t *rock = scene->instances.items[i].rock;
        bytes += rock ? (double)(2 * sizeof *rock + rock->segments.count * sizeof(rock_segment_t)) : 0;
    }
    return bytes;
}

// What a frame needs besides its particles.
static double copy_bytes(const scene_t *scene) {
    double bytes = PATCH * (scene_blurs_in_patches(scene) ? scene->max_particles : scene->max_patches);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *instance = &scene->instances.items[i];
        const effect_kind_t type = instance->effect->settings->type;
        const double rounds =
            scene->settings.loop ? ceil((instance_gone(instance) - instance->start) / scene->duration) : 1;
        if (type != EFFECT_MOORING)
            bytes += rounds * (effect_has_sprites(type) ? EMITTER : PROP);
    }
    return bytes;
}

static double film_bytes(const scene_t *scene) {
    const scene_settings_t *settings = &scene->settings;
    return settings->film.bloom > 0 ? (double)bloom_bytes(settings->size[0], settings->size[1]) : 0;
}

// For a band's quads, and for building a level of the largest cell.
static double raster_bytes(const scene_t *scene) {
    double passing = 0;
    for (size_t i = 0; i < scene->cells.count; i++)
        passing = MAX(passing, 5.0 * scene->cells.items[i].rect.width * scene->cells.items[i].rect.height);
    const double crowding = MIN(scene->max_particles / MAX_QUADS, 1);
    const double quad = QUAD + (scene->materials.count > 0 ? SHADED_QUAD : 0);
    return passing + film_bytes(scene) +
           crowding * (MAX_QUADS * quad + (double)scene->settings.size[0] * TILE / PIXELS_A_TILE);
}

static double scenery_bytes(const scene_t *scene) {
    const double pixels = (double)scene->settings.size[0] * scene->settings.size[1];
    return scene->props.count > 0 ? MIN(pixels * KEPT_PIXEL, MAX_SCENERY) : 0;
}

memory_plan_t memory_plan(const scene_t *scene, memory_needs_t needs) {
    const double held = PROGRAM + scene_bytes(scene) + (double)(needs.frame + needs.sheet);
    const double drawing = held + copy_bytes(scene) + raster_bytes(scene);
    // Bleeding a frame's colours takes less than encoding it, which comes after.
    const double writing = held + 1.25 * (double)needs.frame, allowed = (double)needs.allowed;
    const double particles = scene->max_particles;
    const double fewest_for_particles =
        MAX(particles * UNKEPT_PARTICLE, MIN(particles, ALWAYS_KEPT) * KEPT_PARTICLE);
    const double frame_levels = MAX(GOAL - drawing - fewest_for_particles, MIN_LEVELS);
    memory_plan_t plan = {(size_t)frame_levels, SIZE_MAX, SIZE_MAX, 0, 0, false};
    const double spare = allowed - (drawing + 1.75 * (double)needs.frame + particles * KEPT_PARTICLE * SLACK +
                                    (double)needs.levels);
    if (spare >= 0) {
        plan.scenery = (size_t)MIN(scenery_bytes(scene), spare / 4);
        plan.checkpoints = (size_t)MIN((double)checkpoint_memo_bytes(scene), MIN(spare / 4, MAX_CHECKPOINTS));
        return plan;
    }
    const double for_particles = allowed - drawing - MIN((double)needs.levels, frame_levels);
    plan.max_kept = (size_t)MAX(for_particles / KEPT_PARTICLE, ALWAYS_KEPT);
    plan.idle_levels = (size_t)CLAMP(allowed - writing, MIN_LEVELS, frame_levels);
    plan.tight = true;
    return plan;
}

size_t memory_for_frame(const scene_t *scene) {
    return (size_t)(scene->max_particles * KEPT_PARTICLE * SLACK + copy_bytes(scene) + film_bytes(scene));
}
