#include "preset/schema.h"

#include "preset/json.h"
#include "target/target.h"

static status_t run_schema(run_t *run) {
    const value_type_t *settings[TARGET_COUNT];
    for (size_t i = 0; i < TARGET_COUNT; i++)
        settings[i] = targets[i]->settings;
    buffer_t out = {.arena = run->arena};
    json_print(preset_schema(run->arena, settings), &out);
    run_output(run, &out);
    return STATUS_OK;
}

const command_t schema_command = {
    .id = COMMAND_SCHEMA,
    .name = "schema",
    .summary = "print the JSON Schema of presets, for editors and validators",
    .operands = TAKES_NOTHING,
    .examples = (const example_t[]){{"firegen schema -o firegen.schema.json",
                                     "Then put \"$schema\": \"firegen.schema.json\" in a preset."},
                                    {0}},
    .run = run_schema,
};
