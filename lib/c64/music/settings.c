#include "c64/music/settings.h"

static const field_t music_fields[] = {
    {"file", AT(music_settings_t, file), TEXT, .required = true, .doc = "A PSID file."},
    {"subtune", AT(music_settings_t, subtune), INTEGER(1, 256),
     .doc = "Counted from 1. By default, the one that the file starts with."},
};
const value_type_t music_type = {OBJECT_OF("music", music_settings_t, music_fields)};
