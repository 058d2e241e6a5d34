// Picks the kernel for this processor.
#pragma once

#include "base/diag.h"
#include "raster/sprite/sprite.h"

// Names the kernel to use in place of the fastest one: baseline, avx2 or avx512.
#define RASTER_KERNEL_VARIABLE "FIREGEN_KERNEL"

// `name` is the value of that variable; NULL or "" picks the fastest kernel that this processor can run.
status_t raster_kernel_choose(const char *name, const raster_kernel_t **kernel, diag_t *diag);
