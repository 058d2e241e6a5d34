// The man page, in roff.
#pragma once

#include "base/buffer.h"

void man_page_write(buffer_t *out);
