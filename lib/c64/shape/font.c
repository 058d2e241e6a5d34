#include "c64/shape/font.h"

#include "base/macros.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { GRID_HEIGHT = 8, GRID_WIDTH = 4 };

// Each glyph is strokes, parted by spaces. A stroke is a run of points, and a point is two digits: x, which
// is 0-4 in a letter of the usual width, and y, from 0 at the top to 8.
static const char *const glyphs[128] = {
    ['A'] = "080110304148 0444",
    ['B'] = "0030414334454738080004 0434",
    ['C'] = "401001071848",
    ['D'] = "00304147380800",
    ['E'] = "40000848 0434",
    ['F'] = "400008 0434",
    ['G'] = "4010010718484434",
    ['H'] = "0008 4048 0444",
    ['I'] = "0008",
    ['J'] = "404738180706",
    ['K'] = "0008 4041244748 0424",
    ['L'] = "000848",
    ['M'] = "0800346068",
    ['N'] = "0800 015750 5058",
    ['O'] = "103041473818070110",
    ['P'] = "08003041433404",
    ['Q'] = "103041462818070110 2648",
    ['R'] = "08003041433404 244648",
    ['S'] = "401001031434454738 3808",
    ['T'] = "0040 2028",
    ['U'] = "0007184840",
    ['V'] = "0005284540",
    ['W'] = "0008346860",
    ['X'] = "00014748 40410708",
    ['Y'] = "0002244240 2428",
    ['Z'] = "004041070848",
    ['0'] = "103041473818070110",
    ['1'] = "012028 0848",
    ['2'] = "003041433414050848",
    ['3'] = "003041433445473808 2434",
    ['4'] = "000444 4048",
    ['5'] = "4000043445473808",
    ['6'] = "301001071838474534 0434",
    ['7'] = "0040422628",
    ['8'] = "103041433414030110 1405071838474534",
    ['9'] = "183847413010010314 1444",
    [' '] = "",
    ['!'] = "0004 08",
    ['"'] = "0002 4042",
    ['#'] = "1018 5058 0262 0666",
    ['\''] = "0002",
    ['('] = "20020628",
    [')'] = "00222608",
    ['*'] = "0246 4206",
    ['+'] = "0444 2226",
    [','] = "2608",
    ['-'] = "0444",
    ['.'] = "08",
    ['/'] = "4008",
    [':'] = "02 06",
    ['<'] = "400448",
    ['='] = "0242 0646",
    ['>'] = "004408",
    ['?'] = "003041433424 28",
    ['_'] = "0848",
};

typedef struct {
    uint32_t size;
    uint32_t stem, bar; // the pen's width and height
    uint32_t reach;     // half of the way that the pen moves across a letter of the usual width
    uint32_t gap;       // between letters, and between lines
} font_metrics_t;

typedef struct {
    int32_t x, y;
} pen_t;

static font_metrics_t metrics_of(uint32_t size) {
    return (font_metrics_t){size, (size + 2) / 4, (size + 1) / 5, (7 * size + 12) / 25, (size + 1) / 4};
}

static const char *glyph_of(char character) {
    return (uint8_t)character < COUNT_OF(glyphs) ? glyphs[toupper(character)] : NULL;
}

const char *font_find_missing(const char *text) {
    for (; *text; text++)
        if (*text != '\n' && !glyph_of(*text))
            return text;
    return NULL;
}

static uint32_t grid_width(const char *glyph) {
    uint32_t width = 0;
    for (; *glyph; glyph += *glyph == ' ' ? 1 : 2)
        if (*glyph != ' ')
            width = MAX(width, (uint32_t)(*glyph - '0'));
    return width;
}

// It is even, so that a glyph has a middle column.
static uint32_t pen_travel(const font_metrics_t *font, const char *glyph) {
    return 2 * DIVIDE_UP(font->reach * grid_width(glyph), GRID_WIDTH);
}

// Rounds halves towards the nearer end, which keeps a glyph symmetric.
static int32_t scale(uint32_t place, uint32_t from, uint32_t to) {
    if (from == 0)
        return 0;
    const uint32_t cells = (2 * MIN(place, from - place) * to + from - 1) / (2 * from);
    return (int32_t)(2 * place <= from ? cells : to - cells);
}

// A point inside the grid stays inside, or the smallest D would lose its corners and be an O.
static int32_t scale_point(uint32_t place, uint32_t from, uint32_t to) {
    const int32_t cell = scale(place, from, to);
    return place > 0 && place < from ? CLAMP(cell, 1, (int32_t)to - 1) : cell;
}

static int32_t between(int32_t from, int32_t to, uint32_t step, uint32_t steps) {
    const int32_t way = scale(step, steps, (uint32_t)abs(to - from));
    return to > from ? from + way : from - way;
}

static void draw_stroke(const level_grid_t *shape, const font_metrics_t *font, pen_t from, pen_t to) {
    const uint32_t steps = (uint32_t)MAX(abs(to.x - from.x), abs(to.y - from.y));
    for (uint32_t step = 0; step <= steps; step++)
        for (uint32_t row = 0; row < font->bar; row++)
            memset(shape_cell(shape, between(from.x, to.x, step, steps),
                              between(from.y, to.y, step, steps) + row),
                   SHAPE_FULL, font->stem);
}

static void draw_glyph(const level_grid_t *shape, const font_metrics_t *font, const char *glyph,
                       pen_t corner) {
    const uint32_t width = grid_width(glyph), travel = pen_travel(font, glyph);
    pen_t last = corner;
    for (const char *point = glyph; *point; point += *point == ' ' ? 1 : 2) {
        if (*point == ' ')
            continue;
        const pen_t pen = {corner.x + scale_point(point[0] - '0', width, travel),
                           corner.y + scale_point(point[1] - '0', GRID_HEIGHT, font->size - font->bar)};
        draw_stroke(shape, font, point == glyph || point[-1] == ' ' ? pen : last, pen);
        last = pen;
    }
}

static uint32_t advance(const font_metrics_t *font, char character) {
    return pen_travel(font, glyph_of(character)) + font->stem + font->gap;
}

static uint32_t line_width(const font_metrics_t *font, const char *line) {
    uint32_t width = 0;
    for (; *line && *line != '\n'; line++)
        width += advance(font, *line);
    return width ? width - font->gap : 0;
}

static const char *next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end && end[1] ? end + 1 : NULL;
}

level_grid_t font_draw(arena_t *arena, const char *text, uint32_t size) {
    const font_metrics_t font = metrics_of(size);
    const uint32_t leading = size + font.gap + 1; // a row of heat shows on two rows of the screen
    uint32_t width = 0, lines = 0;
    for (const char *line = text; line; line = next_line(line), lines++)
        width = MAX(width, line_width(&font, line));
    const level_grid_t shape = shape_create(arena, width, (lines - 1) * leading + size);
    pen_t corner = {0};
    for (const char *line = text; line; line = next_line(line), corner.y += (int32_t)leading) {
        corner.x = (int32_t)(width - line_width(&font, line)) / 2;
        for (const char *at = line; *at && *at != '\n'; corner.x += (int32_t)advance(&font, *at++))
            draw_glyph(&shape, &font, glyph_of(*at), corner);
    }
    return shape;
}
