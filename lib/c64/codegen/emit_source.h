// How a module stores its sources, on which emit_source.c and emit_source_advance.c must agree.
#pragma once

#include "c64/codegen/codegen.h"

// A PRG has no host to write an external source, so it generates rows instead.
static inline source_kind_t emitted_source_kind(const codegen_t *gen, const fire_source_t *source) {
    return source->kind == SOURCE_EXTERNAL && gen->standalone ? SOURCE_GENERATED : source->kind;
}

// Rows that the preset lists are quickest to copy when stored by column, but X can index only 256 of them.
static inline bool stores_source_by_column(const codegen_t *gen) {
    for (size_t i = 0; i < gen->fire->scenes.count; i++)
        if (gen->fire->scenes.items[i].source->row_count > ASM_PAGE)
            return false;
    return true;
}

// The number in a source's symbols: that of the first scene that uses it.
static inline uint32_t source_number(const fire_t *fire, const fire_source_t *source) {
    uint32_t number = 0;
    while (fire->scenes.items[number].source != source)
        number++;
    return number;
}

// The routine that writes the row below the fire in a stage.
static inline const char *source_writer_name(const codegen_t *gen, const stage_t *stage) {
    return stage->phase < PHASE_BURNOUT
               ? arena_printf(gen->arena, "feed%u", source_number(gen->fire, stage->scene->source))
               : "starve";
}
