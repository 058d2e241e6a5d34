// The frames that a longer render left after the end of a sequence, which an encoder would go on to read.
#pragma once

#include "target/render_plan.h"

// With --clean, has the run remove them once it has succeeded. Without it, a whole render warns of them.
void stale_frames_find(run_t *run, const render_task_t *task);
