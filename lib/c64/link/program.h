// Builds a fire as a program of its own: a BASIC line, a frame-locked main loop and the module.
#pragma once

#include "c64/link/module.h"

status_t program_build(arena_t *arena, const fire_t *fire, level_t level, module_t *program, diag_t *diag);

// Runs ca65 and ld65 on a program or a bare module, and appends the PRG file to `prg`.
status_t program_link(const module_t *program, buffer_t *prg, diag_t *diag);
