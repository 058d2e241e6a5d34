#include "base/text.h"

#include "base/buffer.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 127 };

typedef struct {
    char letters[LONGEST_NAME + 1];
    size_t length;
    bool whole;
} folded_t;

// The Latin, Greek and Cyrillic capitals that take two bytes of UTF-8. towlower would depend on the locale.
static const struct {
    uint16_t first, last, stride, shift;
} capitals[] = {{0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},   {0x100, 0x12E, 2, 1},
                {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},  {0x179, 0x17D, 2, 1},
                {0x391, 0x3AB, 1, 32}, {0x400, 0x40F, 1, 80}, {0x410, 0x42F, 1, 32}};

static void lower_pair(char bytes[2]) {
    uint32_t code = (bytes[0] & 0x1Fu) << 6 | (bytes[1] & 0x3Fu);
    for (size_t i = 0; i < COUNT_OF(capitals); i++)
        if (code >= capitals[i].first && code <= capitals[i].last &&
            (code - capitals[i].first) % capitals[i].stride == 0) {
            code += capitals[i].shift;
            bytes[0] = (char)(0xC0 | code >> 6);
            bytes[1] = (char)(0x80 | (code & 0x3F));
            return;
        }
}

static bool is_separator(char letter) {
    return letter == ' ' || letter == '-' || letter == '_';
}

static folded_t fold(const char *name) {
    folded_t folded = {0};
    for (; *name && folded.length < LONGEST_NAME; name++)
        if (!is_separator(*name))
            folded.letters[folded.length++] = (char)tolower((uint8_t)*name);
    for (size_t i = 1; i < folded.length; i++)
        if ((folded.letters[i - 1] & 0xE0) == 0xC0)
            lower_pair(&folded.letters[i - 1]);
    folded.whole = *name == 0;
    char *gray = strstr(folded.letters, "gray");
    if (gray)
        gray[2] = 'e';
    return folded;
}

const char *text_folded(arena_t *arena, const char *name) {
    const folded_t folded = fold(name);
    return folded.whole ? arena_strndup(arena, folded.letters, folded.length) : name;
}

bool text_same_name(const char *a, const char *b) {
    const folded_t left = fold(a), right = fold(b);
    return left.whole && right.whole ? strcmp(left.letters, right.letters) == 0 : strcmp(a, b) == 0;
}

int32_t text_find_exact(const char *const *names, const char *name) {
    for (int32_t i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

int32_t text_find_name(const char *const *names, const char *name) {
    const int32_t exact = text_find_exact(names, name);
    for (int32_t i = 0; exact < 0 && names[i]; i++)
        if (text_same_name(names[i], name))
            return i;
    return exact;
}

// Insertions, deletions, replacements and swaps of neighbours.
static size_t edit_distance(const folded_t *a, const folded_t *b) {
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a->length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b->length; j++) {
            row[j] = row[j - 1] + 1;
            if (i == 0)
                continue;
            const size_t replaced = above[j - 1] + (a->letters[i - 1] != b->letters[j - 1]);
            row[j] = MIN(row[j], MIN(above[j] + 1, replaced));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a->length % 3][b->length];
}

const char *text_nearest(const char *const *names, const char *name) {
    const folded_t typed = fold(name);
    const char *nearest = NULL;
    size_t least = (typed.length + 1) / 3 + 1;
    for (; *names; names++) {
        const folded_t known = fold(*names);
        const size_t distance = edit_distance(&typed, &known);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}

const char *text_join(arena_t *arena, const char *const *names, const char *conjunction) {
    buffer_t joined = {.arena = arena};
    for (size_t i = 0; names[i]; i++) {
        if (i > 0 && names[i + 1])
            buffer_puts(&joined, ", ");
        else if (i > 0)
            buffer_printf(&joined, " %s ", conjunction);
        buffer_puts(&joined, names[i]);
    }
    return buffer_text(&joined);
}

const char *text_advice(arena_t *arena, const char *const *names, const char *name) {
    const char *nearest = text_nearest(names, name);
    if (nearest)
        return arena_printf(arena, "did you mean \"%s\"?", nearest);
    if (!names[0])
        return "none is defined";
    return arena_printf(arena, "the %s %s", names[1] ? "choices are" : "only choice is",
                        text_join(arena, names, "and"));
}

bool text_to_integer(const char *text, int64_t *value) {
    const size_t prefix = text[0] == '$' ? 1 : text[0] == '0' && tolower((uint8_t)text[1]) == 'x' ? 2 : 0;
    const char *digits = text + (prefix ? prefix : text[0] == '-');
    if (*digits == 0 || digits[strspn(digits, prefix ? "0123456789abcdefABCDEF" : "0123456789")] != 0)
        return false;
    *value = strtoll(text + prefix, NULL, prefix ? 16 : 10);
    return true;
}

size_t text_valid_utf8(const char *text, size_t size) {
    iconv_t decoder = iconv_open("UTF-8", "UTF-8");
    char *rest = (char *)text;
    for (bool more = true; more;) {
        char discarded[4096], *out = discarded;
        size_t room = sizeof discarded;
        more = iconv(decoder, &rest, &size, &out, &room) == (size_t)-1 && errno == E2BIG;
    }
    iconv_close(decoder);
    return (size_t)(rest - text);
}
