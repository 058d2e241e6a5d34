#include "torque/engine.h"

const char *const engine_blend_styles[] = {"NORMAL", "ADDITIVE", "PREMULTALPHA", "SUBTRACTIVE", NULL};
