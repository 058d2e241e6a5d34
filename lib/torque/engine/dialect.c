// From the particle, explosion and debris code of Tribes 2, TGE 1.5.2 with and without AFX 1.1, and Torque3D
// 3.0 and 4.1.
#include "torque/engine/dialect.h"

#include "torque/engine/engine.h"

#include <math.h>
#include <strings.h>

// Blockland's source is not public. Its fields are those that its add-ons set.
#define TGE_FIELDS                                                                                           \
    "allowLighting srcBlendFactor dstBlendFactor uiName doFalloff doDetail emitterNode pointEmitterNode "    \
    "usePlacementForVelocity damageRadius radiusDamage impulseRadius impulseForce impulseVertical "          \
    "playerBurnTime"

const char *const dialect_names[] = {"auto", "torque3d", "torque3d-3", "torque3d-3-afx",
                                     "tge",  "tge-afx",  "tribes2",    NULL};

// An unset time is 2 in the classic engines, which reaches the client as 1.
static const dialect_t dialects[] = {
    [DIALECT_TORQUE3D] = {"Torque3D 4", .has_afx = true, .linear_light = true},
    [DIALECT_TORQUE3D_3] = {"Torque3D 3", .unset_times = {0, 0.33, 0.66, 1}},
    [DIALECT_TORQUE3D_3_AFX] = {"Torque3D 3 with AFX", .has_afx = true},
    [DIALECT_TGE] = {"TGE", .unset_times = {0, 1, 1, 1}, .is_classic = true, .own_fields = TGE_FIELDS},
    [DIALECT_TGE_AFX] = {"TGE with AFX", .has_afx = true, .is_classic = true, .own_fields = TGE_FIELDS},
    [DIALECT_TRIBES2] = {"Tribes 2", .unset_times = {0, 1, 1, 1}, .is_classic = true,
                         .own_fields = "shapeName shockwaveOnTerrain"},
};

static const class_field_t classic_fields[] = {
    {"spinSpeed", "0", -10000, 10000, NULL, 0},
    {"dragCoefficient", "0", 0, ENGINE_MAX_DRAG, .bits = 10},
    {"inheritedVelFactor", "0", 0, 1, .bits = 9},
    {"sizes", "1", 0, ENGINE_MAX_SIZE, .bits = 14},
    {"ejectionPeriodMS", "100", 1, 1023, .bits = 10},
};

const dialect_t *dialect_get(dialect_id_t id) {
    return &dialects[id == DIALECT_AUTO ? DIALECT_TORQUE3D : id];
}

const class_field_t *dialect_field(const dialect_t *dialect, const engine_class_t *class, const char *name) {
    const class_field_t *field = engine_class_field(class, name);
    for (size_t i = 0; field && dialect->is_classic && i < COUNT_OF(classic_fields); i++)
        if (strcasecmp(classic_fields[i].name, name) == 0)
            return &classic_fields[i];
    return field;
}

bool dialect_has(const dialect_t *dialect, const engine_class_t *class, const char *name) {
    return engine_class_has(class, name) || engine_words_have(dialect->own_fields, name);
}

double dialect_wrapped(double value, double high, uint32_t bits) {
    const double top = (1U << bits) - 1;
    return fmod(trunc(value * top / high), top + 1) * high / top;
}
