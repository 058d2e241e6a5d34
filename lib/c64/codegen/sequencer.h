// The show as the module goes through it: a list of stages, and the bytes that are set when each starts.
#pragma once

#include "c64/codegen/codegen.h"

enum { SCRIPT_MAX_STAGES = 3 * SHOW_MAX_SCENES + 1 };

// A phase of a scene that has any steps.
typedef struct {
    const fire_scene_t *scene;
    phase_t phase;
    uint32_t steps; // 0 while it waits for a cue, and when the show is done
    uint32_t next;
    bool starts_scene;
    bool clears_cue; // it follows an until-cue scene
} stage_t;

typedef enum { SET_EACH_STAGE, SET_EACH_SCENE } set_when_t;

typedef struct {
    asm_operand_t address;
    set_when_t when;
    asm_operand_t values[SCRIPT_MAX_STAGES];
} setting_t;

typedef struct {
    codegen_t *draft;
    stage_t stages[SCRIPT_MAX_STAGES];
    size_t count;
    ARRAY_OF(setting_t) settings;
} sequencer_t;

sequencer_t *sequencer_create(codegen_t *draft);

// Makes a variable of `bytes` bytes, lowest first, that is set to a function of the stage.
void sequencer_variable(sequencer_t *script, const char *name, uint32_t bytes, set_when_t when,
                        uint32_t (*value)(const stage_t *stage));

// The operand that reads such a byte: the variable, or an immediate if it is the same for every stage.
const char *sequencer_operand(sequencer_t *script, const char *name, set_when_t when,
                              uint32_t (*value)(const stage_t *stage));

// Sets a word that is defined elsewhere, such as an operand, to an address for each stage.
void sequencer_address(sequencer_t *script, const char *name, set_when_t when,
                       const asm_operand_t *addresses);

// Whether the function is ever other than 0.
bool sequencer_any(const sequencer_t *script, uint32_t (*value)(const stage_t *stage));

// With the stage in X, adds the code that makes the settings, and their tables.
void sequencer_emit_settings(const sequencer_t *script, routine_t *routine, set_when_t when);

// With the stage in X, loads A with a function of it.
void sequencer_emit_load(const sequencer_t *script, routine_t *routine, const char *name,
                         uint32_t (*value)(const stage_t *stage));
