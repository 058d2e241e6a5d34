#include "torque/script/substitution.h"

#include "base/buffer.h"
#include "base/random.h"
#include "torque/script/expression.h"
#include "torque/script/parser.h"
#include "torque/script/state.h"

#include <ctype.h>

enum { SUBSTITUTION_WORK = 512 };

// Replaces "%%" and "##" with their numbers.
static const script_source_t *expand(script_t *script, const field_slot_t *slot, int32_t index) {
    buffer_t text = {.arena = script->arena};
    for (const char *at = slot->substitution; *at && script_spend(script, 16); at++) {
        if ((*at == '%' || *at == '#') && at[1] == *at)
            buffer_printf(&text, "%d", *at++ == '%' ? RUNNING_EFFECT_ID : index);
        else
            buffer_byte(&text, (uint8_t)*at);
    }
    script_source_t *source = ARENA_NEW(script->arena, script_source_t, 1);
    *source = (script_source_t){slot->substitution_place.file, buffer_text(&text), text.size};
    return source;
}

value_t substitution_evaluate(script_t *script, const object_t *object, const char *field,
                              const field_slot_t *slot, int32_t index, uint32_t copy) {
    const script_source_t *source = expand(script, slot, index);
    if (!script_spend(script, SUBSTITUTION_WORK))
        return VALUE_UNKNOWN;
    script->random_key = random_mix(script->desc.seed, object->id);
    for (const char *at = field; *at; at++)
        script->random_key = random_mix(script->random_key, (uint64_t)tolower((uint8_t)*at));
    script->draws = (uint64_t)copy << 32;
    script->in_substitution = true;
    script->at = lexer_start(source);
    script->at.line = slot->substitution_place.line;
    value_t value = expression_read(script);
    parser_accept(script, ";");
    if (script->substitution_failed || script->at.kind != TOKEN_END) {
        script_warn(script, slot->substitution_place,
                    "the \"$$\" value of %s does not parse, so it is ignored, as in the engine", field);
        value = VALUE_EMPTY;
    }
    script->in_substitution = script->substitution_failed = false;
    return value;
}
