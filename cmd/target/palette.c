#include "target/palette.h"

#include "base/platform.h"
#include "base/text.h"
#include "c64/model/vic.h"
#include "palette/builtin.h"
#include "palette/decode.h"
#include "palette/oklab.h"
#include "particles/pixel/pixel_frames.h"

#include <string.h>

enum { MAX_PALETTE_FILE_BYTES = 1 << 24 };

#define NO_PALETTE "none"
#define DEFAULT_DITHER 0.6

// In the order of vic_palettes.
static const char *const c64_names[VIC_PALETTES + 1] = {"colodore", "pepto", NULL};

static const char *const *all_names(arena_t *arena) {
    text_list_t names = {0};
    for (size_t i = 0; i < VIC_PALETTES; i++)
        ARRAY_PUSH(arena, &names, c64_names[i]);
    for (size_t i = 0; builtin_palette_names[i]; i++)
        ARRAY_PUSH(arena, &names, builtin_palette_names[i]);
    ARRAY_PUSH(arena, &names, NULL);
    return names.items;
}

// `key` is the preset's key that gives the name, or NULL for --palette. `names` start as all_names do.
static status_t load(run_t *run, const char *name, const place_t *key, const char *const *names,
                     palette_t *palette) {
    const int32_t index = text_find_name(names, name);
    if (index >= 0) {
        *palette = index < VIC_PALETTES ? palette_unpack(vic_palettes[index], VIC_COLORS)
                                        : builtin_palette((uint32_t)index - VIC_PALETTES);
        return STATUS_OK;
    }
    if (!strpbrk(name, "./") && (key || !file_exists(name)))
        return diag_fail(run->diag, key ? STATUS_BAD_INPUT : STATUS_BAD_USAGE, key ? *key : NOWHERE,
                         "%s\"%s\" is neither a built-in palette nor a file; %s",
                         key ? "" : "--palette: ", name, text_advice(run->arena, names, name));
    buffer_t file = {.arena = run->arena};
    const size_t known = run->preset.files.count;
    TRY(key ? preset_read_file(&run->preset, name, *key, &file, run->diag)
            : run_read(run, platform_path(run->arena, name), MAX_PALETTE_FILE_BYTES, &file));
    if (run->preset.files.count > known)
        ARRAY_PUSH(run->arena, &run->inputs, run->preset.files.items[known]);
    return palette_decode(run->arena, &file, name, palette, run->diag);
}

static bool is_for_particles(const char *name) {
    int64_t count;
    return !file_exists(name) && (text_to_integer(name, &count) || text_same_name(name, NO_PALETTE) ||
                                  text_find_name(builtin_palette_names, name) >= 0);
}

status_t c64_palette(run_t *run, const palette_t **palette) {
    const char *name = run->options->indexed.palette;
    if (name && is_for_particles(name)) {
        if (run->command->operands != TAKES_PRESETS) // a batch may mix targets
            return diag_fail(
                run->diag, STATUS_BAD_USAGE, NOWHERE,
                "--palette %s is for particles; the C64 takes colodore, pepto or a file of 16 colours", name);
        name = NULL;
    }
    palette_t *colors = ARENA_NEW(run->arena, palette_t, 1);
    *palette = colors;
    TRY(load(run, name ? name : c64_names[0], NULL, c64_names, colors));
    if (colors->count != VIC_COLORS)
        return diag_error(run->diag, (place_t){.file = name}, "there are %u colours; a C64 palette has 16",
                          colors->count);
    return STATUS_OK;
}

static void store_color(color_t color, uint8_t rgb[3]) {
    rgb[0] = (uint8_t)lround(color.r * UINT8_MAX);
    rgb[1] = (uint8_t)lround(color.g * UINT8_MAX);
    rgb[2] = (uint8_t)lround(color.b * UINT8_MAX);
}

// The colour that is least missed is the one that is nearest to an earlier one.
static void make_room_for_clear(run_t *run, palette_t *palette) {
    vec3_t colors[PALETTE_MAX_COLORS] = {oklab_of(palette->rgb[0])};
    uint32_t spare = 1;
    double least = INFINITY;
    for (uint32_t i = 1; i < palette->count; i++) {
        colors[i] = oklab_of(palette->rgb[i]);
        const double distance =
            oklab_squared_distance(colors[i], colors[oklab_nearest(colors, i, colors[i])]);
        spare = distance <= least ? i : spare;
        least = MIN(distance, least);
    }
    const uint8_t *rgb = palette->rgb[spare];
    if (least > 0)
        diag_note(run->diag, NOWHERE,
                  "clear pixels take one of the 256 indices, so the palette's #%02x%02x%02x is left out",
                  rgb[0], rgb[1], rgb[2]);
    palette->count--;
    memmove(palette->rgb + spare, palette->rgb + spare + 1,
            (palette->count - spare) * sizeof palette->rgb[0]);
}

