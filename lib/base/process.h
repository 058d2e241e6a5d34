// Child programs, started without a shell, and a folder for their files.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

enum { PROCESS_NOT_STARTED = -1 };

// Runs argv[0] from PATH and appends what it prints, on either stream, to `output`. Returns its exit
// status, 128 plus the signal that ended it, or PROCESS_NOT_STARTED.
int32_t process_run(const char *const *argv, buffer_t *output);

// Makes a private folder under $TMPDIR, which is removed with its files when `arena` is released.
status_t process_temporary_folder(arena_t *arena, const char **folder, diag_t *diag);
