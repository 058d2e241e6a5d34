#include "particles/texture/texture.h"

#include "base/random.h"
#include "base/text.h"
#include "image/image_read.h"
#include "particles/texture/paint.h"

#include <string.h>

const char *const texture_builtin_names[] = {"puff", "flame",  "glow", "spark",
                                             "wisp", "tongue", "ring", NULL};

// In the order of the names.
static const struct {
    texture_painter_fn paint;
    uint32_t side;
} builtins[] = {
    {paint_puff, 128}, {paint_flame, 128},  {paint_glow, 128}, {paint_spark, 32},
    {paint_wisp, 128}, {paint_tongue, 128}, {paint_ring, 128},
};
_Static_assert(COUNT_OF(builtins) + 1 == COUNT_OF(texture_builtin_names), "every name needs a painter");

texture_t texture_builtin(arena_t *arena, uint32_t index) {
    const image_t shape = {
        .width = builtins[index].side, .height = builtins[index].side, .format = PIXELS_RGBA};
    const uint64_t key = random_mix_text(0, texture_builtin_names[index]);
    texture_t texture = {.variant_count = TEXTURE_MAX_VARIANTS};
    arena_t *scratch = arena_child(arena);
    for (uint32_t i = 0; i < texture.variant_count; i++) {
        texture.variants[i] = image_create(arena, shape);
        builtins[index].paint(scratch, random_mix(key, i), &texture.variants[i]);
        arena_reset(scratch);
    }
    return texture;
}

status_t texture_load(preset_t *preset, const char *name, place_t blame, texture_t *texture, diag_t *diag) {
    const int32_t index = text_find_name(texture_builtin_names, name);
    if (index >= 0) {
        *texture = texture_builtin(preset->arena, index);
        return STATUS_OK;
    }
    if (!strpbrk(name, "./"))
        return diag_error(diag, blame,
                          "\"%s\" is neither a built-in texture nor the name of an image file; %s", name,
                          text_advice(preset->arena, texture_builtin_names, name));

    buffer_t file = {.arena = preset->arena};
    TRY(preset_read_file(preset, name, blame, &file, diag));
    *texture = (texture_t){.variant_count = 1};
    return image_decode(preset->arena, &file, name, blame, &texture->variants[0], diag);
}

image_t texture_premultiplied(arena_t *arena, const image_t *image) {
    const image_t copy = image_create(arena, *image);
    for (size_t i = 0; i < image_row_bytes(image) * image->height; i += PIXELS_RGBA) {
        const uint8_t alpha = image->pixels[i + 3];
        for (size_t channel = 0; channel < 3; channel++)
            copy.pixels[i + channel] = (uint8_t)((image->pixels[i + channel] * alpha + 127) / 255);
        copy.pixels[i + 3] = alpha;
    }
    return copy;
}
