#pragma once

#include "base/buffer.h"

void completions_write_bash(buffer_t *out);
void completions_write_zsh(buffer_t *out);
