#include "image/image_read.h"

#include "image/dds_read.h"
#include "image/jpeg_read.h"
#include "image/png_read.h"

#include <string.h>

static const struct {
    const char *signature;
    const char *(*read)(arena_t *arena, const buffer_t *file, image_t *image);
} formats[] = {{"\x89PNG", png_read}, {"\xFF\xD8\xFF", jpeg_read}, {"DDS ", dds_read}};

status_t image_decode(arena_t *arena, const buffer_t *file, const char *name, place_t blame, image_t *image,
                      diag_t *diag) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].signature);
        if (file->size < length || memcmp(file->data, formats[i].signature, length) != 0)
            continue;
        const char *fault = formats[i].read(arena, file, image);
        return fault ? diag_error(diag, blame, "cannot read %s: %s", name, fault) : STATUS_OK;
    }
    return diag_error(diag, blame, "%s is %s", name, file->size ? "not a PNG, JPEG or DDS file" : "empty");
}
