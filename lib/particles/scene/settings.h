// A particle preset as it is written. The tables in settings.c say what each member means.
#pragma once

#include "base/vec3.h"
#include "graphics/color.h"
#include "graphics/shape.h"
#include "particles/scene/force.h"
#include "particles/scene/material_settings.h"
#include "path/settings.h"
#include "preset/field.h"

// Limits that the importer has to keep too.
enum {
    SCENE_MAX_NAMED = 4096,
    SCENE_MAX_EFFECTS = 10000,
    LOOK_MAX_CELLS = 4096,
    LOOK_MAX_ATLAS_SIDE = 64,
    DEBRIS_MAX_BOUNCES = 100
};

// How long a rock with a life takes to fade by default, as in Torque3D.
#define DEBRIS_FADE_SECONDS 1.0

typedef struct {
    vec3_t low, high;
} bounds_t;

#define CAMERA_MIN_FOV 0.1
#define CAMERA_MAX_FOV 170
#define CAMERA_MIN_HEIGHT 0.001

typedef enum { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } projection_t;

typedef struct {
    origin_t origin;
    vec3_t position, look_at, orbit_center;
    projection_t projection;
    double fov, height, orbit, near_fade, crop, min_sprite;
    reference_t path, follow;
    bool fit;
    bool has_position, has_orbit_center, has_crop, has_near_fade;
} camera_settings_t;

typedef enum { ANIMATION_NONE, ANIMATION_LIFE, ANIMATION_LOOP } animation_t;

typedef enum { ASPECT_OF_TEXTURE } aspect_source_t;

typedef enum { FACING_CAMERA, FACING_GROUND, FACING_UPRIGHT } facing_t;

// What particles, glows and ribbons have in common.
typedef struct {
    const char *texture;
    LIST_OF(const char *) textures; // texture_cache_add_look moves them into texture and atlas
    double region[4];               // left, top, right, bottom
    uint32_t atlas[2];              // columns, rows
    LIST_OF(uint32_t) cells;
    animation_t animation;
    double frame_rate;
    blend_t blend;
    facing_t facing;
    number_curve_t size;
    color_curve_t color;
    number_curve_t alpha; // empty unless given
    LIST_OF(color_t) tint;
    range_t size_range; // look_resolve moves it into size and scale
    range_t scale, angle, spin;
    bool spin_either_way, mirror;
    double aspect, brightness, softness;
    aspect_source_t aspect_source; // look_resolve turns it into aspect
    bool has_size_range, has_aspect, has_aspect_source, has_softness;
    material_settings_t material;
} look_settings_t;

typedef enum { ALIGN_TO_VELOCITY, ALIGN_TO_LAUNCH } align_to_t;
typedef enum { COLLIDE_NONE, COLLIDE_BOUNCE, COLLIDE_SLIDE, COLLIDE_DIE } collide_t;

typedef struct effect_settings effect_settings_t;
typedef LIST_OF(effect_settings_t) effect_list_t;

typedef struct {
    origin_t origin;
    look_settings_t look;
    range_t life, drag;
    double gravity, wind, acceleration, inherit, stretch, align_angle;
    double turbulence, turbulence_rate;
    LIST_OF(reference_t) forces;
    number_curve_t influence;
    collide_t collide;
    double elasticity, friction, radius;
    bool has_radius;
    effect_list_t effects;
    align_to_t align_to;
    bool align, attached;
} particle_settings_t;

typedef enum { POOL_SORTED, POOL_TWO_PASS, POOL_SOFT } pool_mode_t;

typedef struct {
    origin_t origin;
    pool_mode_t mode;
    color_t base;
    double weight, blur;
    bounds_t bounds;
    uint32_t priority;
    bool has_blur, has_bounds;
} pool_settings_t;

typedef enum {
    EMITTER_CONE,
    EMITTER_DISC,
    EMITTER_VECTOR,
    EMITTER_PATH,
    EMITTER_BOX,
    EMITTER_SPHERE,
    EMITTER_LINE,
    EMITTER_IMAGE
} emitter_shape_t;
typedef enum { PLANE_UPRIGHT, PLANE_GROUND } image_plane_t;
typedef enum { AIM_DIRECTION, AIM_OUTWARD, AIM_TANGENT } aim_t;
typedef enum { DISTRIBUTION_EVEN, DISTRIBUTION_ANGLE, DISTRIBUTION_TANGENT } distribution_t;
typedef enum { FADES_ALPHA, FADES_COLOR, FADES_SIZE } fades_t;

typedef struct {
    emitter_shape_t shape;
    LIST_OF(reference_t) particles;
    number_curve_t rate;
    integer_range_t burst;
    vec3_t direction, size, to;
    const char *image;
    LIST_OF(const char *) rows; // in place of image
    double width;
    image_plane_t plane;
    bool outline, colors;
    aim_t aim;
    distribution_t distribution;
    LIST_OF(fades_t) fades;
    range_t spread, radius, speed, offset;
    bounds_t bounds;
    uint32_t priority;
    bool depth_fade, radial_fade;
    bool has_rate, has_burst, has_spread, has_bounds, has_priority;
    bool single_spread, single_radius; // written as one number
} emitter_settings_t;

typedef struct {
    range_t radius, speed, elevation, heading, spin;
    integer_range_t bounces;
    double gravity, elasticity, friction;
} debris_settings_t;

typedef struct {
    solid_shape_t shape; // not a rock
    vec3_t size;
    double radius, top_radius, height, heading, tilt;
    uint32_t sides;
    bool backdrop;
    bool has_radius, has_top_radius;
} solid_settings_t;

// Of a solid or a rock.
typedef struct {
    color_t color;
    color_curve_t emissive;
    solid_surface_t pattern;
    double roughness, grain;
    bool has_pattern, has_grain;
} surface_settings_t;

