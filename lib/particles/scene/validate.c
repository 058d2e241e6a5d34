#include "particles/scene/validate.h"

#include "particles/scene/scene.h"

#define SHORTEST_VECTOR 1e-9

enum { MAX_GENERATIONS = 16 };

typedef struct {
    arena_t *arena;
    diag_t *diag;
    status_t status;
    particle_settings_t plain_particle;
    effect_settings_t plain_emitter, plain_solid; // with every key at its default
} checker_t;

static void require(checker_t *checker, bool holds, place_t place, const char *key, const char *rule) {
    if (!holds)
        checker->status = diag_error(checker->diag, place_key(checker->arena, place, key), "%s", rule);
}

static void advise(const checker_t *checker, bool sound, place_t place, const char *key, const char *advice) {
    if (!sound)
        diag_warn(checker->diag, place_key(checker->arena, place, key), "%s", advice);
}

// No warning, since the needed key may have been turned off for a run with --strict.
static void note_needs(const checker_t *checker, bool sound, place_t place, const char *key,
                       const char *needed) {
    if (!sound)
        diag_note(checker->diag, place_key(checker->arena, place, key),
                  "this has no effect without the key \"%s\"", needed);
}

// One number for a range is often meant as its upper end.
static void note_single(const checker_t *checker, place_t place, const char *key, double value,
                        const char *made, const char *other) {
    diag_note(checker->diag, place_key(checker->arena, place, key),
              "one value makes %s; write [0, %g] for %s, or [%g, %g] to keep it", made, value, other, value,
              value);
}

static void check_bounds(checker_t *checker, bounds_t bounds, place_t place) {
    require(checker,
            bounds.low.x <= bounds.high.x && bounds.low.y <= bounds.high.y && bounds.low.z <= bounds.high.z,
            place, "bounds", "the first corner must be the low one in x, y and z");
}

static void check_camera(checker_t *checker, const camera_settings_t *camera) {
    const place_t place = camera->origin.place;
    const bool moves = camera->path.name || camera->follow.name;
    const bool together =
        !moves || (camera->path.name && camera->follow.name && camera->path.index == camera->follow.index);
    require(checker, !together || vec3_distance(camera_position(camera), camera->look_at) >= SHORTEST_VECTOR,
            place, "look_at", "the camera looks at its own position; look_at must be another point");
    require(checker, !camera->fit || !moves, place, "fit",
            "a camera that fits the effect places itself, so it cannot have path or follow");
}

static void check_figure(checker_t *checker, const emitter_settings_t *emitter, place_t place) {
    const emitter_settings_t *plain = &checker->plain_emitter.emitter;
    const bool image = emitter->shape == EMITTER_IMAGE, has_image = emitter->image || emitter->rows.count > 0;
    require(checker, !image || has_image, place, "shape", "the image shape needs the key \"image\"");
    require(checker, image || !has_image, place, "image",
            "this needs \"shape\": \"image\"; a particle's picture is its texture");
    advise(checker, emitter->shape == EMITTER_BOX || vec3_distance(emitter->size, plain->size) == 0, place,
           "size", "only the box shape has a size; an image has a width");
    advise(checker, emitter->shape == EMITTER_LINE || vec3_distance(emitter->to, plain->to) == 0, place, "to",
           "this is for the line shape, and has no effect here");
    const char *const for_images = "this is for the image shape, and has no effect here";
    advise(checker, image || emitter->width == plain->width, place, "width", for_images);
    advise(checker, image || emitter->plane == plain->plane, place, "plane", for_images);
    advise(checker, image || !emitter->outline, place, "outline", for_images);
    advise(checker, image || !emitter->colors, place, "colors", for_images);
}

