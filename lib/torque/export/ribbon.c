#include "torque/export/ribbon.h"

#include "particles/scene/instance.h"
#include "torque/export/emitter.h"
#include "torque/export/limitation.h"
#include "torque/export/particle.h"
#include "torque/export/pool.h"
#include "torque/export/wrapper.h"

#include <string.h>

// The engine gives each segment one colour, so with fewer the steps would show.
enum { MIN_SEGMENTS = 48 };

// A wrapper's fade acts on the whole ribbon. It is that of the place this share of the way to the tail.
#define FADE_PLACE 0.25

static double visibility(const void *context, double time) {
    const exported_copy_t *copy = context;
    const instance_t *instance = copy->instance;
    const double laid = time - FADE_PLACE * instance->effect->settings->ribbon.length;
    return tone_fade(
        &groups_find_type(&copy->exporter->groups, instance->effect, &instance->effect->look)->tone,
        instance_fade(instance, CLAMP(laid, instance->start, instance->end)));
}

void ribbon_write(const exported_copy_t *copy) {
    exporter_t *exporter = copy->exporter;
    const instance_t *instance = copy->instance;
    const effect_settings_t *effect = instance->effect->settings;
    const sprite_type_t *type =
        groups_find_type(&exporter->groups, instance->effect, &instance->effect->look);
    const double length = effect->ribbon.length;
    if (instance->still || instance->end <= instance->start)
        return;
    limitation_note(
        exporter, strcmp(exporter->scene->cells.items[instance->effect->look.first_cell].name, "trail") != 0,
        &effect->origin, "texture",
        "in Torque3D a ribbon is the same all along, so it shows the mean of its texture's columns");
    const double period_ms =
        CLAMP(round(1000 * length / MAX(ribbon_segments(effect), MIN_SEGMENTS)), 1, ENGINE_MAX_PERIOD_MS);
    // The first birth comes a period late, and its segment is not drawn. So two rounds overlap by those.
    const double overlap =
        instance_fills_loop(exporter->scene, instance) ? 2 * period_ms / 1000 + PARTICLE_FRAME_SECONDS : 0;
    const lone_sprite_t link = particle_as_drawn(exporter, type, instance->key, length);
    block_builder_t block = writer_begin(&exporter->writer, "afxParticleEmitterVectorData");
    block_text(&block, "particles", particle_write_lone(exporter, type, &link, copy->stem));
    block_number(&block, "ejectionPeriodMS", period_ms);
    block_number(&block, "ejectionVelocity", 0);
    block_number(&block, "velocityVariance", 0);
    pool_add_emitter_fields(exporter, type, &block);
    emitter_add_dimming(&block, type->tone.style);

    wrapper_t wrapper = wrapper_begin(copy, writer_end(&exporter->writer, &block, copy->stem, "E"),
                                      instance->start, instance->end + overlap);
    wrapper_add_visibility(&wrapper, visibility, copy);
    pool_add_wrapper_fields(exporter, type, instance_pose(instance, instance->start).position, false,
                            &wrapper.block);
    wrapper_end(&wrapper, 1);
}
