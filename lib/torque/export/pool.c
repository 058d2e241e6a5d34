#include "torque/export/pool.h"

#include "particles/view/extent.h"
#include "torque/bake/exposure.h"
#include "torque/export/assets.h"
#include "torque/export/limitation.h"

#include <string.h>

// Past this many texels in all, cells are made smaller, down to MIN_CELL_SIDE.
enum { AMPLE_TEXELS = 1 << 24, MIN_CELL_SIDE = 32 };

static const origin_t *origin_of(const draw_group_t *group) {
    if (group->glow || !group->pool->settings.origin.name)
        return &group->types.items[0]->user->effect->settings->origin;
    return &group->pool->settings.origin;
}

static const char *title_of(const draw_group_t *group) {
    if (group->glow)
        return group->glow->settings->name ? group->glow->settings->name
                                           : effect_kind_names[group->glow->settings->type];
    return group->pool->settings.origin.name ? group->pool->name : "sprites";
}

static double softness_of(const look_settings_t *look) {
    const double size = curve_number(look->size, 0.5) * engine_varied(look->scale).mean;
    if (look->facing == FACING_GROUND)
        return 0.001;
    return fmax(look->has_softness ? look->softness : size / 4, 0.001);
}

// A pool has one softness. The larger sprites have more say in it.
static double pool_softness(exporter_t *exporter, const draw_group_t *group) {
    double sum = 0, weights = 0;
    for (size_t i = 0; i < group->types.count; i++) {
        const look_settings_t *look = group->types.items[i]->tone.look->settings;
        const double weight = curve_number(look->size, 0.5) * engine_varied(look->scale).mean + 1e-9;
        sum += weight * log(softness_of(look));
        weights += weight;
    }
    const double softness = exp(sum / weights);
    for (size_t i = 0; !group->glow && i < group->types.count; i++) {
        const tone_t *tone = &group->types.items[i]->tone;
        limitation_note(
            exporter,
            tone->look->settings->has_softness && fabs(log(softness_of(tone->look->settings) / softness)) > 1,
            &tone->kind->origin, "softness", "Torque3D gives a whole pool one softness, which is the mean");
    }
    return softness;
}

static uint64_t pack_sheets(const exporter_t *exporter) {
    uint64_t texels = 0;
    for (size_t i = 0; i < exporter->groups.groups.count; i++) {
        texture_sheet_t *sheet = &exporter->pools[i].sheet;
        sheet_pack(sheet);
        texels += (uint64_t)sheet->width * sheet->height * (sheet->group->style == STYLE_TWO_PASS ? 2 : 1);
    }
    return texels;
}

// Halves the cells that have the most texels to a metre, with those that have nearly as many.
static bool halve_cells(const exporter_t *exporter) {
    double finest = 0;
    for (int pass = 0; pass < 2; pass++)
        for (const variant_set_t *set = exporter->variants;
             set < exporter->variants + exporter->groups.types.count; set++)
            for (size_t i = 0; i < set->regions.count; i++) {
                sheet_region_t *region = set->regions.items[i];
                const double density = region->cell_side / region->cells.items->side;
                if (region->cell_side > MIN_CELL_SIDE && pass == 0)
                    finest = fmax(finest, density);
                else if (region->cell_side > MIN_CELL_SIDE && density > finest / 2)
                    region->cell_side /= 2;
            }
    return finest > 0;
}

