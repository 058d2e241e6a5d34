// Changes to a preset's JSON before it is read, as --set makes them.
#pragma once

#include "base/diag.h"

#include <cJSON.h>

// Applies KEY.PATH=VALUE to a tree. VALUE is JSON, or else text; null removes the key or item. Steps of
// the path are `.key`, `[index]` or `["key"]`. Missing objects are made, and the index after a list's
// last item appends.
status_t preset_edit(arena_t *arena, cJSON *root, const char *text, diag_t *diag);
