#include "target/render_plan.h"

#include "base/text.h"
#include "render/gif.h"
#include "render/pattern.h"

#include <ctype.h>
#include <string.h>

static const char CAMERA_MARK[] = "{camera}";

#define misuse(run, ...) diag_fail((run)->diag, STATUS_BAD_USAGE, NOWHERE, __VA_ARGS__)

static status_t choose_format(const run_t *run, render_format_t *format) {
    const options_t *options = run->options;
    const bool wants_sheet =
        options->render.grid.given || options->render.padding || options->render.sheet_json;
    *format = wants_sheet && !options->output.format_name && options->output.format == RENDER_PNG
                  ? RENDER_SHEET
                  : (render_format_t)options->output.format;
    if (wants_sheet && *format != RENDER_SHEET)
        return misuse(run, "--grid, --padding and --sheet-json are for -f sheet");
    if (options->render.grid.given && options->render.every > 1)
        return misuse(run, "--grid chooses the frames itself; leave out --every");
    if (options->render.shard.given && *format != RENDER_PNG && *format != RENDER_CSV)
        return misuse(run,
                      "--shard is for PNG sequences and CSV; the other formats cannot be joined afterwards");
    if (options->render.shard.first > options->render.shard.second)
        return misuse(run, "--shard %u/%u: the part must be from 1 to %u", options->render.shard.first,
                      options->render.shard.second, options->render.shard.second);
    const char *extension = file_extension(options->output.path ? options->output.path : "");
    static const char *const encoded_elsewhere[] = {"mov", "mkv", "avi", "webp", "jpg", "jpeg", NULL};
    if (!options->output.format_name && text_find_name(encoded_elsewhere, extension) >= 0)
        return misuse(run, "firegen does not write .%s; use .png, .apng, .gif, .mp4 or .webm", extension);
    return STATUS_OK;
}

static status_t select_frames(const run_t *run, const frame_source_t *source, frame_selection_t *selection) {
    const options_t *options = run->options;
    const pair_t frames =
        options->render.frames.given ? options->render.frames : (pair_t){.second = source->count - 1};
    if (frames.first > frames.second)
        return misuse(run, "--frames %u-%u runs backwards", frames.first, frames.second);
    if (frames.second >= source->count)
        return misuse(run, "--frames goes to %u, but the frames of %s are 0-%u", frames.second,
                      run->preset.name, source->count - 1);
    *selection = options->render.grid.given
                     ? selection_of_samples(frames.first, frames.second,
                                            options->render.grid.first * options->render.grid.second)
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

// A camera's name must not add folders or frame numbers to the path.
static const char *fill_in_camera(arena_t *arena, const char *path, const char *camera) {
    if (!path || !camera)
        return path;
    buffer_t filled = {.arena = arena};
    for (const char *mark; (mark = strstr(path, CAMERA_MARK)); path = mark + strlen(CAMERA_MARK)) {
        buffer_append(&filled, path, (size_t)(mark - path));
        for (const char *letter = *camera ? camera : "_"; *letter; letter++) {
            const bool unsafe =
                iscntrl((uint8_t)*letter) || strchr("/\\#%", *letter) || (*letter == '.' && letter == camera);
            buffer_byte(&filled, unsafe ? '_' : (uint8_t)*letter);
        }
    }
    buffer_puts(&filled, path);
    return buffer_text(&filled);
}

static status_t check_paths(const run_t *run, const render_plan_t *plan, const render_task_t *task) {
    const char *output = run->options->output.path;
    for (size_t i = 0; i < plan->tasks.count; i++)
        if (strcmp(plan->tasks.items[i].path, task->path) == 0)
            return misuse(
                run, "the cameras \"%s\" and \"%s\" would both go to %s; %s", plan->tasks.items[i].camera,
                task->camera, strcmp(task->path, "-") ? task->path : "standard output",
                output && strstr(output, CAMERA_MARK) ? "rename one" : "put {camera} in the name after -o");
    if (task->sheet_json && strcmp(task->path, "-") == 0)
        return misuse(run, "--sheet-json names the sheet's file, so it needs -o");
    if (plan->format == RENDER_PNG && task->job.selection.count > 1 &&
        !pattern_parse(run->arena, task->path).numbered)
        return misuse(
            run,
            "%u frames need numbered files, as in -o 'frames/####.png'; or choose one with --frames N, "
            "or use -f apng, gif, mp4 or sheet",
            task->job.selection.count);
    if (plan->format == RENDER_CSV && !task->job.source->list)
        return misuse(run, "-f csv lists sprites, which a %s preset does not have",
                      preset_target_names[run->preset.target]);
    return STATUS_OK;
}

status_t render_plan(run_t *run, render_plan_t *plan) {
    const options_t *options = run->options;
    TRY(choose_format(run, &plan->format));
    target_view_list_t views = {0};
    TRY(target_of(run)->views(
        run, options->render.frames.given ? 0 : options->render.grid.first * options->render.grid.second,
        &views));
    for (const target_view_t *view = views.items; view < views.items + views.count; view++) {
        render_task_t task = {
            .camera = view->name,
            .job = {.source = &view->frames,
                    .threads = options->render.threads,
                    .compression = options->render.compression},
            .path = fill_in_camera(run->arena, options->output.path ? options->output.path : "-", view->name),
            .sheet_json = fill_in_camera(run->arena, options->render.sheet_json, view->name),
        };
        TRY(select_frames(run, &view->frames, &task.job.selection));
        TRY(fit_delays(run, plan->format, &task.job));
        TRY(check_paths(run, plan, &task));
        if (options->render.shard.given)
            task.job.selection = selection_shard(task.job.selection, options->render.shard.first - 1,
                                                 options->render.shard.second);
        ARRAY_PUSH(run->arena, &plan->tasks, task);
    }
    return STATUS_OK;
}