static status_t find_colors(run_t *run, palette_t *palette, uint32_t *to_choose) {
    const scene_settings_t *settings = &run->model.scene->settings;
    const char *option = run->options->indexed.palette, *name = option ? option : settings->pixel.palette;
    const place_t key = place_key(run->arena, settings->origin.place, "palette");
    int64_t count;
    if (option && text_to_integer(option, &count)) {
        if (count < PIXEL_MIN_COLORS || count > PIXEL_MAX_COLORS)
            return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                             "--palette chooses from %d to %d colours, not %s", PIXEL_MIN_COLORS,
                             PIXEL_MAX_COLORS, option);
        *to_choose = (uint32_t)count;
        return STATUS_OK;
    }
    if (name)
        return text_same_name(name, NO_PALETTE)
                   ? STATUS_OK
                   : load(run, name, option ? NULL : &key, all_names(run->arena), palette);
    *to_choose = settings->pixel.count;
    for (size_t i = 0; i < settings->pixel.colors.count; i++)
        if (settings->pixel.colors.items[i].a > 0)
            store_color(settings->pixel.colors.items[i], palette->rgb[palette->count++]);
    if (settings->pixel.colors.count > 0 && palette->count == 0)
        return diag_error(run->diag, key, "the palette has no colours but transparent");
    return STATUS_OK;
}

status_t pixel_request_read(run_t *run, pixel_request_t *request) {
    const scene_settings_t *settings = &run->model.scene->settings;
    const pixel_settings_t *pixel = &settings->pixel;
    const indexed_options_t *options = &run->options->indexed;
    palette_t *palette = ARENA_NEW(run->arena, palette_t, 1);
    *request = (pixel_request_t){0};
    TRY(find_colors(run, palette, &request->to_choose));
    request->style = (pixel_style_t){
        palette->count ? palette : NULL, pixel->cutoff, pixel->dithers ? DEFAULT_DITHER : pixel->dither,
        .outlined = pixel->outlines || (pixel->has_outline && pixel->outline.a > 0),
        .scale = MAX(options->scale, 1)};
    store_color(pixel->outline, request->style.outline);
    if (!pixel_request_is_on(request))
        return options->dither || options->outline || options->scale > 1
                   ? diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                               "--dither, --outline and --scale are for pixel art, so particles need a "
                               "--palette with them")
                   : STATUS_OK;
    const uint64_t width = (uint64_t)settings->size[0] * options->scale,
                   height = (uint64_t)settings->size[1] * options->scale;
    if (options->scale > 1 && (MAX(width, height) > IMAGE_MAX_SIDE || width * height > IMAGE_MAX_PIXELS))
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--scale %u takes a frame past the limit of %d pixels a side and %d in all",
                         options->scale, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS);
    if (frames_are_opaque(run->model.scene) && request->style.outlined) {
        diag_warn(run->diag, place_key(run->arena, settings->origin.place, "outline"),
                  "an outline needs a transparent background, so there is none");
        request->style.outlined = false;
    }
    if (!frames_are_opaque(run->model.scene) && palette->count == PALETTE_MAX_COLORS)
        make_room_for_clear(run, palette);
    return STATUS_OK;
}

// The outline's colour is one of them.
void pixel_request_choose(run_t *run, pixel_request_t *request, const frame_assets_t *assets) {
    const bool outlined = request->style.outlined;
    const palette_t chosen =
        pixel_frames_choose_palette(run->arena, assets, request->to_choose - outlined,
                                    run->options->particle_view.fit, run->options->render.threads);
    palette_t *palette = ARENA_NEW(run->arena, palette_t, 1);
    palette->count = chosen.count + outlined;
    memcpy(palette->rgb[0], request->style.outline, sizeof palette->rgb[0]);
    memcpy(palette->rgb[outlined], chosen.rgb, chosen.count * sizeof chosen.rgb[0]);
    request->style.palette = palette;
}
