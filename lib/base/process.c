#include "base/process.h"

#include <dirent.h>
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { PIPE_CHUNK = 64 * 1024, SIGNAL_BASE = 128 };

int32_t process_run(const char *const *argv, buffer_t *output) {
    int ends[2];
    if (pipe(ends) != 0)
        return PROCESS_NOT_STARTED;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child;
    const int error = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    for (ssize_t got; (got = read(ends[0], buffer_reserve(output, PIPE_CHUNK), PIPE_CHUNK)) > 0;)
        output->size += (size_t)got;
    close(ends[0]);
    int ending;
    if (error != 0 || waitpid(child, &ending, 0) < 0)
        return PROCESS_NOT_STARTED;
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : SIGNAL_BASE + WTERMSIG(ending);
}

static void remove_folder(void *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

status_t process_temporary_folder(arena_t *arena, const char **folder, diag_t *diag) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *path = arena_printf(arena, "%s/firegen-XXXXXX", parent);
    if (!mkdtemp(path))
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot make a folder in %s: %s", parent, strerror(errno));
    arena_defer(arena, remove_folder, path);
    *folder = path;
    return STATUS_OK;
}
