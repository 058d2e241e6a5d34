// The field-table reader and writer, on a table that has every kind.
#include "support/support.h"

#include "base/random.h"
#include "base/vec3.h"
#include "preset/json.h"

#include <string.h>

typedef enum { SHADE_BLACK, SHADE_DARK_GREY, SHADE_LIGHT_RED } sample_shade_t;
static const char *const shades[] = {"black", "dark-grey", "light-red", NULL};

typedef struct {
    origin_t origin;
    range_t life;
    number_curve_t size;
    color_curve_t color;
} puff_t;

static const field_t puff_fields[] = {
    {"life", AT(puff_t, life), RANGE(POSITIVE(60)), .fallback = "1"},
    {"size", AT(puff_t, size), CURVE(NUMBER(0, 100)), .fallback = "2"},
    {"color", AT(puff_t, color), CURVE(COLOR), .fallback = "\"#ffffff\""},
};
static const value_type_t puff_type = {OBJECT_OF("puff", puff_t, puff_fields)};

typedef enum { PART_JET, PART_GROUP } part_kind_t;
static const char *const part_kinds[] = {"jet", "group", NULL};

typedef struct part {
    origin_t origin;
    part_kind_t kind;
    reference_t puff;
    LIST_OF(struct part) parts;
} sample_part_t;

static const value_type_t part_type;
static const field_t part_fields[] = {
    {"type", AT(sample_part_t, kind), CHOICE(part_kinds), .required = true},
    {"puff", AT(sample_part_t, puff), REFERENCE("puffs"), .variants = VARIANT(PART_JET), .required = true},
    {"parts", AT(sample_part_t, parts), LIST(&part_type, 0, 4), .variants = VARIANT(PART_GROUP)},
};
static const value_type_t part_type = {OBJECT_OF("part", sample_part_t, part_fields), .tagged = true};

typedef struct {
    origin_t origin;
    uint32_t seed, screen;
    bool has_screen;
    int32_t lean;
    bool leans;
    sample_shade_t shade;
    vec3_t wind;
    LIST_OF(puff_t) puffs;
    LIST_OF(sample_part_t) parts;
} sample_t;

static const field_t sample_fields[] = {
    {"seed", AT(sample_t, seed), INTEGER(0, UINT32_MAX), .fallback = "1"},
    {"screen", AT(sample_t, screen), ADDRESS(0x400, 0xFC00), GIVEN(sample_t, has_screen)},
    {"lean", AT(sample_t, lean), INTEGER(-5, 5), .fallback = "-1"},
    {"lean", AT(sample_t, leans), BOOLEAN, .fallback = "true"},
    {"shade", AT(sample_t, shade), NUMBERED_CHOICE(shades), .fallback = "\"black\""},
    {"wind", AT(sample_t, wind), VECTOR(100), .fallback = "[1, 0, 0]"},
    {"puffs", AT(sample_t, puffs), MAP(&puff_type, 8)},
    {"parts", AT(sample_t, parts), LIST(&part_type, 0, 4)},
};
static const value_type_t sample_type = {OBJECT_OF("sample", sample_t, sample_fields)};

static status_t try_reading(fixture_t *fixture, const char *members, sample_t *sample) {
    fixture->diag.messages.count = 0;
    return preset_read(fixture_preset(fixture, "{'target': 'c64', %s}", members), &sample_type, sample,
                       &fixture->diag);
}

static sample_t read_sample(fixture_t *fixture, const char *members) {
    sample_t sample;
    assert_ok(fixture, try_reading(fixture, members, &sample));
    return sample;
}

static void what_is_left_out_takes_its_default(void **state) {
    const sample_t sample = read_sample(*state, "'note': 'x', '$schema': 'y', 'puffs': {'a': {'note': 'z'}}");
    assert_int_equal(sample.seed, 1);
    assert_int_equal(sample.lean, -1);
    assert_true(sample.leans);
    assert_false(sample.has_screen);
    assert_near(sample.wind.x, 1, 0);
    assert_string_equal(sample.puffs.items[0].origin.name, "a");
    assert_near(sample.puffs.items[0].life.high, 1, 0);
    assert_near(sample.puffs.items[0].size.items[0].value, 2, 0);
}

