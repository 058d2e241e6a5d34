// Child programs, started without a shell, and a folder for their files.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

enum { PROCESS_NOT_STARTED = -1 };

// Runs argv[0] from PATH and appends what it prints, on either stream, to `output`. Returns its exit
// status, 128 plus the signal that ended it, or PROCESS_NOT_STARTED.
int32_t process_run(const char *const *argv, buffer_t *output);

// A child that is fed on its standard input.
typedef struct process process_t;

// What it prints, on either stream, goes to the file `log_path`. NULL if it cannot be started. A child that
// has not been finished is killed when `arena` is released.
process_t *process_start(arena_t *arena, const char *const *argv, const char *log_path);

// False once the child has stopped reading.
bool process_feed(process_t *process, const void *data, size_t size);

// Ends its input, waits for it, and returns what process_run does.
int32_t process_finish(process_t *process);

// Has the user's browser show the file, and does not wait for it. False if none could be started.
bool process_open_in_browser(arena_t *arena, const char *path);

// A temporary_folder under $TMPDIR, or %TEMP% on Windows.
status_t process_temporary_folder(arena_t *arena, const char **folder, diag_t *diag);
