#include "base/file.h"

#include "base/random.h"
#include "base/temporary.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 64 * 1024, CLOSED = -1, MAX_LINKS = 40 };

struct output_file {
    const char *path;      // as the user gave it
    const char *target;    // with links followed, so that a link stays a link
    const char *temporary; // NULL when writing directly, and once committed
    int descriptor;
    int lock; // keeps the temporary file locked from its closing to its renaming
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

// The descriptor of standard output or error if `path` leads there, as /dev/stdout does, or else CLOSED.
// Either may be redirected to a file, which must be appended to and not replaced.
static int standard_descriptor(const char *path) {
    struct stat info, stream;
    if (is_standard_stream(path))
        return STDOUT_FILENO;
    if (stat(path, &info) != 0)
        return CLOSED;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &stream) == 0 && is_same_node(&stream, &info))
            return descriptor;
    return CLOSED;
}

bool file_is_stream(const char *path) {
    return standard_descriptor(path) != CLOSED || (file_exists(path) && !file_is_regular(path));
}

// Adds one name to a folder that has no links in it and is "" or ends with a slash.
static const char *step_into(arena_t *arena, const char *folder, const char *name) {
    if (*name == 0 || strcmp(name, ".") == 0)
        return folder;
    const char *above = arena_strndup(arena, folder, *folder ? strlen(folder) - 1 : 0);
    if (strcmp(name, "..") == 0 && *above && strcmp(file_name(above), "..") != 0)
        return arena_strndup(arena, above, (size_t)(file_name(above) - above));
    return arena_printf(arena, "%s%s/", folder, name);
}

const char *file_resolve(arena_t *arena, const char *path) {
    const char *folder = *path == '/' ? "/" : "";
    for (uint32_t links = 0; links <= MAX_LINKS;) {
        const char *name = arena_strndup(arena, path, strcspn(path, "/"));
        const char *joined = arena_printf(arena, "%s%s", folder, name);
        char link[PATH_MAX] = "";
        path += strlen(name);
        if (readlink(joined, link, sizeof link - 1) > 0) {
            folder = *link == '/' ? "/" : folder;
            path = arena_printf(arena, "%s%s", link, path);
            links++;
        } else if (*path == 0) {
            return file_beside(arena, "", joined);
        } else {
            folder = step_into(arena, folder, name);
            path++;
        }
    }
    errno = ELOOP;
    return NULL;
}

static uint64_t node_id(const struct stat *info) {
    return random_mix(random_mix(0, (uint64_t)info->st_dev), (uint64_t)info->st_ino);
}

// A file that is yet to be made is known by the nearest folder that exists, and its name from there.
static uint64_t future_id(arena_t *arena, const char *resolved) {
    char *folder = arena_printf(arena, "%s", resolved);
    struct stat info = {0};
    size_t length = strlen(folder);
    do {
        while (length > 0 && folder[--length] != '/') {
        }
        folder[length + (folder[length] == '/')] = 0;
    } while (stat(*folder ? folder : ".", &info) != 0 && length > 0);
    return random_mix_text(node_id(&info), resolved + strlen(folder));
}

uint64_t file_id(arena_t *arena, const char *path) {
    struct stat info;
    if (is_standard_stream(path))
        return fstat(STDOUT_FILENO, &info) == 0 && S_ISREG(info.st_mode) ? node_id(&info) : STDOUT_FILENO;
    if (stat(path, &info) != 0) {
        const char *resolved = file_resolve(arena, path);
        if (!resolved)
            return 0;
        if (stat(resolved, &info) != 0)
            return future_id(arena, resolved);
    }
    return S_ISREG(info.st_mode) ? node_id(&info) : 0;
}

uint64_t file_id_of_input(void) {
    struct stat info;
    return fstat(STDIN_FILENO, &info) == 0 && S_ISREG(info.st_mode) ? node_id(&info) : 0;
}

