#include "torque/bake/variant.h"

#include "particles/sim/emitter.h"

enum {
    FEW_VARIANTS = 4,
    MANY_VARIANTS = 8, // for angles from more than a quarter turn
    MAX_PICTURES = 16,
    STREAK_FRAMES = 8,
    SPEED_BIRTHS = 24,
    MIN_CELL_SIDE = 64,
    STREAK_CELL_SIDE = 128,
    MAX_CELL_SIDE = 1024,
    MAX_TURNED_TEXELS = 1 << 21, // for the copies of a flipbook at several angles
};

// A clear margin keeps a cell's neighbours from bleeding in, down to the third mip level.
#define MARGIN (16.0 / 15)
// A streak that keeps its proportions this well needs no flipbook.
#define STEADY_STREAK 1.25

static double stratum(range_t range, double index, uint32_t count) {
    return range.low + (range.high - range.low) * index / count;
}

static double content_radius(const texture_cell_t *cells, uint32_t count) {
    double most = 0;
    for (const texture_cell_t *cell = cells; cell < cells + count; cell++)
        for (uint32_t y = 0; y < cell->rect.height; y++)
            for (uint32_t x = 0; x < cell->rect.width; x++) {
                const double across = (fabs(x + 0.5 - cell->rect.width / 2.0) + 0.5) / cell->rect.width;
                const double down = (fabs(y + 0.5 - cell->rect.height / 2.0) + 0.5) / cell->rect.height;
                if (across * across + down * down <= most)
                    continue;
                const light_texel_t texel = texel_read(cell, (int32_t)x, (int32_t)y);
                if (texel.light[0] + texel.light[1] + texel.light[2] + texel.cover > 0)
                    most = across * across + down * down;
            }
    return fmax(sqrt(most), 0.5);
}

typedef struct {
    const look_t *look;
    double sum, count;
} speed_sum_t;

static void add_speeds(void *context, const particle_batch_t *batch) {
    speed_sum_t *speeds = context;
    for (uint32_t i = 0; batch->look == speeds->look && i < batch->count; i++) {
        speeds->sum += vec3_length(
            vectors_get(batch->kind->align_to == ALIGN_TO_LAUNCH ? &batch->launch : &batch->velocity, i));
        speeds->count++;
    }
}

static void measure_speeds(variant_set_t *set, const scene_t *scene) {
    const instance_t *user = set->type->user;
    const uint64_t births = emitter_birth_count(user), step = MAX(births / SPEED_BIRTHS, 1);
    for (size_t i = 0; i < VARIANT_SPEEDS; i++) {
        const double age = set->type->tone.kind->life.high * (double)i / (VARIANT_SPEEDS - 1);
        speed_sum_t speeds = {.look = set->type->tone.look};
        for (uint64_t birth = 0; birth < births; birth += step)
            emitter_visit(scene, user, emitter_birth_time(user, birth) + age, (births_t){birth, 1},
                          add_speeds, &speeds);
        set->speeds[i] = speeds.count > 0 ? speeds.sum / speeds.count : set->speeds[MAX(i, 1) - 1];
    }
}

static outline_desc_t outline_of(const variant_set_t *set, const sprite_variant_t *variant, double at,
                                 double size) {
    const tone_t *tone = &set->type->tone;
    outline_desc_t outline = {size * variant->scale, size * variant->scale * tone->look->settings->aspect,
                              variant->angle};
    if (!tone->kind || tone->kind->stretch == 0)
        return outline;
    const double age = at * engine_varied(variant->life).mean;
    const double place = age / fmax(tone->kind->life.high, 1e-9) * (VARIANT_SPEEDS - 1);
    const size_t step = (size_t)MIN(place, VARIANT_SPEEDS - 2);
    const double speed =
        set->speeds[step] + (set->speeds[step + 1] - set->speeds[step]) * (place - (double)step);
    const streak_t streak = particle_streak(tone->kind);
    outline.width += streak.width * speed;
    outline.height += streak.height * speed;
    return outline;
}

static double side_round(const variant_set_t *set, outline_desc_t outline) {
    double side = 0;
    for (int quarter = 0; quarter < 2; quarter++) {
        const double turn = radians(outline.angle + 90 * quarter);
        const double along = fabs(cos(turn)) * outline.width, across = fabs(sin(turn)) * outline.height;
        side = fmax(side, fmin(2 * set->radius * hypot(along, across), along + across));
    }
    return side * MARGIN;
}

double variant_side(const variant_set_t *set, const sprite_variant_t *variant, double at, double size) {
    // A flipbook of the look's own has one outline, so the square only grows with the size.
    if (set->animated) {
        const baked_cell_t *cell = variant->region->cells.items;
        return cell->side / cell->outline.width * outline_of(set, variant, 0.5, size).width;
    }
    return side_round(set, outline_of(set, variant, at, size));
}

static baked_cell_t plan_cell(const variant_set_t *set, const sprite_variant_t *variant,
                              const texture_cell_t *source, double at) {
    const double size = fmax(curve_number(set->type->tone.look->settings->size, at), 1e-6);
    const sprite_variant_t shown = {
        .scale = fmax(variant->scale, 1e-6), .angle = variant->angle, .life = variant->life};
    const outline_desc_t outline = outline_of(set, &shown, at, size);
    return (baked_cell_t){source, outline, side_round(set, outline)};
}

static uint32_t cell_side_for(const texture_cell_t *source, uint32_t least) {
    uint32_t side = least;
    while (side < MAX_CELL_SIDE && side * 5 / 4 < MAX(source->rect.width, source->rect.height))
        side *= 2;
    return side;
}

