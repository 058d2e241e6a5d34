#include "particles/scene/material.h"

#include "base/parallel.h"
#include "base/text.h"
#include "particles/scene/ramp.h"
#include "particles/texture/sheets.h"

#include <string.h>

enum { MAX_SHEET_TEXELS = 1 << 25, MAX_SURVEYED_CELLS = 4 };

// Its index in rolling_names, or -1.
static int32_t rolling_index(const look_t *look) {
    const look_settings_t *settings = look->settings;
    const bool whole = settings->atlas[0] * settings->atlas[1] == 1 && settings->textures.count == 0 &&
                       settings->region[2] - settings->region[0] == 1 &&
                       settings->region[3] - settings->region[1] == 1;
    return whole ? text_find_name(rolling_names, settings->texture) : -1;
}

static status_t check_keys(arena_t *arena, const look_t *look, place_t place, diag_t *diag) {
    const look_settings_t *settings = look->settings;
    const material_settings_t *material = &settings->material;
    if (material->churn > 0 && rolling_index(look) < 0)
        return diag_error(diag, place_key(arena, place, "churn"),
                          "only the whole of puff, flame, wisp or tongue can churn; an image moves by atlas, "
                          "animation and blend_cells");
    if (material->churn > 0 && (settings->animation != ANIMATION_NONE || settings->cells.count > 0))
        return diag_error(diag, place_key(arena, place, "churn"),
                          "a texture that churns picks its own frames, so it cannot have animation or cells");
    if (material->lit && settings->blend == BLEND_SUBTRACT)
        return diag_error(diag, place_key(arena, place, "lit"),
                          "a sprite that subtracts gives back no light");
    if (material->blend_cells && settings->animation == ANIMATION_NONE && material->churn == 0)
        diag_warn(diag, place_key(arena, place, "blend_cells"), "this has no effect without an animation");
    return STATUS_OK;
}

static bool same_sheets(const material_t *a, const material_t *b) {
    const look_settings_t *first = a->look.settings, *second = b->look.settings;
    return a->look.first_cell == b->look.first_cell && a->cell_count == b->cell_count &&
           a->rolls == b->rolls && a->toned == b->toned && a->planes.has_normals == b->planes.has_normals &&
           a->planes.has_noise == b->planes.has_noise &&
           (first->animation == ANIMATION_NONE) == (second->animation == ANIMATION_NONE);
}

typedef struct {
    arena_t *arena, *scratch;
    material_t *material;
    sheet_source_t *sources; // for each cell
} material_maker_t;

static const image_t *mirrored(arena_t *arena, const image_t *image, bool is_relief) {
    image_t *copy = ARENA_NEW(arena, image_t, 1);
    *copy = texture_part(arena, image, (texel_rect_t){0, 0, image->width, image->height}, true);
    for (size_t i = RELIEF_X; is_relief && i < image_row_bytes(copy) * copy->height; i += PIXELS_RGBA)
        copy->pixels[i] = (uint8_t)(255 - copy->pixels[i]);
    return copy;
}

static void list_rolling(const material_maker_t *maker, material_list_t *list) {
    const material_t *material = maker->material;
    const uint32_t index = (uint32_t)rolling_index(&material->look), count = material->cell_count;
    if (count == ROLLING_FRAMES && !list->frames[index]) {
        const rolling_frame_t *loop = list->frames[index] =
            rolling_paint(maker->arena, index, count, list->threads);
        list->frame_bytes += 2 * image_row_bytes(&loop->color) * loop->color.height * count;
    }
    const rolling_frame_t *frames = count == ROLLING_FRAMES
                                        ? list->frames[index]
                                        : rolling_paint(maker->scratch, index, count, list->threads);
    for (uint32_t i = 0; i < count; i++) {
        const image_t *color = &frames[i].color, *relief = &frames[i].relief;
        const bool mirror = material->look.settings->mirror;
        maker->sources[i] = (sheet_source_t){mirror ? mirrored(maker->scratch, color, false) : color,
                                             mirror ? mirrored(maker->scratch, relief, true) : relief,
                                             .rect = {0, 0, color->width, color->height}};
    }
}

