// Writes the effectron, which is AFX's container for a whole effect. Every copy of a preset's effect has the
// same random delay, life and flight in it as in the preview.
#include "torque/export/export.h"

#include "particles/scene/instance.h"
#include "torque/export/assets.h"
#include "torque/export/emitter.h"
#include "torque/export/flatten.h"
#include "torque/export/glow.h"
#include "torque/export/light.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"
#include "torque/export/pool.h"
#include "torque/export/reduce.h"
#include "torque/export/ribbon.h"
#include "torque/export/solids.h"
#include "torque/export/wrapper.h"

// Copies that are alike share a datablock, so the engine's limit on those does not bound them.
enum { MAX_WRAPPERS = 2 * ENGINE_MAX_DATABLOCKS };

// What the copies of one effect share. The plans form a tree like that of the effects.
typedef struct plan {
    const char *stem;
    uint32_t copies, written;
    struct plan *carried;
} effect_plan_t;

static const char *subject_of(const effect_settings_t *effect) {
    if (effect->name)
        return effect->name;
    if (effect->type == EFFECT_EMITTER)
        return effect->emitter.particles.items[0].name;
    return effect->path.name ? effect->path.name : effect_kind_names[effect->type];
}

// Returns the plan of each instance.
static effect_plan_t **make_plans(exporter_t *exporter) {
    const scene_t *scene = exporter->scene;
    effect_plan_t *top = ARENA_NEW(exporter->arena, effect_plan_t, scene->effects.count);
    effect_plan_t *hosts = ARENA_NEW(exporter->arena, effect_plan_t, scene->settings.particles.count);
    effect_plan_t **plans = ARENA_NEW(exporter->arena, effect_plan_t *, scene->instances.count);
    for (size_t i = 0; i < scene->instances.count; i++) {
        const instance_t *carrier = scene->instances.items[i].carrier;
        const effect_t *effect = scene->instances.items[i].effect;
        plans[i] =
            carrier
                ? &plans[carrier - scene->instances.items]->carried[effect - carrier->effect->carried.items]
            : instance_is_on_particle(scene, &scene->instances.items[i])
                ? &hosts[effect - scene->hosts]
                : &top[effect - scene->effects.items];
        if (plans[i]->copies++ > 0)
            continue;
        plans[i]->stem = writer_unique_name(&exporter->writer,
                                            writer_stem(&exporter->writer, subject_of(effect->settings)));
        plans[i]->carried = ARENA_NEW(exporter->arena, effect_plan_t, effect->carried.count);
    }
    return plans;
}

static void write_copy(exporter_t *exporter, const instance_t *instance, effect_plan_t *plan) {
    const exported_copy_t copy = {
        exporter,      instance,
        plan->stem,    arena_printf(exporter->arena, "%s_%u", plan->stem, plan->written),
        plan->written, plan->copies};
    plan->written++;
    switch (instance->effect->settings->type) {
    case EFFECT_EMITTER: emitter_write(&copy); break;
    case EFFECT_GLOW: glow_write(&copy); break;
    case EFFECT_LIGHT: light_write(&copy); break;
    case EFFECT_RIBBON: ribbon_write(&copy); break;
    case EFFECT_MOORING:
    case EFFECT_DEBRIS: wrapper_write_carrier(&copy); break;
    case EFFECT_SOLID: // solids_write takes them all together
        break;
    }
}

static void write_effectron(exporter_t *exporter) {
    script_writer_t *writer = &exporter->writer;
    block_builder_t group = writer_begin(writer, "afxEffectGroupData");
    group.distinct = true;
    writer_add_effects(writer, &group, writer->prefix, exporter->wrappers);
    writer_comment(
        writer,
        "The whole effect, for a spell or another effectron that has the constraint \"" MOTION_ORIGIN "\".");
    const char *whole = writer_end(writer, &group, exporter->result->name, "EG");
    block_builder_t block = writer_begin(writer, "afxEffectronData");
    block_number(&block, "duration", exporter->scene->duration);
    if (exporter->scene->settings.loop)
        block_number(&block, "numLoops", -1);
    block_code(&block, "execOnNewClients", "true");
    block_code(&block, "addEffect", whole);
    exporter->result->effectron = writer_end(writer, &block, exporter->result->name, "Effectron");
}

status_t export_scene(arena_t *arena, const scene_t *scene, const char *file, uint32_t threads,
                      export_t *result, diag_t *diag) {
    *result = (export_t){assets_effect_name(arena, file), .script.arena = arena};
    exporter_t exporter = {
        arena,  scene,        writer_create(arena, arena_printf(arena, "%s_", result->name), true),
        result, .diag = diag, .threads = MAX(threads, 1)};
    script_writer_t *writer = &exporter.writer;
    buffer_printf(
        &writer->text,
        ASSETS_SCRIPT_MARK
        "\n"
        "// Keep the files named %s__* beside it, in a module that loads it. Cast it on the server:\n"
        "//\n"
        "//    startEffectron(%s_Effectron, \"x y z\", \"" MOTION_ORIGIN "\");\n",
        result->name, result->name);
    exporter.scene = exporter.shaded = reduce_scene(&exporter);
    exporter.scene = scene = flatten_scene(&exporter);
    TRY(pools_write(&exporter));
    wrappers_start(&exporter);
    exporter.birth_paths = ARENA_NEW(arena, block_names_t, scene->settings.paths.count);
    effect_plan_t **plans = make_plans(&exporter);
    for (size_t i = 0;
         i < scene->instances.count && !writer_is_full(writer) && exporter.wrappers.count <= MAX_WRAPPERS;
         i++)
        write_copy(&exporter, &scene->instances.items[i], plans[i]);
    const place_t place = place_key(arena, scene->settings.origin.place, "effects");
    if (exporter.wrappers.count > MAX_WRAPPERS)
        return diag_error(diag, place,
                          "the script would play more than %d emitters and lights; lower a count",
                          MAX_WRAPPERS);
    TRY(solids_write(&exporter));
    write_effectron(&exporter);
    TRY(writer_check(writer, place, diag));

    limitation_note(&exporter, exporter.wrappers.count == 0, &scene->settings.origin, "effects",
                    "there is nothing to export, so the effect is empty");
    limitation_note(&exporter, scene->settings.motion_blur > 0, &scene->settings.origin, "motion_blur",
                    "Torque3D does not blur particles; stretch lengthens them along their motion");
    const pixel_settings_t *pixel = &scene->settings.pixel;
    limitation_note(&exporter, pixel->palette || pixel->count > 0 || pixel->colors.count > 0,
                    &scene->settings.origin, "palette",
                    "Torque3D draws particles smoothly; for pixel art, render a sheet");
    limitations_warn(&exporter);
    wrappers_check_paths(&exporter);
    result->script = writer->text;
    return STATUS_OK;
}