static void check_emitter(checker_t *checker, const effect_settings_t *effect) {
    const emitter_settings_t *emitter = &effect->emitter;
    const place_t place = effect->origin.place;
    require(checker, vec3_length(emitter->direction) >= SHORTEST_VECTOR, place, "direction",
            "a vector of no length has no direction");
    require(checker, emitter->shape != EMITTER_PATH || effect->path.name, place, "shape",
            "the path shape needs the key \"path\"");
    require(checker, emitter->shape == EMITTER_PATH || !effect->path.name, place, "path",
            "only the path shape takes a path; to move an emitter along one, put it in a mooring");
    require(checker, emitter->aim == AIM_DIRECTION || !emitter_is_point(emitter), place, "aim",
            "a cone or a vector is a point, so it cannot aim outward or along a tangent");
    check_figure(checker, emitter, place);
    require(checker, !effect->pool.name || !(emitter->has_bounds || emitter->has_priority), place,
            emitter->has_bounds ? "bounds" : "priority",
            "an emitter in a pool is ordered by the pool's bounds and priority, and cannot have its own");
    check_bounds(checker, emitter->bounds, place);
    const range_t usual = checker->plain_emitter.emitter.radius;
    advise(checker,
           emitter->shape == EMITTER_DISC || emitter->shape == EMITTER_SPHERE ||
               (emitter->radius.low == usual.low && emitter->radius.high == usual.high),
           place, "radius",
           "only a disc or a sphere has a radius; offset starts the particles of a cone away from its apex");
    advise(checker, emitter->spread.low < 360, place, "spread",
           "a spread of just 360 sends every particle straight backwards; [0, 360] sends them every way");
    if (emitter->single_spread && emitter->spread.low > 0 && emitter->spread.low < 360)
        note_single(checker, place, "spread", emitter->spread.low, "a hollow cone", "a full one");
    if (emitter->single_radius && emitter->radius.low > 0 && emitter->shape == EMITTER_DISC)
        note_single(checker, place, "radius", emitter->radius.low, "a ring", "a filled disc");
    if (emitter->single_radius && emitter->radius.low > 0 && emitter->shape == EMITTER_SPHERE)
        note_single(checker, place, "radius", emitter->radius.low, "a shell", "a filled sphere");
}

static bool curves_equal(number_curve_t a, number_curve_t b) {
    bool equal = a.count == b.count;
    for (size_t i = 0; equal && i < a.count; i++)
        equal = a.items[i].at == b.items[i].at && a.items[i].value == b.items[i].value &&
                a.items[i].ease == b.items[i].ease;
    return equal;
}

static void check_material(const checker_t *checker, const material_settings_t *material, place_t place) {
    const material_settings_t *plain = &checker->plain_particle.look.material;
    note_needs(checker, material_has_ramp(material) || curves_equal(material->heat, plain->heat), place,
               "heat", "ramp");
    note_needs(checker, material_erodes(material) || material->erosion_edge == plain->erosion_edge, place,
               "erosion_edge", "erosion");
    note_needs(checker, material->lit || material->shadow == plain->shadow, place, "shadow", "lit");
}

static void check_film(const checker_t *checker, const film_settings_t *film, place_t place) {
    scene_settings_t plain = {0};
    preset_defaults(checker->arena, &scene_type, 0, &plain);
    note_needs(checker, film->bloom > 0 || film->bloom_radius == plain.film.bloom_radius, place,
               "bloom_radius", "bloom");
    note_needs(checker, film->bloom > 0 || film->bloom_threshold == plain.film.bloom_threshold, place,
               "bloom_threshold", "bloom");
}

static void check_particle(checker_t *checker, const particle_settings_t *kind) {
    const place_t place = kind->origin.place;
    check_material(checker, &kind->look.material, place);
    const bool aligned = particle_is_aligned(kind);
    advise(checker, aligned || kind->align_angle == 0, place, "align_angle",
           "this turns a sprite that has align or stretch; angle turns any other");
    if (aligned && kind->align_angle == 0 && (kind->look.angle.low != 0 || kind->look.angle.high != 0))
        diag_note(checker->diag, place_key(checker->arena, place, "angle"),
                  "a sprite with align or stretch ignores this; align_angle turns it");
}

