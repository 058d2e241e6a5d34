// The datablocks that move an effect: paths, modifiers and the mooring that they drive.
#pragma once

#include "torque/engine/fit.h"
#include "torque/export/writer.h"

// The name that scripts give to the place where an effect is cast.
#define MOTION_ORIGIN "origin"

const char *motion_write_path(script_writer_t *writer, const char *stem, const fit_path_t *path);

// A course is sampled this often, at even steps from its start to its end.
enum { MOTION_SAMPLES = 47 };

// Adds the paths whose sum follows the samples, over `seconds`.
void motion_write_samples(script_writer_t *writer, const char *stem, const vec3_t samples[MOTION_SAMPLES],
                          double seconds, block_names_t *paths);

// Adds the modifiers that follow the fit for `life` seconds. If the fit ends sooner, they stay at `end`.
void motion_write_fit(script_writer_t *writer, const char *stem, const route_fit_t *fit, vec3_t end,
                      double life, block_names_t *modifiers);

void motion_write_offset(script_writer_t *writer, const char *stem, vec3_t offset, double delay,
                         block_names_t *modifiers);

// A mooring is an invisible point that a wrapper moves, and that other effects can follow.
const char *motion_write_mooring(script_writer_t *writer);

// Lets other wrappers follow this one as "#effect.NAME".
void motion_name_source(block_builder_t *wrapper, const char *name);

void motion_add_modifiers(block_builder_t *wrapper, block_names_t modifiers);

// Warns if the worst of a path's fits is beyond its tolerance.
void motion_check_error(double error, const route_t *route, place_t place, diag_t *diag);
