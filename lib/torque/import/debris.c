#include "torque/import/debris.h"

#include "torque/engine/engine.h"
#include "torque/import/mooring.h"
#include "torque/import/node.h"
#include "torque/import/round.h"

#define USUAL_RADIUS 0.2 // of a shape, which import does not open

static range_t varied(datablock_t block, const char *mean, const char *variance) {
    return engine_range((varied_t){datablock_number(block, mean), datablock_number(block, variance)});
}

static void read_rock(datablock_t block, effect_settings_t *effect) {
    debris_settings_t *debris = &effect->debris;
    const bool has_shape = *datablock_text(block, "shapeFile") ||
                           datablock_is_substituted(block, "shapeFile") || *datablock_text(block, "shape") ||
                           *datablock_text(block, "shapeAsset") || *datablock_text(block, "shapeName");
    const double base = datablock_number(block, "baseRadius"), radius = !has_shape ? 0
                                                                        : base > 0 ? base
                                                                                   : USUAL_RADIUS;
    const range_t speed = varied(block, "velocity", "velocityVariance");
    debris->radius = round_range(radius, radius);
    debris->speed = speed.high > 0 ? round_range(MAX(speed.low, 0), speed.high) : (range_t){1, 1};
    debris->spin =
        round_range(datablock_number(block, "minSpinSpeed"), datablock_number(block, "maxSpinSpeed"));
    debris->gravity = datablock_number(block, "gravModifier");
    debris->elasticity = datablock_number(block, "elasticity");
    debris->friction = datablock_number(block, "friction");
    // The engine ignores numBounces unless one of these flags is set. Then the hit that uses the last bounce
    // stops the rock.
    if (datablock_flag(block, "staticOnMaxBounce") || datablock_flag(block, "explodeOnMaxBounce")) {
        const range_t hits = varied(block, "numBounces", "bounceVariance");
        debris->bounces = (integer_range_t){(int32_t)CLAMP(hits.low - 1, 0, DEBRIS_MAX_BOUNCES),
                                            (int32_t)CLAMP(hits.high - 1, 0, DEBRIS_MAX_BOUNCES)};
    }
    effect->fade_out = datablock_flag(block, "fade") ? DEBRIS_FADE_SECONDS : 0;
    effect->has_fade_out = true;
}

// Sets the elevation and heading from the engine's angles: theta from the vertical, and phi around it. Theta
// is clamped at straight down.
static void aim_between(debris_settings_t *debris, range_t theta, range_t phi) {
    const double first = fmod(phi.low + ENGINE_HEADING_OF_PHI_0, 360);
    debris->elevation = round_range(CLAMP(90 - theta.low, -90, 90), CLAMP(90 - theta.high, -90, 90));
    debris->heading =
        phi.high - phi.low >= 360 ? (range_t){0, 360} : round_range(first, first + phi.high - phi.low);
}

static range_t between(datablock_t block, const char *low, const char *high) {
    return round_range(datablock_number(block, low), datablock_number(block, high));
}

// If the last modifier is a random rotation about the vertical, its ranges are kept, in place of the one
// direction drawn from them.
static void aim(const cue_t *cue, vec3_t forward, debris_settings_t *debris) {
    const modifier_t *last = cue->modifiers.count ? &cue->modifiers.items[cue->modifiers.count - 1] : NULL;
    if (cue->explosion.object) {
        aim_between(debris, between(cue->explosion, "debrisThetaMin", "debrisThetaMax"),
                    between(cue->explosion, "debrisPhiMin", "debrisPhiMax"));
    } else if (last && last->kind == CLASS_RANDOM_ROTATION &&
               vec3_unit(datablock_vector(last->block, "axis")).z > 0.9999) {
        aim_between(debris, between(last->block, "thetaMin", "thetaMax"),
                    between(last->block, "phiMin", "phiMax"));
    } else if (cue->wrapper.object) {
        // Straight up or down, a heading would be only the noise of rounding.
        const double elevation = round_number(flight_elevation(forward), 4);
        const double heading = fabs(elevation) == 90 ? 0 : flight_heading(forward);
        debris->elevation = round_range(elevation, elevation);
        debris->heading = round_range(heading, heading);
    }
}

static void widen(range_t *range, range_t other) {
    *range = (range_t){MIN(range->low, other.low), MAX(range->high, other.high)};
}

// The copies that a group makes of one wrapper differ only by chance, so they are one effect with a count.
static bool merge(node_t *parent, const node_t *node) {
    node_t *twin = parent->children.count ? parent->children.items[parent->children.count - 1] : NULL;
    const cue_t *cue = node->cue;
    if (!twin || !cue->wrapper.object || twin->cue->wrapper.object != cue->wrapper.object ||
        twin->cue->wrapper.index != cue->wrapper.index || twin->cue->effect.object != cue->effect.object ||
        twin->cue->has_followers || cue->has_followers || twin->children.count > 0 ||
        vec3_distance(twin->settings.position, node->settings.position) > 0 || twin->settings.count >= 1000)
        return false;
    effect_settings_t *into = &twin->settings;
    const effect_settings_t *from = &node->settings;
    const bool by_chance = datablock_is_substituted(cue->wrapper, "delay");
    if ((!by_chance && into->delay.low != from->delay.low) ||
        into->debris.heading.low != from->debris.heading.low ||
        into->debris.elevation.low != from->debris.elevation.low)
        return false;
    into->count++;
    widen(&into->delay, from->delay);
    widen(&into->life, from->life);
    widen(&into->debris.speed, from->debris.speed);
    widen(&into->debris.radius, from->debris.radius);
    return true;
}

void convert_debris(importer_t *importer, cue_t *cue) {
    const datablock_t block = cue->effect;
    const mount_t mount = cue_mount(importer, cue, (vec3_t){0});
    node_t *node = node_create(importer, EFFECT_DEBRIS, cue);
    effect_settings_t *effect = &node->settings;
    datablock_warn_of_unsupported(block);
    read_rock(block, effect);
    aim(cue, mount.transform.rotation.y, &effect->debris);
    if (cue->explosion.object) {
        const range_t speed = varied(cue->explosion, "debrisVelocity", "debrisVelocityVariance");
        effect->count = (uint32_t)datablock_integer(cue->explosion, "debrisNum");
        if (datablock_number(block, "velocity") == 0) // or else the rock's own speed wins
            effect->debris.speed = round_range(MAX(speed.low, 0), speed.high);
    }
    const double delay = MAX(cue->start - mount.parent->start, 0), longest = cue->end - cue->start;
    effect->position = round_vector(mount.transform.position, 4);
    effect->delay = round_range(delay, delay);
    effect->life = round_range(MIN(debris_life_range(block).low, longest), longest);
    effect->has_life = true;
    importer->has_debris = true;
    cue->carrier = node;
    if (!merge(mount.parent, node))
        node_adopt(importer, mount.parent, node);
}
