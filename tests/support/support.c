#include "support/support.h"

#include "base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int fixture_setup(void **state) {
    arena_t *arena = arena_create(abort);
    fixture_t *fixture = ARENA_NEW(arena, fixture_t, 1);
    *fixture = (fixture_t){.arena = arena, .diag = {.arena = arena}};
    *state = fixture;
    return 0;
}

int fixture_teardown(void **state) {
    const fixture_t *fixture = *state;
    arena_destroy(fixture->arena);
    return 0;
}

static preset_t *open_preset(fixture_t *fixture, const char *path, const char *text) {
    const preset_desc_t desc = {
        .name = path ? path : "test.json", .path = path, .text = text, .size = strlen(text)};
    preset_t *preset = ARENA_NEW(fixture->arena, preset_t, 1);
    assert_ok(fixture, preset_open(fixture->arena, &desc, preset, &fixture->diag));
    return preset;
}

preset_t *fixture_preset(fixture_t *fixture, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(fixture->arena, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return open_preset(fixture, NULL, text);
}

preset_t *fixture_preset_file(fixture_t *fixture, const char *path) {
    buffer_t text = {.arena = fixture->arena};
    assert_ok(fixture, file_read(path, PRESET_MAX_BYTES, NOWHERE, &text, &fixture->diag));
    return open_preset(fixture, path, buffer_text(&text));
}

const char *fixture_messages(fixture_t *fixture) {
    buffer_t text = {.arena = fixture->arena};
    for (size_t i = 0; i < fixture->diag.messages.count; i++) {
        const message_t *message = &fixture->diag.messages.items[i];
        buffer_printf(&text, "%s: %s\n", message->place.key ? message->place.key : "", message->text);
    }
    return buffer_text(&text);
}

void check_ok(fixture_t *fixture, status_t status, const char *file, int line) {
    if (status != STATUS_OK) {
        print_error("status %d\n%s", status, fixture_messages(fixture));
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text);
        _fail(file, line);
    }
}

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%.9g is not within %g of %.9g\n", value, tolerance, expected);
        _fail(file, line);
    }
}
