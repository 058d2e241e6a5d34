// Makes room for the preset's tune: its memory joins the reserved ranges, and its cycles the host's.
#pragma once

#include "c64/model/settings.h"
#include "c64/music/tune.h"
#include "preset/preset.h"

// `tune` is left alone if the preset has none.
status_t music_build(preset_t *preset, c64_settings_t *settings, const tune_t **tune, diag_t *diag);
