// The engines of the Torque family. They share their classes, but show the same datablock differently.
#pragma once

#include "torque/engine/engine_class.h"

typedef enum {
    DIALECT_AUTO, // not known yet
    DIALECT_TORQUE3D,
    DIALECT_TORQUE3D_3,
    DIALECT_TORQUE3D_3_AFX,
    DIALECT_TGE,
    DIALECT_TGE_AFX,
    DIALECT_TRIBES2,
} dialect_id_t;

// In that order. Ends with NULL.
extern const char *const dialect_names[];

enum { DIALECT_STOCK_KEYS = 4, DIALECT_MAX_FRAMES = 50 };

typedef struct {
    const char *title;
    // AFX's particle code, which Torque3D 4 took in. It has ENGINE_MAX_KEYS keys, which end at the first time
    // that is not set, and the top of an oriented texture leads.
    bool has_afx;
    double unset_times[DIALECT_STOCK_KEYS]; // of the keys, without AFX
    // The particle code from before Torque3D. It adds spinSpeed to the random spin, takes animTexName as a
    // list of frames, and sends a value that is out of range to its client with the top bits lost.
    bool is_classic;
    bool linear_light;      // colours are linear, and are blended so
    const char *own_fields; // those that Torque3D 4 lacks, with spaces between
} dialect_t;

// DIALECT_AUTO gives Torque3D 4.
const dialect_t *dialect_get(dialect_id_t id);

// As engine_class_field and engine_class_has, with the dialect's own rules first.
const class_field_t *dialect_field(const dialect_t *dialect, const engine_class_t *class, const char *name);
bool dialect_has(const dialect_t *dialect, const engine_class_t *class, const char *name);

// What a classic engine makes of a value above `high`, which it sends as a fraction of that in so many bits.
double dialect_wrapped(double value, double high, uint32_t bits);
