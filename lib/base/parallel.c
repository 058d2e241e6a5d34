#define _GNU_SOURCE // sched_getaffinity
#include "base/parallel.h"

#include "base/macros.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

// The usual 8 MB a thread would exhaust a `ulimit -v` on a machine with many processors.
enum { STACK_BYTES = 512 << 10 };

typedef struct {
    parallel_task_fn task;
    void *context;
    uint32_t count;
    atomic_uint next_index, next_worker;
} job_t;

static void work(job_t *job, uint32_t worker) {
    for (uint32_t index; (index = atomic_fetch_add(&job->next_index, 1)) < job->count;)
        job->task(job->context, worker, index);
}

static void *start_worker(void *argument) {
    job_t *job = argument;
    work(job, atomic_fetch_add(&job->next_worker, 1));
    return NULL;
}

void parallel_for(uint32_t threads, uint32_t count, parallel_task_fn task, void *context) {
    job_t job = {.task = task, .context = context, .count = count, .next_worker = 1};
    const uint32_t wanted = MIN(MIN(threads, count), PARALLEL_MOST_THREADS);
    pthread_t others[PARALLEL_MOST_THREADS];
    uint32_t started = 0;
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, STACK_BYTES);
    // If a thread cannot start, the others do its share.
    while (started + 1 < wanted && pthread_create(&others[started], &small_stack, start_worker, &job) == 0)
        started++;
    pthread_attr_destroy(&small_stack);
    work(&job, 0);
    while (started > 0)
        pthread_join(others[--started], NULL);
}

uint32_t parallel_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    // A CI or Slurm job is often confined to a few processors of a large machine.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return (uint32_t)CLAMP(count, 1, PARALLEL_MOST_THREADS);
}
