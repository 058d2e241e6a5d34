#include "torque/bake/sheet.h"

#include "base/parallel.h"
#include "base/srgb.h"
#include "graphics/shader_math.h"

enum { MAX_TAPS = 16, SECTION_TAPS = 64, ENCODE_LEVELS = 4096 };

typedef struct {
    const image_t *image;
    bool base;
    const sheet_region_t *region;       // that is being painted
    uint8_t encoded[ENCODE_LEVELS + 1]; // by the root of the light
} sheet_painter_t;

// Shelves of regions with one size of cell, the largest first. Every cell then lies on a multiple of its
// side, and no mip level mixes two.
static uint32_t place_regions(const texture_sheet_t *sheet) {
    uint32_t top = 0, bottom = 0;
    for (uint32_t side = IMAGE_MAX_SIDE; side > 0; side /= 2) {
        uint32_t left = sheet->width;
        for (size_t i = 0; i < sheet->regions.count; i++) {
            sheet_region_t *region = sheet->regions.items[i];
            if (region->cell_side != side)
                continue;
            if (left + region->columns * side > sheet->width) {
                left = 0;
                top = bottom;
            }
            region->x = left;
            region->y = top;
            left += region->columns * side;
            bottom = MAX(bottom, top + region->rows * side);
        }
    }
    return bottom;
}

void sheet_pack(texture_sheet_t *sheet) {
    sheet->width = sheet->height = 1;
    for (size_t i = 0; i < sheet->regions.count; i++)
        sheet->width =
            MAX(sheet->width, sheet->regions.items[i]->columns * sheet->regions.items[i]->cell_side);
    while (!sheet->group->types.items[0]->ribbon && place_regions(sheet) > sheet->width)
        sheet->width *= 2;
    for (const uint32_t used = place_regions(sheet); sheet->height < used;)
        sheet->height *= 2;
}

// The engine does not show a cell as it lies. This gives the place in the sprite, to the right and up, or
// along its velocity and to the left of it, at which it shows the place `u` to the right and `v` up in the
// cell.
static void shown_at(const sheet_region_t *region, double u, double v, double place[2]) {
    const bool oriented = region->type->oriented, flipbook = region->cells.count > 1;
    const bool flipped = region->type->flat || (oriented && flipbook);
    place[0] = flipped ? u : oriented ? v : -v;
    place[1] = flipped ? -v : u;
}

static void add_bilinear(const texture_cell_t *cell, float x, float y, float weight, light_texel_t *sum) {
    if (!(x > -1 && y > -1 && x < (float)cell->rect.width && y < (float)cell->rect.height))
        return;
    const int32_t left = (int32_t)(x + 1) - 1, top = (int32_t)(y + 1) - 1;
    for (int32_t row = top; row <= top + 1; row++)
        for (int32_t column = left; column <= left + 1; column++) {
            const float share = weight * (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row));
            const light_texel_t texel = texel_read(cell, column, row);
            for (size_t i = 0; i < 3; i++)
                sum->light[i] += texel.light[i] * share;
            sum->cover += texel.cover * share;
        }
}

static void store(const sheet_painter_t *painter, const tone_t *tone, light_texel_t texel, uint8_t *rgba) {
    if (painter->base) {
        rgba[0] = (uint8_t)unit_byte((float)tone->pool->settings.base.r);
        rgba[1] = (uint8_t)unit_byte((float)tone->pool->settings.base.g);
        rgba[2] = (uint8_t)unit_byte((float)tone->pool->settings.base.b);
    } else {
        for (size_t i = 0; i < 3; i++)
            rgba[i] = painter->encoded[(size_t)(sqrtf(texel.light[i]) * ENCODE_LEVELS + 0.5F)];
    }
    rgba[3] =
        painter->base || tone->style == STYLE_PREMULTIPLIED ? (uint8_t)unit_byte(texel.cover) : UINT8_MAX;
}

