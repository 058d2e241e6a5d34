#pragma once

#include <stdint.h>

enum { PARALLEL_MAX_THREADS = 256 };

// `worker` is below the thread count, and no two threads share one.
typedef void (*parallel_task_fn)(void *context, uint32_t worker, uint32_t index);

// Runs the task for each index below `count`, handing indices out in rising order, and waits.
// The calling thread is worker 0.
void parallel_for(uint32_t threads, uint32_t count, parallel_task_fn task, void *context);

uint32_t parallel_processors(void);
