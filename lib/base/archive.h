// Reads zip archives, with libzip. A path may lead through one as if it were a folder: "pack.zip/art/a.png".
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

typedef struct {
    const char *path;
    LIST_OF(const char *) names; // of all that it holds, with / between folders
    struct zip *zip;
} archive_t;

// Whether it is named as an archive is: .zip, or Tribes 2's .vl2.
bool archive_is_named(const char *path);

// The archive that `path` names or leads through, or NULL. `*member` is what follows it, and may be "".
const char *archive_in_path(arena_t *arena, const char *path, const char **member);

// It is closed when `arena` is released.
status_t archive_open(arena_t *arena, const char *path, place_t blame, archive_t *archive, diag_t *diag);

// Appends the file names.items[index] to `contents`.
status_t archive_read(const archive_t *archive, size_t index, size_t limit, place_t blame, buffer_t *contents,
                      diag_t *diag);

// As file_read, for a path that may lead through an archive. `*source` is the file on disk that was read.
status_t archive_read_path(const char *path, size_t limit, place_t blame, buffer_t *contents,
                           const char **source, diag_t *diag);
