// Paths as a script: for each route a mooring that follows it, and for each path a group of them.
#pragma once

#include "path/listing.h"
#include "path/settings.h"

enum { PATHS_MAX_SETS = 128 }; // a group's indexOffset is a signed byte

typedef struct {
    const path_settings_t *paths;
    const route_set_t *route_sets; // `sets` of them for each path
    size_t path_count;
    uint32_t sets;
    bool live; // the script draws its own flights when it is loaded
} paths_script_desc_t;

status_t paths_script_write(const paths_script_desc_t *desc, buffer_t *out, diag_t *diag);
