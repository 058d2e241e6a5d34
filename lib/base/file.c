#include "base/file.h"

#include "base/platform.h"
#include "base/random.h"
#include "base/temporary.h"

#include <errno.h>
#include <string.h>

enum { READ_CHUNK = 64 * 1024 };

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
        const int64_t got = platform_read(descriptor, buffer_reserve(contents, READ_CHUNK), READ_CHUNK);
        if (got <= 0)
            return got < 0 ? errno : 0;
        contents->size += (size_t)got;
        total += (size_t)got;
    }
    return EFBIG;
}

status_t file_read(const char *path, size_t limit, place_t blame, buffer_t *contents, diag_t *diag) {
    const bool piped = is_standard_stream(path);
    const int descriptor = piped ? PLATFORM_INPUT : platform_open_to_read(path);
    const int error = descriptor < 0 ? errno : read_all(descriptor, limit, contents);
    if (!piped && descriptor >= 0)
        platform_close(descriptor);
    const char *name = piped ? "standard input" : path;
    if (error == EFBIG)
        return diag_error(diag, blame, "%s is larger than the limit of %zu KiB", name, limit / 1024);
    return error ? diag_error(diag, blame, "cannot read %s: %s", name, strerror(error)) : STATUS_OK;
}

bool file_exists(const char *path) {
    const facts_kind_t kind = platform_facts(path).kind;
    return kind == FILE_KIND_REGULAR || kind == FILE_KIND_STREAM;
}

bool file_is_regular(const char *path) {
    return !is_standard_stream(path) && platform_facts(path).kind == FILE_KIND_REGULAR;
}

uint64_t file_stamp(const char *path) {
    const file_facts_t facts = platform_facts(path);
    if (facts.kind == FILE_KIND_MISSING || facts.kind == FILE_KIND_FOLDER)
        return 0;
    return random_mix(random_mix(random_mix(facts.id, facts.size), (uint64_t)facts.modified),
                      (uint64_t)facts.changed);
}

// Linux and NTFS record a read only if the last that they know of is old.
uint64_t file_take_access_time(const char *path) {
    const int64_t accessed = platform_facts(path).accessed;
    return accessed > 0 && platform_clear_access_time(path) ? (uint64_t)accessed : 0;
}

// The descriptor of standard output or error if `path` leads there, as /dev/stdout does, or else
// PLATFORM_CLOSED. Either may be redirected to a file, which must be appended to and not replaced.
static int standard_descriptor(const char *path) {
    if (is_standard_stream(path))
        return PLATFORM_OUTPUT;
    const uint64_t id = platform_facts(path).id;
    for (int descriptor = PLATFORM_OUTPUT; id != 0 && descriptor <= PLATFORM_ERROR; descriptor++)
        if (platform_facts_of(descriptor).id == id)
            return descriptor;
    return PLATFORM_CLOSED;
}

bool file_is_stream(const char *path) {
    return standard_descriptor(path) != PLATFORM_CLOSED || platform_facts(path).kind == FILE_KIND_STREAM;
}

static uint64_t regular_id(file_facts_t facts, uint64_t otherwise) {
    return facts.kind == FILE_KIND_REGULAR ? facts.id : otherwise;
}

// A file that is yet to be made is known by the nearest folder that exists, and its name from there.
static uint64_t future_id(arena_t *arena, const char *resolved) {
    char *folder = arena_printf(arena, "%s", resolved);
    file_facts_t facts;
    size_t length = strlen(folder);
    do {
        while (length > 0 && folder[--length] != '/') {
        }
        folder[length + (folder[length] == '/')] = 0;
        facts = platform_facts(*folder ? folder : ".");
    } while (facts.kind == FILE_KIND_MISSING && length > 0);
    return random_mix_text(facts.id, resolved + strlen(folder));
}

uint64_t file_id(arena_t *arena, const char *path) {
    if (is_standard_stream(path))
        return regular_id(platform_facts_of(PLATFORM_OUTPUT), PLATFORM_OUTPUT);
    file_facts_t facts = platform_facts(path);
    if (facts.kind == FILE_KIND_MISSING) {
        const char *resolved = platform_resolve(arena, path);
        if (!resolved)
            return 0;
        facts = platform_facts(resolved);
        if (facts.kind == FILE_KIND_MISSING)
            return future_id(arena, resolved);
    }
    return regular_id(facts, 0);
}

