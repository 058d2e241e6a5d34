#include "torque/import/round.h"

#define LARGEST 100000.0

double round_number(double value, int32_t decimals) {
    const double unit = pow(10, decimals);
    return isnan(value) ? 0 : round(CLAMP(value, -LARGEST, LARGEST) * unit) / unit + 0.0;
}

vec3_t round_vector(vec3_t v, int32_t decimals) {
    return (vec3_t){round_number(v.x, decimals), round_number(v.y, decimals), round_number(v.z, decimals)};
}

range_t round_range(double a, double b) {
    return (range_t){round_number(MIN(a, b), 4), round_number(MAX(a, b), 4)};
}