static status_t plan_sheets(exporter_t *exporter) {
    const group_set_t *groups = &exporter->groups;
    const origin_t *origin = &exporter->scene->settings.origin;
    for (size_t i = 0; i < groups->types.count; i++) {
        const sprite_type_t *type = groups->types.items[i];
        const variant_set_t set = exporter->variants[i] =
            variants_plan(exporter->arena, exporter->scene, type);
        texture_sheet_t *sheet = &exporter->pools[type->group->rank].sheet;
        sheet->group = type->group;
        for (size_t j = 0; j < set.regions.count; j++)
            ARRAY_PUSH(exporter->arena, &sheet->regions, set.regions.items[j]);
    }
    bool halved = false;
    while (pack_sheets(exporter) > AMPLE_TEXELS && halve_cells(exporter))
        halved = true;
    limitation_note(
        exporter, halved, origin, NULL,
        "the textures would take more than 64 MB, so the cells of small sprites are made smaller");
    if (pack_sheets(exporter) > IMAGE_MAX_PIXELS)
        return diag_error(
            exporter->diag, origin->place,
            "the textures for Torque3D come to more than %d pixels; use fewer particle types or cells",
            IMAGE_MAX_PIXELS);
    return STATUS_OK;
}

// Whether the order of the pools depends on where the camera is.
static bool bounds_differ(const scene_t *scene) {
    const bounds_t *first = NULL;
    for (const pool_t *pool = scene->pools.items; pool < scene->pools.items + scene->pools.count; pool++) {
        if (!pool->settings.has_bounds || pool->members.count == 0)
            continue;
        first = first ? first : &pool->settings.bounds;
        if (vec3_distance(first->low, pool->settings.bounds.low) +
                vec3_distance(first->high, pool->settings.bounds.high) >
            0)
            return true;
    }
    return false;
}

// Holds the effect however it is turned about the vertical.
static bounds_t whole_box(const exporter_t *exporter) {
    arena_t *scratch = arena_child(exporter->arena);
    const sphere_list_t spheres = extent_sample(scratch, exporter->scene);
    double reach = 1, low = 0, high = 0;
    for (size_t i = 0; i < spheres.count; i++) {
        const bounding_sphere_t *sphere = &spheres.items[i];
        if (sphere->is_corner)
            continue;
        reach = fmax(reach, hypot(sphere->centre.x, sphere->centre.y) + sphere->radius);
        low = fmin(low, sphere->centre.z - sphere->radius);
        high = fmax(high, sphere->centre.z + sphere->radius);
    }
    arena_reset(scratch);
    return (bounds_t){{-reach, -reach, low}, {reach, reach, high}};
}

// The engine draws pools from far to near by their boxes, and heeds sortPriority only in an exact tie. So
// each box is a little larger, and nearer, than the one before.
static void set_boxes(const exporter_t *exporter) {
    const size_t count = exporter->groups.groups.count;
    const bounds_t whole = whole_box(exporter);
    const bool own_bounds = bounds_differ(exporter->scene);
    for (size_t rank = 0; rank < count; rank++) {
        const pool_settings_t *settings = &exporter->groups.groups.items[rank]->pool->settings;
        const bounds_t box = own_bounds && settings->has_bounds ? settings->bounds : whole;
        const double margin = vec3_distance(box.low, box.high) * (double)rank *
                              fmin(own_bounds ? 0.005 : 0.02, 0.5 / (double)count);
        const vec3_t grown = {margin, margin, margin};
        exporter->pools[rank].box = (bounds_t){vec3_sub(box.low, grown), vec3_add(box.high, grown)};
    }
}

