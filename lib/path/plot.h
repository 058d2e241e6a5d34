// Routes as a picture.
#pragma once

#include "path/listing.h"

// An SVG picture of the routes from the side and from above, both at one scale.
void plot_write(const listing_t *listing, buffer_t *out);