// The engine stretches a cell over each segment of a ribbon, so each row holds the mean of the source's.
static void paint_section(const sheet_painter_t *painter, const baked_cell_t *cell, uint32_t top) {
    const sheet_region_t *region = painter->region;
    const uint32_t side = region->cell_side;
    const texel_rect_t rect = cell->source->rect;
    const double down = rect.height * cell->side / cell->outline.height / side;
    for (uint32_t y = 0; y < side; y++) {
        light_texel_t sum = {0};
        for (uint32_t tap = 0; tap < SECTION_TAPS; tap++)
            add_bilinear(cell->source, (float)((rect.width - 1.0) * tap / (SECTION_TAPS - 1)),
                         (float)((y + 0.5 - side / 2.0) * down + rect.height / 2.0 - 0.5),
                         1.0F / SECTION_TAPS, &sum);
        for (uint32_t x = 0; x < side; x++)
            store(painter, &region->type->tone, tone_texel(&region->type->tone, sum),
                  image_pixel(painter->image, region->x + x, top + y));
    }
}

static void paint_cell(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    const sheet_painter_t *painter = context;
    const sheet_region_t *region = painter->region;
    const baked_cell_t *cell = &region->cells.items[index];
    const uint32_t side = region->cell_side;
    const uint32_t left = region->x + index % region->columns * side,
                   top = region->y + index / region->columns * side;
    if (region->type->ribbon) {
        paint_section(painter, cell, top);
        return;
    }
    const double cosine = cos(radians(cell->outline.angle)), sine = sin(radians(cell->outline.angle));
    // Texels of the source to one of the cell, along the source's rows and its columns.
    const double width = cell->source->rect.width, height = cell->source->rect.height;
    const double across = width * cell->side / cell->outline.width / side,
                 down = height * cell->side / cell->outline.height / side;
    const int32_t columns = (int32_t)CLAMP(round(across), 1, MAX_TAPS),
                  rows = (int32_t)CLAMP(round(down), 1, MAX_TAPS);
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            double place[2];
            shown_at(region, x + 0.5 - side / 2.0, side / 2.0 - y - 0.5, place);
            const double source_x = (place[0] * cosine + place[1] * sine) * across + width / 2 - 0.5;
            const double source_y = (place[0] * sine - place[1] * cosine) * down + height / 2 - 0.5;
            const bool near = fabs(source_x - width / 2) < (width + across) / 2 + 2 &&
                              fabs(source_y - height / 2) < (height + down) / 2 + 2;
            light_texel_t sum = {0};
            for (int32_t row = 0; near && row < rows; row++)
                for (int32_t column = 0; column < columns; column++)
                    add_bilinear(cell->source, (float)(source_x + ((column + 0.5) / columns - 0.5) * across),
                                 (float)(source_y + ((row + 0.5) / rows - 0.5) * down),
                                 1 / (float)(columns * rows), &sum);
            const bool clear = sum.light[0] + sum.light[1] + sum.light[2] + sum.cover == 0;
            store(painter, &region->type->tone, clear ? sum : tone_texel(&region->type->tone, sum),
                  image_pixel(painter->image, left + x, top + y));
        }
}

image_t sheet_paint(arena_t *arena, const texture_sheet_t *sheet, bool base, uint32_t threads) {
    const image_t image = image_create(arena, (image_t){sheet->width, sheet->height, .format = PIXELS_RGBA});
    sheet_painter_t painter = {&image, .base = base};
    for (size_t i = 0; i <= ENCODE_LEVELS; i++)
        painter.encoded[i] =
            (uint8_t)lround(255 * srgb_from_linear((double)(i * i) / (ENCODE_LEVELS * ENCODE_LEVELS)));
    for (size_t i = 0; i < sheet->regions.count; i++) {
        painter.region = sheet->regions.items[i];
        parallel_for(threads, (uint32_t)painter.region->cells.count, paint_cell, &painter);
    }
    return image;
}
