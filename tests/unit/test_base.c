#include "support/support.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/id_set.h"
#include "base/random.h"
#include "base/text.h"
#include "render/job.h"
#include "render/pattern.h"

#include <string.h>

static void the_arena_aligns_a_type_as_it_asks(void **state) {
    const fixture_t *fixture = *state;
    typedef struct {
        _Alignas(64) uint8_t byte;
    } line_t;
    for (size_t count = 1; count < 20; count++)
        assert_int_equal((uintptr_t)ARENA_NEW(fixture->arena, line_t, count) % 64, 0);
}

static void numbers_print_short(void **state) {
    const fixture_t *fixture = *state;
    buffer_t text = {.arena = fixture->arena};
    static const double values[] = {100, -0.00001, 1.25, -2.5, 0.0496, 9.9999, 1e15};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        buffer_number(&text, values[i], 3);
        buffer_byte(&text, ' ');
    }
    assert_string_equal(buffer_text(&text), "100 0 1.25 -2.5 0.05 10 1000000000000000 ");
}

static void rates_become_simple_fractions(void **state) {
    (void)state;
    static const struct {
        double value;
        fraction_t fraction;
    } cases[] = {
        {29.97, {2997, 100}}, {1 / 30.0, {1, 30}}, {3.0 / 24, {1, 8}}, {1e9, {65535, 1}}, {1e-9, {1, 65534}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fraction_t found = fraction_near(cases[i].value, UINT16_MAX);
        assert_memory_equal(&found, &cases[i].fraction, sizeof found);
    }
}

static void no_text_leaves_a_comment(void **state) {
    const fixture_t *fixture = *state;
    assert_string_equal(escape_comment(fixture->arena, "a * b / c?"), "a * b / c?");
    static const char letters[] = "*/\\?\n\ra";
    for (uint32_t trial = 0; trial < 2000; trial++) {
        char text[7] = "";
        for (size_t i = 0; i + 1 < sizeof text; i++)
            text[i] = letters[random_below(trial, i, sizeof letters - 1)];
        const char *safe = escape_comment(fixture->arena, text);
        assert_true(!strpbrk(safe, "\\\n\r") && !strstr(safe, "*/") && !strstr(safe, "/*") &&
                    !strstr(safe, "??"));
    }
}

static void text_is_escaped_for_each_format(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    assert_string_equal(escape_identifier(arena, "2 hot!"), "_2_hot_");
    assert_string_equal(escape_xml(arena, "<a&\">"), "&#60;a&#38;&#34;&#62;");
    assert_string_equal(escape_csv(arena, "a,\"b\""), "\"a,\"\"b\"\"\"");
    assert_string_equal(escape_csv(arena, "=1+1"), "\"'=1+1\"");
}

static void names_are_made_relative_to_a_file(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    assert_string_equal(file_relative(arena, "x.json", "./lib/a.png"), "lib/a.png");
    assert_string_equal(file_relative(arena, "lib/base/x.json", "lib/basement/a.png"), "../basement/a.png");
    assert_string_equal(file_relative(arena, "not/yet/x.json", "not/yet/a.png"), "a.png");
    assert_string_equal(file_relative(arena, "lib/../cmd/x.json", "a.png"), "../a.png");
}

static void a_file_has_one_id_by_any_name(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    static const char *const same[][2] = {{"Makefile", "lib/../Makefile"},
                                          {"Makefile", "not/yet/../../Makefile"},
                                          {"new", "./new"},
                                          {"lib/not/yet", "cmd/..//lib/./not/x/../yet"},
                                          {"/not-there", "/../not-there"}};
    id_set_t ids = {0};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_int_equal(file_id(arena, same[i][0]), file_id(arena, same[i][1]));
        assert_int_equal(id_set_add(arena, &ids, file_id(arena, same[i][0])), i != 1);
    }
    for (uint32_t i = 0; i < 600; i++) {
        const char *path = arena_printf(arena, "%s/%u", i % 2 ? "lib" : "cmd", i % 300 / 2);
        assert_int_equal(id_set_add(arena, &ids, file_id(arena, path)), i < 300);
    }
}

