// Writes a module as files for other tools: source, a linker configuration and labels.
#pragma once

#include "c64/asm/print.h"
#include "c64/link/module.h"

// Assembler source, with a header on how to call it, what memory it takes and how long it runs.
void listing_source(const module_t *module, asm_dialect_t dialect, asm_literals_t literals, buffer_t *out);

// For ld65: a PRG of the module and a host program, or of the module and its own main loop.
void listing_linker_config(const module_t *module, buffer_t *out);

// What a block's segment needs in an ld65 configuration, such as "type = rw, align = $100".
const char *listing_segment_options(const layout_block_t *block);

// The bytes from the first that is loaded to the last, for a module that has a jump table.
void listing_binary(const module_t *module, buffer_t *out);

// The addresses and values that the host of that binary needs, as an assembler's constants or C's macros.
void listing_symbols(const module_t *module, asm_dialect_t dialect, buffer_t *out);
void listing_c_symbols(const module_t *module, buffer_t *out);

// A label file for VICE's monitor.
void listing_labels(const module_t *module, buffer_t *out);

// The cycles, raster lines and rates, a line each after `indent`.
void listing_speed(const module_t *module, const char *indent, buffer_t *out);
