#include "base/process.h"

#include "base/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { PIPE_CHUNK = 64 * 1024, SIGNAL_BASE = 128 };

struct process {
    pid_t child; // 0 once it has ended
    int input;
};

// Returns 0 if it cannot be started. The actions are used up.
static pid_t spawn(const char *const *argv, posix_spawn_file_actions_t *actions) {
    pid_t child;
    const int error = posix_spawnp(&child, argv[0], actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(actions);
    return error ? 0 : child;
}

static int32_t wait_for_end(pid_t child) {
    int ending;
    if (!child || waitpid(child, &ending, 0) < 0)
        return PROCESS_NOT_STARTED;
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : SIGNAL_BASE + WTERMSIG(ending);
}

int32_t process_run(const char *const *argv, buffer_t *output) {
    int ends[2];
    if (pipe(ends) != 0)
        return PROCESS_NOT_STARTED;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    const pid_t child = spawn(argv, &actions);
    close(ends[1]);
    for (ssize_t got; (got = read(ends[0], buffer_reserve(output, PIPE_CHUNK), PIPE_CHUNK)) > 0;)
        output->size += (size_t)got;
    close(ends[0]);
    return wait_for_end(child);
}

static void abandon(void *resource) {
    process_t *process = resource;
    if (process->child) {
        kill(process->child, SIGKILL);
        process_finish(process);
    }
}

// A socket, unlike a pipe, can be written without SIGPIPE, which would be taken for a closed standard output.
process_t *process_start(arena_t *arena, const char *const *argv, const char *log_path) {
    process_t *process = ARENA_NEW(arena, process_t, 1);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return NULL;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, ends[1]);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    *process = (process_t){spawn(argv, &actions), ends[1]};
    close(ends[0]);
    if (!process->child) {
        close(ends[1]);
        return NULL;
    }
    arena_defer(arena, abandon, process);
    return process;
}

bool process_feed(process_t *process, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(process->input, (const uint8_t *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

int32_t process_finish(process_t *process) {
    close(process->input);
    const int32_t status = wait_for_end(process->child);
    if (status == PROCESS_NOT_STARTED) // a signal cut the wait short
        kill(process->child, SIGKILL);
    process->child = 0;
    return status;
}

typedef struct {
    const char *path;
    int lock;
} held_folder_t;

static void remove_folder(void *resource) {
    const held_folder_t *folder = resource;
    temporary_remove(folder->path);
    close(folder->lock);
}

status_t process_temporary_folder(arena_t *arena, const char **folder, diag_t *diag) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    const char *within = arena_printf(arena, "%s/", parent);
    temporary_sweep(arena, within);
    held_folder_t *held = ARENA_NEW(arena, held_folder_t, 1);
    held->lock = temporary_create(arena, within, TEMPORARY_FOLDER, &held->path);
    if (held->lock < 0)
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot make a folder in %s: %s", parent, strerror(errno));
    arena_defer(arena, remove_folder, held);
    *folder = held->path;
    return STATUS_OK;
}
