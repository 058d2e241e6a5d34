// File names as make and ninja read them in a dependency file. Neither has a spelling for every name.
#pragma once

#include "options/common.h"

typedef enum { DEPFILE_OUTPUT, DEPFILE_INPUT, DEPFILE_EMPTY_RULE } depfile_role_t;

// Why the reader would misread the name however it were written, or NULL.
const char *depfile_name_fault(arena_t *arena, const char *path, depfile_role_t role,
                               depfile_reader_t reader);

// The spelling of a name that has no fault.
const char *depfile_name(arena_t *arena, const char *path, depfile_role_t role, depfile_reader_t reader);
