#include "target/render_plan.h"

#include "render/gif.h"
#include "render/pattern.h"
#include "target/stale_frames.h"

#include <ctype.h>
#include <string.h>

#define misuse(run, ...) diag_fail((run)->diag, STATUS_BAD_USAGE, NOWHERE, __VA_ARGS__)

static bool wants_sheet(const options_t *options) {
    return options->render.grid.given || options->render.padding || options->render.sheet_json ||
           options->render.godot != GODOT_OPTION_NONE;
}

render_format_t render_format_of(const options_t *options) {
    return wants_sheet(options) && !options->output.format_name && options->output.format == RENDER_PNG
               ? RENDER_SHEET
               : (render_format_t)options->output.format;
}

static status_t choose_format(const run_t *run, render_format_t *format) {
    const options_t *options = run->options;
    *format = render_format_of(options);
    if (wants_sheet(options) && *format != RENDER_SHEET)
        return misuse(run, "--grid, --padding, --sheet-json and --godot are for -f sheet");
    if (options->render.grid.given && options->render.every > 1)
        return misuse(run, "--grid chooses the frames itself; leave out --every");
    if (options->render.shard.given && *format != RENDER_PNG && *format != RENDER_CSV)
        return misuse(run,
                      "--shard is for PNG sequences and CSV; the other formats cannot be joined afterwards");
    if (options->render.shard.first > options->render.shard.second)
        return misuse(run, "--shard %u/%u: the part must be from 1 to %u", options->render.shard.first,
                      options->render.shard.second, options->render.shard.second);
    return STATUS_OK;
}

static uint32_t count_cells(const options_t *options) {
    return options->render.grid.first * options->render.grid.second;
}

// With --fps, a grid's cells are the first frames at that rate, unless --frames says which to spread them
// over.
static bool grid_keeps_rate(const run_t *run) {
    const options_t *options = run->options;
    return options->render.grid.given && !options->render.frames.given &&
           option_given(run->arena, options, "fps");
}

static status_t select_first_frames(const run_t *run, uint32_t count, pair_t frames,
                                    frame_selection_t *selection) {
    const uint32_t cells = count_cells(run->options);
    if (cells > count)
        return misuse(
            run,
            "--grid has %u cells, but at this --fps %s has %u frames; leave out --fps to spread the "
            "cells over it, or set a longer duration",
            cells, run->preset.name, count);
    const uint32_t first = MIN(frames.first, count - cells), wanted = frames.second - frames.first + 1;
    if (cells < wanted)
        diag_warn(
            run->diag, NOWHERE,
            "at this --fps, the %u cells hold only the start of the %u frames of %s; leave out --fps to "
            "spread them over all, or add --frames %u-%u",
            cells, wanted, run->preset.name, first, first + cells - 1);
    *selection = selection_of_range(first, first + cells - 1, 1);
    return STATUS_OK;
}

static status_t select_frames(const run_t *run, const target_view_t *view, frame_selection_t *selection) {
    const options_t *options = run->options;
    const uint32_t count = view->sampled_from ? view->sampled_from : view->frames.count;
    const uint32_t cells = count_cells(options);
    const pair_t frames = options->render.frames.given ? options->render.frames
                          : view->shown.given          ? view->shown
                                                       : (pair_t){.second = count - 1};
    if (frames.second >= count)
        return misuse(run, "--frames goes to %u, but the frames of %s are 0-%u", frames.second,
                      run->preset.name, count - 1);
    if (grid_keeps_rate(run))
        return select_first_frames(run, count, frames, selection);
    if (!view->sampled_from && cells > frames.second - frames.first + 1)
        diag_note(run->diag, NOWHERE,
                  "the C64 shows nothing between its steps, so some of the %u cells repeat", cells);
    *selection = view->sampled_from ? selection_of_range(0, cells - 1, 1)
                 : cells            ? selection_of_samples(frames.first, frames.second, cells)
                                    : selection_of_range(frames.first, frames.second, options->render.every);
    return STATUS_OK;
}

// Keeps an animation's frames to the delays that its format can hold and that browsers obey.
static status_t fit_delays(const run_t *run, render_format_t format, render_job_t *job) {
    if (format != RENDER_GIF && format != RENDER_APNG)
        return STATUS_OK;
    const char *name = format == RENDER_GIF ? "GIF" : "APNG";
    const double min = format == RENDER_GIF ? GIF_MIN_SECONDS : APNG_MIN_SECONDS;
    const double max = format == RENDER_GIF ? GIF_MAX_SECONDS : APNG_MAX_SECONDS;
    if (render_frame_seconds(job) > max)
        return misuse(run, "each frame would last %g seconds, and the limit of %s is %g",
                      render_frame_seconds(job), name, max);
    const uint32_t count = job->selection.count;
    job->selection = render_thinned(job, min);
    if (job->selection.count < count)
        diag_note(
            run->diag, NOWHERE,
            "browsers play %s at up to %d frames a second, so it has %u of the %u frames, in the same time",
            name, (int32_t)(1 / min), job->selection.count, count);
    return STATUS_OK;
}

static status_t refuse_shared(const run_t *run, const render_task_t *first, const render_task_t *second,
                              const char *path, const char *option, const char *pattern) {
    const view_labels_t *a = &first->view->labels, *b = &second->view->labels;
    const placeholder_t placeholder = labels_difference(a, b);
    const char *name = placeholder_names[placeholder];
    return misuse(run, "the %s%s \"%s\" and \"%s\" would both go to %s; %s", name,
                  placeholder == PLACEHOLDER_PASS ? "es" : "s", a->of[placeholder], b->of[placeholder],
                  strcmp(path, "-") ? path : "standard output",
                  placeholder_is_in(pattern, placeholder)
                      ? "rename one"
                      : arena_printf(run->arena, "put {%s} in the name after %s", name, option));
}

