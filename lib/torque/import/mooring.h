// Expresses a cue's motion as a preset's moorings. Modifiers combine freely, so the motion is sampled, and
// the simplest form that passes through the samples is kept: rest, a circle, a flight, the script's own path,
// or else points at even times.
#pragma once

#include "torque/import/cue.h"

typedef struct {
    node_t *parent;
    transform_t transform; // in the parent
} mount_t;

// Adds the moorings that the cue's motion needs, and returns where to put its effect. `facing` is a direction
// in the cue's own axes that must rotate with it, or zero if rotation does not show.
mount_t cue_mount(importer_t *importer, const cue_t *cue, vec3_t facing);
