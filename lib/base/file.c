#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 64 * 1024, CLOSED = -1 };

struct output_file {
    const char *path;      // as the user gave it
    const char *target;    // with links followed, so that a link stays a link
    const char *temporary; // NULL when writing directly, and once committed
    int descriptor;
};

static bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

// Returns an errno value; EFBIG past the limit.
static int read_all(int descriptor, size_t limit, buffer_t *contents) {
    for (size_t total = 0; total <= limit;) {
        const ssize_t got = read(descriptor, buffer_reserve(contents, READ_CHUNK), READ_CHUNK);
        if (got <= 0)
            return got < 0 ? errno : 0;
        contents->size += (size_t)got;
        total += (size_t)got;
    }
    return EFBIG;
}

status_t file_read(const char *path, size_t limit, place_t blame, buffer_t *contents, diag_t *diag) {
    const bool piped = is_standard_stream(path);
    const int descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 ? errno : read_all(descriptor, limit, contents);
    if (!piped && descriptor >= 0)
        close(descriptor);
    const char *name = piped ? "standard input" : path;
    if (error == EFBIG)
        return diag_error(diag, blame, "%s is larger than the limit of %zu KiB", name, limit / 1024);
    return error ? diag_error(diag, blame, "cannot read %s: %s", name, strerror(error)) : STATUS_OK;
}

bool file_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
}

bool file_is_regular(const char *path) {
    struct stat info;
    return !is_standard_stream(path) && stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

static bool is_same_node(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           is_same_node(&first, &second);
}

// /dev/stdout counts too: it may be redirected to a file, which must be appended to and not replaced.
static bool is_standard_output(const char *path) {
    struct stat info, output;
    return is_standard_stream(path) ||
           (stat(path, &info) == 0 && fstat(STDOUT_FILENO, &output) == 0 && is_same_node(&output, &info));
}

bool file_is_stream(const char *path) {
    return is_standard_output(path) || (file_exists(path) && !file_is_regular(path));
}

static status_t write_failed(const output_file_t *file, diag_t *diag) {
    const char *name = is_standard_stream(file->path) ? "standard output" : file->path;
    return diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", name, strerror(errno));
}

static bool make_folders(arena_t *arena, const char *path) {
    char *folder = arena_printf(arena, "%s", path);
    for (char *slash = strchr(folder, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (*folder && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

// O_EXCL gives each thread and each run a temporary name of its own, even in a folder that machines share.
static void open_temporary(arena_t *arena, output_file_t *file) {
    for (uint32_t attempt = 0;; attempt++) {
        const char *name = arena_printf(arena, ".firegen-%ld-%u.tmp", (long)getpid(), attempt);
        const char *path = file_beside(arena, file->target, name);
        file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->descriptor >= 0)
            file->temporary = path;
        if (file->descriptor >= 0 || errno != EEXIST)
            return;
    }
}

static void discard(void *resource) {
    const output_file_t *file = resource;
    if (file->descriptor != CLOSED)
        close(file->descriptor);
    if (file->temporary)
        unlink(file->temporary);
}

status_t output_open(arena_t *arena, const char *path, output_file_t **file, diag_t *diag) {
    output_file_t *opened = *file = ARENA_NEW(arena, output_file_t, 1);
    *opened = (output_file_t){.path = path, .target = path, .descriptor = CLOSED};
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    if (exists ? is_standard_output(path) : is_standard_stream(path)) {
        opened->descriptor = dup(STDOUT_FILENO);
    } else if (*file_name(path) == 0) {
        errno = EISDIR;
    } else if (exists && !S_ISREG(info.st_mode)) {
        opened->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else if (exists) {
        char resolved[PATH_MAX];
        if (realpath(path, resolved))
            opened->target = arena_printf(arena, "%s", resolved);
        open_temporary(arena, opened);
        if (opened->temporary)
            fchmod(opened->descriptor, info.st_mode & 0777);
    } else {
        char link[PATH_MAX] = "";
        if (readlink(path, link, sizeof link - 1) > 0) // a link to a file that does not exist yet
            opened->target = file_beside(arena, path, link);
        open_temporary(arena, opened);
        if (!opened->temporary && errno == ENOENT && make_folders(arena, opened->target))
            open_temporary(arena, opened);
    }
    const status_t status = opened->descriptor == CLOSED ? write_failed(opened, diag) : STATUS_OK;
    // Deferred last, so that it runs before the names it uses are released.
    arena_defer(arena, discard, opened);
    return status;
}

const char *output_temporary(const output_file_t *file) {
    return file->temporary;
}

status_t output_write(output_file_t *file, const void *data, size_t size, diag_t *diag) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file->descriptor, (const uint8_t *)data + done, size - done);
        if (written < 0)
            return write_failed(file, diag);
        done += (size_t)written;
    }
    return STATUS_OK;
}

status_t output_close(output_file_t *file, diag_t *diag) {
    const int descriptor = file->descriptor;
    file->descriptor = CLOSED;
    return descriptor == CLOSED || close(descriptor) == 0 ? STATUS_OK : write_failed(file, diag);
}

status_t output_commit(output_file_t *file, diag_t *diag) {
    TRY(output_close(file, diag));
    if (file->temporary && rename(file->temporary, file->target) != 0)
        return write_failed(file, diag);
    file->temporary = NULL;
    return STATUS_OK;
}

status_t file_write(arena_t *arena, const char *path, const void *data, size_t size, diag_t *diag) {
    output_file_t *file;
    TRY(output_open(arena, path, &file, diag));
    TRY(output_write(file, data, size, diag));
    return output_commit(file, diag);
}
