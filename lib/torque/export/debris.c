#include "torque/export/debris.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"

// A mesh that every project made from the engine's template has.
#define STAND_IN_ROCK "Core_GameObjects:octahedron"

static const char *write_debris(exporter_t *exporter, const effect_settings_t *effect, range_t life,
                                const char *stem) {
    const debris_settings_t *debris = &effect->debris;
    limitation_note(
        exporter, debris->radius.high > 0, &effect->origin, NULL,
        "debris in Torque3D is a mesh; set shapeAsset to a rock of your own, in place of the stock "
        "octahedron");
    limitation_note(exporter, life.high > ENGINE_MAX_DEBRIS_SECONDS, &effect->origin, "life",
                    "debris in Torque3D lasts at most 1000 s");
    limitation_note(exporter, effect->fade_in > 0, &effect->origin, "fade_in",
                    "debris in Torque3D does not fade in");
    limitation_note(exporter, effect->fade_out > 0 && effect->fade_out != DEBRIS_FADE_SECONDS,
                    &effect->origin, "fade_out", "debris in Torque3D fades over its last second");
    limitation_note(exporter, fmax(-debris->spin.low, debris->spin.high) > ENGINE_MAX_DEBRIS_SPIN,
                    &effect->origin, "spin", "debris in Torque3D spins at most 10000 degrees a second");

    block_builder_t block = writer_begin(&exporter->writer, "DebrisData");
    if (debris->radius.high > 0)
        block_text(&block, "shapeAsset", STAND_IN_ROCK);
    block_number(&block, "baseRadius", engine_varied(debris->radius).mean);
    const varied_t speed = engine_varied(debris->speed);
    block_number(&block, "velocity", fmax(speed.mean, 0.001)); // 0 would mean 1 m/s
    block_optional(&block, "velocityVariance", speed.variance);
    const varied_t lifetime = engine_debris_lifetime(
        (range_t){fmin(life.low, ENGINE_MAX_DEBRIS_SECONDS), fmin(life.high, ENGINE_MAX_DEBRIS_SECONDS)});
    block_number(&block, "lifetime", lifetime.mean);
    block_optional(&block, "lifetimeVariance", lifetime.variance);
    block_code(&block, "fade", effect->fade_out > 0 || debris_fades_by_default(effect) ? "true" : "false");
    block_optional(&block, "minSpinSpeed",
                   CLAMP(debris->spin.low, -ENGINE_MAX_DEBRIS_SPIN, ENGINE_MAX_DEBRIS_SPIN));
    block_optional(&block, "maxSpinSpeed",
                   CLAMP(debris->spin.high, -ENGINE_MAX_DEBRIS_SPIN, ENGINE_MAX_DEBRIS_SPIN));
    block_number(&block, "gravModifier", debris->gravity);
    block_number(&block, "elasticity", debris->elasticity);
    block_number(&block, "friction", debris->friction);
    // The engine counts the hit that stops it as a bounce.
    const varied_t hits = engine_varied((range_t){debris->bounces.low + 1, debris->bounces.high + 1});
    block_number(&block, "numBounces", floor(hits.mean));
    block_optional(&block, "bounceVariance", floor(hits.variance));
    block_code(&block, "staticOnMaxBounce", "true");
    return writer_end(&exporter->writer, &block, stem, "Debris");
}

void export_debris(exporter_t *exporter, const instance_t *instance, const char *stem, double heading,
                   block_builder_t *wrapper, block_names_t *modifiers) {
    const effect_settings_t *effect = instance->effect->settings;
    // The effects that the debris carries were timed by this copy's life, so the engine must not pick a
    // random one of its own.
    const double drawn = instance->end - instance->start;
    const range_t life =
        effect->has_life && effect->effects.count == 0 ? effect->life : (range_t){drawn, drawn};
    block_code(wrapper, "effect", write_debris(exporter, effect, life, stem));

    const debris_settings_t *debris = &effect->debris;
    block_builder_t aim = writer_begin(&exporter->writer, "afxXM_RandomRotData");
    block_text(&aim, "axis", "0 0 1");
    block_number(&aim, "thetaMin", 90 - debris->elevation.high);
    block_number(&aim, "thetaMax", 90 - debris->elevation.low);
    block_number(&aim, "phiMin", heading + debris->heading.low - ENGINE_HEADING_OF_PHI_0);
    block_number(&aim, "phiMax", heading + debris->heading.high - ENGINE_HEADING_OF_PHI_0);
    ARRAY_PUSH(exporter->arena, modifiers, writer_end(&exporter->writer, &aim, stem, "Aim_XM"));
}
