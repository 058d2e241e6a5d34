#include "base/file.h"
#include "check/baseline.h"
#include "run/progress.h"
#include "run/signals.h"
#include "target/target.h"

#include <string.h>

static status_t load_baseline(run_t *run, baseline_t *baseline) {
    const char *path = run->options->check.baseline;
    const bool update = run->options->check.update;
    if (!file_exists(path) && !update)
        return diag_error(run->diag, NOWHERE, "the baseline %s does not exist; make it with --update", path);
    if (!file_exists(path)) {
        *baseline = baseline_create(run->arena, path);
        return STATUS_OK;
    }
    // With --update the file is an output, so it must not be noted as an input.
    buffer_t text = {.arena = run->arena};
    TRY(update ? file_read(path, BASELINE_MAX_BYTES, NOWHERE, &text, run->diag)
               : run_read(run, path, BASELINE_MAX_BYTES, &text));
    return baseline_parse(run->arena, path, &text, baseline, run->diag);
}

static status_t hash_view(const run_t *run, const target_view_t *view, baseline_entry_t *entry) {
    progress_t progress = progress_start(view->frames.count, run->options->common.quiet);
    const render_job_t job = {.source = &view->frames,
                              .selection = selection_of_range(0, view->frames.count - 1, 1),
                              .threads = run->options->render.threads,
                              .progress = progress_advance,
                              .progress_context = &progress};
    const status_t status = baseline_entry_add_frames(entry, view->name, &job, run->diag);
    progress_end(&progress);
    return status;
}

static status_t hash_every_camera(run_t *run, baseline_entry_t *entry) {
    target_view_list_t views = {0};
    TRY(target_of(run)->views(run, 0, &views));
    for (size_t i = 0; i < views.count; i++)
        TRY(hash_view(run, &views.items[i], entry));
    return STATUS_OK;
}

static status_t hold_baseline(run_t *run, baseline_t *baseline) {
    buffer_t code = {.arena = run->arena};
    TRY(target_of(run)->generate(run, &code));
    baseline_entry_t entry = baseline_entry_create(&run->preset, &code);
    TRY(hash_every_camera(run, &entry));
    if (!run->options->check.update)
        return baseline_compare(baseline, &entry, run->diag);
    baseline_update(baseline, &entry);
    return STATUS_OK;
}

static status_t examine(run_t *run, const char *operand, baseline_t *baseline, buffer_t *summary) {
    TRY(target_load(run, operand));
    buffer_printf(summary, "%s: %s\n", run->preset.name, preset_target_names[run->preset.target]);
    TRY(target_of(run)->check(run, summary));
    return run->options->check.baseline ? hold_baseline(run, baseline) : STATUS_OK;
}

// Each preset has an arena of its own, so that a long batch takes no more memory than its largest member.
static status_t check_preset(run_t *batch, const char *operand, baseline_t *baseline, buffer_t *summary) {
    run_t run = {.arena = arena_child(batch->arena),
                 .diag = batch->diag,
                 .command = batch->command,
                 .options = batch->options,
                 .report = cJSON_CreateObject()};
    if (strcmp(operand, "-") == 0)
        id_set_add(batch->arena, &batch->files.inputs, file_id_of_input());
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

// Other runs may have updated the file since it was first read, so the changes go into what it holds now.
static status_t save_baseline(run_t *run, const baseline_t *changes) {
    signals_defer();
    TRY(file_lock(run->arena, changes->path, run->diag));
    baseline_t baseline;
    TRY(load_baseline(run, &baseline));
    baseline_merge(&baseline, changes);
    buffer_t text = {.arena = run->arena};
    baseline_print(&baseline, &text);
    run_output_to(run, changes->path, &text);
    return STATUS_OK;
}

static status_t run_check(run_t *run) {
    const options_t *options = run->options;
    if (options->check.update && !options->check.baseline)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE, "--update needs --baseline FILE");
    baseline_t baseline = {0};
    if (options->check.baseline)
        TRY(load_baseline(run, &baseline));
    if (options->check.update) // it was read only to refuse a bad file early
        baseline = baseline_create(run->arena, options->check.baseline);
    cJSON_AddArrayToObject(run->report, "presets");
    const bool printing = !options->output.path && !options->common.quiet &&
                          !(options->common.report && strcmp(options->common.report, "-") == 0);
    buffer_t summary = {.arena = run->arena};
    status_t worst = STATUS_OK;
    for (size_t i = 0; i < options->operands.count; i++) {
        const size_t start = summary.size;
        const status_t status = check_preset(run, options->operands.items[i], &baseline, &summary);
        // A preset that does not load outweighs a missed budget.
        worst = worst == STATUS_MISSED ? status_first(status, worst) : status_first(worst, status);
        if (printing && summary.size > start)
            TRY(file_write(run->arena, "-", summary.data + start, summary.size - start, run->diag));
        run_print_messages(run);
    }
    if (options->output.path)
        run_output(run, &summary);
    return options->check.update && worst == STATUS_OK ? save_baseline(run, &baseline) : worst;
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
