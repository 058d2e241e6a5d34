#include "c64/codegen/sequencer.h"

#include <string.h>

sequencer_t *sequencer_create(codegen_t *gen) {
    const timeline_t timeline = gen->fire->timeline;
    sequencer_t *sequencer = ARENA_NEW(gen->arena, sequencer_t, 1);
    *sequencer = (sequencer_t){.gen = gen, .stages = timeline.items, .count = timeline.count};
    return sequencer;
}

static asm_operand_t *add_setting(sequencer_t *sequencer, asm_operand_t address, set_when_t when) {
    ARRAY_PUSH(sequencer->gen->arena, &sequencer->settings,
               (stage_setting_t){.address = address, .when = when});
    return sequencer->settings.items[sequencer->settings.count - 1].values;
}

void sequencer_variable(sequencer_t *sequencer, const char *name, uint32_t bytes, set_when_t when,
                        uint32_t (*value)(const stage_t *stage)) {
    const asm_symbol_t *symbol = codegen_variable(sequencer->gen, name, bytes);
    for (uint32_t byte = 0; byte < bytes; byte++) {
        asm_operand_t *values = add_setting(sequencer, asm_at(symbol, (int32_t)byte), when);
        for (size_t i = 0; i < sequencer->count; i++)
            values[i] = asm_at(NULL, (uint8_t)(value(&sequencer->stages[i]) >> 8 * byte));
    }
}

void sequencer_byte(sequencer_t *sequencer, const asm_symbol_t *byte, set_when_t when,
                    const asm_operand_t *values) {
    memcpy(add_setting(sequencer, asm_at(byte, 0), when), values, sequencer->count * sizeof *values);
}

const char *sequencer_operand(sequencer_t *sequencer, const char *name, set_when_t when,
                              uint32_t (*value)(const stage_t *stage)) {
    for (size_t i = 1; i < sequencer->count; i++) {
        if (value(&sequencer->stages[i]) != value(&sequencer->stages[0])) {
            sequencer_variable(sequencer, name, 1, when, value);
            return name;
        }
    }
    return arena_printf(sequencer->gen->arena, "#%u", (uint8_t)value(&sequencer->stages[0]));
}

void sequencer_address(sequencer_t *sequencer, const char *name, set_when_t when,
                       const asm_operand_t *addresses) {
    const asm_symbol_t *symbol = asm_symbol(&sequencer->gen->code, "%s", name);
    for (int32_t byte = 0; byte < 2; byte++) {
        asm_operand_t *values = add_setting(sequencer, asm_at(symbol, byte), when);
        for (size_t i = 0; i < sequencer->count; i++) {
            values[i] = addresses[i];
            values[i].part = byte ? PART_HIGH : PART_LOW;
        }
    }
}

bool sequencer_any(const sequencer_t *sequencer, uint32_t (*value)(const stage_t *stage)) {
    const timeline_t whole_show = sequencer->gen->plan->desc.fire->timeline;
    for (size_t i = 0; i < whole_show.count; i++)
        if (value(&whole_show.items[i]))
            return true;
    return false;
}

static void emit_load(const sequencer_t *sequencer, routine_t *routine, const char *name,
                      const asm_operand_t *values) {
    codegen_t *gen = sequencer->gen;
    // A long show is timed on a copy with shorter phases. That must differ only in its tables' values, so
    // neither may leave a table out.
    bool varies = gen->plan->desc.trace->fire != gen->plan->desc.fire;
    for (size_t i = 1; i < sequencer->count; i++)
        varies |= values[i].symbol != values[0].symbol || values[i].offset != values[0].offset;
    if (!varies) {
        asm_instruction(&routine->list, LDA, MODE_IMMEDIATE, values[0]);
        return;
    }
    const char *table = arena_printf(gen->arena, "stage_%s", name);
    codegen_table(gen, &gen->tables, table, NULL);
    asm_values(&gen->tables, values, sequencer->count);
    CODE(routine, "lda %s,x", table);
}

void sequencer_emit_settings(const sequencer_t *sequencer, routine_t *routine, set_when_t when) {
    for (size_t i = 0; i < sequencer->settings.count; i++) {
        const stage_setting_t *setting = &sequencer->settings.items[i];
        if (setting->when != when)
            continue;
        const asm_operand_t address = setting->address;
        const char *name = address.symbol->name;
        emit_load(sequencer, routine,
                  address.offset ? arena_printf(sequencer->gen->arena, "%s%d", name, address.offset) : name,
                  setting->values);
        asm_instruction(&routine->list, STA, MODE_ABS, address);
    }
}

void sequencer_emit_load(const sequencer_t *sequencer, routine_t *routine, const char *name,
                         uint32_t (*value)(const stage_t *stage)) {
    asm_operand_t values[TIMELINE_MAX_STAGES] = {0};
    for (size_t i = 0; i < sequencer->count; i++)
        values[i].offset = (uint8_t)value(&sequencer->stages[i]);
    emit_load(sequencer, routine, name, values);
}
