// Root finding in one variable.
#pragma once

typedef double (*root_fn)(const void *context, double x);

// The x above `low` at which `function` turns from negative to positive, which it must do exactly once.
// The search starts `step` above `low` and widens from there.
double root_above(root_fn function, const void *context, double low, double step);