static void check_solid(checker_t *checker, const solid_settings_t *solid, place_t place) {
    const solid_settings_t *plain = &checker->plain_solid.solid;
    const bool cylinder = solid->shape == SOLID_CYLINDER, box = solid->shape == SOLID_BOX;
    require(checker, !cylinder || solid->sides == 0 || solid->sides >= 3, place, "sides",
            "a cylinder has at least 3 sides, or 0 to be round");
    require(checker, !cylinder || solid->radius > 0 || solid_top_radius(solid) > 0, place, "radius",
            "a cylinder needs a radius or a top_radius above 0");
    advise(checker, box || vec3_distance(solid->size, plain->size) == 0, place, "size",
           "only a box has a size; a cylinder has a radius and a height, and the ground has no end");
    const char *const for_cylinders = "this is for the cylinder shape, and has no effect here";
    advise(checker, !box || !solid->has_radius, place, "radius", for_cylinders);
    advise(checker, cylinder || !solid->has_top_radius, place, "top_radius", for_cylinders);
    advise(checker, cylinder || solid->height == plain->height, place, "height", for_cylinders);
    advise(checker, cylinder || solid->sides == plain->sides, place, "sides", for_cylinders);
}

// `host` is the particle type whose effects these are, or NULL. They are `nested` if another effect carries
// them.
static void check_effects(checker_t *checker, effect_list_t effects, const particle_settings_t *host,
                          bool nested) {
    for (size_t i = 0; i < effects.count; i++) {
        const effect_settings_t *effect = &effects.items[i];
        require(checker, effect->on == ON_BIRTH || (host && !nested), effect->origin.place, "on",
                "only the effects that a particle type lists can wait for a hit or a death");
        require(checker, !host || effect->on != ON_HIT || host->collide != COLLIDE_NONE, effect->origin.place,
                "on", "a particle hits nothing unless it has the key \"collide\"");
        require(checker, effect->type != EFFECT_RIBBON || effect->on == ON_BIRTH, effect->origin.place, "on",
                "a ribbon trails behind its particle, so it starts at birth");
        require(checker, !host || (effect->type != EFFECT_DEBRIS && effect->type != EFFECT_SOLID),
                effect->origin.place, "type",
                "a particle cannot carry debris or a solid; a mooring or a rock can");
        if (effect->type == EFFECT_EMITTER)
            check_emitter(checker, effect);
        if (effect->type == EFFECT_GLOW || effect->type == EFFECT_RIBBON)
            check_material(checker, &effect->glow.material, effect->origin.place);
        if (effect->type == EFFECT_SOLID)
            check_solid(checker, &effect->solid, effect->origin.place);
        check_effects(checker, effect->effects, host, true);
    }
}

static void check_motion(checker_t *checker, const particle_settings_t *kind) {
    const particle_settings_t *plain = &checker->plain_particle;
    const place_t place = kind->origin.place;
    const bool collides = kind->collide != COLLIDE_NONE;
    require(checker, !kind->attached || !collides, place, "collide",
            "an attached particle has no course of its own through the world, so it cannot collide");
    require(checker, !kind->attached || kind->effects.count == 0, place, "effects",
            "an attached particle has no course of its own through the world, so it cannot carry effects");
    const char *const for_collisions = "this has no effect without the key \"collide\"";
    advise(checker, collides || kind->elasticity == plain->elasticity, place, "elasticity", for_collisions);
    advise(checker, collides || kind->friction == plain->friction, place, "friction", for_collisions);
    advise(checker, collides || !kind->has_radius, place, "radius", for_collisions);
    note_needs(checker, kind->forces.count > 0 || curves_equal(kind->influence, plain->influence), place,
               "influence", "forces");
    check_effects(checker, kind->effects, kind, false);
}

typedef enum { DESCENT_UNSEEN, DESCENT_OPEN, DESCENT_DONE } descent_t;

