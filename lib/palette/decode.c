#include "palette/decode.h"

#include "base/file.h"
#include "base/text.h"
#include "image/image_read.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"

typedef struct {
    palette_t *palette;
    place_t place;
    diag_t *diag;
    bool has_alpha;   // a row of a .gpl has a fourth number, as Aseprite's may
    bool alpha_leads; // eight hexadecimal digits are AARRGGBB, as Paint.NET's are
} palette_reader_t;

// Reads one line, which has no blanks at its start and is not empty.
typedef status_t (*row_reader_fn)(palette_reader_t *reader, const char *row);

static status_t add_color(const palette_reader_t *reader, const uint8_t rgba[4]) {
    palette_t *palette = reader->palette;
    if (rgba[3] == 0)
        return STATUS_OK;
    if (palette->count == PALETTE_MAX_COLORS)
        return diag_error(reader->diag, reader->place,
                          "there are over %d colours, which is the most that a palette has",
                          PALETTE_MAX_COLORS);
    memcpy(palette->rgb[palette->count++], rgba, 3);
    return STATUS_OK;
}

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

// Reads up to `most` bytes that stand apart, and returns how many.
static size_t read_bytes(const char **row, int base, size_t most, uint8_t *bytes) {
    size_t count = 0;
    for (char *end; count < most && isxdigit((uint8_t) * *row); *row = end + strspn(end, BLANKS)) {
        const unsigned long value = strtoul(*row, &end, base);
        if (end == *row || value > UINT8_MAX || !strchr(BLANKS "#", *end))
            break;
        bytes[count++] = (uint8_t)value;
    }
    return count;
}

static status_t read_decimal_row(palette_reader_t *reader, const char *row) {
    uint8_t rgba[4] = {[3] = UINT8_MAX};
    const size_t channels = reader->has_alpha ? 4 : 3;
    if (*row == '#' || starts_with(row, "GIMP Palette") || starts_with(row, "Name:") ||
        starts_with(row, "Columns:"))
        return STATUS_OK;
    if (starts_with(row, "Channels:")) {
        reader->has_alpha = strstr(row, "RGBA") != NULL;
        return STATUS_OK;
    }
    if (read_bytes(&row, 10, channels, rgba) < 3)
        return diag_error(reader->diag, reader->place,
                          "a colour is three numbers from 0 to 255, such as \"142 80 41\"");
    return add_color(reader, rgba);
}

// The first lines hold the format's name, its version and the number of colours.
static status_t read_jasc_row(palette_reader_t *reader, const char *row) {
    reader->has_alpha = true;
    return reader->place.line <= 3 ? STATUS_OK : read_decimal_row(reader, row);
}

// Old versions of VICE have a fourth column, for dithering.
static status_t read_vice_row(palette_reader_t *reader, const char *row) {
    uint8_t bytes[4] = {0};
    if (*row == '#')
        return STATUS_OK;
    if (read_bytes(&row, 16, 4, bytes) < 3 || !strchr("#", *row))
        return diag_error(reader->diag, reader->place,
                          "a colour is three hexadecimal bytes, such as \"8E 50 29\"");
    bytes[3] = UINT8_MAX;
    return add_color(reader, bytes);
}

// Colours may stand one on a line, or as they would in a list in source code.
static status_t read_hex_row(palette_reader_t *reader, const char *row) {
    static const char separators[] = BLANKS ",\"'[]";
    for (row += strspn(row, separators); *row && *row != ';' && !starts_with(row, "//");
         row += strspn(row, separators)) {
        const bool hash = *row == '#';
        if (hash && strchr(BLANKS "#", row[1]))
            break;
        row += hash || *row == '$' ? 1 : starts_with(row, "0x") ? 2 : 0;
        const size_t digits = strspn(row, HEX_DIGITS);
        if ((digits != 6 && digits != 8) || isalnum((uint8_t)row[digits]))
            return diag_error(reader->diag, reader->place,
                              "a colour is six hexadecimal digits, such as 8e5029");
        if (digits == 8 && !hash && !reader->alpha_leads)
            return diag_error(reader->diag, reader->place,
                              "eight digits may have their alpha first or last; write rrggbb or #rrggbbaa");
        uint32_t value = (uint32_t)strtoul(row, NULL, 16);
        value = digits == 6 ? value << 8 | UINT8_MAX : hash ? value : value << 8 | value >> 24;
        TRY(add_color(reader, (const uint8_t[]){(uint8_t)(value >> 24), (uint8_t)(value >> 16),
                                                (uint8_t)(value >> 8), (uint8_t)value}));
        row += digits;
    }
    return STATUS_OK;
}

