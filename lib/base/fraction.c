#include "base/fraction.h"

#include "base/macros.h"

#include <math.h>

// Follows the convergents of the continued fraction.
fraction_t fraction_near(double value, uint32_t max_term) {
    value = CLAMP(value, 1.0 / (max_term - 1), max_term);
    double numerator = floor(value), denominator = 1, earlier_numerator = 1, earlier_denominator = 0;
    double rest = value - numerator;
    while (fabs(numerator / denominator - value) > 1e-9 * value) {
        const double term = floor(1 / rest);
        const double next_numerator = term * numerator + earlier_numerator;
        const double next_denominator = term * denominator + earlier_denominator;
        if (MAX(next_numerator, next_denominator) > max_term)
            break;
        rest = 1 / rest - term;
        earlier_numerator = numerator;
        earlier_denominator = denominator;
        numerator = next_numerator;
        denominator = next_denominator;
    }
    return (fraction_t){(uint32_t)numerator, (uint32_t)denominator};
}
