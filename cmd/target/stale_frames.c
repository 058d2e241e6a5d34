#include "target/stale_frames.h"

#include "render/pattern.h"

void stale_frames_find(run_t *run, const render_task_t *task) {
    const render_options_t *options = &run->options->render;
    const pattern_t pattern = pattern_parse(run->arena, task->path);
    const uint32_t count = task->job.source->count;
    const uint32_t last = options->frames.given ? options->frames.second : count - 1;
    const bool whole = options->frames.first == 0 && last == count - 1;
    if (!pattern.numbered || !(whole || options->clean))
        return;
    const path_list_t files = file_neighbors(run->arena, task->path, file_name(pattern.before));
    size_t stale = 0, kept = 0;
    uint32_t first = UINT32_MAX;
    for (size_t i = 0; i < files.count; i++) {
        uint32_t frame;
        if (!pattern_match(&pattern, files.items[i], &frame) || frame <= last ||
            !file_is_regular(files.items[i]))
            continue;
        if (frame < count) {
            kept++;
            continue;
        }
        stale++;
        first = MIN(first, frame);
        if (options->clean)
            run_remove(run, files.items[i]);
    }
    if (kept > 0)
        diag_note(run->diag, NOWHERE,
                  "--clean keeps %zu file%s after frame %u, since the frames of %s go on to %u", kept,
                  kept == 1 ? "" : "s", last, run->preset.name, count - 1);
    if (stale > 0 && !options->clean)
        diag_warn(run->diag, NOWHERE,
                  "%s%s past the last frame, %u, and would be read as part of the sequence; --clean removes "
                  "such files",
                  pattern_path(run->arena, &pattern, first),
                  stale == 1 ? " is" : arena_printf(run->arena, " and %zu more are", stale - 1), last);
}
