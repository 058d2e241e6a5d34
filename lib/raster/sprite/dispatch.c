#include "raster/sprite/dispatch.h"

#include "raster/sprite/kernel.h"

#include <strings.h>

typedef struct {
    const char *name;
    const raster_kernel_t *kernel; // NULL if this processor cannot run it
    const char *needs;
} named_kernel_t;

status_t raster_kernel_choose(const char *name, const raster_kernel_t **kernel, diag_t *diag) {
    // Fastest first.
    named_kernel_t choices[] = {{"avx512", NULL, "an x86-64 processor with AVX-512 BW, VL and VBMI"},
                                {"avx2", NULL, "an x86-64 processor with AVX2 and BMI2"},
                                {"baseline", &raster_kernel_baseline, NULL}};
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi"))
        choices[0].kernel = &raster_kernel_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        choices[1].kernel = &raster_kernel_avx2;
#endif
    const place_t place = {.key = RASTER_KERNEL_VARIABLE};
    for (const named_kernel_t *choice = choices; choice < choices + COUNT_OF(choices); choice++) {
        if (name && *name ? strcasecmp(name, choice->name) != 0 : !choice->kernel)
            continue;
        *kernel = choice->kernel;
        return *kernel ? STATUS_OK
                       : diag_fail(diag, STATUS_BAD_USAGE, place, "%s needs %s", choice->name, choice->needs);
    }
    return diag_fail(diag, STATUS_BAD_USAGE, place, "\"%s\" is not baseline, avx2 or avx512", name);
}
