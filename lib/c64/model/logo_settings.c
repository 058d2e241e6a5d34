#include "c64/model/logo_settings.h"

#include "c64/model/vic.h"

static const field_t logo_fields[] = {
    {"image", AT(logo_settings_t, image), TEXT, .required = true,
     .doc = "The picture, a pixel for a pixel. If none of it is transparent, the colour of its top left "
            "corner is."},
    {"x", AT(logo_settings_t, x), INTEGER(-319, 319), GIVEN(logo_settings_t, has_x),
     .doc = "Its left edge, in pixels from the screen's. By default it is centred."},
    {"y", AT(logo_settings_t, y), INTEGER(-199, 199), GIVEN(logo_settings_t, has_y),
     .doc = "Its top edge, likewise."},
    {"scale", AT(logo_settings_t, scale), INTEGER(1, 2), .fallback = "1",
     .doc = "With 2 it is shown at twice the size, in as many sprites."},
    {"color", AT(logo_settings_t, color), NUMBERED_CHOICE(vic_color_names), GIVEN(logo_settings_t, has_color),
     .doc = "Shows its shape in this one colour. By default each pixel takes the nearest C64 colour."},
};
const value_type_t logo_type = {OBJECT_OF("logo", logo_settings_t, logo_fields)};