typedef struct {
    color_curve_t color;
    number_curve_t intensity;
    double radius;
} light_settings_t;

typedef struct {
    range_t heading, spin;
} mooring_settings_t;

enum {
    RIBBON_MAX_SEGMENTS = 500,
    RIBBON_MAX_REPEAT = 100,
    RIBBON_TIP_SEGMENTS = 3,
    RIBBON_MAX_POINTS = RIBBON_MAX_SEGMENTS + RIBBON_MAX_REPEAT + 1 + 2 * RIBBON_TIP_SEGMENTS
};

typedef struct {
    double length;
    uint32_t segments, repeat;
    bool has_segments;
} ribbon_settings_t;

typedef enum {
    EFFECT_EMITTER,
    EFFECT_GLOW,
    EFFECT_DEBRIS,
    EFFECT_SOLID,
    EFFECT_MOORING,
    EFFECT_LIGHT,
    EFFECT_RIBBON
} effect_kind_t;
enum { EFFECT_KINDS = EFFECT_RIBBON + 1 };

static inline bool effect_has_sprites(effect_kind_t type) {
    return type == EFFECT_EMITTER || type == EFFECT_GLOW || type == EFFECT_RIBBON;
}

typedef enum { ON_BIRTH, ON_HIT, ON_DEATH } trigger_t;

struct effect_settings {
    origin_t origin;
    effect_kind_t type;
    const char *name;
    trigger_t on;
    range_t delay, life;
    double fade_in, fade_out;
    bool has_life, has_fade_out;
    vec3_t position;
    uint32_t count;
    reference_t pool;           // of an emitter or a glow
    reference_t path;           // of an emitter or a mooring
    effect_list_t effects;      // of a mooring or debris
    double flicker;             // of a glow or a light
    surface_settings_t surface; // of a solid or debris

    emitter_settings_t emitter;
    look_settings_t glow; // of a ribbon too
    ribbon_settings_t ribbon;
    debris_settings_t debris;
    solid_settings_t solid;
    mooring_settings_t mooring;
    light_settings_t light;
};

// Each segment has one light, so a lit ribbon needs more.
static inline uint32_t ribbon_segments(const effect_settings_t *effect) {
    return effect->ribbon.has_segments ? effect->ribbon.segments : effect->glow.material.lit ? 256 : 64;
}

// The most that it can have: each copy of its texture takes whole segments, and both ends lie between two
// and have a tip.
static inline uint32_t ribbon_points(const effect_settings_t *effect) {
    return ribbon_segments(effect) + effect->ribbon.repeat + 1 + 2 * RIBBON_TIP_SEGMENTS;
}

typedef struct {
    origin_t origin;
    vec3_t sun;
    color_t sunlight, ambient;
} lighting_settings_t;

typedef struct {
    origin_t origin;
    uint32_t particles;
    double overdraw;
    bool has_particles, has_overdraw;
} load_budget_t;

// One index of 256 is kept for clear pixels.
enum { PIXEL_MIN_COLORS = 2, PIXEL_MAX_COLORS = 255 };

typedef struct {
    const char *palette;
    uint32_t count;
    LIST_OF(color_t) colors;
    double cutoff, dither;
    color_t outline;
    bool dithers, outlines, has_outline;
} pixel_settings_t;

typedef struct {
    origin_t origin;
    uint32_t seed;
    double duration, fps;
    bool loop;
    uint32_t size[2];
    color_t background, horizon;
    bool has_horizon, has_edge_fade;
    double motion_blur;
    double haze, hills, edge_fade;
    vec3_t wind;
    lighting_settings_t lighting;
    film_settings_t film;
    pixel_settings_t pixel;
    LIST_OF(camera_settings_t) cameras;
    LIST_OF(particle_settings_t) particles;
    LIST_OF(path_settings_t) paths;
    LIST_OF(pool_settings_t) pools;
    LIST_OF(force_settings_t) forces;
    effect_list_t effects;
    load_budget_t budget;
} scene_settings_t;

// scene_type is the whole preset. effect_type is tagged by effect_kind_t.
extern const value_type_t scene_type, camera_type, particle_type, pool_type, effect_type;
extern const char *const effect_kind_names[], *const blend_names[];

// These have defaults that depend on other keys.
double emitter_rate(const emitter_settings_t *emitter); // the mean, of a curve
range_t emitter_spread(const emitter_settings_t *emitter);
double solid_top_radius(const solid_settings_t *solid);
bool debris_fades_by_default(const effect_settings_t *effect);
vec3_t camera_position(const camera_settings_t *camera);

// The metres over which a sprite of this size fades where it meets a solid.
static inline double look_softness(const look_settings_t *look, double size) {
    return look->has_softness ? look->softness : 0.25 * size;
}

static inline bool emitter_is_point(const emitter_settings_t *emitter) {
    return emitter->shape == EMITTER_CONE || emitter->shape == EMITTER_VECTOR;
}

static inline double particle_mean_drag(const particle_settings_t *kind) {
    return (kind->drag.low + kind->drag.high) / 2;
}

// Whether its sprite rotates to follow its velocity.
static inline bool particle_is_aligned(const particle_settings_t *kind) {
    return kind->align || kind->stretch > 0;
}

// The seconds of motion that `stretch` adds to each side of a sprite, so that it grows along its velocity
// however align_angle turns it.
typedef struct {
    double width, height;
} streak_t;

static inline streak_t particle_streak(const particle_settings_t *kind) {
    const double turn = radians(kind->align_angle);
    return (streak_t){kind->stretch * fabs(cos(turn)), kind->stretch * fabs(sin(turn))};
}
