// The TorqueScript reader. In these scripts ' stands for ".
#include "support/support.h"

#include "base/random.h"
#include "torque/import/datablock.h"
#include "torque/import/mistake.h"

#include <stdlib.h>
#include <string.h>

enum { SMALL_WORK = 4 << 20 };

static script_source_t source_of(fixture_t *fixture, const char *path, const char *text) {
    char *copy = arena_printf(fixture->arena, "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return (script_source_t){path, copy, strlen(copy)};
}

static status_t try_sources(fixture_t *fixture, const script_source_t *sources, size_t count, uint64_t seed,
                            script_t **script) {
    return script_read(fixture->arena, &(script_desc_t){sources, count, seed, SMALL_WORK, DIALECT_AUTO},
                       script, &fixture->diag);
}

static script_t *read_seeded(fixture_t *fixture, const char *text, uint64_t seed) {
    script_source_t *source = ARENA_NEW(fixture->arena, script_source_t, 1);
    *source = source_of(fixture, "test.cs", text);
    script_t *script = NULL;
    assert_ok(fixture, try_sources(fixture, source, 1, seed, &script));
    return script;
}

static datablock_t block_in(script_t *script, const char *name) {
    assert_non_null(script_find(script, name));
    return (datablock_t){.script = script, .object = script_find(script, name)};
}

static datablock_t block_of(fixture_t *fixture, const char *text, const char *name) {
    return block_in(read_seeded(fixture, text, 1), name);
}

static const char *value_after(fixture_t *fixture, const char *statements, const char *expression,
                               uint64_t seed) {
    const char *text =
        arena_printf(fixture->arena, "%s\ndatablock Probe(P) { value = %s; };", statements, expression);
    return datablock_text(block_in(read_seeded(fixture, text, seed), "P"), "value");
}

static void expressions_follow_the_engine(void **state) {
    static const char *const cases[][2] = {
        {"0.2*0.14 SPC 1", "0.028 1"},
        {"1 + 2 * 3 - -4", "11"},
        {"7 / 2", "3.5"},
        {"7.9 % 4", "3"},
        {"5 % 0", "0"},
        {"1 << 2 + 1", "8"},
        {"0xF0 >> 4 | 16 ^ 1 & 3", "31"},
        {"~0", "-1"},
        {"1 @ 2 < 13", "1"},
        {"'a' @ 'B' $= 'Ab'", "1"},
        {"'a' !$= 'b'", "1"},
        {"'a' == 'b'", "1"},
        {"2 >= 2 && 1 <= 0 || !0", "1"},
        {"1 ? 2 : 0 ? 3 : 4", "3"},
        {"'x' TAB 'y' NL 'z'", "x\ty\nz"},
        {"'3 apples' + '.5e1'", "8"},
        {"true + false", "1"},
        {"BareWord", "BareWord"},
        {"$unset + 1 @ %unset", "1"},
        {"1.23456789", "1.23457"},
        {"'1.23456789'", "1.23456789"},
        {"1.23456789 * 1", "1.23456789"},
        {"'\\'q\\' \\x41\\\\'", "\"q\" A\\"},
        {"mFloor(2.7) + mPow(2, 3) + getMax(1, 5) + mSin(mDegToRad(90))", "16"},
        {"mFloatLength(1 / 3, 4)", "0.3333"},
        {"VectorScale(VectorAdd('1 2 3', '1 0 -1'), 0.5)", "1 1 1"},
        {"VectorLen('3 4 0') SPC VectorCross('1 0 0', '0 1 0')", "5 0 0 1"},
        {"getWord('a b c', 1) @ getWords('a b c d', 2) @ getWordCount('a b c') @ trim(' x ')", "bc d3x"},
        {"$AFX::CLIENT_ONLY", "8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(value_after(*state, "", cases[i][0], 1), cases[i][1]);
}

static void statements_run_at_the_top_level(void **state) {
    static const char *const cases[][2] = {
        {"$X = 2; $x *= 5; $x++;", "11"},
        {"%a[1, 2] = 7; $x = %A1_2;", "7"},
        {"if (0) $x = a; else if (1) { $x = b; } else $x = c;", "b"},
        {"0 && ($x = 1); 1 || ($x = 2); 1 ? 0 : ($x = 3);", ""},
        {"for (%i = 0; %i < 9; %i++) { if (%i == 1) continue; if (%i > 3) break; $x = $x @ %i; }", "023"},
        {"for (%i = 0; %i < 2; %i++) for (%j = 0;; %j++) { if (%j == 2) break; $x = $x @ %i; }", "0011"},
        {"while ($x < 5) $x += 2;", "6"},
        {"do { $x++; } while ($x < 3);", "3"},
        {"foreach$ (%w in 'a b') $x = %w @ $x;", "ba"},
        {"switch$ (afxGetEngine()) { case TGE: $x = 1; case 'x' or 't3d': $x = 2; default: $x = 3; }", "2"},
        {"switch (4) { case 1: $x = 1; default: $x = 3; }", "3"},
        {"$x = 1; /* $x = 2;\n */ // $x = 3;\n/// doc\n", "1"},
        {"function f(%a) { $x = 1; while (1) { '}'; } } f(); package P { function A::b() {} };", ""},
        {"new Thing(T) { a = 4; new Part() { b = 1; }; }; T.a += 1; $x = T.getId().a;", "5"},
        {"$v = isFunction(afxGetVersion) ? afxGetVersion() : 1.02; if ($v < 2.0) return; $x = on;", "on"},
        {"if (!isObject(TheLevel) || !loadedOk()) return; while (!ready()) {} $x = on;", "on"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(value_after(*state, cases[i][0], "$x", 1), cases[i][1]);
    assert_null(script_find(read_seeded(*state, "if (1) return; datablock Probe(P) {};", 1), "P"));
}

static void random_numbers_come_from_the_seed(void **state) {
    uint32_t seen = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        const long whole = strtol(value_after(*state, "", "getRandom(5, 2)", seed), NULL, 10);
        assert_in_range(whole, 2, 5);
        seen |= 1U << whole;
        assert_near(strtod(value_after(*state, "", "getRandomF(1, 2)", seed), NULL), 1.5, 0.5);
    }
    assert_int_equal(seen, 0x3C);
    assert_string_equal(value_after(*state, "", "getRandom()", 3), value_after(*state, "", "getRandom()", 3));
    assert_string_equal(value_after(*state, "", "getRandom() == getRandom()", 3), "0");
}

static void children_inherit_what_the_engine_validated(void **state) {
    script_t *script = read_seeded(
        *state,
        "datablock ParticleEmitterData(Still) { EJECTIONVELOCITY = 9; ejectionVelocity = 0; thetaMax = 30; };"
        "datablock afxParticleEmitterConeData(Fast : still) { ejectionVelocity = 5; };"
        "Still.thetaMax = 40;"
        "datablock ParticleData(A) { times[1] = 0.5; times[2] = 1; sizes[2] = 7; lifetimeMS = 99.9; };"
        "datablock ParticleData(B : A) { times[2] = 0.7; times[3] = 1; sizes[2] = 3; };",
        1);
    const datablock_t fast = block_in(script, "fast");
    assert_near(datablock_number(fast, "velocityVariance"), 0, 0);
    assert_near(datablock_number(fast, "thetaMax"), 30, 0);
    assert_near(datablock_number(fast, "spreadMax"), 90, 0);
    assert_near(datablock_number(block_in(script, "B"), "sizes[3]"), 7, 0);
    assert_int_equal(datablock_integer(block_in(script, "B"), "lifetimeMS"), 99);
    assert_string_equal(fixture_messages(*state), "");
}

static void a_misspelt_field_is_ignored_with_its_line(void **state) {
    fixture_t *fixture = *state;
    const datablock_t block = block_of(
        fixture,
        "\xEF\xBB\xBF// caf\xE9\r\ndatablock ParticleData(P)\r{\n dragCoeffiecient = 2; _mine = 1; };", "P");
    assert_near(datablock_number(block, "dragCoefficient"), 0, 0);
    script_use(block.script, script_find(block.script, "P"));
    mistakes_warn(fixture->arena, block.script);
    assert_int_equal(fixture->diag.messages.count, 1);
    assert_int_equal(fixture->diag.messages.items[0].place.line, 4);
    assert_message(fixture, "did you mean \"dragCoefficient\"?");
}

static void fields_are_read_as_the_engine_reads_them(void **state) {
    const datablock_t block =
        block_of(*state,
                 "datablock ParticleData(P) { dragCoefficient = 6; gravityCoefficient = 0 / 0;"
                 "colors[0] = '1 0.5 0'; colors[1] = Orange; useInvAlpha = 'TRUE';"
                 "textureCoords = '1,2 3\\n4\\tx 5'; };",
                 "P");
    assert_near(datablock_number(block, "dragCoefficient"), 5, 0);
    assert_message(*state, "dragCoefficient is 6, outside 0 to 5; 5 is used");
    assert_near(datablock_number(block, "gravityCoefficient"), 0, 0);
    assert_near(datablock_color(block, "colors").a, 1, 0);
    assert_near(datablock_color(block, "colors[1]").g, 165 / 255.0, 0);
    assert_true(datablock_flag(block, "useInvAlpha"));
    const number_list_t numbers = datablock_numbers(block, "textureCoords");
    assert_int_equal(numbers.count, 4);
    assert_memory_equal(numbers.items, ((double[]){1, 3, 0, 5}), 4 * sizeof(double));
}

static void substitutions_stand_beside_plain_values(void **state) {
    datablock_t block = block_of(
        *state,
        "function Spell::onActivate(%this, %spell) { %n = 3 + 4; %spell._given = %argument;"
        "  %spell._given = %n * 2; %spell._each[%i] = getRandom(); %spell._loop = %spell._loop; }"
        "datablock Probe(Extra) { _declared = 6; };"
        "datablock Probe(P) { index = '$$ ## * 2'; keep = 4; keep = '$$ \\'~~\\''; clear = 4; clear = '$$ "
        "\\'~0\\'';"
        "  lost = 45; lost = '$$ %%._loop + pick()'; given = '$$ %%._given + %%._declared'; broken = 1;"
        "  broken = '$$ (1'; a = '$$ %%._each[##]'; b = '$$ %%._each[##]'; drawn = '$$ getRandom()'; };",
        "P");
    block.index = 5;
    assert_string_equal(datablock_text(block, "index"), "10");
    assert_string_equal(datablock_text(block, "keep"), "4");
    assert_string_equal(datablock_text(block, "clear"), "");
    assert_string_equal(datablock_text(block, "given"), "20");
    assert_string_equal(datablock_text(block, "a"), datablock_text(block, "b"));
    assert_string_equal(fixture_messages(*state), "");
    assert_string_equal(datablock_text(block, "lost"), "45");
    assert_message(*state, "depends on the running game, so the plain value is used");
    assert_string_equal(datablock_text(block, "broken"), "1");
    assert_message(*state, "does not parse");
    datablock_t other = block;
    other.copy = other.index = 6;
    assert_string_equal(datablock_text(block, "drawn"), datablock_text(block, "drawn"));
    assert_string_not_equal(datablock_text(block, "drawn"), datablock_text(other, "drawn"));
    assert_string_not_equal(datablock_text(block, "a"), datablock_text(other, "a"));
}

static void a_sub_script_runs_where_it_is_execd(void **state) {
    fixture_t *fixture = *state;
    const script_source_t main =
        source_of(fixture, "main.cs",
                  "%size = 3; exec('./parts/Sub'); exec('./sound.cs');"
                  "datablock afxMagicSpellData(S) { addCastingEffect = A; castingDur = P.sizes[0]; };"
                  "S.addImpactEffect(B); add_sparks(S);");
    const script_source_t sub =
        source_of(fixture, "parts/sub.tscript",
                  "datablock ParticleData(P) { sizes[0] = %size; }; function add_sparks(%spell) {"
                  "  %spell.addLingerEffect(C); %other.addLingerEffect(D); } return;");
    const script_source_t orders[][2] = {{main, sub}, {sub, main}};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        script_t *script = NULL;
        assert_ok(fixture, try_sources(fixture, orders[i], 2, 1, &script));
        const datablock_t spell = block_in(script, "S");
        assert_near(datablock_number(spell, "castingDur"), 3, 0);
        assert_int_equal(spell.object->members.count, 3);
        assert_string_equal(spell.object->members.items[2].name, "C");
        assert_int_equal(script_unread(script)->count, 1);
        assert_string_equal(script_unread(script)->items[0].path, "./sound.cs");
    }
}

static void a_script_runs_when_what_it_declares_is_needed(void **state) {
    fixture_t *fixture = *state;
    const script_source_t sources[] = {
        source_of(fixture, "a.cs", "datablock Probe(Child : Base) { b = Other.b; }; Last.c = 3;"),
        source_of(fixture, "base.cs", "datablock Probe(Base) { a = $a; };"),
        source_of(fixture, "main.cs", "$a = 1; exec('./base.cs');"),
        source_of(fixture, "other.cs", "datablock Probe(Other) { b = 2; };"),
        source_of(fixture, "z.cs", "datablock Probe(Last) {};")};
    script_t *script = NULL;
    assert_ok(fixture, try_sources(fixture, sources, COUNT_OF(sources), 1, &script));
    assert_string_equal(datablock_text(block_in(script, "Child"), "a"), "1");
    assert_string_equal(datablock_text(block_in(script, "Child"), "b"), "2");
    assert_string_equal(datablock_text(block_in(script, "Last"), "c"), "3");
}

static void assert_refused(fixture_t *fixture, const char *text, const char *message) {
    const script_source_t source = source_of(fixture, "test.cs", text);
    script_t *script = NULL;
    fixture->diag.messages.count = 0;
    assert_int_equal(try_sources(fixture, &source, 1, 1, &script), STATUS_BAD_INPUT);
    assert_int_equal(diag_count(&fixture->diag, SEVERITY_ERROR), 1);
    assert_message(fixture, message);
}

static void bad_scripts_are_refused_with_the_cause(void **state) {
    static const char *const cases[][2] = {
        {"datablock A(B) { c = 1 d = 2; };", "expected \";\" before this"},
        {"datablock A(B) { c = 'open;\n};", "not closed on its line"},
        {"$a = 1; /* open", "never closed"},
        {"function f() { if (1) {}", "the file ends where the function's \"}\" should come"},
        {"$a = `1`;", "no meaning"},
        {"if (0) { $a = ; }", "expected a value"},
        {"\xFF\xFE$", "UTF-16"},
        {"while (1) {}", "too much work"},
        {"for ($a = x;; $a = $a @ $a) {}", "too much work"},
        {"for (;;) datablock ParticleData(P @ %i++) {};", "too much work"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(*state, cases[i][0], cases[i][1]);
}

static void a_keyword_in_the_wrong_case_is_named(void **state) {
    static const char *const cases[][2] = {
        {"DataBlock ParticleData(P) {};", "keywords are lower case; write \"datablock\""},
        {"If ($a) { $b = 1; }", "write \"if\""},
        {"if ($a) {} Else {}", "write \"else\""},
        {"$a = New ScriptObject();", "write \"new\""},
        {"datablock A(B) { c = 1 spc 2; };", "upper case; write \"SPC\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(*state, cases[i][0], cases[i][1]);
}

// The loop takes more than SMALL_WORK, but less than the padding allows to code that runs once.
static void length_buys_a_script_no_more_time_for_its_loops(void **state) {
    fixture_t *fixture = *state;
    buffer_t text = {.arena = fixture->arena};
    for (int i = 0; i < 20000; i++)
        buffer_puts(&text, "A.b = 0.5;\n");
    read_seeded(fixture, arena_printf(fixture->arena, "datablock Probe(A) {}; %s", buffer_text(&text)), 1);
    assert_refused(
        fixture,
        arena_printf(fixture->arena, "/* %s */ for (%%i = 0; %%i < 10000; %%i++) {}", buffer_text(&text)),
        "too much work");
}

static void nesting_of_every_kind_is_limited(void **state) {
    static const char *const openers[] = {"(",  "{",   "- ",   "$a = ",         "if (1) ",
                                          "f(", "$a[", "1 ? ", "new A() { b = "};
    fixture_t *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        buffer_t text = {.arena = fixture->arena};
        for (int j = 0; j < 5000; j++)
            buffer_puts(&text, openers[i]);
        assert_refused(fixture, buffer_text(&text), "nested more than 200 deep");
    }
}

// Writes a random sum of products with only the brackets that it needs, and returns its value.
static double write_sum(buffer_t *text, uint64_t key, uint32_t depth) {
    double sum = 0;
    for (uint64_t term = 0; term <= random_below(key, 0, 3); term++) {
        const uint64_t own = random_mix(key, term + 1);
        const bool minus = term > 0 && random_below(own, 0, 2);
        const uint32_t factor = 1 + random_below(own, 1, 9);
        buffer_printf(text, "%s%u * (", term == 0 ? "" : minus ? " - " : " + ", factor);
        const double inner = depth > 0 ? write_sum(text, own, depth - 1) : (buffer_puts(text, "3"), 3);
        buffer_puts(text, ") / 2");
        sum += (minus ? -1 : 1) * (factor * inner / 2);
    }
    return sum;
}

static void random_arithmetic_agrees_with_c(void **state) {
    const fixture_t *fixture = *state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        buffer_t text = {.arena = fixture->arena};
        const double expected = write_sum(&text, seed, 2);
        assert_near(strtod(value_after(*state, "", buffer_text(&text), 1), NULL), expected, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(expressions_follow_the_engine),
        TEST(statements_run_at_the_top_level),
        TEST(random_numbers_come_from_the_seed),
        TEST(children_inherit_what_the_engine_validated),
        TEST(a_misspelt_field_is_ignored_with_its_line),
        TEST(fields_are_read_as_the_engine_reads_them),
        TEST(substitutions_stand_beside_plain_values),
        TEST(a_sub_script_runs_where_it_is_execd),
        TEST(a_script_runs_when_what_it_declares_is_needed),
        TEST(a_keyword_in_the_wrong_case_is_named),
        TEST(length_buys_a_script_no_more_time_for_its_loops),
        TEST(bad_scripts_are_refused_with_the_cause),
        TEST(nesting_of_every_kind_is_limited),
        TEST(random_arithmetic_agrees_with_c),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
