// Flights that a script draws for itself each time it is loaded.
#pragma once

#include "path/settings.h"
#include "torque/export/writer.h"

// Writes the statements that draw `sets` times the path's flights into arrays named after `arrays`.
status_t live_write_draws(script_writer_t *writer, const char *arrays, const path_settings_t *path,
                          uint32_t sets, diag_t *diag);

// Writes the path that reads one of those flights, gives the wrapper its lifetime, and returns the modifier.
const char *live_write_flight(script_writer_t *writer, const char *arrays, uint32_t number, const char *stem,
                              block_builder_t *wrapper);
