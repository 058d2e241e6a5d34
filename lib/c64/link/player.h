// The parts of a PRG that load a tune, start it and keep its tempo. A CIA timer makes the calls, which leaves
// the raster interrupt to the fire.
#pragma once

#include "c64/link/module.h"

// Puts the tune and its variables in order, and calls its init routine. The ROMs must be off.
void player_emit_init(asm_list_t *list, const tune_t *tune);

// Starts the timer. The byte `music_video` says NTSC, unless VIDEO_PAL has been stored there.
void player_emit_start(asm_list_t *list, const fire_t *fire);

// The timer's interrupt, from `music`, where A and then $01 are on the stack. Its data follows.
void player_emit_interrupt(asm_list_t *list, const tune_t *tune);

// Adds the tune to a linked PRG, unless the main loop carries it.
void player_insert(const tune_t *tune, buffer_t *prg);
