#include "base/temporary.h"

#include "base/file.h"
#include "base/random.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Some network file systems show a lock only to the machine that holds it. So what another machine made must
// also have lain untouched for this long.
enum { FOREIGN_SECONDS = 24 * 60 * 60 };

enum { HOST_NAME_BYTES = 256 };

// A name is .firegen-HOST-PID-TIME.tmp, in hexadecimal.
static const char PREFIX[] = ".firegen-", SUFFIX[] = ".tmp", LOCK_NAME[] = ".firegen.lock";

static const char *own_prefix(arena_t *arena) {
    char host[HOST_NAME_BYTES] = "";
    gethostname(host, sizeof host - 1);
    return arena_printf(arena, "%s%08x-", PREFIX, (uint32_t)random_mix_text(0, host));
}

static bool is_temporary_name(const char *name) {
    if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    name += strlen(PREFIX);
    return strchr(name, '-') && strcmp(name + strspn(name, "0123456789abcdef-"), SUFFIX) == 0;
}

// Another run may have removed the file between its opening and its locking.
static bool is_still_named(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

static int create(const char *path, temporary_kind_t kind) {
    if (kind == TEMPORARY_FILE)
        return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (mkdir(path, 0700) != 0)
        return -1;
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT)
        errno = EEXIST; // swept already, so the caller tries another name
    return descriptor;
}

int temporary_create(arena_t *arena, const char *neighbor, temporary_kind_t kind, const char **path) {
    const char *prefix = own_prefix(arena);
    for (;;) {
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        const char *fresh = file_beside(arena, neighbor,
                                        arena_printf(arena, "%s%x-%x%08x%s", prefix, (uint32_t)getpid(),
                                                     (uint32_t)now.tv_sec, (uint32_t)now.tv_nsec, SUFFIX));
        const int descriptor = create(fresh, kind);
        if (descriptor < 0 && errno != EEXIST)
            return -1;
        if (descriptor < 0)
            continue;
        // Where the file system has no locks, a sweep cannot take one either, and removes nothing.
        if (flock(descriptor, LOCK_EX) != 0 || access(fresh, F_OK) == 0 || errno != ENOENT) {
            *path = fresh;
            return descriptor;
        }
        close(descriptor);
    }
}

void temporary_remove(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) {
        unlink(path);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(descriptor, entry->d_name, 0);
    closedir(folder);
    rmdir(path);
}

static void remove_if_abandoned(const char *path, bool made_here) {
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct stat info;
    if (fstat(descriptor, &info) == 0 && (made_here || time(NULL) - info.st_mtime > FOREIGN_SECONDS) &&
        flock(descriptor, LOCK_SH | LOCK_NB) == 0)
        temporary_remove(path);
    close(descriptor);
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

static void unlock_folder(void *resource) {
    const folder_lock_t *lock = resource;
    unlink(lock->path);
    close(lock->descriptor);
}

int temporary_lock_folder(arena_t *arena, const char *neighbor) {
    folder_lock_t *lock = ARENA_NEW(arena, folder_lock_t, 1);
    lock->path = file_beside(arena, neighbor, LOCK_NAME);
    for (;;) {
        lock->descriptor = open(lock->path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (lock->descriptor < 0 && errno == EACCES && file_exists(lock->path)) // another user's
            lock->descriptor = open(lock->path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
        if (lock->descriptor < 0)
            return errno;
        // A file system that has no locks must not stop a run that is alone.
        const int error = flock(lock->descriptor, LOCK_EX) == 0 ? 0 : errno;
        if (error != EINTR && (error != 0 || is_still_named(lock->descriptor, lock->path)))
            break;
        close(lock->descriptor);
        if (error == EINTR)
            return error;
    }
    arena_defer(arena, unlock_folder, lock);
    return 0;
}
