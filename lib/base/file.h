// Whole-file reads, and writes that never leave a partial file. The path "-" is standard input or output.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

#include <stdbool.h>

typedef ARRAY_OF(const char *) path_list_t;

// Appends the file to `contents`. Errors point to `blame`, where the file was named. A file that is missing,
// unreadable or longer than `limit` is bad input.
status_t file_read(const char *path, size_t limit, place_t blame, buffer_t *contents, diag_t *diag);

// For a pipe or a device only the first is true. For a folder both are false.
bool file_exists(const char *path);
bool file_is_regular(const char *path);

// Whether what is written to `path` goes to a standard stream, a pipe or a device, and so has no folder.
bool file_is_stream(const char *path);

// A hash that changes whenever the file is saved, also by renaming another over it. It is 0 if there is none,
// and for a folder.
uint64_t file_stamp(const char *path);

// When the file was last read, or 0 if it has not been since the last call. A file that is new counts as
// read.
uint64_t file_take_access_time(const char *path);

// A hash that is the same for all names of a file, whether or not it exists yet. It is 0 for a device or a
// pipe, unless that is named "-".
uint64_t file_id(arena_t *arena, const char *path);

// The same for the file that standard input is redirected from, or else 0.
uint64_t file_id_of_input(void);

// What lies in the folder of `path` and has a name that starts with `prefix`, in any order.
path_list_t file_neighbors(arena_t *arena, const char *path, const char *prefix);

// A file that is gone already is no error.
status_t file_remove(const char *path, diag_t *diag);

// Replaces `to`, which must be on the same file system.
status_t file_move(const char *from, const char *to, diag_t *diag);

// `name` as seen from the folder that holds `path`. An absolute name stays as it is.
const char *file_beside(arena_t *arena, const char *path, const char *name);

// The reverse: the name that the file `from` would give to `path`. It is absolute only on another drive.
const char *file_relative(arena_t *arena, const char *from, const char *path);

// An absolute path, and a file: URL, of a file that need not exist.
const char *file_absolute(arena_t *arena, const char *path);
const char *file_url(arena_t *arena, const char *path);

// "c.png" and "png" of "a/b/c.png". The extension is "" when there is none.
const char *file_name(const char *path);
const char *file_extension(const char *path);

// "c" of the same.
const char *file_stem(arena_t *arena, const char *path);

// A file that is written under a temporary name and renamed on commit. Devices and pipes
// are written directly.
typedef struct output_file output_file_t;

// Creates missing folders. A file that is not committed is removed when `arena` is released.
status_t output_open(arena_t *arena, const char *path, output_file_t **file, diag_t *diag);
status_t output_write(output_file_t *file, const void *data, size_t size, diag_t *diag);

// Some write errors show only on closing. A commit closes the file if that has not been done.
status_t output_close(output_file_t *file, diag_t *diag);
status_t output_commit(output_file_t *file, diag_t *diag);

const char *output_path(const output_file_t *file);

// The name that an open file has for now; NULL when it is written directly.
const char *output_temporary(const output_file_t *file);

// Opens, writes and commits.
status_t file_write(arena_t *arena, const char *path, const void *data, size_t size, diag_t *diag);

// Lets runs take turns to read, change and write a file. The turn lasts until `arena` is released.
status_t file_lock(arena_t *arena, const char *path, diag_t *diag);
