#include "torque/export/solids.h"

#include "particles/scene/instance.h"
#include "particles/scene/solid.h"
#include "torque/bake/model.h"
#include "torque/export/assets.h"
#include "torque/export/limitation.h"
#include "torque/export/motion.h"

enum { MAX_PARTS = 8 * MODEL_MAX_PARTS, MAX_MODEL_MATERIALS = 256 };

// The server replaces a model each round of a loop, so the old one stays until clients have the new.
#define SEAM_SECONDS 0.25
// The engine stores at least 15 frames a second of every part that moves.
#define LONGEST_SEQUENCE 120.0

typedef struct {
    exporter_t *exporter;
    const char *materials_stem;
    buffer_t materials;
    name_table_t known; // the names of materials, by what they look like
    heightmap_t patterns[PATTERN_COUNT];
    ARRAY_OF(model_part_t) parts;
} solid_writer_t;

static double sum_of(rgba_t color) {
    return color.r + color.g + color.b;
}

static const char *add_map(solid_writer_t *writer, const char *title, const solid_t *solid,
                           surface_map_t map) {
    exporter_t *exporter = writer->exporter;
    if (!writer->patterns[0].values)
        surfaces_paint(exporter->arena, writer->patterns);
    return assets_add_image(exporter, assets_stem(exporter, title),
                            model_paint(exporter->arena, writer->patterns, solid, map));
}

// A `shell` adds only the solid's emissive light to what lies behind it.
static const char *material_of(solid_writer_t *writer, const solid_t *solid, bool shell) {
    exporter_t *exporter = writer->exporter;
    const rgba_t none = {0}, color = shell ? none : solid->color, light = solid->emissive;
    const char *key = arena_printf(exporter->arena, "%d %d %g %g %g %g %g %g %g", shell, solid->surface,
                                   solid->roughness, color.r, color.g, color.b, light.r, light.g, light.b);
    const char *name = name_table_find(&writer->known, key);
    if (name || writer->known.count > MAX_MODEL_MATERIALS)
        return name;
    name = arena_printf(exporter->arena, "%s_Mat", assets_stem(exporter, "material"));
    name_table_set(exporter->arena, &writer->known, key, (void *)name);
    assets_declare_material(exporter, name, writer->materials_stem);
    buffer_printf(&writer->materials,
                  "\nsingleton Material(%s)\n{\n   mapTo = \"%s\";\n   diffuseMap[0] = %s;\n", name, name,
                  add_map(writer, shell ? "embers" : "surface", solid, shell ? MAP_EMISSIVE : MAP_COLOR));
    if (shell)
        buffer_puts(&writer->materials, "   ignoreLighting[0] = true;\n   translucent = true;\n"
                                        "   translucentBlendOp = \"AddAlpha\";\n   castShadows = false;\n");
    else
        buffer_puts(&writer->materials, "   roughness[0] = 1;\n");
    if (!shell && sum_of(light) > 0)
        buffer_printf(&writer->materials, "   glowMap[0] = %s;\n   glowMul[0] = 1;\n",
                      add_map(writer, "embers", solid, MAP_LINEAR_EMISSIVE));
    buffer_puts(&writer->materials, "};\n");
    return name;
}

// A material cannot change, so an emissive light that does is a shell round the solid, which can fade.
static void add_part(solid_writer_t *writer, const instance_t *instance) {
    const color_curve_t emissive = instance->effect->settings->surface.emissive;
    solid_t solid = instance_solid(instance, instance->start);
    model_part_t part = {instance,
                         .end = instance->end +
                                (instance_fills_loop(writer->exporter->scene, instance) ? SEAM_SECONDS : 0)};
    for (size_t i = 0; emissive.count > 1 && i < emissive.count; i++)
        if (sum_of(color_to_rgba(emissive.items[i].value)) > sum_of(part.shell_color))
            part.shell_color = color_to_rgba(emissive.items[i].value);
    if (sum_of(part.shell_color) > 0) {
        solid.emissive = part.shell_color;
        part.shell = material_of(writer, &solid, true);
        solid.emissive = (rgba_t){0};
    }
    part.material = material_of(writer, &solid, false);
    ARRAY_PUSH(writer->exporter->arena, &writer->parts, part);
}

static void write_model(solid_writer_t *writer, const model_part_t *parts, size_t count) {
    exporter_t *exporter = writer->exporter;
    double end = 0;
    for (size_t i = 0; i < count; i++)
        end = fmax(end, parts[i].end);
    buffer_t model = {.arena = exporter->arena};
    const bool animated = model_write(&model, parts, count, fmin(end, LONGEST_SEQUENCE));
    for (size_t i = 0; i < count; i++)
        limitation_note(exporter,
                        end > LONGEST_SEQUENCE &&
                            (animated || parts[i].end < end || parts[i].instance->start > 0),
                        &exporter->scene->settings.origin, "duration",
                        "in Torque3D solids and rocks stay as they are after 120 s");
    const char *stem = assets_stem(exporter, "solids");
    block_builder_t shape = writer_begin(&exporter->writer, "afxStaticShapeData");
    block_code(&shape, "shapeFile", assets_add_model(exporter, stem, model, writer->materials_stem));
    if (animated)
        block_text(&shape, "sequence", MODEL_SEQUENCE);
    block_builder_t wrapper = writer_begin(&exporter->writer, "afxEffectWrapperData");
    block_code(&wrapper, "effect", writer_end(&exporter->writer, &shape, stem, "Shape"));
    block_text(&wrapper, "constraint", MOTION_ORIGIN);
    block_number(&wrapper, "lifetime", end);
    ARRAY_PUSH(exporter->arena, &exporter->wrappers, writer_end(&exporter->writer, &wrapper, stem, "EW"));
}

static bool is_modelled(exporter_t *exporter, const instance_t *instance) {
    const effect_settings_t *effect = instance->effect->settings;
    if (effect->type == EFFECT_LIGHT || instance->end <= instance->start)
        return false;
    if (instance->rock)
        return instance->rock->radius > 0;
    limitation_note(exporter, effect->solid.shape == SOLID_GROUND && !effect->solid.backdrop, &effect->origin,
                    NULL, "the ground is left out, as a level has its own; \"backdrop\" says so");
    return effect->solid.shape != SOLID_GROUND && !effect->solid.backdrop;
}

status_t solids_write(exporter_t *exporter) {
    const instance_list_t props = exporter->scene->props;
    solid_writer_t writer = {exporter, assets_stem(exporter, "materials"),
                             .materials.arena = exporter->arena};
    buffer_puts(&writer.materials,
                "// The materials of an effect's solids and rocks, generated by firegen.\n");
    for (size_t i = 0; i < props.count && writer.parts.count <= MAX_PARTS; i++)
        if (is_modelled(exporter, props.items[i]))
            add_part(&writer, props.items[i]);
    if (writer.parts.count > MAX_PARTS || writer.known.count > MAX_MODEL_MATERIALS)
        return diag_error(exporter->diag,
                          place_key(exporter->arena, exporter->scene->settings.origin.place, "effects"),
                          "an export holds at most %d solids and rocks, in %d materials; lower a count",
                          MAX_PARTS, MAX_MODEL_MATERIALS);
    for (size_t first = 0; first < writer.parts.count; first += MODEL_MAX_PARTS)
        write_model(&writer, &writer.parts.items[first], MIN(writer.parts.count - first, MODEL_MAX_PARTS));
    if (writer.parts.count > 0)
        assets_add_text(exporter, writer.materials_stem, "tscript", writer.materials);
    return STATUS_OK;
}
