#define _GNU_SOURCE // sched_getaffinity
#include "base/platform.h"

#ifndef _WIN32
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { HOST_NAME_BYTES = 256 };

static atomic_int noted;
static atomic_uint grace;
static void (*_Atomic last_clean_up)(void);

void platform_start(void) {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1); // a heap for each thread would take 64 MB of a `ulimit -v`, used or not
    // Where these end up once a large block has been freed. Until then, scratch memory would go back to the
    // system after each use, and be faulted in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

bool platform_is_terminal(int descriptor) {
    return isatty(descriptor);
}

static void note(int number) {
    if (atomic_exchange(&noted, number) == 0)
        alarm(grace);
}

static void stop_waiting(int number) {
    (void)number;
    last_clean_up();
    platform_deliver_interrupt();
}

void platform_defer_interrupts(uint32_t grace_seconds, void (*clean_up)(void)) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = note};
    grace = grace_seconds;
    last_clean_up = clean_up;
    signal(SIGALRM, stop_waiting);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        // What nohup or the shell has ignored stays ignored.
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

bool platform_interrupted(void) {
    return noted != 0;
}

void platform_deliver_interrupt(void) {
    if (noted) {
        signal(noted, SIG_DFL);
        raise(noted);
    }
}

double platform_clock(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void platform_sleep(uint32_t milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, (long)(milliseconds % 1000) * 1000000}, NULL);
}

uint32_t platform_processors(void) {
#ifdef __linux__
    // A CI or Slurm job is often confined to a few processors of a large machine.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MAX(count, 1);
}

uint64_t platform_memory(void) {
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return MIN(installed, limit.rlim_cur);
}

uint32_t platform_process_id(void) {
    return (uint32_t)getpid();
}

const char *platform_host_name(arena_t *arena) {
    char *name = ARENA_NEW(arena, char, HOST_NAME_BYTES);
    gethostname(name, HOST_NAME_BYTES - 1);
    return name;
}
#endif
