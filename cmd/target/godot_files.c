#include "target/godot_files.h"

#include "base/text.h"
#include "godot/scene.h"

#include <string.h>

enum { MAX_OLD_BYTES = 1 << 20 };

// The C64 has no metres. This makes its screen 3.2 m wide, as Godot's own sprites would.
#define C64_PIXELS_PER_METRE 100

typedef void (*godot_writer_fn)(const godot_flipbook_t *flipbook, const char *old, buffer_t *out);

static status_t queue_file(run_t *run, const godot_flipbook_t *flipbook, godot_writer_fn writer,
                           const char *path) {
    buffer_t old = {.arena = run->arena}, text = {.arena = run->arena};
    if (file_is_regular(path))
        TRY(file_read(path, MAX_OLD_BYTES, NOWHERE, &old, run->diag));
    // The user does not name the scene, and may well have one of their own that is named as the sheet is.
    if (writer == godot_write_scene && old.size > 0 && !godot_is_own_scene(buffer_text(&old)))
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "%s is a scene that firegen did not write; give the sheet another name", path);
    writer(flipbook, buffer_text(&old), &text);
    return run_claim_output(run, path, &text);
}

static const render_task_t *find_pass(const render_plan_t *plan, const render_task_t *task, pass_id_t pass) {
    for (const render_task_t *other = plan->tasks.items; other < plan->tasks.items + plan->tasks.count;
         other++) {
        const char *label = other->view->labels.of[PLACEHOLDER_PASS];
        if (render_task_is_pass_of(other, task) &&
            (label ? strcmp(label, pass_names[pass]) == 0 : pass == PASS_COLOR))
            return other;
    }
    return NULL;
}

status_t godot_files_queue(run_t *run, const render_plan_t *plan, const render_task_t *task) {
    static const pass_id_t passes[] = {
        [GODOT_COLOR] = PASS_COLOR, [GODOT_EMISSIVE] = PASS_EMISSIVE, [GODOT_MOTION] = PASS_MOTION};
    const render_task_t *color = find_pass(plan, task, PASS_COLOR);
    if (!color)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE, "--godot needs color among the passes");
    if (color != task)
        return STATUS_OK;
    if (!text_same_name(file_extension(task->path), "png") || file_is_stream(task->path))
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--godot writes a scene beside the sheet, so it needs -o with a .png file");
    sheet_t sheet = render_task_sheet(run->options, task);
    if (!task->view->camera)
        sheet.placement =
            (sheet_placement_t){task->job.source->shape.width / 2.0, task->job.source->shape.height,
                                C64_PIXELS_PER_METRE, .loops = true};
    godot_flipbook_t flipbook = {
        file_stem(run->arena, task->path),
        run->options->render.godot == GODOT_OPTION_2D ? GODOT_2D : GODOT_3D, .sheet = &sheet,
        .motion_strength = task->view->pass_scale ? task->view->pass_scale->motion_strength : 0};
    const char *scene =
        file_beside(run->arena, task->path, arena_printf(run->arena, "%s.tscn", flipbook.name));
    for (size_t i = 0; i < GODOT_TEXTURE_COUNT; i++) {
        const render_task_t *pass = find_pass(plan, task, passes[i]);
        if (!pass)
            continue;
        flipbook.textures[i] = file_relative(run->arena, scene, pass->path);
        TRY(queue_file(run, &flipbook, godot_write_import,
                       arena_printf(run->arena, "%s.import", pass->path)));
    }
    return queue_file(run, &flipbook, godot_write_scene, scene);
}