static void values_are_read_as_people_spell_them(void **state) {
    assert_int_equal(read_sample(*state, "'seed': 3735928559").seed, 0xDEADBEEF);
    assert_int_equal(read_sample(*state, "'screen': '$c000'").screen, 0xC000);
    assert_int_equal(read_sample(*state, "'screen': '0X0400'").screen, 0x400);
    assert_int_equal(read_sample(*state, "'lean': -3.0").lean, -3);
    assert_false(read_sample(*state, "'lean': false").leans);
    assert_int_equal(read_sample(*state, "'shade': 'Dark Gray'").shade, SHADE_DARK_GREY);
    assert_int_equal(read_sample(*state, "'shade': 'LIGHT_RED'").shade, SHADE_LIGHT_RED);
    assert_int_equal(read_sample(*state, "'shade': 2").shade, SHADE_LIGHT_RED);
    const sample_t sample =
        read_sample(*state, "'puffs': {'a': {}, 'Big Puff': {'color': [[0, '#FF0000'], [1, '#00000033']]}},"
                            "'parts': [{'type': 'jet', 'puff': 'big-puff'}]");
    assert_int_equal(sample.parts.items[0].puff.index, 1);
    assert_near(sample.puffs.items[1].color.items[0].value.r, 1, 0);
    assert_near(sample.puffs.items[1].color.items[1].value.a, 0.2, 1e-12);
}

static void like_copies_keys_through_a_chain_in_any_order(void **state) {
    const sample_t sample = read_sample(*state, "'puffs': {'c': {'like': 'b'}, 'b': {'like': 'a', 'size': 7},"
                                                "'a': {'life': [2, 3], 'size': [[0, 1], [1, 4]]}}");
    assert_near(sample.puffs.items[0].life.low, 2, 0);
    assert_int_equal(sample.puffs.items[0].size.count, 1);
    assert_near(sample.puffs.items[0].size.items[0].value, 7, 0);
}

