#include "base/buffer.h"

#include "base/array.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

uint8_t *buffer_reserve(buffer_t *buffer, size_t size) {
    // The extra byte is for buffer_text's terminator.
    buffer->data = array_grow(buffer->arena, buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    return buffer->data + buffer->size;
}

void buffer_append(buffer_t *buffer, const void *data, size_t size) {
    if (size > 0)
        memcpy(buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

void buffer_byte(buffer_t *buffer, uint8_t byte) {
    buffer_append(buffer, &byte, 1);
}

void buffer_big_endian(buffer_t *buffer, uint32_t value, uint32_t bytes) {
    while (bytes-- > 0)
        buffer_byte(buffer, (uint8_t)(value >> 8 * bytes));
}

void buffer_puts(buffer_t *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(buffer_t *buffer, const char *format, ...) {
    for (size_t room = 128;;) {
        va_list arguments;
        va_start(arguments, format);
        const size_t length =
            (size_t)vsnprintf((char *)buffer_reserve(buffer, room), room + 1, format, arguments);
        va_end(arguments);
        if (length <= room) {
            buffer->size += length;
            return;
        }
        room = length;
    }
}

void buffer_number(buffer_t *buffer, double value, int decimals) {
    double scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    // Whole numbers print several times faster than printf's %f, which counts in a CSV of a million rows.
    if (!(fabs(value * scale) < 0x1p53)) {
        buffer_printf(buffer, "%.17g", value);
        return;
    }
    uint64_t digits = (uint64_t)(fabs(value * scale) + 0.5);
    if (value < 0 && digits != 0)
        buffer_byte(buffer, '-');
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    char text[MAX_DECIMALS + 3], *start = text + sizeof text;
    for (int place = -decimals; place <= 0 || digits != 0; place++, digits /= 10) {
        if (place == 0 && decimals > 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    buffer_append(buffer, start, (size_t)(text + sizeof text - start));
}

const char *buffer_text(buffer_t *buffer) {
    *buffer_reserve(buffer, 0) = 0;
    return (const char *)buffer->data;
}
