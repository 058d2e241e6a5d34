#include "run/signals.h"

#include "base/macros.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum { GRACE_SECONDS = 2 };

typedef struct guard {
    const char *temporary;
    const struct guard *next;
} guard_t;

static atomic_int noted;
static const guard_t *_Atomic guards;

static void note(int number) {
    if (atomic_exchange(&noted, number) == 0)
        alarm(GRACE_SECONDS);
}

// Ends the program when the grace time is over, since the frame in hand could take minutes more.
static void stop_waiting(int number) {
    (void)number;
    for (const guard_t *guard = guards; guard; guard = guard->next)
        unlink(guard->temporary);
    signals_deliver();
}

static void drop_guard(void *guard) {
    guards = ((const guard_t *)guard)->next;
}

void signals_guard(arena_t *arena, const char *temporary) {
    if (!temporary)
        return;
    guard_t *guard = ARENA_NEW(arena, guard_t, 1);
    *guard = (guard_t){temporary, guards};
    guards = guard;
    arena_defer(arena, drop_guard, guard);
}

void signals_set_up(void) {
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

void signals_defer(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = note};
    signal(SIGALRM, stop_waiting);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        // What nohup or the shell has ignored stays ignored.
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

bool signals_interrupted(void) {
    return noted != 0;
}

void signals_deliver(void) {
    if (noted) {
        signal(noted, SIG_DFL);
        raise(noted);
    }
}
