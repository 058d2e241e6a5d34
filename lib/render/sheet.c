#include "render/sheet.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    uint32_t x, y, width, height;
} rectangle_t;

typedef struct {
    sheet_layout_t layout;
    image_t image;
} sheet_canvas_t;

sheet_layout_t sheet_fit(const render_job_t *job, uint32_t padding) {
    const image_t *cell = &job->source->shape;
    const uint32_t count = job->selection.count;
    const uint32_t columns =
        (uint32_t)CLAMP(ceil(sqrt((double)count * cell->height / cell->width)), 1, count);
    return (sheet_layout_t){columns, DIVIDE_UP(count, columns), padding};
}

static rectangle_t cell_at(const render_job_t *job, sheet_layout_t layout, uint32_t position) {
    const uint32_t width = job->source->shape.width, height = job->source->shape.height;
    return (rectangle_t){position % layout.columns * (width + 2 * layout.padding) + layout.padding,
                         position / layout.columns * (height + 2 * layout.padding) + layout.padding, width,
                         height};
}

static double sheet_side(uint32_t cells, uint32_t cell_side, sheet_layout_t layout) {
    return (double)cells * (cell_side + 2 * layout.padding);
}

static status_t place_frame(const render_job_t *job, render_worker_t *worker, uint32_t position,
                            const void *context) {
    const sheet_canvas_t *sheet = context;
    const image_t *frame = render_draw(job, worker, position);
    const rectangle_t cell = cell_at(job, sheet->layout, position);
    const uint32_t padding = sheet->layout.padding;
    for (uint32_t y = cell.y - padding; y < cell.y + cell.height + padding; y++) {
        const uint32_t row = CLAMP(y, cell.y, cell.y + cell.height - 1) - cell.y;
        memcpy(image_pixel(&sheet->image, cell.x, y), image_pixel(frame, 0, row), image_row_bytes(frame));
        for (uint32_t out = 0; out < padding; out++) {
            memcpy(image_pixel(&sheet->image, cell.x - 1 - out, y), image_pixel(frame, 0, row),
                   frame->format);
            memcpy(image_pixel(&sheet->image, cell.x + cell.width + out, y),
                   image_pixel(frame, cell.width - 1, row), frame->format);
        }
    }
    return STATUS_OK;
}

status_t render_sheet(const render_job_t *job, sheet_layout_t layout, buffer_t *png, diag_t *diag) {
    sheet_canvas_t sheet = {layout, job->source->shape};
    const double width = sheet_side(layout.columns, sheet.image.width, layout);
    const double height = sheet_side(layout.rows, sheet.image.height, layout);
    if (MAX(width, height) > IMAGE_MAX_SIDE || width * height > IMAGE_MAX_PIXELS)
        return diag_fail(
            diag, STATUS_BAD_USAGE, NOWHERE,
            "a sheet of %ux%u cells of %ux%u is %.0fx%.0f pixels, past the limit of %d a side and %d "
            "in all; ask for fewer or smaller cells",
            layout.columns, layout.rows, sheet.image.width, sheet.image.height, width, height, IMAGE_MAX_SIDE,
            IMAGE_MAX_PIXELS);
    arena_t *scratch = arena_child(png->arena);
    sheet.image.width = (uint32_t)width;
    sheet.image.height = (uint32_t)height;
    sheet.image = image_create(scratch, sheet.image);
    TRY(render_each(scratch, job, place_frame, &sheet, NULL, diag));
    png_write(png_writer_create(scratch, job->compression, job->threads), &sheet.image, png);
    arena_reset(scratch);
    return STATUS_OK;
}

static void add_size(cJSON *object, double width, double height) {
    cJSON_AddNumberToObject(object, "w", width);
    cJSON_AddNumberToObject(object, "h", height);
}

// As text, since a tree would take 2 KB for each of up to a million cells.
static cJSON *describe_frame(const render_job_t *job, sheet_layout_t layout, uint32_t position) {
    const rectangle_t cell = cell_at(job, layout, position);
    // Whole milliseconds that add up to the true length.
    const double milliseconds = 1000 * render_frame_seconds(job);
    char text[256];
    snprintf(
        text, sizeof text,
        "{\"frame\": {\"x\": %u, \"y\": %u, \"w\": %u, \"h\": %u}, \"rotated\": false, \"trimmed\": false, "
        "\"spriteSourceSize\": {\"x\": 0, \"y\": 0, \"w\": %u, \"h\": %u}, "
        "\"sourceSize\": {\"w\": %u, \"h\": %u}, \"duration\": %.0f}",
        cell.x, cell.y, cell.width, cell.height, cell.width, cell.height, cell.width, cell.height,
        round((position + 1) * milliseconds) - round(position * milliseconds));
    return cJSON_CreateRaw(text);
}

static void describe_whole(const render_job_t *job, sheet_layout_t layout, const char *animation,
                           cJSON *meta) {
    const image_t *cell = &job->source->shape;
    cJSON_AddStringToObject(meta, "format", "RGBA8888");
    add_size(cJSON_AddObjectToObject(meta, "size"), sheet_side(layout.columns, cell->width, layout),
             sheet_side(layout.rows, cell->height, layout));
    cJSON_AddStringToObject(meta, "scale", "1");
    cJSON *tag = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(meta, "frameTags"), tag);
    cJSON_AddStringToObject(tag, "name", animation);
    cJSON_AddNumberToObject(tag, "from", 0);
    cJSON_AddNumberToObject(tag, "to", job->selection.count - 1);
    cJSON_AddStringToObject(tag, "direction", "forward");
    cJSON *own = cJSON_AddObjectToObject(meta, "firegen");
    cJSON_AddNumberToObject(own, "columns", layout.columns);
    cJSON_AddNumberToObject(own, "rows", layout.rows);
    cJSON_AddNumberToObject(own, "padding", layout.padding);
    cJSON_AddNumberToObject(own, "fps", round(1e6 / render_frame_seconds(job)) / 1e6);
    cJSON_AddStringToObject(own, "alpha",
                            cell->format != PIXELS_RGBA  ? "opaque"
                            : job->source->premultiplied ? "premultiplied"
                                                         : "straight");
}

cJSON *sheet_describe(const render_job_t *job, sheet_layout_t layout, const char *image_name,
                      const char *animation) {
    cJSON *root = cJSON_CreateObject();
    cJSON *frames = cJSON_AddObjectToObject(root, "frames");
    cJSON *order = cJSON_AddArrayToObject(cJSON_AddObjectToObject(root, "animations"), animation);
    for (uint32_t position = 0; position < job->selection.count; position++) {
        // Phaser's Aseprite loader looks frames up by these bare numbers.
        char key[sizeof "4294967295"];
        snprintf(key, sizeof key, "%u", position);
        cJSON_AddItemToObject(frames, key, describe_frame(job, layout, position));
        cJSON_AddItemToArray(order, cJSON_CreateString(key));
    }
    cJSON *meta = cJSON_AddObjectToObject(root, "meta");
    cJSON_AddStringToObject(meta, "app", "firegen");
    cJSON_AddStringToObject(meta, "version", FIREGEN_VERSION);
    cJSON_AddStringToObject(meta, "image", image_name);
    describe_whole(job, layout, animation, meta);
    return root;
}
