// The fixture and assertions that the C tests share. cmocka.h needs the four headers above it.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "preset/preset.h"

// A test's `*state`: fresh for each test, and released after it.
typedef struct {
    arena_t *arena;
    diag_t diag;
} fixture_t;

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_setup, fixture_teardown)

// Opens a preset from text in which ' stands for ", or from a file named from the top of the checkout.
preset_t *fixture_preset(fixture_t *fixture, const char *format, ...) PRINTF_LIKE(2, 3);
preset_t *fixture_preset_file(fixture_t *fixture, const char *path);

// Every message so far, a line each, as "key: text".
const char *fixture_messages(fixture_t *fixture);

void check_ok(fixture_t *fixture, status_t status, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);
#define assert_ok(fixture, status) check_ok(fixture, status, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_message(fixture, part) assert_contains(fixture_messages(fixture), part)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)