// Refuses a particle type that its own effects give birth to, however many generations later.
static void check_descent(checker_t *checker, const scene_settings_t *settings, effect_list_t effects,
                          descent_t *types, uint32_t generation) {
    for (size_t i = 0; i < effects.count && checker->status == STATUS_OK; i++) {
        const effect_settings_t *effect = &effects.items[i];
        for (size_t j = 0; j < effect->emitter.particles.count; j++) {
            const reference_t type = effect->emitter.particles.items[j];
            require(checker, types[type.index] != DESCENT_OPEN, effect->origin.place, "particles",
                    "this is among the effects of a type that it gives birth to, so there would be no end");
            require(checker, generation < MAX_GENERATIONS, effect->origin.place, "particles",
                    "particles give birth to others for more than the limit of 16 generations");
            if (types[type.index] != DESCENT_UNSEEN || checker->status != STATUS_OK)
                continue;
            types[type.index] = DESCENT_OPEN;
            check_descent(checker, settings, settings->particles.items[type.index].effects, types,
                          generation + 1);
            types[type.index] = DESCENT_DONE;
        }
        check_descent(checker, settings, effect->effects, types, generation);
    }
}

static void check_sizes(checker_t *checker, const scene_settings_t *settings) {
    arena_t *arena = checker->arena;
    const place_t place = settings->origin.place;
    const double frames = round(settings->duration * settings->fps);
    require(checker, frames <= SCENE_MAX_FRAMES, place, "duration",
            arena_printf(arena, "%g seconds at %g fps are %.0f frames; the limit is %d", settings->duration,
                         settings->fps, frames, SCENE_MAX_FRAMES));
    require(checker, (uint64_t)settings->size[0] * settings->size[1] <= IMAGE_MAX_PIXELS, place, "size",
            arena_printf(arena, "%ux%u is too large; the limit is %d pixels", settings->size[0],
                         settings->size[1], IMAGE_MAX_PIXELS));
    require(checker,
            settings->film.bloom == 0 || (uint64_t)settings->size[0] * settings->size[1] <= BLOOM_MAX_PIXELS,
            place, "bloom",
            arena_printf(
                arena,
                "%ux%u is too large for bloom, which holds the whole frame's light; the limit is %d pixels",
                settings->size[0], settings->size[1], BLOOM_MAX_PIXELS));
    size_t routes = 0;
    for (size_t i = 0; i < settings->paths.count; i++)
        routes += settings->paths.items[i].count;
    require(checker, routes <= SCENE_MAX_ROUTES, place, "paths",
            arena_printf(arena, "the counts add up to %zu paths; the limit is %d", routes, SCENE_MAX_ROUTES));
}

status_t validate_settings(arena_t *arena, const scene_settings_t *settings, diag_t *diag) {
    checker_t checker = {.arena = arena, .diag = diag};
    preset_defaults(arena, &effect_type, EFFECT_EMITTER, &checker.plain_emitter);
    preset_defaults(arena, &effect_type, EFFECT_SOLID, &checker.plain_solid);
    preset_defaults(arena, &particle_type, 0, &checker.plain_particle);
    check_sizes(&checker, settings);
    check_film(&checker, &settings->film, settings->origin.place);
    for (size_t i = 0; i < settings->cameras.count; i++)
        check_camera(&checker, &settings->cameras.items[i]);
    for (size_t i = 0; i < settings->pools.count; i++)
        check_bounds(&checker, settings->pools.items[i].bounds, settings->pools.items[i].origin.place);
    for (size_t i = 0; i < settings->particles.count; i++)
        check_particle(&checker, &settings->particles.items[i]);
    for (size_t i = 0; i < settings->particles.count; i++)
        check_motion(&checker, &settings->particles.items[i]);
    for (size_t i = 0; i < settings->forces.count; i++) {
        const force_settings_t *force = &settings->forces.items[i];
        require(&checker,
                (force->type != FORCE_VORTEX && force->type != FORCE_RING) ||
                    vec3_length(force->axis) >= SHORTEST_VECTOR,
                force->origin.place, "axis", "a vector of no length has no direction");
    }
    check_effects(&checker, settings->effects, NULL, false);
    check_descent(&checker, settings, settings->effects,
                  ARENA_NEW(arena, descent_t, settings->particles.count), 0);
    for (size_t i = 0; i < settings->effects.count; i++)
        require(&checker, settings->effects.items[i].type != EFFECT_RIBBON,
                settings->effects.items[i].origin.place, "type",
                "a ribbon trails behind what carries it, so it goes in the effects of a mooring, debris or a "
                "particle");
    return checker.status;
}
