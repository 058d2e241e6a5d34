#include "c64/preview/palette.h"

#include "base/text.h"
#include "c64/model/vic.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const char *const palette_names[] = {"colodore", "pepto", NULL};

void palette_built_in(uint32_t index, palette_t *palette) {
    palette->count = VIC_COLORS;
    for (uint32_t color = 0; color < VIC_COLORS; color++)
        for (uint32_t channel = 0; channel < 3; channel++)
            palette->rgb[color][channel] = (uint8_t)(vic_palettes[index][color] >> (16 - 8 * channel));
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

static bool ends_row(const char *text) {
    return strchr("#\r\n", *text) != NULL;
}

static bool parse_row(const char *text, uint8_t *rgb) {
    uint32_t count = 0;
    for (char *end; isxdigit((uint8_t)*text); text = skip_blanks(end), count++) {
        const unsigned long value = strtoul(text, &end, 16);
        if (value > UINT8_MAX)
            return false;
        if (count < 3)
            rgb[count] = (uint8_t)value;
    }
    return ends_row(text) && (count == 3 || count == 4);
}

status_t palette_parse(const char *file, const char *text, size_t size, palette_t *palette, diag_t *diag) {
    TRY(text_open(file, &text, size, diag));
    palette->count = 0;
    for (place_t place = {.file = file, .line = 1}; *text; place.line++) {
        text = skip_blanks(text);
        if (!ends_row(text)) {
            if (palette->count == VIC_COLORS)
                return diag_error(diag, place, "this is a 17th colour; a C64 palette has 16");
            if (!parse_row(text, palette->rgb[palette->count++]))
                return diag_error(diag, place, "a colour is three hexadecimal bytes, such as \"8E 50 29\"");
        }
        while (*text && !text_ends_line(text))
            text++;
        text += *text != 0;
    }
    if (palette->count < VIC_COLORS)
        return diag_error(diag, (place_t){.file = file}, "there are %u colours; a C64 palette has 16",
                          palette->count);
    return STATUS_OK;
}