path_list_t file_neighbors(arena_t *arena, const char *path, const char *prefix) {
    path_list_t paths = {0};
    DIR *folder = opendir(file_beside(arena, path, "."));
    if (!folder)
        return paths;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
            ARRAY_PUSH(arena, &paths, file_beside(arena, path, entry->d_name));
    closedir(folder);
    return paths;
}

bool file_glob_matches(const char *pattern) {
    glob_t found = {0};
    const bool matches = glob(pattern, GLOB_NOSORT, NULL, &found) == 0 &&
                         (found.gl_pathc > 1 || strcmp(found.gl_pathv[0], pattern) != 0);
    globfree(&found);
    return matches;
}

status_t file_remove(const char *path, diag_t *diag) {
    if (unlink(path) != 0 && errno != ENOENT)
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot remove %s: %s", path, strerror(errno));
    return STATUS_OK;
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

static void open_temporary(arena_t *arena, output_file_t *file) {
    file->descriptor = temporary_create(arena, file->target, TEMPORARY_FILE, &file->temporary);
    if (file->descriptor == CLOSED && errno == ENOENT && make_folders(arena, file->target))
        file->descriptor = temporary_create(arena, file->target, TEMPORARY_FILE, &file->temporary);
}

static void discard(void *resource) {
    output_file_t *file = resource;
    if (file->temporary)
        unlink(file->temporary);
    if (file->descriptor != CLOSED)
        close(file->descriptor);
    if (file->lock != CLOSED)
        close(file->lock);
    *file = (output_file_t){.path = file->path, .descriptor = CLOSED, .lock = CLOSED};
}

status_t output_open(arena_t *arena, const char *path, output_file_t **file, diag_t *diag) {
    output_file_t *opened = *file = ARENA_NEW(arena, output_file_t, 1);
    *opened = (output_file_t){.path = path, .descriptor = CLOSED, .lock = CLOSED};
    if (strstr(path, "/../")) // the name must lead to the file afterwards
        make_folders(arena, path);
    struct stat info;
    const bool exists = stat(path, &info) == 0;
    const int standard = standard_descriptor(path);
    if (standard != CLOSED) {
        opened->descriptor = dup(standard);
    } else if (*file_name(path) == 0) {
        errno = EISDIR;
    } else if (exists && !S_ISREG(info.st_mode)) {
        opened->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        opened->target = file_resolve(arena, path);
        if (opened->target)
            open_temporary(arena, opened);
        if (exists && opened->temporary)
            fchmod(opened->descriptor, info.st_mode & 0777);
    }
    const status_t status = opened->descriptor == CLOSED ? write_failed(opened, diag) : STATUS_OK;
    // Deferred last, so that it runs before the names it uses are released.
    arena_defer(arena, discard, opened);
    return status;
}

const char *output_path(const output_file_t *file) {
    return file->path;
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
    if (descriptor != CLOSED && file->temporary)
        file->lock = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return descriptor == CLOSED || close(descriptor) == 0 ? STATUS_OK : write_failed(file, diag);
}

status_t output_commit(output_file_t *file, diag_t *diag) {
    TRY(output_close(file, diag));
    if (file->temporary && rename(file->temporary, file->target) != 0)
        return write_failed(file, diag);
    file->temporary = NULL;
    discard(file);
    return STATUS_OK;
}

status_t file_write(arena_t *arena, const char *path, const void *data, size_t size, diag_t *diag) {
    output_file_t *file;
    TRY(output_open(arena, path, &file, diag));
    TRY(output_write(file, data, size, diag));
    return output_commit(file, diag);
}

status_t file_lock(arena_t *arena, const char *path, diag_t *diag) {
    const char *target = file_resolve(arena, path);
    const int error = target && make_folders(arena, target) ? temporary_lock_folder(arena, target) : errno;
    return error ? diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", path, strerror(error))
                 : STATUS_OK;
}