static void plan_streak(arena_t *arena, const variant_set_t *set, const sprite_variant_t *variant,
                        const texture_cell_t *source, sheet_region_t *region) {
    range_t shapes = {INFINITY, 0};
    for (size_t i = 0; i < STREAK_FRAMES; i++) {
        const baked_cell_t cell = plan_cell(set, variant, source, ((double)i + 0.5) / STREAK_FRAMES);
        const double shape = cell.outline.width / cell.outline.height;
        shapes = (range_t){fmin(shapes.low, shape), fmax(shapes.high, shape)};
        ARRAY_PUSH(arena, &region->cells, cell);
    }
    if (shapes.high <= shapes.low * STEADY_STREAK) {
        region->cells.items[0] = region->cells.items[STREAK_FRAMES / 2];
        region->cells.count = 1;
    }
    const bool thin = fmax(shapes.high, 1 / shapes.low) > 8;
    region->cell_side = cell_side_for(source, thin ? STREAK_CELL_SIDE : MIN_CELL_SIDE);
}

// `source` is the variant's picture, or the first of the look's flipbook.
static const sheet_region_t *plan_region(arena_t *arena, variant_set_t *set, const sprite_variant_t *variant,
                                         const texture_cell_t *source) {
    const tone_t *tone = &set->type->tone;
    const bool streaks = tone->kind && tone->kind->stretch > 0;
    for (size_t i = 0; (!streaks || set->animated) && i < set->regions.count; i++) {
        const baked_cell_t *first = set->regions.items[i]->cells.items;
        if (first->source == source && first->outline.angle == variant->angle)
            return set->regions.items[i];
    }
    sheet_region_t *region = ARENA_NEW(arena, sheet_region_t, 1);
    *region = (sheet_region_t){set->type, .cell_side = cell_side_for(source, MIN_CELL_SIDE)};
    if (streaks && !set->animated)
        plan_streak(arena, set, variant, source, region);
    else
        for (uint32_t i = 0; i < (set->animated ? tone->look->cell_count : 1); i++)
            ARRAY_PUSH(arena, &region->cells, plan_cell(set, variant, source + i, 0.5));
    // A ribbon shows a line down the middle of its cells, so they stand in one column.
    if (set->type->ribbon)
        region->cell_side = MIN_CELL_SIDE;
    for (region->columns = 1;
         !set->type->ribbon && (size_t)region->columns * region->columns < region->cells.count;)
        region->columns *= 2;
    region->rows = DIVIDE_UP((uint32_t)region->cells.count, region->columns);
    ARRAY_PUSH(arena, &set->regions, region);
    return region;
}

static range_t angles_of(variant_set_t *set, const texture_cell_t *cells) {
    const tone_t *tone = &set->type->tone;
    const range_t angles = tone->look->settings->angle;
    if (set->type->oriented)
        return (range_t){tone->kind->align_angle, tone->kind->align_angle};
    const uint64_t side = cell_side_for(cells, MIN_CELL_SIDE);
    set->lacks_angles = set->animated && angles.low < angles.high &&
                        FEW_VARIANTS * side * side * tone->look->cell_count > MAX_TURNED_TEXELS;
    const double middle = engine_varied(angles).mean;
    return set->lacks_angles ? (range_t){middle, middle} : angles;
}

// A flipbook runs by the clock, and a drift by the share of the life. Either needs to know the life well.
static bool needs_life(const variant_set_t *set, const scene_t *scene) {
    const particle_settings_t *kind = set->type->tone.kind;
    const bool blown = kind->wind != 0 && vec3_length(scene->settings.wind) > 0;
    return kind->stretch > 0 || blown ||
           (set->animated && set->type->tone.look->settings->animation == ANIMATION_LIFE);
}

variant_set_t variants_plan(arena_t *arena, const scene_t *scene, const sprite_type_t *type) {
    const look_t *look = type->tone.look;
    const look_settings_t *settings = look->settings;
    const particle_settings_t *kind = type->tone.kind;
    const texture_cell_t *cells = &scene->cells.items[look->first_cell];
    const uint32_t listed = look_steps(settings, look->cell_count);
    const bool plays = settings->animation != ANIMATION_NONE && listed > 1;
    variant_set_t set = {type, .radius = content_radius(cells, look->cell_count),
                         .animated = plays && look->cell_count <= ENGINE_MAX_TILES};
    set.lacks_cells = !set.animated && (plays || listed > MAX_PICTURES);
    if (kind && kind->stretch > 0)
        measure_speeds(&set, scene);

    const range_t life = kind ? kind->life : (range_t){0, 0}, angles = angles_of(&set, cells);
    const bool timed = life.low < life.high && needs_life(&set, scene);
    const bool varies =
        timed || angles.low < angles.high || (kind && settings->scale.low < settings->scale.high);
    const uint32_t pictures = set.animated ? 1 : MIN(listed, MAX_PICTURES);
    const uint32_t wanted = angles.high - angles.low > 90 && !set.animated ? MANY_VARIANTS
                            : varies                                       ? FEW_VARIANTS
                                                                           : 1;
    const uint32_t count = DIVIDE_UP(wanted, pictures) * pictures;
    for (uint32_t i = 0; i < count; i++) {
        sprite_variant_t variant = {
            .scale = stratum(settings->scale, variant_other_order(i, count) + 0.5, count),
            .angle = stratum(angles, i + 0.5, count),
            .life = timed ? (range_t){stratum(life, i, count), stratum(life, i + 1, count)} : life};
        const uint32_t step = i % pictures * listed / pictures;
        const uint32_t cell = set.animated ? 0 : look_cell(settings, step);
        variant.region = plan_region(arena, &set, &variant, &cells[cell]);
        ARRAY_PUSH(arena, &set.variants, variant);
    }
    return set;
}