// Cutting can leave cells a texel apart in size, and cells that blend must be alike.
static void list_cells(const material_maker_t *maker, const texture_cell_t *cells) {
    uint32_t width = UINT32_MAX, height = UINT32_MAX;
    for (uint32_t i = 0; i < maker->material->cell_count; i++) {
        width = MIN(width, cells[i].rect.width);
        height = MIN(height, cells[i].rect.height);
    }
    for (uint32_t i = 0; i < maker->material->cell_count; i++)
        maker->sources[i] =
            (sheet_source_t){cells[i].image, .rect = {cells[i].rect.x, cells[i].rect.y, width, height},
                             .weighted = blend_ignores_alpha(cells[i].blend)};
}

typedef struct {
    const material_maker_t *maker;
    image_t (*sheets)[MAX_SHEETS]; // by cell
} sheet_job_t;

static void paint_sheets(void *context, arena_t *scratch, uint32_t cell) {
    const sheet_job_t *job = context;
    plane_set_t planes = job->maker->material->planes;
    planes.has_noise &= cell == 0 || !material_shares_noise(job->maker->material);
    sheets_paint(scratch, &job->maker->sources[cell], planes, job->sheets[cell]);
}

static void add_sheets(const material_maker_t *maker, uint32_t threads, cell_list_t *cells) {
    material_t *material = maker->material;
    const look_settings_t *look = material->look.settings;
    // The cells of an animation erode alike, and others each in one of a few ways.
    const bool animated = look->animation != ANIMATION_NONE || look->material.churn > 0;
    heightmap_t noises[TEXTURE_MAX_VARIANTS] = {0};
    sheet_job_t job = {maker, arena_alloc(maker->arena, material->cell_count, sizeof *job.sheets)};
    material->first_sheet = (uint32_t)cells->count;
    for (uint32_t i = 0; i < material->cell_count; i++) {
        const uint32_t way = animated ? 0 : i % TEXTURE_MAX_VARIANTS;
        if (material->planes.has_noise && !noises[way].values)
            noises[way] = sheets_noise(maker->scratch, way);
        maker->sources[i].noise = noises[way];
        maker->sources[i].toned = material->toned;
        const texel_rect_t rect = {0, 0, maker->sources[i].rect.width, maker->sources[i].rect.height};
        for (uint32_t sheet = 0; sheet < planes_sheets(material->planes); sheet++) {
            image_t *image = &job.sheets[i][sheet];
            *image = image_create(maker->arena, (image_t){rect.width, rect.height, .format = PIXELS_RGBA});
            ARRAY_PUSH(
                maker->arena, cells,
                (texture_cell_t){look->texture, image, rect, look->blend, true, material->planes, sheet});
        }
    }
    parallel_for_with_scratch(maker->scratch, threads, material->cell_count, paint_sheets, &job);
}

static status_t make_sheets(const material_maker_t *maker, material_list_t *list, cell_list_t *cells,
                            place_t place, diag_t *diag) {
    material_t *material = maker->material;
    if (material->rolls)
        list_rolling(maker, list);
    else
        list_cells(maker, &cells->items[material->look.first_cell]);
    const bool grey =
        material_has_ramp(&material->look.settings->material) || (material->rolls && material->toned);
    for (uint32_t i = 0; i < material->cell_count && !grey && !material->planes.colored; i++)
        material->planes.colored = sheets_need_color(maker->sources[i].color, maker->sources[i].rect);
    const uint32_t sheets = material->cell_count * planes_sheets(material->planes);
    list->texels += (uint64_t)sheets * maker->sources->rect.width * maker->sources->rect.height;
    if (list->texels > MAX_SHEET_TEXELS || cells->count + sheets > MAX_CACHED_CELLS)
        return diag_error(
            diag, place,
            "with ramp, erosion, churn, blend_cells and lit the textures come to %zu cells and %llu "
            "more pixels; the limits are %d cells and %d pixels",
            cells->count + sheets, (unsigned long long)list->texels, MAX_CACHED_CELLS, MAX_SHEET_TEXELS);
    add_sheets(maker, list->threads, cells);
    return STATUS_OK;
}

