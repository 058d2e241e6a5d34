// Temporary files and folders. Each is locked for as long as its maker lives, so that a later run can tell
// those of a killed run from those in use, and remove them.
#pragma once

#include "base/diag.h"
#include "base/platform.h"

// Makes one in the folder of the file `neighbor`, and sets `path`. Returns the descriptor that holds the
// lock, open for writing if it is a file's, or PLATFORM_CLOSED with errno set.
int temporary_create(arena_t *arena, const char *neighbor, facts_kind_t kind, const char **path);

// Removes those in the folder of `neighbor` that no run holds.
void temporary_sweep(arena_t *arena, const char *neighbor);

// Makes a private folder in `parent`, which is removed with all that is in it when `arena` is released.
status_t temporary_folder(arena_t *arena, const char *parent, const char **folder, diag_t *diag);

// Waits until no other run holds the folder of `neighbor`, and holds it until `arena` is released. Returns 0
// or an errno value.
int temporary_lock_folder(arena_t *arena, const char *neighbor);
