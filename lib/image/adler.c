#include "image/adler.h"

#include "base/clones.h"
#include "base/macros.h"

#include <string.h>

// A block is rows of ROW_BYTES, few enough for the sums of each column to fit 16 bits. Those of
// MAX_ROWS fit 32.
enum { MODULUS = 65521, LANES = 16, ROW_BYTES = 2 * LANES, BLOCK_ROWS = 22, MAX_ROWS = 22 * BLOCK_ROWS };

typedef uint16_t byte_pairs_t __attribute__((vector_size(ROW_BYTES)));
typedef uint32_t column_sums_t __attribute__((vector_size(ROW_BYTES)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low half of a lane comes first");

void adler_join(adler_t *adler, adler_t next) {
    adler->sum_of_sums = (adler->sum_of_sums + adler->sum * next.size + next.sum_of_sums) % MODULUS;
    adler->sum = (adler->sum + next.sum) % MODULUS;
    adler->size = (adler->size + next.size) % MODULUS;
}

uint32_t adler_value(adler_t adler) {
    return (uint32_t)((adler.sum_of_sums + adler.size) % MODULUS << 16 | (adler.sum + 1) % MODULUS);
}

static adler_t sum_few(const uint8_t *bytes, size_t size) {
    adler_t few = {.size = size};
    for (size_t i = 0; i < size; i++)
        few.sum_of_sums += few.sum += bytes[i];
    return few;
}

// Column 4 * lane + i is in sums[i][lane].
static adler_t sum_rows(const uint8_t *bytes, uint32_t rows) {
    column_sums_t sums[4] = {0}, sums_of_sums[4] = {0};
    for (uint32_t left = rows, count; left > 0; left -= count) {
        count = MIN(left, BLOCK_ROWS);
        byte_pairs_t narrow[2] = {0}, narrow_of_sums[2] = {0};
        for (uint32_t row = 0; row < count; row++, bytes += ROW_BYTES) {
            byte_pairs_t pairs;
            memcpy(&pairs, bytes, sizeof pairs);
            narrow_of_sums[0] += narrow[0] += pairs & 255;
            narrow_of_sums[1] += narrow[1] += pairs >> 8;
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            sums_of_sums[i] +=
                sums[i] * count + ((column_sums_t)narrow_of_sums[i % 2] >> i / 2 * 16 & 0xFFFF);
            sums[i] += (column_sums_t)narrow[i % 2] >> i / 2 * 16 & 0xFFFF;
        }
    }
    const column_sums_t columns = {0, 4, 8, 12, 16, 20, 24, 28}, all = sums[0] + sums[1] + sums[2] + sums[3];
    const column_sums_t weighted =
        (sums_of_sums[0] + sums_of_sums[1] + sums_of_sums[2] + sums_of_sums[3]) * ROW_BYTES - all * columns -
        sums[1] - 2 * sums[2] - 3 * sums[3];
    adler_t adler = {.size = (uint64_t)rows * ROW_BYTES};
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < ROW_BYTES / 4; lane++) {
        adler.sum += all[lane];
        adler.sum_of_sums += weighted[lane];
    }
    return adler;
}

CLONED void adler_add(adler_t *adler, const uint8_t *bytes, size_t size) {
    for (size_t left = size / ROW_BYTES, rows; left > 0; left -= rows, bytes += rows * ROW_BYTES) {
        rows = MIN(left, MAX_ROWS);
        adler_join(adler, sum_rows(bytes, (uint32_t)rows));
    }
    adler_join(adler, sum_few(bytes, size % ROW_BYTES));
}

void adler_add_copies(adler_t *adler, const uint8_t *bytes, size_t size, size_t times) {
    const adler_t one = sum_few(bytes, size);
    adler_join(adler,
               (adler_t){one.sum * times,
                         one.sum_of_sums * times + one.sum * size * (times * (times - 1) / 2), size * times});
}
