#include "c64/codegen/sequencer.h"

static void add_stage(sequencer_t *script, stage_t stage) {
    const stage_t *last = script->count ? &script->stages[script->count - 1] : NULL;
    const bool follows_scene = !last || last->scene != stage.scene || stage.phase == PHASE_DONE;
    stage.starts_scene = follows_scene && stage.phase != PHASE_DONE;
    stage.clears_cue = follows_scene && last && last->scene->until_cue;
    stage.next = (uint32_t)script->count + (stage.phase != PHASE_DONE);
    script->stages[script->count++] = stage;
}

sequencer_t *sequencer_create(codegen_t *draft) {
    const fire_t *fire = draft->fire;
    sequencer_t *script = ARENA_NEW(draft->arena, sequencer_t, 1);
    script->draft = draft;
    for (size_t i = 0; i < fire->scenes.count; i++) {
        const fire_scene_t *scene = &fire->scenes.items[i];
        const uint32_t steps[] = {scene->ignite, scene->burn, scene->burnout};
        for (phase_t phase = PHASE_IGNITE; phase < PHASE_DONE; phase++)
            if (steps[phase] > 0 || (phase == PHASE_BURN && scene->until_cue))
                add_stage(script, (stage_t){.scene = scene, .phase = phase, .steps = steps[phase]});
    }
    const fire_scene_t *last = &fire->scenes.items[fire->scenes.count - 1];
    if (fire->settings->repeat) {
        script->stages[0].clears_cue = last->until_cue;
        script->stages[script->count - 1].next = 0;
    } else {
        add_stage(script, (stage_t){.scene = last, .phase = PHASE_DONE});
    }
    return script;
}

static asm_operand_t *add_setting(sequencer_t *script, asm_operand_t address, set_when_t when) {
    ARRAY_PUSH(script->draft->arena, &script->settings, (setting_t){.address = address, .when = when});
    return script->settings.items[script->settings.count - 1].values;
}

void sequencer_variable(sequencer_t *script, const char *name, uint32_t bytes, set_when_t when,
                        uint32_t (*value)(const stage_t *stage)) {
    const asm_symbol_t *symbol = codegen_variable(script->draft, name, bytes);
    for (uint32_t byte = 0; byte < bytes; byte++) {
        asm_operand_t *values = add_setting(script, asm_at(symbol, (int32_t)byte), when);
        for (size_t i = 0; i < script->count; i++)
            values[i] = asm_at(NULL, (uint8_t)(value(&script->stages[i]) >> 8 * byte));
    }
}

const char *sequencer_operand(sequencer_t *script, const char *name, set_when_t when,
                              uint32_t (*value)(const stage_t *stage)) {
    for (size_t i = 1; i < script->count; i++) {
        if (value(&script->stages[i]) != value(&script->stages[0])) {
            sequencer_variable(script, name, 1, when, value);
            return name;
        }
    }
    return arena_printf(script->draft->arena, "#%u", (uint8_t)value(&script->stages[0]));
}

void sequencer_address(sequencer_t *script, const char *name, set_when_t when,
                       const asm_operand_t *addresses) {
    const asm_symbol_t *symbol = asm_symbol(&script->draft->code, "%s", name);
    for (int32_t byte = 0; byte < 2; byte++) {
        asm_operand_t *values = add_setting(script, asm_at(symbol, byte), when);
        for (size_t i = 0; i < script->count; i++) {
            values[i] = addresses[i];
            values[i].part = byte ? PART_HIGH : PART_LOW;
        }
    }
}

bool sequencer_any(const sequencer_t *script, uint32_t (*value)(const stage_t *stage)) {
    for (size_t i = 0; i < script->count; i++)
        if (value(&script->stages[i]))
            return true;
    return false;
}

static void emit_load(const sequencer_t *script, routine_t *routine, const char *name,
                      const asm_operand_t *values) {
    codegen_t *draft = script->draft;
    bool varies = false;
    for (size_t i = 1; i < script->count; i++)
        varies |= values[i].symbol != values[0].symbol || values[i].offset != values[0].offset;
    if (!varies) {
        asm_instruction(&routine->list, LDA, MODE_IMMEDIATE, values[0]);
        return;
    }
    const char *table = arena_printf(draft->arena, "stage_%s", name);
    codegen_table(draft, &draft->tables, table, NULL);
    asm_values(&draft->tables, values, script->count);
    CODE(routine, "lda %s,x", table);
}

void sequencer_emit_settings(const sequencer_t *script, routine_t *routine, set_when_t when) {
    for (size_t i = 0; i < script->settings.count; i++) {
        const setting_t *setting = &script->settings.items[i];
        if (setting->when != when)
            continue;
        const asm_operand_t address = setting->address;
        const char *name = address.symbol->name;
        emit_load(script, routine,
                  address.offset ? arena_printf(script->draft->arena, "%s%d", name, address.offset) : name,
                  setting->values);
        asm_instruction(&routine->list, STA, MODE_ABS, address);
    }
}

void sequencer_emit_load(const sequencer_t *script, routine_t *routine, const char *name,
                         uint32_t (*value)(const stage_t *stage)) {
    asm_operand_t values[SCRIPT_MAX_STAGES] = {0};
    for (size_t i = 0; i < script->count; i++)
        values[i].offset = (uint8_t)value(&script->stages[i]);
    emit_load(script, routine, name, values);
}
