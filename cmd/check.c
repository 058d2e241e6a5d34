#include "base/file.h"
#include "baseline.h"
#include "cli/command.h"
#include "preset/json.h"
#include "target/target.h"

#include <string.h>

static status_t examine(run_t *run, const char *operand, cJSON *baseline, buffer_t *summary) {
    TRY(run_load(run, operand));
    buffer_printf(summary, "%s: %s\n", run->preset.name, preset_target_names[run->preset.target]);
    TRY(run->target->check(run, summary));
    return baseline ? baseline_hold(run, baseline) : STATUS_OK;
}

// Each preset has an arena of its own, so that a long batch takes no more memory than its largest member.
static status_t check_preset(run_t *batch, const char *operand, cJSON *baseline, buffer_t *summary) {
    run_t run = {.arena = arena_child(batch->arena),
                 .diag = batch->diag,
                 .command = batch->command,
                 .options = batch->options,
                 .report = cJSON_CreateObject()};
    cJSON_AddItemToArray(cJSON_GetObjectItem(batch->report, "presets"), run.report);
    const status_t status = examine(&run, operand, baseline, summary);
    if (!cJSON_HasObjectItem(run.report, "preset"))
        cJSON_AddStringToObject(run.report, "preset", operand);
    cJSON_AddNumberToObject(run.report, "status", status);
    for (size_t i = 0; i < run.inputs.count; i++)
        ARRAY_PUSH(batch->arena, &batch->inputs, arena_printf(batch->arena, "%s", run.inputs.items[i]));
    arena_reset(run.arena);
    return status;
}

static status_t run_check(run_t *run) {
    const options_t *options = run->options;
    if (options->update && !options->baseline)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE, "--update needs --baseline FILE");
    cJSON *baseline = NULL;
    if (options->baseline)
        TRY(baseline_load(run, &baseline));
    cJSON_AddArrayToObject(run->report, "presets");
    const bool printing =
        !options->output && !options->quiet && !(options->report && strcmp(options->report, "-") == 0);
    buffer_t summary = {.arena = run->arena};
    status_t worst = STATUS_OK;
    for (size_t i = 0; i < options->operands.count; i++) {
        const size_t start = summary.size;
        const status_t status = check_preset(run, options->operands.items[i], baseline, &summary);
        // A preset that does not load outweighs a missed budget.
        worst = worst == STATUS_MISSED ? status_first(status, worst) : status_first(worst, status);
        if (printing && summary.size > start)
            TRY(file_write(run->arena, "-", summary.data + start, summary.size - start, run->diag));
        run_print_messages(run);
    }
    if (options->output)
        run_output(run, &summary);
    if (options->update) {
        buffer_t text = {.arena = run->arena};
        json_print(baseline, &text);
        run_output_to(run, options->baseline, &text);
    }
    return worst;
}

const command_t check_command = {
    .id = COMMAND_CHECK,
    .name = "check",
    .summary =
        "validate presets, report their cycles, memory or particle load, and hold budgets and baselines",
    .operands = TAKES_PRESETS,
    .examples = (const example_t[]){{"firegen check gumbo fire-tower", "Show what each costs."},
                                    {"firegen check gumbo --baseline baseline.json --update",
                                     "Record what it renders and generates today."},
                                    {"firegen check gumbo --baseline baseline.json",
                                     "Exit with status 4 if that has changed."},
                                    {0}},
    .run = run_check,
};
