// An afxPathData as a route to follow, and as a path of the preset.
#pragma once

#include "torque/engine/transform.h"
#include "torque/import/importer.h"

// An afxPathData.
typedef struct {
    path_settings_t settings;
    route_t route;
} track_t;

typedef struct {
    double scale, time_offset;
    double span; // stands in for a lifetime of 0
} track_use_t;

// False if the path has no points.
bool track_read(importer_t *importer, datablock_t path, track_use_t use, track_t *track);

// The track's settings, with its points rotated and its numbers rounded.
path_settings_t track_rotated(importer_t *importer, const track_t *track, mat3_t rotation);
