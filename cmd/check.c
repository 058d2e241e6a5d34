#include "base/file.h"
#include "base/parallel.h"
#include "base/resources.h"
#include "check/baseline.h"
#include "run/batch.h"
#include "run/progress.h"
#include "run/signals.h"
#include "target/target.h"

#include <string.h>

// Presets are opened in groups, which are large enough for the threads to finish at about the same time.
enum { PRESETS_A_THREAD = 8, BYTES_A_THREAD = 80 << 20 };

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
    const status_t status =
        baseline_entry_add_frames(entry, view->labels.of[PLACEHOLDER_CAMERA], &job, run->diag);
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

// A preset of the batch. It has an arena of its own, so that a long batch takes no more memory than a short
// one.
typedef struct {
    batch_member_t member;
    const char *operand;
    buffer_t summary;
    baseline_entry_t entry;
    status_t status;
} checked_preset_t;

static void open_preset(const run_t *batch, const char *operand, arena_t *arena, checked_preset_t *checked) {
    *checked = (checked_preset_t){.operand = operand, .summary = {.arena = arena}};
    batch_member_start(batch, arena, &checked->member);
    checked->status = run_open_preset(&checked->member.run, operand);
}

static status_t measure(run_t *run, checked_preset_t *checked) {
    buffer_printf(&checked->summary, "%s: %s\n", run->preset.name, preset_target_names[run->preset.target]);
    if (!run->options->check.baseline)
        return target_of(run)->check(run, &checked->summary, NULL);
    buffer_t code = {.arena = run->arena};
    TRY(target_of(run)->check(run, &checked->summary, &code));
    checked->entry = baseline_entry_create(&checked->member.run.preset, &code);
    return hash_every_camera(run, &checked->entry);
}

// Only the results are kept while the rest of the group is examined.
static status_t examine(checked_preset_t *checked) {
    TRY(target_build(&checked->member.run));
    run_t run = checked->member.run;
    run.arena = arena_child(checked->member.run.arena);
    const status_t status = measure(&run, checked);
    arena_reset(run.arena);
    return status;
}

static void examine_queued(void *context, uint32_t worker, uint32_t index) {
    (void)worker;
    checked_preset_t *checked = ((checked_preset_t **)context)[index];
    checked->status = examine(checked);
}

// Building a C64 module takes one thread and little memory, so several are built side by side. A particle
// preset may take far more memory, and shares its own frames between the threads.
static bool is_side_by_side(const checked_preset_t *checked) {
    return checked->status == STATUS_OK && checked->member.run.preset.target == TARGET_C64;
}

static void examine_side_by_side(arena_t *arena, uint32_t threads, checked_preset_t *presets, size_t count) {
    ARRAY_OF(checked_preset_t *) queue = {0};
    for (size_t i = 0; i < count; i++)
        if (is_side_by_side(&presets[i]))
            ARRAY_PUSH(arena, &queue, &presets[i]);
    for (size_t i = 0; i < queue.count && queue.count > 1; i++) {
        options_t *options = &queue.items[i]->member.options;
        options->render.threads = MAX(threads / (uint32_t)queue.count, 1);
        options->common.quiet = true; // their progress bars would share a line
    }
    parallel_for(threads, (uint32_t)queue.count, examine_queued, queue.items);
}

// Moves what was found to the batch, and frees the rest.
static status_t finish_preset(run_t *batch, checked_preset_t *checked, baseline_t *baseline,
                              buffer_t *summary) {
    const run_t *run = &checked->member.run;
    status_t status = checked->status;
    if (status == STATUS_OK && !is_side_by_side(checked))
        status = examine(checked);
    if (status == STATUS_OK && batch->options->check.update)
        baseline_update(baseline, &checked->entry);
    else if (status == STATUS_OK && batch->options->check.baseline)
        status = baseline_compare(baseline, &checked->entry, run->diag);
    buffer_puts(summary, buffer_text(&checked->summary));
    batch_member_finish(batch, &checked->member, checked->operand, status);
    arena_reset(run->arena);
    return status;
}

// Results come in the order of the operands, whatever the threads.
static status_t check_presets(run_t *run, baseline_t *baseline, buffer_t *summary, status_t *worst) {
    const options_t *options = run->options;
    const bool printing = !options->output.path && !options->common.quiet &&
                          !(options->common.report && strcmp(options->common.report, "-") == 0);
    const uint32_t threads =
        resources_threads(resources_allowed(run->arena), options->render.threads, BYTES_A_THREAD);
    const size_t group = threads > 1 ? threads * PRESETS_A_THREAD : 1;
    arena_t *scratch = arena_child(run->arena);
    for (size_t first = 0; first < options->operands.count; first += group) {
        const size_t count = MIN(group, options->operands.count - first);
        checked_preset_t *presets = ARENA_NEW(scratch, checked_preset_t, count);
        for (size_t i = 0; i < count; i++)
            open_preset(run, options->operands.items[first + i], arena_child(scratch), &presets[i]);
        examine_side_by_side(scratch, threads, presets, count);
        for (size_t i = 0; i < count; i++) {
            const size_t start = summary->size;
            const status_t status = finish_preset(run, &presets[i], baseline, summary);
            *worst = batch_status(*worst, status);
            if (printing && summary->size > start)
                TRY(file_write(run->arena, "-", summary->data + start, summary->size - start, run->diag));
            run_print_messages(run);
        }
        arena_reset(scratch);
    }
    return STATUS_OK;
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
    buffer_t summary = {.arena = run->arena};
    status_t worst = STATUS_OK;
    TRY(check_presets(run, &baseline, &summary, &worst));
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
