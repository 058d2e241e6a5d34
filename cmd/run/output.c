#include "run/run.h"

#include "cli/command.h"
#include "preset/json.h"
#include "run/depfile.h"
#include "run/messages.h"
#include "run/signals.h"

#include <string.h>

void run_output_to(run_t *run, const char *path, const buffer_t *contents) {
    ARRAY_PUSH(run->arena, &run->outputs, (pending_output_t){path, *contents});
}

void run_output(run_t *run, const buffer_t *contents) {
    const char *path = run->options->output.path ? run->options->output.path : "-";
    run_output_to(run, path, contents);
    if (strcmp(path, "-") != 0)
        ARRAY_PUSH(run->arena, &run->written, path);
}

void run_print_messages(run_t *run) {
    run->printed =
        messages_print(run->diag, run->printed, run->options->common.quiet && !run->options->common.strict);
}

static status_t protect_inputs(const run_t *run, const char *path) {
    for (size_t i = 0; i < run->inputs.count; i++)
        if (file_same(path, run->inputs.items[i]))
            return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                             "%s is an input of this run; write to another name", path);
    return STATUS_OK;
}

// Any number of outputs may go to a device such as /dev/null.
static status_t keep_apart(const run_t *run, const char *path, const char *other) {
    if (!other || (strcmp(path, other) != 0 && !file_same(path, other)) ||
        (file_exists(path) && !file_is_regular(path)))
        return STATUS_OK;
    return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                     "two outputs would go to %s; give each its own file",
                     strcmp(path, "-") == 0 ? "standard output" : path);
}

status_t run_claim(run_t *run, const char *path) {
    TRY(keep_apart(run, path, run->options->common.report));
    TRY(keep_apart(run, path, run->options->common.depfile));
    if (run->options->common.depfile && strcmp(path, "-") != 0)
        ARRAY_PUSH(run->arena, &run->written, arena_printf(run->arena, "%s", path));
    return protect_inputs(run, path);
}

status_t run_approve(run_t *run) {
    run->approved = true;
    const size_t warnings = diag_count(run->diag, SEVERITY_WARNING);
    if (run->options->common.strict && warnings > 0)
        return diag_error(run->diag, NOWHERE, "%zu warning%s, which --strict does not allow", warnings,
                          warnings == 1 ? "" : "s");
    if (run->options->common.report)
        TRY(protect_inputs(run, run->options->common.report));
    if (run->options->common.depfile) {
        buffer_t rule = {.arena = run->arena};
        TRY(depfile_rule(run, &rule));
        run_output_to(run, run->options->common.depfile, &rule);
    }
    return STATUS_OK;
}

static status_t check_output(const run_t *run, size_t index) {
    const char *path = run->outputs.items[index].path;
    for (size_t i = 0; i < index; i++)
        TRY(keep_apart(run, path, run->outputs.items[i].path));
    return protect_inputs(run, path);
}

status_t run_open(run_t *run, const char *path, output_file_t **file) {
    TRY(output_open(run->arena, path, file, run->diag));
    signals_guard(run->arena, output_temporary(*file));
    ARRAY_PUSH(run->arena, &run->opened, *file);
    return STATUS_OK;
}

// All files are written in full under temporary names before any is renamed.
static status_t write_outputs(run_t *run) {
    const size_t count = run->outputs.count;
    for (size_t i = 0; i < count; i++)
        TRY(check_output(run, i));
    signals_defer();
    output_file_t **files = ARENA_NEW(run->arena, output_file_t *, count);
    for (size_t i = 0; i < count; i++)
        TRY(run_open(run, run->outputs.items[i].path, &files[i]));
    for (size_t i = 0; i < count; i++) {
        const buffer_t *contents = &run->outputs.items[i].contents;
        TRY(output_write(files[i], contents->data, contents->size, run->diag));
        TRY(output_close(files[i], run->diag));
    }
    for (size_t i = 0; i < run->opened.count; i++)
        TRY(output_commit(run->opened.items[i], run->diag));
    return STATUS_OK;
}

static void queue_report(run_t *run, status_t status) {
    cJSON_AddNumberToObject(run->report, "status", status);
    cJSON_AddItemToObject(run->report, "messages", messages_as_json(run->diag));
    buffer_t text = {.arena = run->arena};
    json_print(run->report, &text);
    run_output_to(run, run->options->common.report, &text);
}

status_t run_finish(run_t *run, status_t status) {
    if (status == STATUS_OK && !run->approved)
        status = run_approve(run);
    if (status != STATUS_OK)
        run->outputs.count = run->opened.count = 0;
    // A missed budget, or a fault that `check` found, still gets its report, which CI reads.
    const bool has_findings =
        status == STATUS_MISSED || (status == STATUS_BAD_INPUT && run->command->id == COMMAND_CHECK);
    if (run->options->common.report && (status == STATUS_OK || has_findings))
        queue_report(run, status);
    return status_first(write_outputs(run), status);
}
