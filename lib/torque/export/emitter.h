// Writes the engine's emitters, and their wrappers, that give the births of one of a preset's.
#pragma once

#include "torque/export/exporter.h"

// An emitter gives its first birth a whole period after it starts. With this period, and told to stop at
// once, it gives exactly one, at any rate above 13 frames a second.
#define EMITTER_SINGLE_PERIOD 0.04

void emitter_write(const exported_copy_t *copy);

// Sets the flags by which a wrapper's fade dims a sprite.
void emitter_add_dimming(block_builder_t *block, draw_style_t style);
