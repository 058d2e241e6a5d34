#include "torque/script/statement.h"

#include "torque/script/expression.h"
#include "torque/script/function.h"
#include "torque/script/object.h"
#include "torque/script/parser.h"
#include "torque/script/state.h"

static void run_statement(script_t *script);

static bool at_end(const script_t *script) {
    return script->at.kind == TOKEN_END;
}

static void run_or_skip(script_t *script, bool runs) {
    script->skipping += !runs;
    run_statement(script);
    script->skipping -= !runs;
}

static value_t read_bracketed(script_t *script) {
    parser_expect(script, "(");
    const value_t value = expression_read(script);
    parser_expect(script, ")");
    return value;
}

static void run_block(script_t *script) {
    while (!lexer_is(&script->at, "}") && !at_end(script))
        run_statement(script);
    parser_expect(script, "}");
}

// A chain of "else if" is a loop, so that its length does not count as nesting.
static void run_if(script_t *script) {
    const bool was_unknown = script->under_unknown_condition;
    bool taken = false, has_else = false;
    do {
        script->skipping += taken;
        const value_t condition = read_bracketed(script);
        script->skipping -= taken;
        const bool runs = !taken && value_truth(script, condition);
        script->under_unknown_condition |= condition.unknown;
        run_or_skip(script, runs);
        taken |= runs;
        has_else = parser_accept(script, "else");
    } while (has_else && parser_accept(script, "if"));
    if (has_else)
        run_or_skip(script, !taken);
    script->under_unknown_condition = was_unknown;
}

// Returns whether the loop goes on.
static bool run_loop_body(script_t *script, bool condition) {
    const bool entered = condition && parser_is_executing(script);
    run_or_skip(script, entered);
    if (!entered || script->flow == FLOW_RETURN)
        return false;
    const bool broken = script->flow == FLOW_BREAK;
    script->flow = FLOW_ON;
    return !broken && parser_is_executing(script);
}

// A loop whose condition is unknown might never end, so it ends at once.
static bool holds(script_t *script, value_t condition) {
    return !condition.unknown && value_truth(script, condition);
}

static void run_while(script_t *script) {
    const lexer_t test = script->at;
    while (run_loop_body(script, holds(script, read_bracketed(script))))
        parser_repeat(script, test);
}

static void run_do(script_t *script) {
    for (const lexer_t body = script->at;; parser_repeat(script, body)) {
        const bool goes_on = run_loop_body(script, true);
        parser_expect(script, "while");
        script->skipping += !goes_on;
        const value_t condition = read_bracketed(script);
        script->skipping -= !goes_on;
        if (!goes_on || !holds(script, condition))
            return;
    }
}

// One clause of a `for`, or an expression statement. An empty one is true.
static value_t read_clause(script_t *script, const char *closer) {
    const value_t value = lexer_is(&script->at, closer) ? value_of(1) : expression_read(script);
    parser_expect(script, closer);
    return value;
}

static void run_for(script_t *script) {
    parser_expect(script, "(");
    read_clause(script, ";");
    for (const lexer_t test = script->at;; parser_repeat(script, test)) {
        const bool condition = holds(script, read_clause(script, ";"));
        const lexer_t step = script->at;
        script->skipping++;
        read_clause(script, ")");
        script->skipping--;
        if (!run_loop_body(script, condition))
            return;
        parser_repeat(script, step);
        read_clause(script, ")");
    }
}

static void run_foreach(script_t *script, bool of_words) {
    parser_expect(script, "(");
    const char *name = parser_take(script, TOKEN_VARIABLE, "a variable");
    parser_expect(script, "in");
    const char *words = value_text(script, read_clause(script, ")"));
    for (const lexer_t body = script->at;; parser_repeat(script, body)) {
        const char *word = of_words && parser_is_executing(script) ? value_next_word(script, &words) : NULL;
        if (word)
            variable_set(script, name, (value_t){.text = word});
        if (!run_loop_body(script, word != NULL))
            return;
    }
}

static void run_foreach_word(script_t *script) {
    run_foreach(script, true);
}

// The sets of objects that `foreach` walks exist only in the engine, so its body never runs.
static void run_foreach_object(script_t *script) {
    run_foreach(script, false);
}

static bool read_case_label(script_t *script, value_t subject, const char *comparison) {
    bool matches = parser_accept(script, "default");
    if (!matches) {
        parser_expect(script, "case");
        do
            matches |= value_combine(script, comparison, subject, expression_read(script)).number != 0;
        while (parser_accept(script, "or"));
    }
    parser_expect(script, ":");
    return matches;
}

// Cases do not fall through.
static void run_cases(script_t *script, const char *comparison) {
    const value_t subject = read_bracketed(script);
    const bool was_unknown = script->under_unknown_condition;
    script->under_unknown_condition |= subject.unknown;
    parser_expect(script, "{");
    for (bool taken = false; !lexer_is(&script->at, "}") && !at_end(script);) {
        const bool runs = read_case_label(script, subject, comparison) && !taken;
        while (!lexer_is(&script->at, "case") && !lexer_is(&script->at, "default") &&
               !lexer_is(&script->at, "}") && !at_end(script))
            run_or_skip(script, runs);
        taken |= runs;
    }
    parser_expect(script, "}");
    script->under_unknown_condition = was_unknown;
}

static void run_switch_text(script_t *script) {
    run_cases(script, "$=");
}

static void run_switch_number(script_t *script) {
    run_cases(script, "==");
}

static void leave(script_t *script, flow_t flow) {
    read_clause(script, ";");
    if (parser_is_executing(script))
        script->flow = flow;
}

static void run_break(script_t *script) {
    leave(script, FLOW_BREAK);
}

static void run_continue(script_t *script) {
    leave(script, FLOW_CONTINUE);
}

// A `return` under an unknown condition is ignored: such a guard normally passes, since the script is meant
// to be loaded.
static void run_return(script_t *script) {
    leave(script, script->under_unknown_condition ? FLOW_ON : FLOW_RETURN);
}

static void run_datablock(script_t *script) {
    object_declare(script, true);
    parser_expect(script, ";");
}

static void run_package(script_t *script) {
    parser_take(script, TOKEN_NAME, "the package's name");
    parser_expect(script, "{");
    run_block(script);
}

static const struct {
    const char *keyword;
    void (*run)(script_t *script);
} statements[] = {
    {"datablock", run_datablock},
    {"function", function_skip},
    {"package", run_package},
    {"{", run_block},
    {"if", run_if},
    {"while", run_while},
    {"do", run_do},
    {"for", run_for},
    {"foreach$", run_foreach_word},
    {"foreach", run_foreach_object},
    {"switch$", run_switch_text},
    {"switch", run_switch_number},
    {"break", run_break},
    {"continue", run_continue},
    {"return", run_return},
};

static void run_statement(script_t *script) {
    const bool was_repeating = script->repeating;
    script->statement = script->word = script->at;
    if (parser_enter(script)) {
        size_t i = 0;
        while (i < COUNT_OF(statements) && !parser_accept(script, statements[i].keyword))
            i++;
        if (i < COUNT_OF(statements))
            statements[i].run(script);
        else
            read_clause(script, ";");
    }
    script->repeating = was_repeating;
    parser_leave(script);
}

void statements_run(script_t *script) {
    while (!at_end(script)) {
        run_statement(script);
        if (script->flow != FLOW_RETURN)
            script->flow = FLOW_ON; // a break outside any loop does nothing
    }
    script->flow = FLOW_ON;
}
