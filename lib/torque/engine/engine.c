#include "torque/engine/engine.h"

#include "particles/scene/settings.h"

const char *const engine_blend_styles[] = {"NORMAL", "ADDITIVE", "PREMULTALPHA", "SUBTRACTIVE", NULL};

const char *const engine_fade_fields[] = {
    [FADES_ALPHA] = "fadeAlpha", [FADES_COLOR] = "fadeColor", [FADES_SIZE] = "fadeSize"};
