#include "support/support.h"

#include "base/process.h"

static void child_programs_get_their_arguments_untouched(void **state) {
    buffer_t output = {.arena = ((fixture_t *)*state)->arena};
    assert_int_equal(process_run((const char *[]){"echo", "$HOME; *", NULL}, &output), 0);
    assert_string_equal(buffer_text(&output), "$HOME; *\n");
    assert_int_equal(process_run((const char *[]){"false", NULL}, &output), 1);
    assert_int_equal(process_run((const char *[]){"firegen-no-such-program", NULL}, &output),
                     PROCESS_NOT_STARTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(child_programs_get_their_arguments_untouched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