static const char *next_line(const char *text) {
    while (*text && !text_ends_line(text))
        text++;
    return text + (*text != 0);
}

// The reader that a row of three bytes asks for, or NULL for any other row. Only "8E" or "05" shows that they
// are not decimal.
static row_reader_fn reader_of_bytes(const char *row) {
    row_reader_fn reader = read_decimal_row;
    for (size_t field = 0; field < 3; field++) {
        row += strspn(row, BLANKS);
        const size_t digits = strspn(row, HEX_DIGITS);
        if (digits == 0 || digits > 3)
            return NULL;
        if (strspn(row, "0123456789") < digits || (digits == 2 && *row == '0'))
            reader = read_vice_row;
        row += digits;
    }
    return reader;
}

static row_reader_fn choose_reader(const char *name, const char *text) {
    if (starts_with(text, "JASC-PAL"))
        return read_jasc_row;
    if (starts_with(text + strspn(text, BLANKS "\r\n"), "GIMP Palette") ||
        strcasecmp(file_extension(name), "gpl") == 0)
        return read_decimal_row;
    if (strcasecmp(file_extension(name), "vpl") == 0)
        return read_vice_row;
    row_reader_fn reader = read_hex_row;
    for (; *text && reader != read_vice_row; text = next_line(text)) {
        const row_reader_fn asked = reader_of_bytes(text);
        reader = asked ? asked : reader;
    }
    return reader;
}

static status_t read_text(arena_t *scratch, buffer_t *file, palette_reader_t reader) {
    const char *text = buffer_text(file);
    TRY(text_open(reader.place.file, &text, file->size, reader.diag));
    const row_reader_fn read_row = choose_reader(reader.place.file, text);
    reader.alpha_leads = *text == ';';
    for (reader.place.line = 1; *text; text = next_line(text), reader.place.line++) {
        text += strspn(text, BLANKS);
        const size_t length = strcspn(text, "\r\n");
        if (length > 0)
            TRY(read_row(&reader, arena_strndup(scratch, text, length)));
    }
    return STATUS_OK;
}

static bool palette_has(const palette_t *palette, const uint8_t rgb[3]) {
    for (uint32_t i = palette->count; i-- > 0;)
        if (memcmp(palette->rgb[i], rgb, 3) == 0)
            return true;
    return false;
}

// The swatches may have any size and layout.
static status_t read_picture(arena_t *scratch, const buffer_t *file, const palette_reader_t *reader) {
    image_t image;
    TRY(image_decode(scratch, file, reader->place.file, NOWHERE, &image, reader->diag));
    const uint8_t *end = image_pixel(&image, 0, image.height);
    for (const uint8_t *pixel = image.pixels; pixel < end; pixel += PIXELS_RGBA) {
        const bool repeats = pixel > image.pixels && memcmp(pixel, pixel - PIXELS_RGBA, PIXELS_RGBA) == 0;
        if (!repeats && !palette_has(reader->palette, pixel))
            TRY(add_color(reader, pixel));
    }
    return STATUS_OK;
}

status_t palette_decode(arena_t *scratch, buffer_t *file, const char *name, palette_t *palette,
                        diag_t *diag) {
    const palette_reader_t reader = {palette, {.file = name}, .diag = diag};
    *palette = (palette_t){0};
    TRY(starts_with(buffer_text(file), "\x89PNG") ? read_picture(scratch, file, &reader)
                                                  : read_text(scratch, file, reader));
    return palette->count > 0 ? STATUS_OK : diag_error(diag, reader.place, "the palette has no colours");
}
