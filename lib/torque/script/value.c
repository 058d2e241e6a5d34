#include "torque/script/value.h"

#include "torque/script/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Printing a number costs about as much time as this much other work.
enum { PRINT_WORK = 256 };

value_t value_of(double number) {
    return (value_t){.number = number};
}

// Most numbers in a script are small and whole, and printf would take most of its time.
static const char *whole_text(script_t *script, uint32_t number) {
    enum { ROOM = 8 };
    char *digit = (char *)script_room(script, ROOM) + ROOM - 1;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    return digit;
}

// The caller will read the text, so its length counts as work.
const char *value_text(script_t *script, value_t value) {
    if (value.text)
        return script_spend(script, 2 * strlen(value.text)) ? value.text : "";
    if (value.number >= 0 && value.number < 1e6 && value.number == (uint32_t)value.number &&
        !signbit(value.number))
        return whole_text(script, (uint32_t)value.number);
    script_spend(script, PRINT_WORK);
    return script_printf(script, "%.*g", value.literal ? 6 : 9, value.number);
}

double value_number(script_t *script, value_t value) {
    if (!value.text)
        return value.number;
    return strcasecmp(value.text, "true") == 0 ? 1 : strtod(value_text(script, value), NULL);
}

int32_t value_integer(script_t *script, value_t value) {
    const double number = value_number(script, value);
    return fabs(number) <= UINT32_MAX ? (int32_t)(uint32_t)(int64_t)number : 0;
}

bool value_truth(script_t *script, value_t value) {
    return value_number(script, value) != 0;
}

static double combine_integers(char symbol, int32_t a, int32_t b) {
    switch (symbol) {
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return (int32_t)((uint32_t)a << (b & 31));
    case '>': return a >> (b & 31);
    default: return b ? (double)((int64_t)a % b) : 0;
    }
}

static double combine_numbers(const char *symbol, double a, double b) {
    switch (symbol[0]) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '=': return a == b;
    case '!': return a != b;
    case '<': return symbol[1] ? a <= b : a < b;
    default: return symbol[1] ? a >= b : a > b;
    }
}

static const char *separator(char symbol) {
    return symbol == 'S' ? " " : symbol == 'T' ? "\t" : symbol == 'N' ? "\n" : "";
}

value_t value_combine(script_t *script, const char *symbol, value_t left, value_t right) {
    value_t result = {.unknown = left.unknown || right.unknown};
    if (strchr("@STN", *symbol) || strchr(symbol, '$')) {
        const char *a = value_text(script, left), *b = value_text(script, right);
        if (strchr(symbol, '$'))
            result.number = (strcasecmp(a, b) == 0) == (*symbol == '$');
        else
            result.text = script_printf(script, "%s%s%s", a, separator(*symbol), b);
    } else if (strchr("|^&%", *symbol) || strcmp(symbol, "<<") == 0 || strcmp(symbol, ">>") == 0) {
        result.number = combine_integers(*symbol, value_integer(script, left), value_integer(script, right));
    } else {
        result.number = combine_numbers(symbol, value_number(script, left), value_number(script, right));
    }
    return result;
}

const char *value_next_word(script_t *script, const char **text) {
    if (!**text || script->status != STATUS_OK)
        return NULL;
    const char *word = *text;
    const size_t length = strcspn(word, " \t\n");
    *text += length + (word[length] != 0);
    return script_printf(script, "%.*s", (int)length, word);
}
