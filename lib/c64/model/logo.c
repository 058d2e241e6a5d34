#include "c64/model/logo.h"

#include "c64/model/grey.h"

#include <string.h>

enum { OPAQUE = 128, ALPHA = 3, PAL_LINES = 312 };

// The colours that a paint program offers lie far from any C64's, and the nearest is not always the one
// meant.
static const uint32_t plain_colors[VIC_COLORS] = {0x000000, 0xFFFFFF, 0xFF0000, 0x00FFFF, 0xFF00FF,
                                                  0x00FF00, 0x0000FF, 0xFFFF00, 0xFF8000};

static uint8_t nearest_color(const uint8_t *rgb) {
    uint8_t nearest = 0;
    int32_t least = INT32_MAX;
    for (size_t palette = 0; palette <= VIC_PALETTES; palette++) {
        for (uint32_t color = 0; color < VIC_COLORS; color++) {
            const uint32_t value =
                palette < VIC_PALETTES ? vic_palettes[palette][color] : plain_colors[color];
            int32_t distance = 0;
            for (uint32_t channel = 0; channel < 3; channel++) {
                const int32_t difference = rgb[channel] - (uint8_t)(value >> (16 - 8 * channel));
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                nearest = (uint8_t)color;
            }
        }
    }
    return nearest;
}

static uint8_t background_of(const image_t *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->pixels[i * PIXELS_RGBA + ALPHA] < OPAQUE)
            return LOGO_CLEAR;
    return nearest_color(image->pixels);
}

// Returns false if a pixel that shows is off the screen.
static bool paint(const logo_settings_t *settings, const image_t *image, uint32_t scale, logo_t *logo) {
    const int32_t width = (int32_t)(image->width * scale), height = (int32_t)(image->height * scale);
    const int32_t left = settings->has_x ? settings->x : (LOGO_COLUMNS - width) / 2;
    const int32_t top = settings->has_y ? settings->y : (LOGO_ROWS - height) / 2;
    const uint8_t background = background_of(image);
    memset(logo->pixels, LOGO_CLEAR, sizeof logo->pixels);
    logo->left = LOGO_COLUMNS;
    logo->top = LOGO_ROWS;
    for (int32_t v = 0; v < height; v++) {
        for (int32_t u = 0; u < width; u++) {
            const uint8_t *rgba = image_pixel(image, (uint32_t)u / scale, (uint32_t)v / scale);
            const uint8_t color = rgba[ALPHA] < OPAQUE ? background : nearest_color(rgba);
            const uint32_t x = (uint32_t)(left + u), y = (uint32_t)(top + v);
            if (color == background)
                continue;
            if (x >= LOGO_COLUMNS || y >= LOGO_ROWS)
                return false;
            logo->pixels[y][x] = settings->has_color ? (uint8_t)settings->color : color;
            logo->left = MIN(logo->left, x);
            logo->top = MIN(logo->top, y);
            logo->right = MAX(logo->right, x + 1);
            logo->bottom = MAX(logo->bottom, y + 1);
        }
    }
    return true;
}

static image_t crop(arena_t *arena, const logo_t *logo) {
    const image_t picture = image_create(arena, (image_t){.width = logo->right - logo->left,
                                                          .height = logo->bottom - logo->top,
                                                          .format = PIXELS_INDEXED});
    for (uint32_t y = 0; y < picture.height; y++)
        memcpy(image_pixel(&picture, 0, y), &logo->pixels[logo->top + y][logo->left], picture.width);
    return picture;
}

static const char what_fits[] = "the 8 sprites hold 192x21, 96x42, 48x84 or 24x168 pixels in one colour, or "
                                "in three if all pixels are two "
                                "wide; \"scale\": 2 then doubles that";

// Spoils `picture`.
static status_t refuse(const char *name, const image_t *picture, uint32_t scale, uint32_t needed,
                       place_t place, diag_t *diag) {
    const int32_t colors = __builtin_popcount(cover_colors(picture));
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++)
        picture->pixels[i] = picture->pixels[i] == LOGO_CLEAR ? LOGO_CLEAR : 0;
    const bool shape_fits = cover_picture(diag->arena, picture).count <= VIC_SPRITES;
    return diag_error(diag, place, "%s shows %ux%u pixels in %d colour%s, which takes %u sprites; %s%s", name,
                      picture->width / scale, picture->height / scale, colors, colors == 1 ? "" : "s", needed,
                      shape_fits ? "it would fit in one, which \"color\" gives it\n" : "", what_fits);
}

// The VIC compares only the low byte of the line, so on PAL it fetches a sprite near the top twice.
static uint32_t load_of(const logo_t *logo) {
    uint32_t load = 0;
    for (uint32_t i = 0; i < logo->cover.count; i++)
        load += 1U + (256 + LOGO_SPRITE_Y + logo->top + logo->cover.sprites[i].y < PAL_LINES);
    return load << logo->cover.tall;
}

status_t logo_build(preset_t *preset, c64_settings_t *settings, const logo_t **logo, diag_t *diag) {
    const logo_settings_t *given = &settings->logo;
    if (!given->image)
        return STATUS_OK;
    const place_t place = place_key(preset->arena, settings->origin.place, "logo");
    const uint32_t scale = MAX(given->scale, 1);
    logo_t *built = ARENA_NEW(preset->arena, logo_t, 1);
    image_t image;
    TRY(grey_load(preset, given->image, place, &image, diag));
    if (!paint(given, &image, scale, built))
        return diag_error(diag, place, "%s, shown at %ux%u pixels, reaches off the screen of %dx%d\n%s",
                          given->image, image.width * scale, image.height * scale, LOGO_COLUMNS, LOGO_ROWS,
                          what_fits);
    if (built->right == 0)
        return diag_error(diag, place, "%s shows nothing: it is all transparent, or all one colour",
                          given->image);
    const image_t picture = crop(preset->arena, built);
    built->cover = cover_picture(preset->arena, &picture);
    if (built->cover.count > VIC_SPRITES)
        return refuse(given->image, &picture, scale, built->cover.count, place, diag);
    settings->host.sprites += load_of(built);
    *logo = built;
    return STATUS_OK;
}
