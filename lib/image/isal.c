#include "image/isal.h"

#include <isa-l/crc.h>

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx"))) static void zero_upper_halves(void) {
    _mm256_zeroupper();
}
#endif

void isal_release_registers(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        zero_upper_halves();
#endif
}

uint32_t crc32_update(uint32_t crc, const void *data, size_t size) {
    crc = crc32_gzip_refl(crc, data, size);
    isal_release_registers();
    return crc;
}
