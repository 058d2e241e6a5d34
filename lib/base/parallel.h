// A loop whose iterations are shared between threads.
#pragma once

#include <stdint.h>

enum { PARALLEL_MAX_THREADS = 256 };

// `worker` numbers the thread that makes the call, from 0.
typedef void (*parallel_task_fn)(void *context, uint32_t worker, uint32_t index);

// Runs the task for each index below `count`, handing indices out in rising order, and waits.
// The calling thread is worker 0.
void parallel_for(uint32_t threads, uint32_t count, parallel_task_fn task, void *context);
