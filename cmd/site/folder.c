#include "site/folder.h"

#include "base/temporary.h"
#include "site/page.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PAGE_BYTES = 1 << 28 };

const char *site_path(arena_t *arena, const char *folder, const char *name) {
    return arena_printf(arena, "%s/" SITE_FOLDER "/%s", folder, name);
}

const char *site_page_path(arena_t *arena, const char *folder) {
    return arena_printf(arena, "%s/index.html", folder);
}

// The user names only the folder, which may well be that of a web page of their own.
static status_t check_old_page(arena_t *arena, const char *path, diag_t *diag) {
    buffer_t page = {.arena = arena};
    if (platform_facts(path).kind == FILE_KIND_FOLDER || file_is_regular(path))
        TRY(file_read(path, MAX_PAGE_BYTES, NOWHERE, &page, diag));
    if (page.size > 0 && !strstr(buffer_text(&page), PAGE_STYLE))
        return diag_fail(diag, STATUS_BAD_USAGE, NOWHERE,
                         "%s is a page that firegen did not write; give -o another folder", path);
    return STATUS_OK;
}

status_t site_create(arena_t *arena, const char *folder, diag_t *diag) {
    TRY(check_old_page(arena, site_page_path(arena, folder), diag));
    for (const builtin_file_t *file = site_files; file->name; file++)
        TRY(file_write(arena, site_path(arena, folder, file->name), file->data, file->size, diag));
    return STATUS_OK;
}

status_t site_create_draft(arena_t *arena, const char *folder, const char **draft, diag_t *diag) {
    return temporary_folder(arena, arena_printf(arena, "%s/" SITE_FOLDER, folder), draft, diag);
}

static bool is_frame(const char *name) {
    int length = 0;
    (void)sscanf(name, "%*[0-9]-%*[0-9]-%*[0-9].png%n", &length);
    return length > 0 && name[length] == 0;
}

static path_list_t list_frames(arena_t *arena, const char *folder) {
    const path_list_t files = file_neighbors(arena, site_path(arena, folder, "."), "");
    path_list_t frames = {0};
    for (size_t i = 0; i < files.count; i++)
        if (is_frame(file_name(files.items[i])))
            ARRAY_PUSH(arena, &frames, files.items[i]);
    return frames;
}

status_t site_take_frames(arena_t *arena, const char *folder, const char *draft, diag_t *diag) {
    const path_list_t old = list_frames(arena, folder), drawn = list_frames(arena, draft);
    path_list_t stale = {0};
    for (size_t i = 0; i < old.count; i++)
        if (!file_exists(site_path(arena, draft, file_name(old.items[i]))))
            ARRAY_PUSH(arena, &stale, old.items[i]);
    for (size_t i = 0; i < drawn.count; i++)
        TRY(file_move(drawn.items[i], site_path(arena, folder, file_name(drawn.items[i])), diag));
    for (size_t i = 0; i < stale.count; i++)
        TRY(file_remove(stale.items[i], diag));
    return STATUS_OK;
}

status_t site_remove_frames(arena_t *arena, const char *folder, uint64_t kept, diag_t *diag) {
    const path_list_t frames = list_frames(arena, folder);
    for (size_t i = 0; i < frames.count; i++)
        if (strtoull(file_name(frames.items[i]), NULL, 10) != kept)
            TRY(file_remove(frames.items[i], diag));
    return STATUS_OK;
}