static bool is_same_path(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

// Each task needs files of its own, but the passes of one picture may share a description.
static status_t separate_paths(const run_t *run, const render_task_t *earlier, render_task_t *task) {
    const options_t *options = run->options;
    if (is_same_path(earlier->path, task->path))
        return refuse_shared(run, earlier, task, task->path, "-o", options->output.path);
    if (!is_same_path(earlier->sheet_json, task->sheet_json))
        return STATUS_OK;
    if (!render_task_is_pass_of(earlier, task))
        return refuse_shared(run, earlier, task, task->sheet_json, "--sheet-json",
                             options->render.sheet_json);
    task->sheet_json = NULL;
    return STATUS_OK;
}

static status_t check_paths(const run_t *run, const render_plan_t *plan, const render_task_t *task) {
    if (task->sheet_json && strcmp(task->path, "-") == 0)
        return misuse(run, "--sheet-json names the sheet's file, so it needs -o");
    const pattern_t pattern = pattern_parse(run->arena, task->path);
    const bool numbered = plan->format == RENDER_PNG && pattern.numbered;
    if (plan->format == RENDER_PNG && task->job.selection.count > 1 && !numbered)
        return misuse(
            run,
            "%u frames need numbered files, as in -o 'frames/####.png'; or choose one with --frames N, "
            "or use -f apng, gif, mp4 or sheet",
            task->job.selection.count);
    if (run->options->render.clean && !numbered)
        return misuse(run, "--clean is for numbered files, as in -o 'frames/####.png'");
    // In "C#.png", the # may have been meant as text.
    const size_t length = strlen(pattern.before);
    if (numbered && task->job.selection.count == 1 && pattern.digits == 1 && length > 0 &&
        isalnum((uint8_t)pattern.before[length - 1]))
        diag_note(run->diag, NOWHERE, "the frame's number takes a place in the name, which becomes %s",
                  pattern_path(run->arena, &pattern, task->job.selection.first));
    if (plan->format == RENDER_CSV && !task->job.source->list)
        return misuse(run, "-f csv lists sprites, which a %s preset does not have",
                      preset_target_names[run->preset.target]);
    return STATUS_OK;
}

// Whether the view is a further direction on the last task's sheet.
static bool joins_sheet(const run_t *run, const render_plan_t *plan, const target_view_t *view) {
    return plan->format == RENDER_SHEET && plan->tasks.count > 0 &&
           !placeholder_is_in(run->options->output.path, PLACEHOLDER_DIRECTION) &&
           labels_differ_only_in(&plan->tasks.items[plan->tasks.count - 1].view->labels, &view->labels,
                                 PLACEHOLDER_DIRECTION);
}

static status_t add_task(run_t *run, render_plan_t *plan, const target_view_t *view) {
    const options_t *options = run->options;
    render_task_t task = {
        .view = view,
        .job = {.source = &view->frames,
                .threads = options->render.threads,
                .compression = options->render.compression},
        .path =
            placeholders_fill(run->arena, options->output.path ? options->output.path : "-", &view->labels),
        .sheet_json = placeholders_fill(run->arena, options->render.sheet_json, &view->labels),
    };
    // A camera's views have the same frames, so what there is to say of those is said once.
    if (plan->tasks.count == 0 || plan->tasks.items[plan->tasks.count - 1].view->camera != view->camera) {
        TRY(select_frames(run, view, &task.job.selection));
        TRY(fit_delays(run, plan->format, &task.job));
        plan->selection = task.job.selection;
    }
    task.job.selection = plan->selection;
    for (size_t i = 0; i < plan->tasks.count; i++)
        TRY(separate_paths(run, &plan->tasks.items[i], &task));
    TRY(check_paths(run, plan, &task));
    if (plan->format == RENDER_PNG)
        stale_frames_find(run, &task);
    if (options->render.shard.given)
        task.job.selection = selection_shard(task.job.selection, options->render.shard.first - 1,
                                             options->render.shard.second);
    ARRAY_PUSH(run->arena, &plan->tasks, task);
    return STATUS_OK;
}

status_t render_plan(run_t *run, render_plan_t *plan) {
    TRY(choose_format(run, &plan->format));
    target_view_list_t views = {0};
    TRY(target_of(run)->views(run, grid_keeps_rate(run) ? 0 : count_cells(run->options), &views));
    placeholders_check(run->arena, run->options->output.path, &views.items->labels, run->diag);
    placeholders_check(run->arena, run->options->render.sheet_json, &views.items->labels, run->diag);
    for (const target_view_t *view = views.items; view < views.items + views.count; view++) {
        if (!joins_sheet(run, plan, view))
            TRY(add_task(run, plan, view));
        ARRAY_PUSH(run->arena, &plan->tasks.items[plan->tasks.count - 1].directions, &view->frames);
    }
    for (size_t i = 0; plan->format == RENDER_SHEET && i < plan->tasks.count; i++) {
        const sheet_t sheet = render_task_sheet(run->options, &plan->tasks.items[i]);
        TRY(sheet_check(&sheet, run->diag));
    }
    return STATUS_OK;
}

sheet_t render_task_sheet(const options_t *options, const render_task_t *task) {
    const render_options_t *render = &options->render;
    return (sheet_t){&task->job, task->directions, task->view->placement,
                     render->grid.given
                         ? (sheet_layout_t){render->grid.first, render->grid.second, render->padding}
                         : sheet_fit(&task->job, (uint32_t)task->directions.count, render->padding)};
}

bool render_task_is_pass_of(const render_task_t *other, const render_task_t *task) {
    return labels_differ_only_in(&other->view->labels, &task->view->labels, PLACEHOLDER_PASS);
}
