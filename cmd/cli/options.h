// The command line, parsed. Choices are numbered in the order of their names in option_table.c.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef ARRAY_OF(const char *) text_list_t;

typedef struct {
    bool given;
    uint32_t value;
} optional_t;

typedef struct {
    bool given;
    uint32_t first, second;
} pair_t;

// Texts are NULL, lists empty and numbers 0 when not given, unless a default is noted.
typedef struct {
    uint64_t given; // a bit for each row of the option table
    text_list_t operands;
    const char *output;
    const char *format_name;
    uint32_t format;   // the index in the command's formats, from -f or else from the output's extension
    text_list_t edits; // --set, and the options that stand for one: --seed, --size, --fps
    optional_t seed;
    const char *report, *depfile, *depfile_target;
    bool quiet, strict, help;
    text_list_t only;

    uint32_t level;    // 0-2; 2 by default
    uint32_t literals; // hex, decimal, binary
    const char *labels, *linker_config;
    const char *palette; // a name or a .vpl file
    uint32_t scale;      // 1 by default
    bool border;
    uint32_t video; // pal, ntsc
    text_list_t cues;

    uint32_t count, points, sets;
    bool live;
    uint32_t up; // z, y
    const char *effect;

    pair_t frames, shard, grid;
    uint32_t every;   // 1 by default
    uint32_t threads; // the processors by default
    uint32_t padding;
    const char *sheet_json;
    uint32_t compression; // fast, small
    uint32_t alpha;       // straight, premultiplied
    const char *camera;

    const char *baseline;
    bool update;
} options_t;