static void names_match_in_either_case_of_any_alphabet(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    static const char *const same[][2] = {{"Light Gray", "light_grey"},
                                          {"Șarpe", "șarpe"},
                                          {"Άλφα", "άλφα"},
                                          {"ОГОНЬ", "огонь"},
                                          {"LỬA", "lửa"},
                                          {"Ⱥ", "ⱥ"},
                                          {"A\xC8", "a\xC8"}};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(text_same_name(same[i][0], same[i][1]));
        assert_string_equal(text_folded(arena, same[i][0]), text_folded(arena, same[i][1]));
    }
    assert_false(text_same_name("Șarpe", "sarpe"));
    assert_false(text_same_name("a\xC8", "a\xC9"));
    assert_false(text_same_name(arena_printf(arena, "%0126dȘ", 0), arena_printf(arena, "%0126dȚ", 0)));
}

static void a_longer_or_shorter_name_gets_its_stem(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    static const char *const names[] = {"life", "size", "rate", "acceleration", "at", NULL};
    static const char *const cases[][2] = {
        {"lifetime", "did you mean \"life\"?"},
        {"emissionRate", "did you mean \"rate\"?"},
        {"accel", "did you mean \"acceleration\"?"},
        {"size_over_life", "did you mean \"life\" or \"size\"?"},
        {"attack", "the choices are life, size, rate, acceleration and at"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(text_advice(arena, names, cases[i][0]), cases[i][1]);
}

static void valid_utf8_ends_at_the_first_bad_byte(void **state) {
    (void)state;
    assert_int_equal(text_valid_utf8("a\0Ș🔥", 8), 8);
    assert_int_equal(text_valid_utf8("aȘ", 2), 1);
    // A stray continuation, an overlong form, a surrogate, and a code past U+10FFFF.
    static const char *const bad[] = {"a\x80", "a\xC0\xAF", "a\xED\xA0\x80", "a\xF4\x90\x80\x80"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(text_valid_utf8(bad[i], strlen(bad[i])), 1);
}

static void frame_numbers_go_in_the_files_own_name(void **state) {
    arena_t *arena = ((fixture_t *)*state)->arena;
    static const char *const cases[][2] = {
        {"a/####.png", "a/0012.png"},
        {"a/%04d.png", "a/0012.png"},
        {"#.png", "12.png"},
        {"f%d.png", "f12.png"},
        {"C#/a.png", "C#/a.png"},
        {"50%done.png", "50%done.png"},
        {"my%20demo.png", "my%20demo.png"},
        {"%s%n 100%/#1-###", "%s%n 100%/#1-012"},
        {"5%_%03d", "5%_012"},
        {"take#2.png", "take#2.png"},
        {"F#minor.png", "F#minor.png"},
        {"###-take#2.png", "012-take#2.png"},
        {"take#2-%03d.png", "take#2-012.png"},
        {"a##1.png", "a121.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const pattern_t pattern = pattern_parse(arena, cases[i][0]);
        assert_string_equal(pattern_path(arena, &pattern, 12), cases[i][1]);
        uint32_t frame = 0;
        assert_int_equal(pattern_match(&pattern, cases[i][1], &frame), pattern.numbered);
        assert_int_equal(frame, pattern.numbered ? 12 : 0);
    }
}

static void shards_share_the_frames_evenly(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 500; trial++) {
        const uint32_t first = random_below(trial, 0, 20), last = first + random_below(trial, 1, 40);
        const uint32_t every = 1 + random_below(trial, 2, 4), parts = 1 + random_below(trial, 3, 12);
        const frame_selection_t whole = selection_of_range(first, last, every);
        uint8_t seen[60] = {0};
        for (uint32_t part = 0; part < parts; part++) {
            const frame_selection_t shard = selection_shard(whole, part, parts);
            assert_in_range(shard.count, whole.count / parts, DIVIDE_UP(whole.count, parts));
            for (uint32_t position = 0; position < shard.count; position++)
                seen[selection_frame(shard, position)]++;
        }
        for (uint32_t frame = 0; frame < COUNT_OF(seen); frame++)
            assert_int_equal(seen[frame], frame >= first && frame <= last && (frame - first) % every == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_arena_aligns_a_type_as_it_asks),     TEST(numbers_print_short),
        TEST(rates_become_simple_fractions),          TEST(no_text_leaves_a_comment),
        TEST(text_is_escaped_for_each_format),        TEST(names_are_made_relative_to_a_file),
        TEST(a_file_has_one_id_by_any_name),          TEST(names_match_in_either_case_of_any_alphabet),
        TEST(a_longer_or_shorter_name_gets_its_stem), TEST(valid_utf8_ends_at_the_first_bad_byte),
        TEST(frame_numbers_go_in_the_files_own_name), TEST(shards_share_the_frames_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
