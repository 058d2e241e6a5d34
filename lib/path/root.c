#include "path/root.h"

#include <math.h>

double root_above(root_fn function, const void *context, double low, double step) {
    while (function(context, low + step) < 0 && isfinite(step)) {
        low += step;
        step *= 2;
    }
    // Bisection works for any shape of function, and 52 halvings exhaust a double's precision.
    for (int halvings = 0; halvings < 52; halvings++) {
        step /= 2;
        if (function(context, low + step) < 0)
            low += step;
    }
    return low + step;
}