static void faults_name_the_key_the_value_and_the_rule(void **state) {
    static const char *const cases[][2] = {
        {"'seed': -1", "seed: must be a whole number from 0 to 4294967295, not -1"},
        {"'seed': 1.5", "seed: must be a whole number from 0 to 4294967295, not 1.5"},
        {"'seed': 1e999", "not an infinite number"},
        {"'seed': true", "not true"},
        {"'screen': 400", "screen: must be a whole number from $0400 to $FC00, not 400"},
        {"'screen': '4000'", "write a number without quotes, or hexadecimal as \"$20\""},
        {"'lean': []", "must be a whole number from -5 to 5, or true or false, not []"},
        {"'sede': 1", "sede: unknown key; did you mean \"seed\"?"},
        {"'Seed': 1", "did you mean \"seed\"?"},
        {"'shade': 'blak'", "did you mean \"black\"?"},
        {"'shade': 3", "must be black, dark-grey or light-red (or its number), not 3"},
        {"'wind': [1, 2]", "wind: must be a list of 3"},
        {"'wind': [1, 2, 300]", "wind[2]: must be a number from -100 to 100, not 300"},
        {"'note': 3", "note: must be text"},
        {"'puffs': {'a': {'life': 0}}", "puffs.a.life: must be a number above 0"},
        {"'puffs': {'a': {'life': [3, 2]}}", "low end first, not [3,2]"},
        {"'puffs': {'a': {'size': [1, 2]}}", "or a curve [[at, value], ...], not [1,2]"},
        {"'puffs': {'a': {'size': [[1, 2], [0, 2]]}}", "puffs.a.size[1]: a curve's keys must be in order"},
        {"'puffs': {'a': {'color': '#12345'}}", "#rrggbb"},
        {"'puffs': {'a': {'like': 'a'}}", "makes a cycle"},
        {"'puffs': {'a': {'like': 'b'}, 'b': {'like': 'a'}}", "makes a cycle"},
        {"'puffs': {'smoke': {}, 'b': {'like': 'smok'}}", "did you mean \"smoke\"?"},
        {"'parts': [{}]", "parts[0]: the key \"type\" is missing"},
        {"'parts': [{'type': 'jet'}]", "parts[0]: the key \"puff\" is missing"},
        {"'parts': [{'type': 'group', 'puff': 'a'}]", "this key is for type \"jet\", not \"group\""},
        {"'parts': [{'type': 'group', 'parts': [{'type': 'jet', 'puff': 'a'}]}]",
         "parts[0].parts[0].puff: \"a\" is not in \"puffs\""},
        {"'parts': [1, 2, 3, 4, 5]", "parts: has 5 items"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample_t sample;
        assert_int_equal(try_reading(*state, cases[i][0], &sample), STATUS_BAD_INPUT);
        assert_message(*state, cases[i][1]);
    }
}

static void every_fault_is_reported_and_each_once(void **state) {
    fixture_t *fixture = *state;
    sample_t sample;
    try_reading(fixture, "'seed': -1, 'x': 1, 'puffs': {'b': {'like': 'a'}, 'a': {'life': -1}}", &sample);
    assert_int_equal(fixture->diag.messages.count, 3);
    assert_message(fixture, "puffs.a.life");
}

static const char *printed(fixture_t *fixture, const cJSON *tree) {
    buffer_t text = {.arena = fixture->arena};
    json_print(tree, &text);
    return buffer_text(&text);
}

static void writing_gives_back_what_was_not_a_default(void **state) {
    fixture_t *fixture = *state;
    static const char *const members[] = {
        "'seed': 4000000000",
        "'screen': '$C000'",
        "'lean': false",
        "'shade': 'light-red'",
        "'wind': [0.5, -2, 0]",
        "'puffs': {'a': {}, 'b': {'life': [1, 2], 'size': [[0, 1], [0.5, 3]], 'color': '#10203040'}}",
        "'parts': [{'type': 'group', 'parts': [{'type': 'group'}]}]",
    };
    for (uint32_t subset = 0; subset < 1U << COUNT_OF(members); subset++) {
        const char *text = "'note': 'n'";
        for (size_t i = 0; i < COUNT_OF(members); i++)
            if (subset >> i & 1)
                text = arena_printf(fixture->arena, "%s, %s", text, members[i]);
        const sample_t sample = read_sample(fixture, text);
        assert_string_equal(
            printed(fixture, preset_write(fixture->arena, TARGET_C64, "n", &sample_type, &sample)),
            printed(fixture, fixture_preset(fixture, "{'target': 'c64', %s}", text)->root));
    }
}

static status_t try_edit(fixture_t *fixture, const char *edit, preset_t *preset) {
    static const char text[] = "{\"target\":\"c64\",\"a\":{\"b\":1,\"c.d\":2},\"list\":[1,[2]]}";
    const preset_desc_t desc = {
        .name = "test", .text = text, .size = strlen(text), .edits = &edit, .edit_count = 1};
    return preset_open(fixture->arena, &desc, preset, &fixture->diag);
}

static void edits_reach_any_key(void **state) {
    fixture_t *fixture = *state;
    static const char *const cases[][2] = {
        {"a.b=[1,2]", "\"a\": {\"b\": [1, 2], \"c.d\": 2}"},
        {"a[\"c.d\"]=$20", "{\"b\": 1, \"c.d\": \"$20\"}"},
        {"a.b=null", "\"a\": {\"c.d\": 2}"},
        {"a.b=x\\u0000", "\"b\": \"x\\\\u0000\""},
        {"a.b=x=y", "\"b\": \"x=y\""},
        {"list[1][0]=5", "[1, [5]]"},
        {"list.0=true", "[true, [2]]"},
        {"list[2].k=1", "[1, [2], {\"k\": 1}]"},
        {"new[0].deep=1", "\"new\": [{\"deep\": 1}]"},
    };
    preset_t preset;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(fixture, try_edit(fixture, cases[i][0], &preset));
        assert_contains(printed(fixture, preset.root), cases[i][1]);
    }
    static const char *const refused[] = {
        "",         "a",       "=1",     "a..b=1",          "list[3]=1",      "list[x]=1",
        "list[0=1", "a.b.c=1", "a=\xFF", "a=\"x\\u0000y\"", "a=\"x\\users\"", "a=[{\"b\": 1, \"b\": 2}]"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(try_edit(fixture, refused[i], &preset), STATUS_BAD_USAGE);
}

static void syntax_errors_name_their_cause_and_place(void **state) {
    fixture_t *fixture = *state;
    static const struct {
        const char *text, *cause;
        uint32_t line, column;
    } cases[] = {
        {"{\n  // hot\n  \"a\": 1\n}", "no comments", 2, 3},
        {"{\"a\": 1, /* hot */ \"b\": 2}", "no comments", 1, 10},
        {"{\"a\": 1 // hot\n}", "no comments", 1, 9},
        {"# hot\n{}", "no comments", 1, 1},
        {"{}\n// hot", "no comments", 2, 1},
        {"{\"a\": 1,\r\n}", "trailing comma", 1, 8},
        {"{\"a\": 1,}", "trailing comma", 1, 8},
        {"{\"a\": [1,]}", "trailing comma", 1, 9},
        {"{\"a\": [1, 2, ]}", "trailing comma", 1, 12},
        {"{'a': 1}", "single quotes", 1, 2},
        {"{\"é\": 'x'}", "single quotes", 1, 7},
        {"\xEF\xBB\xBF{\"a\": 'x'}", "single quotes", 1, 7},
        {"{“a”: 1}", "typographic", 1, 2},
        {"{a: 1}", "a key goes in double quotes", 1, 2},
        {"{\"a\": red}", "text goes in double quotes", 1, 7},
        {"{\"a\": True}", "true, false and null", 1, 7},
        {"{\"a\": .5}", "starts with a digit", 1, 7},
        {"{\"a\": [1,.5]}", "starts with a digit", 1, 10},
        {"{\"a\": +1}", "starts with a digit", 1, 7},
        {"{\"a\": 0x20}", "hexadecimal number goes in quotes", 1, 7},
        {"{\"a\": [1,0x20]}", "hexadecimal number goes in quotes", 1, 10},
        {"{\"a\": $20}", "hexadecimal number goes in quotes", 1, 7},
        {"{\"a\": 1,5}", "decimal point", 1, 8},
        {"{\"a\": 5s}", "no unit", 1, 8},
        {"{\"a\": [1,5s]}", "no unit", 1, 11},
        {"{\"a\": NaN}", "finite", 1, 7},
        {"{\"a\": 1\n \"b\": 2}", "comma or a colon is missing", 1, 8},
        {"{\"a\": [1 2]}", "comma or a colon is missing", 1, 9},
        {"{\"a\": \"x,\n \"b\": 2}", "closing quote", 1, 10},
        {"{\"a\": \"x]\",}", "trailing comma", 1, 11},
        {"{\"a\": \"x]\", b: 2}", "a key goes in double quotes", 1, 13},
        {"{\"a\": \"[\", b: 2}", "a key goes in double quotes", 1, 12},
        {"{\"a\": \"x]\" \"b\": 2}", "comma or a colon is missing", 1, 11},
        {"{\"a\": \"\\\"}\" \"b\": 2}", "comma or a colon is missing", 1, 12},
        {"{\"a\": [\"{\", 1 2]}", "comma or a colon is missing", 1, 14},
        {"{\"a\": \"[\"}}", "text follows the end", 1, 11},
        {"{\"a\": \"x\\\\y,\n \"b\": 2}", "closing quote", 1, 13},
        {"{\r\"a\": 1,\r\"b\": x}", "text goes in double quotes", 3, 6},
        {"{\"a\": [1}", "does not match", 1, 9},
        {"{\"a\": 1\n", "ends early", 1, 8},
        {"{\"a\": 1},\"b\": 2}", "text follows the end", 1, 9},
        {"{\"a\": \"art\\images\"}", "write / or", 1, 11},
        {"{\"a\": \"out\\users\"}", "write / or", 1, 11},
        {"{\"a\": \"caf\xE9\"}", "not UTF-8", 1, 11},
        {"{\"a\": \"x\\u0000\"}", "cannot hold the character", 1, 9},
        {"```json\n{}\n```", "Markdown fence", 1, 1},
        {"{\"a\": 1,\n<<<<<<< HEAD\n\"b\": 2}", "merge conflict", 2, 1},
        {"{\"a\": [1\n<<<<<<< HEAD\n]}", "merge conflict", 2, 1},
        {" \n", "empty", 0, 0},
        {"{\"a\": [{\"b\": 1, \"b\": 2}]}", "a[0].b: the key \"b\" is repeated", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *tree;
        fixture->diag.messages.count = 0;
        assert_int_equal(
            json_parse(fixture->arena, "f", cases[i].text, strlen(cases[i].text), &tree, &fixture->diag),
            STATUS_BAD_INPUT);
        const place_t place = fixture->diag.messages.items[0].place;
        assert_message(fixture, cases[i].cause);
        assert_string_equal(
            arena_printf(fixture->arena, "%s %u:%u", cases[i].text, place.line, place.column),
            arena_printf(fixture->arena, "%s %u:%u", cases[i].text, cases[i].line, cases[i].column));
    }
}

// Strict JSON has neither, but stored presets may.
static void a_bare_decimal_point_and_a_raw_tab_are_read(void **state) {
    const cJSON *root = fixture_preset(*state, "{'target': 'c64', 'a': [1., 'x\ty']}")->root;
    assert_contains(printed(*state, root), "[1, \"x\\ty\"]");
}

static void what_a_string_holds_does_not_change_the_hint(void **state) {
    fixture_t *fixture = *state;
    static const char *const pieces[] = {"]}", "[{", "],", "{,", "\\\"", "\\\\", "}:", "//"};
    static const char *const endings[] = {",}", " \"b\": 1}",   ", b: 1}",       "}}",
                                          "]",  ",, \"b\": 1}", ", \"b\": [1,]}"};
    for (uint32_t trial = 0; trial < 500; trial++) {
        const char *odd =
            arena_printf(fixture->arena, "%s%s", pieces[random_below(trial, 0, COUNT_OF(pieces))],
                         pieces[random_below(trial, 1, COUNT_OF(pieces))]);
        const char *hints[2];
        for (size_t i = 0; i < COUNT_OF(hints); i++) {
            const char *text = arena_printf(fixture->arena, "{\"a\": \"%s\"%s", i ? odd : "text",
                                            endings[trial % COUNT_OF(endings)]);
            cJSON *tree;
            diag_t diag = {.arena = fixture->arena};
            assert_int_equal(json_parse(fixture->arena, "f", text, strlen(text), &tree, &diag),
                             STATUS_BAD_INPUT);
            const message_t *message = diag.messages.items;
            hints[i] = arena_printf(fixture->arena, "%u %.*s", message->place.column,
                                    (int)strcspn(message->text, "\n"), message->text);
        }
        assert_string_equal(hints[0], hints[1]);
    }
}

static void damaged_text_is_read_or_refused_with_one_message(void **state) {
    fixture_t *fixture = *state;
    static const char sound[] = "{\"a\": [1, 2.5, {\"b\": \"x\\n\"}],\n \"c\": null}",
                      letters[] = "{}[],:\"\\' \n0x/\xC3";
    for (uint32_t trial = 0; trial < 5000; trial++) {
        const uint32_t start = random_below(trial, 0, 2) * random_below(trial, 1, sizeof sound - 2);
        char *text =
            arena_strndup(fixture->arena, sound + start, 1 + random_below(trial, 2, 2 * sizeof sound));
        text[random_below(trial, 3, (uint32_t)strlen(text))] =
            letters[random_below(trial, 4, sizeof letters - 1)];
        cJSON *tree;
        fixture->diag.messages.count = 0;
        const status_t status = json_parse(fixture->arena, "f", text, strlen(text), &tree, &fixture->diag);
        assert_int_equal(fixture->diag.messages.count, status != STATUS_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(what_is_left_out_takes_its_default),
        TEST(values_are_read_as_people_spell_them),
        TEST(like_copies_keys_through_a_chain_in_any_order),
        TEST(faults_name_the_key_the_value_and_the_rule),
        TEST(every_fault_is_reported_and_each_once),
        TEST(writing_gives_back_what_was_not_a_default),
        TEST(edits_reach_any_key),
        TEST(syntax_errors_name_their_cause_and_place),
        TEST(a_bare_decimal_point_and_a_raw_tab_are_read),
        TEST(what_a_string_holds_does_not_change_the_hint),
        TEST(damaged_text_is_read_or_refused_with_one_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
