#include "base/temporary.h"

#include "base/file.h"
#include "base/random.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

// Some network file systems show a lock only to the machine that holds it. So what another machine made must
// also have lain untouched for this long.
enum { FOREIGN_SECONDS = 24 * 60 * 60 };

// A name is .firegen-HOST-PID-TIME.tmp, in hexadecimal.
static const char PREFIX[] = ".firegen-", SUFFIX[] = ".tmp", LOCK_NAME[] = ".firegen.lock";

static const char *own_prefix(arena_t *arena) {
    return arena_printf(arena, "%s%08x-", PREFIX, (uint32_t)random_mix_text(0, platform_host_name(arena)));
}

static bool is_temporary_name(const char *name) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    name += strlen(PREFIX);
    return strchr(name, '-') && strcmp(name + strspn(name, "0123456789abcdef-"), SUFFIX) == 0;
}

int temporary_create(arena_t *arena, const char *neighbor, facts_kind_t kind, const char **path) {
    const char *prefix = own_prefix(arena);
    for (;;) {
        const char *fresh =
            file_beside(arena, neighbor,
                        arena_printf(arena, "%s%x-%" PRIx64 "%s", prefix, platform_process_id(),
                                     (uint64_t)(platform_clock() * 1e9), SUFFIX));
        const int descriptor = platform_create_held(fresh, kind);
        if (descriptor != PLATFORM_CLOSED)
            *path = fresh;
        if (descriptor != PLATFORM_CLOSED || errno != EEXIST)
            return descriptor;
    }
}

static void remove_if_abandoned(const char *path, bool made_here) {
    const int descriptor = platform_open_unheld(path);
    if (descriptor == PLATFORM_CLOSED)
        return;
    if (made_here || time(NULL) - platform_facts_of(descriptor).modified / 1000000000 > FOREIGN_SECONDS)
        platform_remove_all(path);
    platform_close(descriptor);
}

void temporary_sweep(arena_t *arena, const char *neighbor) {
    const char *prefix = own_prefix(arena);
    const path_list_t files = file_neighbors(arena, neighbor, PREFIX);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = file_name(files.items[i]);
        if (is_temporary_name(name))
            remove_if_abandoned(files.items[i], strncmp(name, prefix, strlen(prefix)) == 0);
    }
}

typedef struct {
    const char *path;
    int descriptor;
} folder_lock_t;

static void remove_folder(void *resource) {
    const folder_lock_t *lock = resource;
    platform_remove_all(lock->path);
    platform_close(lock->descriptor);
}

status_t temporary_folder(arena_t *arena, const char *parent, const char **folder, diag_t *diag) {
    const char *within = arena_printf(arena, "%s/", parent);
    temporary_sweep(arena, within);
    folder_lock_t *lock = ARENA_NEW(arena, folder_lock_t, 1);
    lock->descriptor = temporary_create(arena, within, FILE_KIND_FOLDER, &lock->path);
    if (lock->descriptor == PLATFORM_CLOSED)
        return diag_fail(diag, STATUS_IO, NOWHERE, "cannot make a folder in %s: %s", parent, strerror(errno));
    arena_defer(arena, remove_folder, lock);
    *folder = lock->path;
    return STATUS_OK;
}

static void unlock_folder(void *resource) {
    const folder_lock_t *lock = resource;
    platform_unlock(lock->path, lock->descriptor);
}

int temporary_lock_folder(arena_t *arena, const char *neighbor) {
    folder_lock_t *lock = ARENA_NEW(arena, folder_lock_t, 1);
    lock->path = file_beside(arena, neighbor, LOCK_NAME);
    lock->descriptor = platform_lock(lock->path);
    if (lock->descriptor == PLATFORM_CLOSED)
        return errno;
    arena_defer(arena, unlock_folder, lock);
    return 0;
}