static void write_pool(exporter_t *exporter, const draw_group_t *group) {
    engine_pool_t *pool = &exporter->pools[group->rank];
    const bool two_pass = group->style == STYLE_TWO_PASS;
    const char *title = title_of(group);
    pool->softness = pool_softness(exporter, group);
    pool->texture = assets_add_image(exporter, assets_stem(exporter, title),
                                     sheet_paint(exporter->arena, &pool->sheet, false, exporter->threads));
    if (two_pass)
        pool->base_texture =
            assets_add_image(exporter, assets_stem(exporter, arena_printf(exporter->arena, "%s_base", title)),
                             sheet_paint(exporter->arena, &pool->sheet, true, exporter->threads));
    if (group->types.items[0]->flat || group->types.items[0]->ribbon)
        return;
    block_builder_t block = writer_begin(&exporter->writer, "afxParticlePoolData");
    block_text(&block, "poolType", two_pass ? "two-pass" : "normal");
    // The colour and the weight are in the textures.
    if (two_pass)
        block_text(&block, "baseColor", "1 1 1 1");
    // Pools that are alike are still different pools.
    block.distinct = true;
    pool->block = writer_end(&exporter->writer, &block, writer_stem(&exporter->writer, title), "Pool");

    limitation_note(exporter, group->particles > ENGINE_MAX_DRAWN, origin_of(group), NULL,
                    "the pool may hold more than the 16384 particles that Torque3D draws at once");
    limitation_note(
        exporter,
        group->pool->settings.mode == POOL_SOFT && !group->glow && group->style == STYLE_PREMULTIPLIED,
        origin_of(group), "mode", "Torque3D has no soft pools; this one is sorted, so its puffs may pop");
    const draw_group_t *before = group->rank > 0 ? exporter->groups.groups.items[group->rank - 1] : NULL;
    const bool split = before && before->pool == group->pool && !before->types.items[0]->flat;
    limitation_note(exporter, split && before->style == STYLE_SUBTRACTIVE, origin_of(group), NULL,
                    "in Torque3D the sprites that subtract are drawn behind the rest of their pool");
    limitation_note(exporter,
                    split && group->style == STYLE_PREMULTIPLIED &&
                        (group->glow || before->style == STYLE_TWO_PASS),
                    origin_of(group), NULL,
                    "in Torque3D a glow, or an aligned sprite of a two-pass pool, is drawn in front of the "
                    "rest of its pool");
}

status_t pools_write(exporter_t *exporter) {
    exporter->groups = groups_create(exporter->arena, exporter->scene);
    const group_set_t *groups = &exporter->groups;
    exporter->pools = ARENA_NEW(exporter->arena, engine_pool_t, groups->groups.count);
    exporter->variants = ARENA_NEW(exporter->arena, variant_set_t, groups->types.count);
    TRY(plan_sheets(exporter));
    exposure_match(exporter->arena, exporter->scene, exporter->shaded, groups, exporter->threads);
    set_boxes(exporter);
    for (size_t i = 0; i < groups->groups.count; i++)
        write_pool(exporter, groups->groups.items[i]);
    return STATUS_OK;
}

void pool_add_emitter_fields(const exporter_t *exporter, const sprite_type_t *type,
                             block_builder_t *emitter) {
    static const blend_t blends[] = {[STYLE_SUBTRACTIVE] = BLEND_SUBTRACT,
                                     [STYLE_TWO_PASS] = BLEND_ALPHA,
                                     [STYLE_PREMULTIPLIED] = BLEND_PREMULTIPLIED,
                                     [STYLE_ADDITIVE] = BLEND_ADD};
    if (type->flat) {
        block_code(emitter, "alignParticles", "true");
        block_text(emitter, "alignDirection", "0 0 1");
    } else if (type->ribbon) {
        block_code(emitter, "ribbonParticles", "true");
    } else {
        block_code(emitter, "poolData", pool_of(exporter, type)->block);
    }
    block_text(emitter, "blendStyle", engine_blend_styles[blends[type->tone.style]]);
    block_number(emitter, "softnessDistance", round(pool_of(exporter, type)->softness * 1000) / 1000);
    if (type->oriented)
        block_code(emitter, "orientParticles", "true");
    if (type->oriented && type->tone.kind->align_to == ALIGN_TO_LAUNCH)
        block_code(emitter, "orientOnVelocity", "false");
}

void pool_add_wrapper_fields(const exporter_t *exporter, const sprite_type_t *type, vec3_t position,
                             bool still, block_builder_t *wrapper) {
    const bounds_t box = pool_of(exporter, type)->box;
    block_number(wrapper, "sortPriority", engine_sort_priority(type->group->rank));
    block_points(wrapper, "forcedBBox", (vec3_t[]){vec3_sub(box.low, position), vec3_sub(box.high, position)},
                 2);
    // For an effect that is cast on something that moves.
    if (still)
        block_code(wrapper, "updateForcedBBox", "true");
}