static const lost_light_t *find_lost_light(arena_t *arena, const material_t *material,
                                           const cell_list_t *cells) {
    const image_t *sheets[MAX_SURVEYED_CELLS];
    const look_settings_t *look = material->look.settings;
    const size_t used = look_steps(look, material->cell_count), count = MIN(used, MAX_SURVEYED_CELLS);
    for (size_t i = 0; i < count; i++) {
        const uint32_t step = (uint32_t)((2 * i + 1) * used / (2 * count));
        sheets[i] = cells->items[material_sheet(material, look_cell(look, step), 0)].image;
    }
    return lost_light_create(arena, sheets, count, &material->ramp);
}

// Of two materials that have the same sheets.
static bool loses_alike(const material_t *a, const material_t *b) {
    return a->lost_light && a->look.settings->cells.count + b->look.settings->cells.count == 0 &&
           a->ramp.peak == b->ramp.peak &&
           memcmp(a->ramp.channels, b->ramp.channels, sizeof a->ramp.channels) == 0;
}

static material_t describe(const look_t *look) {
    const material_settings_t *settings = &look->settings->material;
    const bool ramp = material_has_ramp(settings), churns = settings->churn > 0;
    material_t material = {.look = *look,
                           .planes = {false, settings->lit, material_erodes(settings)},
                           .cell_count = churns ? ROLLING_FRAMES : look->cell_count,
                           .rolls = rolling_index(look) >= 0 && (churns || ramp || settings->lit)};
    // Lit smoke needs no light painted in. Fire without a ramp keeps its colours.
    material.toned =
        ramp || (material.rolls && settings->lit && !rolling_is_fire((uint32_t)rolling_index(look)));
    if (ramp)
        material.ramp = ramp_of(settings, look->settings->blend);
    return material;
}

status_t material_add(arena_t *arena, material_list_t *list, cell_list_t *cells, look_t *look, place_t place,
                      diag_t *diag) {
    look->material = 0;
    if (material_is_plain(&look->settings->material))
        return STATUS_OK;
    if (list->texels > MAX_SHEET_TEXELS)
        return STATUS_BAD_INPUT; // reported for the look that passed the limit
    TRY(check_keys(arena, look, place, diag));
    if (list->materials.count == MAX_MATERIALS)
        return diag_error(diag, place, "no more than %d particles and glows can be shaded", MAX_MATERIALS);
    material_t material = describe(look);
    material.origin.place = place;
    size_t like = 0;
    while (like < list->materials.count && !same_sheets(&list->materials.items[like], &material))
        like++;
    if (like < list->materials.count) {
        material.planes = list->materials.items[like].planes;
        material.first_sheet = list->materials.items[like].first_sheet;
    } else {
        arena_t *scratch = arena_child(arena);
        const material_maker_t maker = {arena, scratch, &material,
                                        ARENA_NEW(scratch, sheet_source_t, material.cell_count)};
        TRY(make_sheets(&maker, list, cells, place, diag));
        arena_reset(scratch);
    }
    if (material_has_ramp(&look->settings->material) && !look->settings->material.lit)
        material.lost_light =
            like < list->materials.count && loses_alike(&list->materials.items[like], &material)
                ? list->materials.items[like].lost_light
                : find_lost_light(arena, &material, cells);
    ARRAY_PUSH(arena, &list->materials, material);
    look->material = (uint16_t)list->materials.count;
    return STATUS_OK;
}
