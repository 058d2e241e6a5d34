#include "base/archive.h"

#include "base/file.h"

#include <string.h>
#include <strings.h>
#include <zip.h>

enum { READ_CHUNK = 64 * 1024 };

bool archive_is_named(const char *path) {
    return strcasecmp(file_extension(path), "zip") == 0 || strcasecmp(file_extension(path), "vl2") == 0;
}

const char *archive_in_path(arena_t *arena, const char *path, const char **member) {
    char *start = arena_printf(arena, "%s", path);
    for (size_t end = 0; path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        start[end] = 0;
        if (archive_is_named(start) && file_is_regular(start)) {
            *member = path + end + strspn(path + end, "/");
            return start;
        }
        start[end] = path[end];
    }
    return NULL;
}

static void close_zip(void *zip) {
    zip_discard(zip);
}

status_t archive_open(arena_t *arena, const char *path, place_t blame, archive_t *archive, diag_t *diag) {
    int code = 0;
    *archive = (archive_t){.path = path, .zip = zip_open(path, ZIP_RDONLY, &code)};
    if (!archive->zip) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const status_t status =
            diag_error(diag, blame, "cannot read %s: %s", path, zip_error_strerror(&error));
        zip_error_fini(&error);
        return status;
    }
    arena_defer(arena, close_zip, archive->zip);
    archive->names.count = (size_t)zip_get_num_entries(archive->zip, 0);
    const char **names = ARENA_NEW(arena, const char *, archive->names.count);
    for (size_t i = 0; i < archive->names.count; i++) {
        const char *stored = zip_get_name(archive->zip, i, 0);
        char *name = arena_printf(arena, "%s", stored ? stored : "");
        for (char *slash = name; (slash = strchr(slash, '\\'));) // as some Windows tools write them
            *slash = '/';
        names[i] = name;
    }
    archive->names.items = names;
    return STATUS_OK;
}

// The size that an archive states may be false, so the limit is held while reading.
status_t archive_read(const archive_t *archive, size_t index, size_t limit, place_t blame, buffer_t *contents,
                      diag_t *diag) {
    const char *name = archive->names.items[index];
    zip_file_t *file = zip_fopen_index(archive->zip, index, 0);
    zip_int64_t got = file ? 1 : -1;
    size_t total = 0;
    while (got > 0 && total <= limit) {
        got = zip_fread(file, buffer_reserve(contents, READ_CHUNK), READ_CHUNK);
        contents->size += (size_t)MAX(got, 0);
        total += (size_t)MAX(got, 0);
    }
    status_t status = STATUS_OK;
    if (got < 0)
        status = diag_error(diag, blame, "cannot read %s/%s: %s", archive->path, name,
                            file ? zip_file_strerror(file) : zip_strerror(archive->zip));
    else if (total > limit)
        status = diag_error(diag, blame, "%s/%s is larger than the limit of %zu KiB", archive->path, name,
                            limit / 1024);
    if (file)
        zip_fclose(file);
    return status;
}

static status_t read_member(arena_t *scratch, const char *path, const char *member, size_t limit,
                            place_t blame, buffer_t *contents, diag_t *diag) {
    archive_t archive;
    TRY(archive_open(scratch, path, blame, &archive, diag));
    for (size_t i = 0; i < archive.names.count; i++)
        if (strcmp(archive.names.items[i], member) == 0)
            return archive_read(&archive, i, limit, blame, contents, diag);
    return diag_error(diag, blame, "%s holds no %s", path, member);
}

status_t archive_read_path(const char *path, size_t limit, place_t blame, buffer_t *contents,
                           const char **source, diag_t *diag) {
    const char *member = "", *archive = archive_in_path(contents->arena, path, &member);
    *source = *member ? archive : path;
    if (!*member)
        return file_read(path, limit, blame, contents, diag);
    arena_t *scratch = arena_child(contents->arena);
    const status_t status = read_member(scratch, archive, member, limit, blame, contents, diag);
    arena_reset(scratch);
    return status;
}
