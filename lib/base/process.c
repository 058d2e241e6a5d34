#include "base/process.h"

#include "base/file.h"
#include "base/temporary.h"

enum { PIPE_CHUNK = 64 * 1024 };

struct process {
    platform_child_t child; // its id is 0 once it has ended
};

int32_t process_run(const char *const *argv, buffer_t *output) {
    process_t process = {platform_spawn(output->arena, argv, NULL)};
    if (!process.child.id)
        return PROCESS_NOT_STARTED;
    for (int64_t got;
         (got = platform_read(process.child.channel, buffer_reserve(output, PIPE_CHUNK), PIPE_CHUNK)) > 0;)
        output->size += (size_t)got;
    return process_finish(&process);
}

static void abandon(void *resource) {
    process_t *process = resource;
    if (process->child.id) {
        platform_kill(process->child);
        process_finish(process);
    }
}

process_t *process_start(arena_t *arena, const char *const *argv, const char *log_path) {
    process_t *process = ARENA_NEW(arena, process_t, 1);
    process->child = platform_spawn(arena, argv, log_path);
    arena_defer(arena, abandon, process);
    return process->child.id ? process : NULL;
}

bool process_feed(process_t *process, const void *data, size_t size) {
    return platform_feed(process->child, data, size);
}

int32_t process_finish(process_t *process) {
    platform_close(process->child.channel);
    const int32_t status = platform_wait(process->child);
    process->child.id = 0;
    return status;
}

bool process_open_in_browser(arena_t *arena, const char *path) {
    return platform_browse(arena, file_absolute(arena, path), file_url(arena, path));
}

status_t process_temporary_folder(arena_t *arena, const char **folder, diag_t *diag) {
    return temporary_folder(arena, platform_temporary_folder(arena), folder, diag);
}