uint64_t file_id_of_input(void) {
    return regular_id(platform_facts_of(PLATFORM_INPUT), 0);
}

path_list_t file_neighbors(arena_t *arena, const char *path, const char *prefix) {
    const folder_list_t entries = platform_list(arena, file_beside(arena, path, "."), prefix);
    path_list_t paths = {0};
    for (size_t i = 0; i < entries.count; i++)
        ARRAY_PUSH(arena, &paths, file_beside(arena, path, entries.items[i].name));
    return paths;
}

status_t file_remove(const char *path, diag_t *diag) {
    if (!platform_remove_file(path) && errno != ENOENT)
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot remove %s: %s", path, strerror(errno));
    return STATUS_OK;
}

status_t file_move(const char *from, const char *to, diag_t *diag) {
    if (!platform_rename(from, to))
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", to, strerror(errno));
    return STATUS_OK;
}

static status_t write_failed(const output_file_t *file, diag_t *diag) {
    const char *name = is_standard_stream(file->path) ? "standard output" : file->path;
    return diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", name, strerror(errno));
}

static bool make_folders(arena_t *arena, const char *path) {
    char *folder = arena_printf(arena, "%s", path);
    for (char *slash = strchr(folder + platform_root_length(folder), '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (!platform_make_folder(folder) && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static void open_temporary(arena_t *arena, output_file_t *file) {
    file->descriptor = temporary_create(arena, file->target, FILE_KIND_REGULAR, &file->temporary);
    if (file->descriptor == PLATFORM_CLOSED && errno == ENOENT && make_folders(arena, file->target))
        file->descriptor = temporary_create(arena, file->target, FILE_KIND_REGULAR, &file->temporary);
}

static void discard(void *resource) {
    output_file_t *file = resource;
    if (file->temporary)
        platform_remove_file(file->temporary);
    if (file->descriptor != PLATFORM_CLOSED)
        platform_close(file->descriptor);
    if (file->lock != PLATFORM_CLOSED)
        platform_close(file->lock);
    *file = (output_file_t){.path = file->path, .descriptor = PLATFORM_CLOSED, .lock = PLATFORM_CLOSED};
}

status_t output_open(arena_t *arena, const char *path, output_file_t **file, diag_t *diag) {
    output_file_t *opened = *file = ARENA_NEW(arena, output_file_t, 1);
    *opened = (output_file_t){.path = path, .descriptor = PLATFORM_CLOSED, .lock = PLATFORM_CLOSED};
    const char *fault = platform_name_fault(path);
    if (fault)
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", path, fault);
    if (strstr(path, "/../")) // the name must lead to the file afterwards
        make_folders(arena, path);
    const file_facts_t facts = platform_facts(path);
    const int standard = standard_descriptor(path);
    if (standard != PLATFORM_CLOSED) {
        opened->descriptor = platform_duplicate(standard);
    } else if (*file_name(path) == 0 || facts.kind == FILE_KIND_FOLDER) {
        errno = EISDIR;
    } else if (facts.kind == FILE_KIND_STREAM) {
        opened->descriptor = platform_open_to_write(path);
    } else {
        opened->target = platform_resolve(arena, path);
        if (opened->target)
            open_temporary(arena, opened);
        if (facts.kind == FILE_KIND_REGULAR && opened->temporary)
            platform_set_permissions(opened->descriptor, facts.permissions);
    }
    const status_t status = opened->descriptor == PLATFORM_CLOSED ? write_failed(opened, diag) : STATUS_OK;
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
    return platform_write(file->descriptor, data, size) ? STATUS_OK : write_failed(file, diag);
}

status_t output_close(output_file_t *file, diag_t *diag) {
    const int descriptor = file->descriptor;
    file->descriptor = PLATFORM_CLOSED;
    if (descriptor != PLATFORM_CLOSED && file->temporary)
        file->lock = platform_duplicate(descriptor);
    return descriptor == PLATFORM_CLOSED || platform_close(descriptor) ? STATUS_OK : write_failed(file, diag);
}

status_t output_commit(output_file_t *file, diag_t *diag) {
    TRY(output_close(file, diag));
    if (file->temporary && !platform_rename(file->temporary, file->target))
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
    const char *target = platform_resolve(arena, path);
    const int error = target && make_folders(arena, target) ? temporary_lock_folder(arena, target) : errno;
    return error ? diag_fail(diag, STATUS_IO, NOWHERE, "cannot write %s: %s", path, strerror(error))
                 : STATUS_OK;
}
